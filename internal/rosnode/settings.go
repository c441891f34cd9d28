package rosnode

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/outfile"
	"modnav/internal/paramfile"
	"modnav/internal/robotfile"
	"modnav/internal/scenarios"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/live"
)

// The ways to know where the robot is.
const (
	builtIn  = "builtin"  // our localizer, on a saved map
	external = "external" // someone else publishes the transform from the map to the odometry
	slam     = "slam"     // the same, on a map that grows
	mapping  = "mapper"   // our mapper, on the map that it makes
	none     = "none"     // goals are kept in the odometry's frame
)

// A binder declares one node's parameters. It keeps the first fault, and does nothing after it.
type binder struct {
	node      *live.Node
	inherited nav2Settings
	scenarios map[[2]string]*sim.Scenario
	outputs   *outfile.Claims
	err       error

	robot                 *robots.Spec // nil unless a file describes it
	scenario              *sim.Scenario
	mapFile, localization string
	initialPose           []float64
	commandTopic          string
	sitePath, siteInUse   string // as it was given, and as it was found
	exploreFile           string
	lowered               bus.Publisher[msgs.MaxSpeed] // of the mission alone
}

func (b *binder) bind(p bus.Parameter) {
	if b.err == nil {
		b.err = b.node.Declare(p)
	}
}

// setting binds a parameter whose default may come from a Nav2 file.
func (b *binder) setting(p bus.Parameter) {
	if b.err == nil {
		b.err = b.inherited.store(p.Name, p.Value)
	}
	b.bind(p)
}

func (b *binder) choice(name, doc string, value *string, choices ...string) {
	listed := strings.Join(choices, ", ")
	b.setting(bus.Parameter{Name: name, Doc: doc + " One of " + listed + ".", Value: value, Check: func() error {
		*value = strings.ToLower(*value)
		if !slices.Contains(choices, *value) {
			return fmt.Errorf("%q is not one of %s", *value, listed)
		}
		return nil
	}})
}

func (b *binder) file(name, doc string, value *string) {
	b.setting(bus.Parameter{Name: name, Doc: doc, Value: value})
	*value = paramfile.ExpandHome(*value)
}

// output is a file that the node writes.
func (b *binder) output(name, doc string, value *string) {
	b.file(name, doc, value)
	if b.err == nil {
		b.err = b.outputs.Add(name, *value)
	}
}

func (b *binder) topic(name, doc string, value *string) {
	b.setting(bus.Parameter{Name: name, Doc: doc, Value: value, Check: func() error {
		if *value == "" {
			return errors.New("a topic needs a name")
		}
		return nil
	}})
}

func (b *binder) frame(name, doc string, value *string) {
	b.setting(bus.Parameter{Name: name, Doc: doc, Value: value, Check: func() error {
		*value = strings.TrimPrefix(*value, "/")
		if *value == "" {
			return errors.New("a frame needs a name")
		}
		return nil
	}})
}

func (b *binder) positive(p bus.Parameter, value *float64) {
	p.Value = value
	p.Check = func() error {
		if *value <= 0 {
			return fmt.Errorf("%g is not above zero", *value)
		}
		return nil
	}
	b.setting(p)
}

