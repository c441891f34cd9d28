// Package cmdvel is the base that is reached through the cmd_vel topic: a simulator, or a robot with a ROS
// driver of its own.
package cmdvel

import (
	"modnav/msgs"
	"modnav/pkg/bus"
	"modnav/pkg/geom"
	"modnav/pkg/topics"
)

// Base publishes the driver's commands.
type Base struct {
	out   bus.Publisher[msgs.Twist]
	twist msgs.Twist
}

// New advertises cmd_vel on the driver's node.
func New(n bus.Node) *Base { return &Base{out: bus.Advertise(n, topics.CmdVel)} }

// Drive sends one command.
func (b *Base) Drive(v geom.Velocity) {
	b.twist = msgs.TwistOf(v)
	b.out.Publish(&b.twist)
}

// Status reports whether anyone is there to be driven.
func (b *Base) Status() msgs.BaseStatus {
	if !b.out.Heard() {
		return msgs.BaseStatus{Fault: "nothing subscribes to cmd_vel"}
	}
	return msgs.BaseStatus{}
}
