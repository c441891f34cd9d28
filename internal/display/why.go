package display

import (
	"fmt"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/explain"
)

// Explain shows on n the sentence that says what the robot is doing: in /diagnostics, and as a marker. It keeps step
// with the mission's status, and builds nothing while nobody listens.
func Explain(n bus.Node, s *nodes.Settings) {
	x := explain.Watch(n, explain.Subject{Robot: &s.Robot, MapFrame: s.MapFrame, OdomFrame: s.OdomFrame})
	shown := &node{Node: n, settings: s}
	diagnostics := bus.Advertise(n, topics.Diagnostics)
	markers := bus.Advertise(n, topics.WhyView)
	var mood explain.Mood
	var reportedAt float64
	bus.Subscribe(n, topics.MissionStatus, func(m *msgs.MissionStatus) {
		if !diagnostics.Heard() && !markers.Heard() {
			return
		}
		e := x.Now()
		if now := n.Steady(); diagnostics.Heard() && (e.Mood != mood || due(now, reportedAt, forTools)) {
			mood, reportedAt = e.Mood, now
			diagnostics.Publish(shown.diagnoseMission(m, &e))
		}
		if markers.Heard() {
			markers.Publish(drawWhy(&e, s))
		}
	})
}

func (n *node) diagnoseMission(m *msgs.MissionStatus, e *explain.Explanation) *msgs.DiagnosticArray {
	s := msgs.DiagnosticStatus{Message: e.Text}
	if m.Warning != "" || m.State == msgs.MissionGaveUp || m.State == msgs.MissionActive && e.Mood == explain.Fault {
		s.Level = msgs.DiagnosticWarn
	}
	if m.State == msgs.MissionActive {
		s.Values = append(s.Values, msgs.KeyValue{Key: "to go", Value: fmt.Sprintf("%.1f m", m.Remaining)})
	}
	if e.Otherwise != "" {
		s.Values = append(s.Values, msgs.KeyValue{Key: "otherwise", Value: e.Otherwise})
	}
	return n.report("mission", s)
}

// drawWhy puts the sentence above the robot, and a disc under the thing that it names.
func drawWhy(e *explain.Explanation, s *nodes.Settings) *msgs.MarkerArray {
	c := canvas{frame: s.BaseFrame, lifetime: fleeting}
	c.text("sentence", 0, ink, geom.Vec{}, e.Text).Pose.Position.Z = 1
	if e.Mark != nil {
		width := 2*e.Mark.Radius + 0.3
		c.frame = e.Mark.Frame
		c.add("named", 0, msgs.MarkerCylinder, paleRed, msgs.Vector3{X: width, Y: width, Z: floorHeight}).Pose.Position = lift(e.Mark.Position, floorHeight)
	}
	return &c.MarkerArray
}
