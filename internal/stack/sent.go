package stack

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes/driver"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// An echoingBase repeats on a topic what the driver tells the base. A recorder cannot listen to cmd_vel itself: it
// would be taken for a base, and a base on a serial port has no such topic.
type echoingBase struct {
	driver.Base
	out   bus.Publisher[msgs.Twist]
	twist msgs.Twist
}

func echo(n bus.Node, base driver.Base) driver.Base {
	return &echoingBase{Base: base, out: bus.Advertise(n, topics.Sent)}
}

func (b *echoingBase) Drive(v geom.Velocity) {
	b.Base.Drive(v)
	b.twist = msgs.TwistOf(v)
	b.out.Publish(&b.twist)
}