// settings declares what all nodes share, so that one list of parameters suits every one of them.
func (b *binder) settings() *stack.Config {
	c := &stack.Config{Settings: nodes.Defaults(robot.Robot{})}
	b.chooseScenario()
	if b.robot != nil {
		c.Robot = b.robot.Robot
	}
	if s := b.scenario; s != nil { // of which a node learns only what the robot is told
		c.Map = s.Map
		c.GoalTolerance = s.Goal.Tolerance
		c.YawTolerance = s.Goal.TurnTolerance()
		if start := s.ToldStart(); !s.StartUnknown {
			b.initialPose = []float64{start.X, start.Y, start.Yaw}
		}
	}
	b.body(&c.Robot)

	b.choice("method", "The way of navigating.", (*string)(&c.Method), string(nodes.Full), string(nodes.MNN), string(nodes.FDES))
	b.choice("coordinator", "How behaviours are weighed.", &c.Coordinator, nodes.Coordinators(nodes.Full)...)
	b.bind(bus.Parameter{Name: "papers.weights", Doc: "A file from `modnav train`, or `embedded`. It adds the network to the method full, and replaces those of mnn.", Value: &c.Weights})
	for _, constant := range c.Papers.Constants(c.Method) {
		b.bind(bus.Parameter{Name: "papers." + constant.Name, Doc: constant.Doc, Value: constant.Value, Check: constant.Check})
	}

	b.positive(bus.Parameter{Name: "yaw_tolerance", Doc: "How near to the goal's heading is near enough, in rad."}, &c.YawTolerance)
	b.bind(bus.Parameter{Name: "people", Doc: "People are about: take blind corners slowly, even before one has been seen.", Value: &c.People})
	b.bind(bus.Parameter{
		Name: "patience", Doc: "How long to wait for a way that is shut only by something sensed, in s.",
		Value: &c.Patience, Check: func() error {
			if c.Patience < 0 {
				return fmt.Errorf("%g is below zero", c.Patience)
			}
			return nil
		},
	})

	b.frame("odom_frame", "The frame that odometry is in.", &c.OdomFrame)
	b.frame("base_frame", "The frame at the robot's turning centre.", &c.BaseFrame)
	b.topic("odom_topic", "Where nav_msgs/Odometry arrives.", &c.OdomTopic)
	b.sensorTopics("scan_topics", "Where sensor_msgs/LaserScan arrives.", &c.ScanTopics, &c.Sources)
	b.sensorTopics("range_topics", "Where sensor_msgs/Range arrives.", &c.RangeTopics, &c.Sources)
	b.depthTopics(&c.Sources)
	b.commandTopic = topics.CmdVel.Name
	b.topic("cmd_vel_topic", "Where the base takes its commands.", &b.commandTopic)
	b.whereabouts(c)
	b.exploring(c)
	b.zones(c)
	return c
}

func (b *binder) chooseScenario() {
	var robotName, path string
	b.file("robot", "A robot file, or one of "+strings.Join(robotfile.Names(), ", ")+".", &robotName)
	b.file("scenario", "A scenario, which gives the robot, its map and its start.", &path)
	if b.err == nil && robotName != "" {
		b.robot = &robots.Spec{}
		*b.robot, b.err = robotfile.Find(robotName)
	}
	if b.err != nil || path == "" {
		return
	}
	key := [2]string{path, robotName}
	if b.scenarios[key] == nil {
		b.scenarios[key], b.err = scenarios.Finder{Robot: b.robot, Seed: 1}.Scenario(path)
	}
	if b.err == nil {
		b.scenario = b.scenarios[key]
		b.robot = new(b.scenario.Robot) // a pointer into the scenario would keep its map in memory
	}
}

