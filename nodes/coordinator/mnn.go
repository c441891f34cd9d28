package coordinator

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/control/behavior"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
)

// mnnMethod is the method of Silva and Ribeiro. There is nothing to blend: it carries out the obstacle node's manoeuvre.
type mnnMethod struct {
	goalApproach
	heading float64        // of the manoeuvre under way
	avoided behavior.Thing // what was in the way when it began
}

func (s *mnnMethod) reset() { s.avoided = behavior.Thing{} }

func (s *mnnMethod) decide(in *inputs, out *msgs.Decision) {
	a := &in.avoidance
	out.Observability = 1
	out.Controllability = 1
	out.Clearance = slices.Min(in.surroundings.Sectors[:])
	if s.holds(in, out) {
		return
	}
	out.Heading = a.Heading
	for _, mode := range [...]struct {
		name string
		on   bool
	}{{"go-to-target", !a.Contouring && !a.Active}, {"avoid-obstacle", !a.Contouring && a.Active}, {"contour", a.Contouring}} {
		b := msgs.Behaviour{Name: mode.name, Present: mode.on, Heading: a.Heading}
		if mode.on {
			out.Winner = mode.name
			b.Activity = 1
			b.Weight = 1
		}
		out.Behaviours = append(out.Behaviours, b)
	}
	out.Velocity = motion.Pursue(&s.settings.Robot, s.offset(in, a.Heading), min(a.Pace, in.directions.Pace))
	switch {
	case a.Pace == 0:
		out.LimitCode = trajectory.Turning
	case in.directions.Pace < a.Pace:
		out.LimitCode = trajectory.Bend
	case a.Pace < s.settings.Robot.MaxSpeed:
		out.LimitCode = trajectory.Braking
	default:
		out.LimitCode = trajectory.FullSpeed
	}
	switch {
	case a.Contouring:
		out.Reason = msgs.Reason{Behaviour: out.Winner, Thing: s.nearestSector(&in.surroundings, msgs.SectorCount/2)}
	case a.Active:
		if a.Heading != s.heading || s.avoided.Name == "" {
			s.heading, s.avoided = a.Heading, s.nearestSector(&in.surroundings, msgs.SectorCount/4)
		}
		out.Reason = msgs.Reason{Behaviour: out.Winner, Thing: s.avoided}
	case out.LimitCode == trajectory.Braking:
		out.Reason.Thing = s.nearestSector(&in.surroundings, msgs.SectorCount/8)
	}
}

// A goalApproach is what neither paper has: waiting for a route, and turning to the goal's heading.
type goalApproach struct{ settings *nodes.Settings }

// holds fills in the decision and reports true, if the robot is to stay where it is.
func (f goalApproach) holds(in *inputs, out *msgs.Decision) bool {
	d := &in.directions
	if d.Pace > 0 {
		return false
	}
	out.Heading, out.LimitCode = d.Follow.Heading, trajectory.Waiting
	if d.Arrived {
		out.LimitCode = trajectory.AtGoal
		if offset := f.offset(in, out.Heading); math.Abs(offset) > f.settings.YawTolerance/3 {
			out.Velocity = motion.Pursue(&f.settings.Robot, offset, 0)
		}
	}
	return true
}

// offset is the turn to a heading that will be left when the next command takes effect.
func (f goalApproach) offset(in *inputs, heading float64) float64 {
	return geom.Wrap(heading - in.surroundings.Pose.Yaw - in.surroundings.Velocity.TurnRate*f.settings.Robot.ResponseTime())
}
