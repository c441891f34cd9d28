// Package objective says where the goal and the route lie: the go-to-target and route-follow directions, and
// the pace that the route allows. With no planner, both directions are the bearing of the goal.
package objective

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

type objective struct {
	node     bus.Node
	settings *nodes.Settings
	frames   *tf.Buffer

	goal    msgs.Goal
	route   msgs.Route
	heardAt float64 // when the goal or its latest route came
	track   motion.PathTracker
	passing subgoals
	arrived bool

	directions msgs.Directions
	out        bus.Publisher[msgs.Directions]
}

// Start runs the node.
func Start(n bus.Node, s *nodes.Settings) error {
	o := &objective{node: n, settings: s, out: bus.Advertise(n, topics.Directions), frames: tf.ListenBetween(n, s.MapFrame, s.OdomFrame)}
	bus.Subscribe(n, topics.Goal, o.onGoal)
	bus.Subscribe(n, topics.Route, o.onRoute)
	bus.Subscribe(n, topics.Surroundings, o.onSurroundings)
	n.OnTimeJump(func() { o.heardAt, o.route.Found = n.Now(), false })
	return nil
}

func (o *objective) onGoal(m *msgs.Goal) {
	if m.ID != o.goal.ID {
		o.heardAt, o.arrived, o.passing = o.node.Now(), false, subgoals{}
	}
	o.goal = *m
}

func (o *objective) onRoute(m *msgs.Route) {
	bus.Copy(&o.route, m)
	o.route.Found = m.Found && o.track.Set(&o.settings.Robot, m.Points, m.Clearance)
	o.heardAt = o.node.Now()
}

func (o *objective) onSurroundings(surroundings *msgs.Surroundings) {
	d := &o.directions
	*d = msgs.Directions{Header: surroundings.Header, Tick: surroundings.Tick, GoalID: o.goal.ID}
	// The robot is moved into the goal's frame, which is less work than moving the route out of it.
	odom, placed := o.frames.Pose(o.goal.Header.FrameID, o.settings.OdomFrame, tf.Latest)
	if d.Active = o.goal.Active && placed; d.Active {
		pose := odom.Compose(surroundings.Pose)
		o.direct(pose, surroundings.Velocity)
		for _, aim := range [...]*msgs.Aim{&d.Follow, &d.Target, &d.Goal} {
			aim.Heading = geom.Wrap(aim.Heading - odom.Yaw)
		}
	}
	o.out.Publish(d)
}

func aimAt(place geom.Vec, from geom.Pose) msgs.Aim {
	offset := place.Sub(from.Position())
	return msgs.Aim{Heading: offset.Angle(), Distance: offset.Len()}
}

// direct fills in the directions, in the goal's frame.
func (o *objective) direct(pose geom.Pose, velocity geom.Velocity) {
	d, r := &o.directions, &o.settings.Robot
	d.Goal = aimAt(o.goal.Pose.Position(), pose)
	d.Follow, d.Target, d.Remaining, d.Pace = d.Goal, d.Goal, d.Goal.Distance, r.MaxSpeed
	end := o.goal.Pose.Position()
	switch planning := o.settings.Plans() && o.node.Now()-o.heardAt < nodes.PlannerPatience; {
	case !planning:
	case o.route.Found && o.route.GoalID == o.goal.ID && o.settings.Method == nodes.FDES && len(o.route.Subgoals) > 0:
		d.Follow, d.Target, d.Remaining = o.passing.aim(o.route.Subgoals, pose, o.settings.Papers.FDES.SubgoalReach)
		d.Routed, end = true, o.route.Subgoals[len(o.route.Subgoals)-1]
	case o.route.Found && o.route.GoalID == o.goal.ID:
		// Steering from where the robot will be when the command acts keeps delay from making it weave.
		ahead := pose.Advance(velocity, r.ResponseTime())
		lead := o.track.Lead(r, ahead.Position(), velocity.Speed)
		d.Routed, d.Remaining, d.Pace = true, lead.Remaining, lead.Pace
		d.Follow, d.Target = aimAt(lead.Near, ahead), aimAt(lead.Far, ahead)
		end = o.route.Points[len(o.route.Points)-1]
	default: // the planner is thinking, or knows that there is no way
		d.Pace = 0
		d.Follow.Heading, d.Target.Heading = pose.Yaw, pose.Yaw
	}
	if o.goal.SpeedLimit > 0 {
		d.Pace = min(d.Pace, o.goal.SpeedLimit)
	}
	if !o.goal.Passing {
		d.Pace = min(d.Pace, motion.ArrivalPace(r, d.Remaining))
	}
	if d.Arrived = o.arrive(pose.Position().Dist(end), d.Goal.Distance); d.Arrived {
		d.Pace, d.Remaining, d.Follow = 0, 0, msgs.Aim{Heading: pose.Yaw}
		if o.goal.HasYaw {
			d.Follow.Heading = o.goal.Pose.Yaw
		}
		d.Target = d.Follow
	}
}

// arrive holds on to an arrival, so that a small correction of the pose does not start the robot again.
func (o *objective) arrive(toEnd, toGoal float64) bool {
	near := min(0.1, o.goal.Tolerance/3)
	if o.arrived {
		near = max(2*near, o.goal.Tolerance/2)
	}
	o.arrived = toEnd <= near && toGoal <= o.goal.Tolerance
	return o.arrived
}
