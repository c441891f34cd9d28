// Package objective says how to make progress towards the goal. Under the method full it offers the trajectories of each
// tick, with their prices for progress. Under the papers' methods it gives their directions.
package objective

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/zone"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

// A method fills in the directions of one tick. Odom is the odometry's frame in the goal's.
type method interface {
	direct(s *msgs.Surroundings, odom geom.Pose, d *msgs.Directions)
	// reset forgets the past, between goals and when time jumps.
	reset()
}

type objective struct {
	node     bus.Node
	settings *nodes.Settings
	frames   *tf.Buffer
	method   method

	goal    msgs.Goal
	route   msgs.Route
	course  msgs.Route
	heardAt float64 // when the goal or its latest route came

	restrictions restrictions

	directions msgs.Directions
	out        bus.Publisher[msgs.Directions]
}

// Start runs the node.
func Start(n bus.Node, s *nodes.Settings) error {
	o := &objective{node: n, settings: s, out: bus.Advertise(n, topics.Directions), frames: tf.ListenBetween(n, s.MapFrame, s.OdomFrame)}
	if s.Method == nodes.Full {
		o.method = newFull(o)
	} else {
		o.method = &bearings{objective: o}
	}
	o.listenForRestrictions()
	bus.Subscribe(n, topics.Goal, o.onGoal)
	bus.Subscribe(n, topics.Route, o.onRoute)
	bus.Subscribe(n, topics.Course, func(m *msgs.Route) { bus.Copy(&o.course, m) })
	bus.Subscribe(n, topics.Surroundings, o.onSurroundings)
	n.OnTimeJump(func() {
		o.heardAt, o.route.Found = n.Now(), false
		o.method.reset()
	})
	return nil
}

func (o *objective) onGoal(m *msgs.Goal) {
	if m.ID != o.goal.ID {
		o.heardAt = o.node.Now()
		o.method.reset()
	}
	o.goal = *m
}

func (o *objective) onRoute(m *msgs.Route) {
	bus.Copy(&o.route, m)
	o.heardAt = o.node.Now()
}

func (o *objective) onSurroundings(s *msgs.Surroundings) {
	d := &o.directions
	d.Set.Trajectories = d.Set.Trajectories[:0]
	d.Opinion.Abstain()
	*d = msgs.Directions{Header: s.Header, Tick: s.Tick, GoalID: o.goal.ID, Set: d.Set, Opinion: d.Opinion, Zones: zone.Constraints{Fence: d.Zones.Fence[:0]}}
	odom, placed := o.frames.Pose(o.goal.Header.FrameID, o.settings.OdomFrame, tf.Latest)
	onMap, located := o.frames.Pose(o.settings.MapFrame, o.settings.OdomFrame, tf.Latest) // for the zones
	d.Active = o.goal.Active && placed && located && !o.awaitsCourse()
	d.Berth = o.goal.Berth
	if d.Active {
		d.Goal = aimAt(odom.Local(o.goal.Pose.Position()), s.Pose)
		d.Odometry = onMap
		o.restrict(s, onMap, &d.Zones)
		o.method.direct(s, odom, d)
	}
	o.out.Publish(d)
}

func aimAt(place geom.Vec, from geom.Pose) msgs.Aim {
	offset := place.Sub(from.Position())
	return msgs.Aim{Heading: offset.Angle(), Distance: offset.Len()}
}

// awaitsCourse reports whether a goal has overtaken its course.
func (o *objective) awaitsCourse() bool {
	return (o.goal.Way == msgs.WayPath || o.goal.Way == msgs.WayExact) && o.course.GoalID != o.goal.ID
}

// planning reports whether a planner is there to be waited for.
func (o *objective) planning() bool {
	return o.settings.Plans() && o.node.Now()-o.heardAt < nodes.PlannerPatience
}

func (o *objective) routed() bool {
	return o.planning() && o.route.Found && o.route.GoalID == o.goal.ID && len(o.route.Points) > 0
}

// arrives holds on to an arrival, so that a small correction of the pose does not start the robot again.
func (o *objective) arrives(already bool, toEnd, toGoal float64) bool {
	near := min(0.1, o.goal.Tolerance/3)
	if already {
		near = max(2*near, o.goal.Tolerance/2)
	}
	return toEnd <= near && toGoal <= o.goal.Tolerance
}
