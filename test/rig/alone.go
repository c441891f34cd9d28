package rig

import (
	"log/slog"
	"strings"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/ros/tf"
)

// Alone is a bus for the test of one node, on which the test speaks for all the others.
type Alone struct {
	*inproc.Bus
	Settings nodes.Settings
	Body     *sim.Body // nil until Embody
	Log      strings.Builder

	peer   bus.Node
	frames *tf.Buffer
}

// NewAlone returns one with the default settings for a built-in robot, and a map frame.
func NewAlone(t T, robot string) *Alone {
	t.Helper()
	a := &Alone{Settings: nodes.Defaults(Robot(t, robot).Robot)}
	a.Settings.MapFrame = "map"
	a.Bus = inproc.New(1, slog.NewTextHandler(&a.Log, nil))
	a.Jump(epoch)
	a.peer = a.Node("peer")
	a.frames = tf.Listen(a.peer)
	return a
}

// Embody adds a simulated base.
func (a *Alone) Embody(s *sim.Scenario) {
	a.Body = sim.NewBody(s, 1)
	sim.Start(a.Node("base"), a.Body)
}

// Drive commands the base for a time.
func (a *Alone) Drive(v geom.Velocity, seconds float64) {
	Say(a, topics.CmdVel, msgs.TwistOf(v))
	a.Run(seconds)
}

// OnMap returns the robot's pose as tf has it, if it has one.
func (a *Alone) OnMap() (geom.Pose, bool) {
	return a.frames.Pose(a.Settings.MapFrame, a.Settings.BaseFrame, tf.Latest)
}

// Say publishes a message, and delivers what follows from it at once.
func Say[M any](a *Alone, topic topics.Topic[M], message M) {
	bus.Advertise(a.peer, topic).Publish(&message)
	a.Run(0)
}

// Heard is the latest message of a topic, and how many there have been.
type Heard[M any] struct {
	Latest M
	Count  int
}

// Hear listens to a topic from now on.
func Hear[M any](a *Alone, topic topics.Topic[M]) *Heard[M] {
	h := &Heard[M]{}
	bus.Subscribe(a.peer, topic, func(m *M) {
		bus.Copy(&h.Latest, m)
		h.Count++
	})
	return h
}
