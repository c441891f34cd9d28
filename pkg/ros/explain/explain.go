// Package explain says in one sentence what the robot is doing and why, from what the nodes publish.
//
// The coordinator puts the reason for each choice in its Decision, as numbers. An Explainer picks the one that has
// prevailed lately, so that the sentence can be read, and builds text only when asked.
package explain

import (
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

// maxText is the most bytes of a sentence, whatever names a bag holds.
const maxText = 300

// Subject is the robot that is explained.
type Subject struct {
	Robot               *robot.Robot
	MapFrame, OdomFrame string
	// Frames, unless nil, is used to give every Mark in MapFrame, while the robot is located.
	Frames *tf.Buffer
	// OpenLoop says that the robot does not obey the nodes, as in a replay of a bag. The sentence then says "would".
	OpenLoop bool
	// OnEvent, unless nil, is called with each event.
	OnEvent func(Event)
}

// Mood is the kind of a moment.
type Mood string

// The moods.
const (
	Idle     Mood = "idle"
	Cruising Mood = "cruising" // nothing has changed the choice
	Slowed   Mood = "slowed"   // or steered aside
	Yielding Mood = "yielding" // to someone
	Guarded  Mood = "guarded"
	Stopped  Mood = "stopped"
	Fault    Mood = "fault"
)

// Explanation is what the robot is doing at one moment.
type Explanation struct {
	Text string
	Mood Mood
	Mark *Mark // the thing that Text names, if it names one
	// Otherwise says what the robot would have done, if something changed that.
	Otherwise string
	// Prices are those of the choice that Text is about. There are none under the methods mnn and fdes.
	Prices []Price
}

// Mark is a thing to point at on the map.
type Mark struct {
	Name     string
	Frame    string
	Position geom.Vec
	Radius   float64 // 0 for a point
}

// Price is what one behaviour, with its weight, charges in seconds: for the chosen way, and for keeping to the route.
type Price struct {
	Behaviour     string
	Chosen, Route float64
	Decisive      bool // without it the choice would have been another
}

// Explainer follows one robot. Its methods are called from the handlers of its node.
type Explainer struct {
	subject Subject
	node    bus.Node

	goal      msgs.Goal
	route     obstruction
	mission   msgs.MissionStatus
	localizer msgs.LocalizerStatus
	driver    driver
	choices   choices
	closed    bool // what the nodes say as they shut down is no part of the run

	journal    journal
	candidates candidates
}

// An obstruction is what the planner says of a goal.
type obstruction struct {
	goalID uint32
	found  bool
	cause  uint8
	place  geom.Vec
	reason string
}

// Watch listens on n from now on.
func Watch(n bus.Node, s Subject) *Explainer {
	x := &Explainer{subject: s, node: n}
	hear(x, topics.Goal, x.onGoal)
	hear(x, topics.Route, func(m *msgs.Route) { x.route = obstruction{m.GoalID, m.Found, m.Cause, m.Place, m.Reason} })
	hear(x, topics.MissionStatus, func(m *msgs.MissionStatus) { x.mission = *m })
	hear(x, topics.LocalizerStatus, func(m *msgs.LocalizerStatus) { x.localizer = *m })
	hear(x, topics.DriverStatus, func(m *msgs.DriverStatus) { x.driver.hear(m, n.Steady()) })
	hear(x, topics.Decision, x.onDecision)
	bus.Subscribe(n, topics.Directions, func(m *msgs.Directions) { x.candidates.offered(m, n.Steady()) })
	n.OnTimeJump(x.choices.forget)
	n.OnShutdown(func() { x.closed = true })
	return x
}

func hear[M any](x *Explainer, t topics.Topic[M], store func(*M)) {
	bus.Subscribe(x.node, t, func(m *M) {
		if x.closed {
			return
		}
		store(m)
		if x.subject.OnEvent != nil {
			x.noteEvents()
		}
	})
}

func (x *Explainer) onGoal(m *msgs.Goal) {
	if !m.Active {
		x.choices.forget()
	}
	x.goal = *m
}

func (x *Explainer) onDecision(m *msgs.Decision) {
	x.choices.add(x.gistOf(m), m)
	x.candidates.decided(m, x.node.Steady())
}

// Now explains the present moment.
func (x *Explainer) Now() Explanation {
	e := x.explain(x.situation())
	e.Text = shorten(e.Text)
	return e
}

func shorten(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}

// inOdometry marks a place of the odometry's frame.
func (x *Explainer) inOdometry(name string, place geom.Vec, radius float64) *Mark {
	s := &x.subject
	mark := &Mark{Name: name, Frame: s.OdomFrame, Position: place, Radius: radius}
	if s.Frames == nil {
		return mark
	}
	if odom, located := s.Frames.Pose(s.MapFrame, s.OdomFrame, tf.Latest); located {
		mark.Frame, mark.Position = s.MapFrame, odom.Apply(place)
	}
	return mark
}

// verb picks the form for a robot that obeys, or for one that does not.
func (x *Explainer) verb(does, would string) string {
	if x.subject.OpenLoop {
		return "would " + would
	}
	return does
}