// body lets parameters amend a robot file, or stand in for one.
func (b *binder) body(r *robot.Robot) {
	described := r.Name != ""
	if !described {
		r.CommandDelay = robotfile.DefaultCommandDelay
		r.OdometryDrift = robotfile.DefaultOdometryDrift
	}
	if b.err == nil {
		b.err = b.inherited.amend(r)
	}
	radius, corners := r.Footprint.Reach(), flatten(r.Footprint.Corners())
	if len(corners) > 0 {
		radius = 0
	}
	fileRadius, fileCorners := radius, corners
	b.bind(bus.Parameter{Name: "radius", Doc: "The radius of a round robot, in m.", Value: &radius})
	b.bind(bus.Parameter{Name: "footprint", Doc: "The corners of a convex robot, as x1, y1, x2, y2... in m.", Value: &corners})
	b.maxSpeed(r)
	b.bind(bus.Parameter{Name: "height", Doc: "Of the body above the floor, in m; zero for 2 m.", Value: &r.Height})
	b.bind(bus.Parameter{Name: "max_reverse_speed", Doc: "In m/s; zero forbids reversing.", Value: &r.MaxReverseSpeed})
	b.bind(bus.Parameter{Name: "max_turn_rate", Doc: "In rad/s.", Value: &r.MaxTurnRate})
	b.bind(bus.Parameter{Name: "max_side_speed", Doc: "In m/s; above zero for a mecanum base.", Value: &r.MaxSideSpeed})
	b.bind(bus.Parameter{Name: "min_turn_radius", Doc: "In m; above zero for a car-like base.", Value: &r.MinTurnRadius})
	b.bind(bus.Parameter{Name: "max_acceleration", Doc: "And braking, in m/s².", Value: &r.MaxAcceleration})
	b.bind(bus.Parameter{Name: "max_turn_acceleration", Doc: "And braking, in rad/s².", Value: &r.MaxTurnAcceleration})
	b.bind(bus.Parameter{Name: "command_delay", Doc: "From a command to the base acting on it, in s.", Value: &r.CommandDelay})
	b.bind(bus.Parameter{Name: "motor_lag", Doc: "The time constant of the wheels' response, in s.", Value: &r.MotorLag})
	b.deadBand(&r.DeadBand)
	b.bind(bus.Parameter{Name: "odometry_drift", Doc: "As a share of the motion.", Value: &r.OdometryDrift})
	if b.err != nil {
		return
	}
	var err error
	switch newRadius, newCorners := radius != fileRadius, !slices.Equal(corners, fileCorners); {
	case newRadius && newCorners:
		err = errors.New("radius and footprint are both given; keep one")
	case newRadius:
		r.Footprint, corners = geom.Disc(radius), nil
	case newCorners:
		r.Footprint, err = polygon(corners)
		radius = 0
	case r.Footprint.Reach() == 0:
		err = fmt.Errorf("robot is not set; give a robot file, or one of %s", strings.Join(robotfile.Names(), ", "))
	}
	if !described {
		r.Name = "robot"
	}
	if err == nil {
		err = robotfile.Validate(&robots.Spec{Robot: *r})
	}
	if err != nil {
		b.err = fmt.Errorf("parameter %w", err)
	}
}

func (b *binder) deadBand(band *geom.Velocity) {
	given := []float64{band.Speed, band.TurnRate}
	b.setting(bus.Parameter{
		Name: "dead_band", Doc: "The speed and the turn rate below which the base does not move.",
		Value: &given, Check: func() error {
			if len(given) != 2 {
				return fmt.Errorf("%v is not [speed, turn rate]", given)
			}
			*band = geom.Velocity{Speed: given[0], TurnRate: given[1]}
			return nil
		},
	})
}

func flatten(corners []geom.Vec) (flat []float64) {
	for _, c := range corners {
		flat = append(flat, c.X, c.Y)
	}
	return flat
}

func polygon(flat []float64) (geom.Footprint, error) {
	if len(flat)%2 != 0 {
		return geom.Footprint{}, fmt.Errorf("footprint has %d numbers; give x and y for each corner", len(flat))
	}
	var corners []geom.Vec
	for pair := range slices.Chunk(flat, 2) {
		corners = append(corners, geom.Vec{X: pair[0], Y: pair[1]})
	}
	footprint, err := geom.Polygon(corners)
	if err != nil {
		return footprint, fmt.Errorf("footprint: %w", err)
	}
	return footprint, nil
}

func (b *binder) whereabouts(c *stack.Config) {
	b.file("map", "A saved map's YAML file, which the localizer serves.", &b.mapFile)
	mapped := b.mapFile != "" || c.Map != nil
	b.localization = mapping
	if mapped {
		b.localization = builtIn
	}
	b.choice("localization", "Who says where the robot is on the map.", &b.localization, builtIn, mapping, external, slam, none)
	c.SLAM, c.Mapping = b.localization == slam, b.localization == mapping
	c.MapFrame = "map"
	b.frame("map_frame", "The frame of the map.", &c.MapFrame)
	switch {
	case b.err != nil:
	case b.localization == builtIn && !mapped:
		b.err = errors.New("parameter localization is builtin, which needs a saved map; set map, or choose mapper")
	case (b.localization == none || c.SLAM || c.Mapping) && b.mapFile != "":
		b.err = fmt.Errorf("parameter localization is %s, so the map cannot be used; choose builtin or external, or give no map", b.localization)
	case b.localization == none:
		c.MapFrame = c.OdomFrame
	}
}
