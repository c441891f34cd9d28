package objective

import (
	"modnav/msgs"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
)

// bearings is the objective of the two papers' methods: the goal's bearing or, under fdes, those of the next subgoals.
type bearings struct {
	*objective
	passing subgoals
	arrived bool
}

func (b *bearings) reset() { b.arrived, b.passing = false, subgoals{} }

func (b *bearings) direct(s *msgs.Surroundings, odom geom.Pose, d *msgs.Directions) {
	r := &b.settings.Robot
	pose := odom.Compose(s.Pose)
	end := b.goal.Pose.Position()
	d.Follow = aimAt(end, pose)
	d.Target = d.Follow
	d.Remaining = d.Goal.Distance
	d.Pace = r.MaxSpeed
	switch {
	case b.routed() && len(b.route.Subgoals) > 0:
		d.Follow, d.Target, d.Remaining = b.passing.aim(b.route.Subgoals, pose, b.settings.Papers.FDES.SubgoalReach)
		d.Routed, end = true, b.route.Subgoals[len(b.route.Subgoals)-1]
	case b.planning(): // the planner is thinking, or knows that there is no way
		d.Pace = 0
		d.Follow.Heading = pose.Yaw
		d.Target.Heading = pose.Yaw
	}
	if limit := lowest(b.goal.SpeedLimit, d.Zones.SpeedLimit); limit > 0 {
		d.Pace = min(d.Pace, limit)
	}
	if !b.goal.Passing {
		d.Pace = min(d.Pace, max(1.5*motion.Creep, motion.ArrivalSpeed(r, d.Remaining)))
	}
	b.arrived = b.arrives(b.arrived, pose.Position().Dist(end), d.Goal.Distance)
	if b.arrived {
		d.Arrived = true
		d.Pace = 0
		d.Remaining = 0
		d.Follow = msgs.Aim{Heading: pose.Yaw}
		if b.goal.HasYaw {
			d.Follow.Heading = b.goal.Pose.Yaw
		}
		d.Target = d.Follow
	}
	d.Follow.Heading, d.Target.Heading = geom.Wrap(d.Follow.Heading-odom.Yaw), geom.Wrap(d.Target.Heading-odom.Yaw)
}

// subgoals are how the method fdes follows a route: by heading for the first two that it has not yet passed.
type subgoals struct {
	first  geom.Vec // of the route that passed counts in
	count  int
	passed int
}

// aim moves on past a subgoal that is within reach, or farther than the next, as one inside an unmapped obstacle
// will come to be. At the end both aims are the last.
func (s *subgoals) aim(places []geom.Vec, pose geom.Pose, reach float64) (first, second msgs.Aim, remaining float64) {
	if places[0] != s.first || len(places) != s.count {
		*s = subgoals{first: places[0], count: len(places)}
	}
	last := len(places) - 1
	for ; ; s.passed++ {
		first, second = aimAt(places[s.passed], pose), aimAt(places[min(s.passed+1, last)], pose)
		if s.passed == last || first.Distance >= reach && second.Distance >= first.Distance {
			return first, second, first.Distance + geom.PathLength(places[s.passed:])
		}
	}
}
