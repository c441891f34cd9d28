// Package cmdvel is the base that is reached through the cmd_vel topic: a simulator, or a robot with a ROS
// driver of its own. Bases differ in the message that they take, and a mismatch is silent on ROS, so the type is
// taken from whoever listens.
package cmdvel

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// The types of command.
const (
	Auto         = "auto"
	Twist        = "twist"
	TwistStamped = "twist_stamped"
)

// reviewPeriod is how often the subscribers are counted again while someone listens.
const reviewPeriod = 1.0

// Base publishes the driver's commands.
type Base struct {
	node     bus.Node
	topic    string
	wanted   string
	current  string     // empty until a type is chosen
	out      bus.Outlet // of the current type
	heard    bool
	fault    string
	reviewAt float64
	warned   bool
	message  msgs.TwistStamped
}

// New returns a base that takes whichever type it listens for.
func New(n bus.Node) *Base { return OfType(n, topics.CmdVel.Name, Auto, "") }

// OfType returns a base that is sent the given type of command on a topic. Stamped ones name the given frame.
func OfType(n bus.Node, topic, wanted, frame string) *Base {
	b := &Base{node: n, topic: topic, wanted: wanted, reviewAt: math.Inf(-1)}
	b.message.Header.FrameID = frame
	if wanted != Auto {
		b.advertise(wanted)
	}
	return b
}

// Drive sends one command.
func (b *Base) Drive(v geom.Velocity) {
	if b.out == nil {
		b.review()
	}
	b.send(v)
}

func (b *Base) send(v geom.Velocity) {
	b.message.Header.Stamp = msgs.TimeAt(b.node.Now())
	b.message.Twist = msgs.TwistOf(v)
	switch b.current {
	case Twist:
		b.out.Send(&b.message.Twist)
	case TwistStamped:
		b.out.Send(&b.message)
	}
}

// Status reports whether anyone is there to be driven.
func (b *Base) Status() msgs.BaseStatus {
	heard := b.out != nil && b.out.Heard()
	if !heard || b.node.Steady() >= b.reviewAt {
		b.review()
		heard = b.out != nil && b.out.Heard()
	}
	if heard && !b.heard {
		// What was sent before the base was found is lost, and it may still hold a dead driver's last command.
		b.send(geom.Velocity{})
	}
	b.heard = heard
	if heard {
		return msgs.BaseStatus{}
	}
	return msgs.BaseStatus{Fault: b.fault}
}

func (b *Base) review() {
	b.reviewAt = b.node.Steady() + reviewPeriod
	plain := b.node.Subscribers(b.topic, topics.CmdVel.Channel().Type)
	stamped := b.node.Subscribers(b.topic, topics.CmdVelStamped.Channel().Type)
	b.fault = "nothing subscribes to " + b.topic + "; start the base's driver, or set cmd_vel_topic to its topic"
	switch {
	case b.wanted == Twist && stamped > 0:
		b.fault = "the base takes TwistStamped on " + b.topic + ", but cmd_vel_type is twist; set it to auto"
	case b.wanted == TwistStamped && plain > 0:
		b.fault = "the base takes Twist on " + b.topic + ", but cmd_vel_type is twist_stamped; set it to auto"
	case b.wanted != Auto:
	case stamped > plain:
		b.advertise(TwistStamped)
	case plain > stamped || plain > 0 && b.out == nil:
		b.advertise(Twist)
	}
	if b.wanted == Auto && plain > 0 && stamped > 0 && !b.warned {
		b.warned = true
		b.node.Log().Warn(b.topic + " has subscribers for both Twist and TwistStamped, and is sent as " + b.current +
			"; if the robot does not move, set cmd_vel_type")
	}
}

func (b *Base) advertise(chosen string) {
	if chosen == b.current {
		return
	}
	b.send(geom.Velocity{})
	// A ROS 2 process cannot publish two types under one name.
	if old, ok := b.out.(interface{ Withdraw() }); ok {
		old.Withdraw()
	}
	channel := topics.CmdVel.Named(b.topic).Channel()
	if chosen == TwistStamped {
		channel = topics.CmdVelStamped.Named(b.topic).Channel()
	}
	b.current, b.out, b.heard = chosen, b.node.Advertise(channel), false
}
