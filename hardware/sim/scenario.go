// Package sim simulates a wheeled robot in a flat world.
//
// A Scenario describes a world and a task. A World answers exact questions about its geometry. A Body is the robot
// in it, with the limits, delay, drift and noise of its robot file, and needs no bus. Start puts a Body on a bus,
// where it offers what a real robot would and nothing more. The same scenario and seed give the same run.
package sim

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Scenario is the content of a scenario file.
type Scenario struct {
	Name       string
	Robot      robots.Spec
	Start      geom.Pose
	StartError geom.Pose // added to Start, field by field, in what the robot is told
	// StartUnknown says that the robot is not told its pose.
	StartUnknown bool
	Carried      []Carry // in order of time
	Outages      []Outage
	Goal         Goal
	TimeLimit    float64
	// ReferenceLength is the route that a run is scored against, or 0 for none.
	ReferenceLength float64
	Map             *grid.Map  // told to the robot; may be nil
	World           *grid.Map  // the truth, where that is not Map
	Obstacles       []Obstacle // never told
	Others          []Other
	// SiteFile is the path of the site file beside Map, or empty. Its zones are told to the robots.
	SiteFile string
	// People is told to the robots: that there are people or other robots about.
	People bool
}

// Other is one more robot in a scenario, with a navigator of its own. It is told nothing of the rest.
type Other struct {
	Robot robots.Spec
	Start geom.Pose
	Goal  Goal
}

// For returns the scenario as one of its other robots has it.
func (s *Scenario) For(i int) *Scenario {
	o := &s.Others[i]
	return &Scenario{
		Name: fmt.Sprintf("robot %d", i+2), Robot: o.Robot, Start: o.Start, Goal: o.Goal,
		TimeLimit: s.TimeLimit, People: s.People, Map: s.Map, SiteFile: s.SiteFile, World: s.World, Obstacles: s.Obstacles,
	}
}

// OtherIsClear reports whether one of the other robots begins out of contact with all that stands still, and with the
// robots before it.
func (s *Scenario) OtherIsClear(i int) bool {
	own := s.For(i)
	own.Obstacles = append(slices.Clone(s.Obstacles), bodyAt(s.Robot.Footprint, s.Start))
	for _, o := range s.Others[:i] {
		own.Obstacles = append(own.Obstacles, bodyAt(o.Robot.Footprint, o.Start))
	}
	return own.StartIsClear()
}

// bodyAt is a robot's body as an obstacle.
func bodyAt(shape geom.Footprint, pose geom.Pose) Obstacle {
	corners := slices.Clone(shape.Corners())
	for i, corner := range corners {
		corners[i] = pose.Apply(corner)
	}
	placed, err := geom.Polygon(corners)
	if err != nil { // it is a disc
		return Circle(pose.Position(), shape.Reach())
	}
	return Obstacle{Shape: placed}
}

// CheckAlone refuses a scenario of several robots, for a simulator that can run only one.
func (s *Scenario) CheckAlone() error {
	if len(s.Others) > 0 {
		return fmt.Errorf("%s has `others`, and only `modnav sim` and `modnav bench` with the built-in simulator run several robots", s.Name)
	}
	return nil
}

// A Carry sets the robot down somewhere else, at rest. Neither its odometry nor the nodes are told.
type Carry struct {
	At float64
	To geom.Pose
}

// Floor is the map that is true, or nil if the world has none.
func (s *Scenario) Floor() *grid.Map { return cmp.Or(s.World, s.Map) }

// Goal is where a run should end.
type Goal struct {
	geom.Pose
	HasYaw    bool
	Tolerance float64
	// YawTolerance is 0 for the usual one.
	YawTolerance float64
}

// TurnTolerance is how far off the goal's heading the robot may end.
func (g Goal) TurnTolerance() float64 { return cmp.Or(g.YawTolerance, 0.25) }

// ToldStart is where the robot believes that it starts, and where its odometry does.
func (s *Scenario) ToldStart() geom.Pose {
	if s.StartUnknown {
		return geom.Pose{}
	}
	return geom.Pose{X: s.Start.X + s.StartError.X, Y: s.Start.Y + s.StartError.Y, Yaw: geom.Wrap(s.Start.Yaw + s.StartError.Yaw)}
}

// StartIsClear reports whether the robot begins out of contact with all that stands still.
func (s *Scenario) StartIsClear() bool { return s.IsClear(s.Start, 0) }

// IsClear reports whether the robot, put down at a pose at a time, is out of contact with all that stands still.
func (s *Scenario) IsClear(pose geom.Pose, t float64) bool {
	centre := pose.Position()
	var near []surface
	if m := s.Floor(); m != nil {
		col, row := m.Cell(centre)
		if solidCell(m, col, row) {
			return false
		}
		cells := int(s.Robot.Footprint.Reach()/m.Resolution) + 2
		near = mapSurfaces(m, col-cells, row-cells, col+cells, row+cells)
	}
	for i := range s.Obstacles {
		if o := &s.Obstacles[i]; !o.Moves() && o.Exists(t) && o.Stops(s.Robot.Top()) {
			if o.holds(centre, t) {
				return false
			}
			near = o.appendSurfaces(near, t)
		}
	}
	body := placeOutline(s.Robot.Footprint, pose)
	return !slices.ContainsFunc(near, func(f surface) bool { return body.gap(f) <= 0 })
}

// fingerprint tells scenarios apart by their geometry, so that the runs of a suite draw different errors from one
// seed, and a file's name and layout make no difference.
func (s *Scenario) fingerprint() uint64 {
	hash := fnv.New64a()
	add := func(points ...geom.Vec) {
		for _, p := range points {
			millimetres := [2]int64{int64(math.Round(p.X * 1000)), int64(math.Round(p.Y * 1000))}
			_ = binary.Write(hash, binary.LittleEndian, millimetres[:]) // a hash never fails
		}
	}
	add(s.Start.Position(), s.Goal.Position())
	for _, o := range s.Obstacles {
		add(o.Path...)
		add(o.Shape.Corners()...)
	}
	return hash.Sum64()
}

// CheckSensors refuses a robot that a simulation would leave blind. Its file is still good for a real robot, whose
// sensors describe themselves.
func (s *Scenario) CheckSensors() error {
	if len(s.Robot.Lidars)+len(s.Robot.Rangers)+len(s.Robot.Cameras) == 0 {
		return fmt.Errorf("the robot %s has no sensors to simulate: add `lidars` or `rangers` to its file, as in docs/formats.md", s.Robot.Name)
	}
	return nil
}
