// Package display repeats what the nodes publish in the standard types that rviz and /diagnostics understand.
//
// Wrap subscribes to nothing. It sits on a node's own publishers, acts after the node's message has gone out,
// and builds a message only while someone listens for it.
package display

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// The least time between two messages of a view.
const (
	always   = 0.0
	forEyes  = 0.1
	forTools = 1.0
)

// Wrap returns n, with the standard views added to the topics that it goes on to advertise.
func Wrap(n bus.Node, s *nodes.Settings) bus.Node { return &node{Node: n, settings: s} }

type node struct {
	bus.Node
	settings *nodes.Settings
}

func (n *node) Advertise(c topics.Channel) bus.Outlet {
	o, r := n.Node.Advertise(c), &n.settings.Robot
	switch c {
	case topics.Route.Channel():
		return mirror(n, o, topics.Plan, always, drawPlan)
	case topics.Roadmap.Channel():
		return mirror(n, o, topics.RoadmapView, always, drawRoadmap)
	case topics.Surroundings.Channel():
		o = mirror(n, o, topics.SectorsView, forEyes, body{r}.drawSectors)
		o = mirror(n, o, topics.ObstaclesView, forEyes, drawObstacles)
		o = mirror(n, o, topics.Footprint, forEyes, body{r}.drawFootprint)
		return mirror(n, o, topics.Diagnostics, forTools, n.diagnoseSensors)
	case topics.Goal.Channel():
		return mirror(n, o, topics.GoalView, always, drawGoal)
	case topics.Decision.Channel():
		return mirror(n, o, topics.BehavioursView, forEyes, body{r}.drawBehaviours)
	case topics.DriverStatus.Channel():
		return mirror(n, o, topics.Diagnostics, always, n.diagnoseDriver)
	default:
		return o
	}
}

// A view is an outlet for messages of type M that also shows them as type V.
type view[M, V any] struct {
	bus.Outlet
	clock          bus.Node
	out            bus.Publisher[V]
	draw           func(*M) *V
	interval, last float64
}

func mirror[M, V any](n *node, o bus.Outlet, t topics.Topic[V], interval float64, draw func(*M) *V) bus.Outlet {
	return &view[M, V]{Outlet: o, clock: n, out: bus.Advertise(n.Node, t), draw: draw, interval: interval, last: math.Inf(-1)}
}

func (v *view[M, V]) Heard() bool { return v.Outlet.Heard() || v.out.Heard() }

func (v *view[M, V]) Send(message any) {
	v.Outlet.Send(message)
	if now := v.clock.Steady(); due(now, v.last, v.interval) {
		v.last = now
		if v.out.Heard() {
			v.out.Publish(v.draw(message.(*M)))
		}
	}
}

// due has slack, which keeps a source of the same period from being shown only every other time.
func due(now, last, interval float64) bool { return now-last >= 0.9*interval }

func drawPlan(r *msgs.Route) *msgs.Path {
	path, heading := &msgs.Path{Header: r.Header}, 0.0
	for i, point := range r.Points {
		if i+1 < len(r.Points) {
			heading = r.Points[i+1].Sub(point).Angle()
		}
		path.Poses = append(path.Poses, msgs.PoseStamped{Header: r.Header, Pose: msgs.PoseOf(geom.At(point, heading))})
	}
	return path
}
