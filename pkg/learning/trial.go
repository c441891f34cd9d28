package learning

import (
	"fmt"
	"math"
	"slices"

	"modnav/pkg/control/behavior"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/robot"
)

// A lane is a straight route along x, with walls beside it from one x to another.
type lane struct {
	name        string
	left, right float64 // gaps from the body's sides
	from, to    float64
}

const (
	laneLength = 6.0
	noWall     = 10.0
	// A trial allows this share of the time at full speed, and of the route's clearance up to enough.
	slowest, nearest, enough = 1.1, 0.7, 0.2
)

var lanes = []lane{
	{"a tight corridor", 0.1, 0.1, 0, laneLength},
	{"a narrow corridor", 0.25, 0.25, 0, laneLength},
	{"a wide corridor", 0.7, 0.7, 0, laneLength},
	{"a door", 0.12, 0.12, 3, 3.2},
	{"a wall on the left", 0.2, noWall, 0, laneLength},
	{"a wall on the right", noWall, 0.2, 0, laneLength},
	{"a post on the left", 0.15, noWall, 3, 3.1},
	{"a post on the right", noWall, 0.15, 3, 3.1},
}

// Trial drives a robot's own body through corridors and a door, and past walls and posts, with nothing but the network
// to keep it off them. It returns the first way in which that went wrong.
func Trial(p *mnn.Pricer, r *robot.Robot, rangeOnly bool) error {
	for _, l := range lanes {
		clearance, _, arrived := l.drive(&behavior.Network{Pricer: p}, r, rangeOnly)
		if clearance < nearest*min(l.left, l.right, enough) {
			return fmt.Errorf("with %s the robot came within %.2f m", l.name, max(0, clearance))
		}
		if !arrived {
			return fmt.Errorf("with %s the robot was too slow", l.name)
		}
	}
	return nil
}

func (l *lane) points(body *geom.Footprint) (points []geom.Vec) {
	for x := l.from; x <= l.to; x += 0.05 {
		points = append(points, geom.Vec{X: x, Y: body.HalfWidth() + l.left}, geom.Vec{X: x, Y: -body.HalfWidth() - l.right})
	}
	return points
}

// drive returns the least clearance, and how far to the left of the route the robot ended.
func (l *lane) drive(b behavior.Behaviour, r *robot.Robot, rangeOnly bool) (clearance, aside float64, arrived bool) {
	s := trajectory.Situation{Path: trajectory.NewPath(r), Planned: true, Points: l.points(&r.Footprint)}
	s.Start.Speed = r.MaxSpeed
	var route []robot.Waypoint
	for x := 0.0; x < 2*laneLength+trajectory.Reach(r); x += 0.25 {
		route = append(route, robot.Waypoint{Pose: geom.Pose{X: x}, Clearance: r.Footprint.HalfWidth() + min(l.left, l.right)})
	}
	s.Path.Set(route)
	sampler, tick := trajectory.NewSampler(r), motion.TickPeriod(r)
	scene := behavior.Scene{Robot: r, Set: &trajectory.Set{}, Points: s.Points, Validity: 1, RangeOnly: rangeOnly}
	var progress, avoidance behavior.Opinion
	clearance = math.Inf(1)
	for ; s.Start.X < laneLength && s.Time < slowest*laneLength/r.MaxSpeed; s.Time += tick {
		s.Progress = s.Path.Advance(s.Progress, &s.Start)
		sampler.Sample(&s, scene.Set)
		behavior.Progress{}.Price(&scene, &progress)
		b.Price(&scene, &avoidance)
		for i, price := range avoidance.Prices {
			progress.Prices[i] += price
		}
		winner := &scene.Set.Trajectories[slices.Index(progress.Prices, slices.Min(progress.Prices))]
		s.Start, s.Last = s.Start.Step(r, winner.Command, tick), winner.Manoeuvre
		heading := geom.Unit(s.Start.Yaw)
		for _, point := range s.Points {
			clearance = min(clearance, r.Footprint.Distance(point.Sub(s.Start.Position()).Unrotate(heading)))
		}
	}
	return clearance, s.Start.Y, s.Start.X >= laneLength
}
