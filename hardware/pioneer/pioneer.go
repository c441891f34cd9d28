// Package pioneer is the base for a Pioneer 3-DX or 3-AT, on a serial port or over TCP.
//
// It publishes the robot's odometry, sonar, frames and diagnostics on the driver's node. It connects again after any
// failure, always stopping the robot first, and stops it when the last command is half a second old. It has been run
// against the emulator, and never on a physical robot.
package pioneer

import (
	"context"
	"fmt"
	"math"
	"path"
	"time"

	"modnav/hardware/pioneer/protocol"
	"modnav/hardware/robots"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
)

// Base is the robot. Its methods are called from its node's handlers.
type Base struct {
	node    bus.Node
	sources sensors.Sources
	link    *link

	health   health
	odometer odometer
	ring     robots.RangerGroup
	frames   map[uint8]string // of the sonars that are fitted
	model    protocol.Model

	odom       bus.Publisher[msgs.Odometry]
	tf, mounts bus.Publisher[msgs.TFMessage]
	ranges     bus.Publisher[msgs.Range]
}

// Connect returns at once. Until the robot answers, the base's status says why it does not.
func Connect(n bus.Node, port Port, r *robot.Robot, sources sensors.Sources, catalogue Catalogue) *Base {
	b := &Base{
		node: n, sources: sources,
		health: health{port: port.Name, unreachable: "still connecting"},
		odom:   bus.Advertise(n, topics.Odom.Named(sources.OdomTopic)),
		tf:     bus.Advertise(n, topics.TF), mounts: bus.Advertise(n, topics.TFStatic),
		ranges: bus.Advertise(n, topics.Ranges),
	}
	b.link = &link{
		port: port, robot: *r, catalogue: catalogue, commands: make(chan command, 1),
		connected: func(g handshakeInfo) { n.Post(func() { b.onConnected(&g) }) },
		reported:  func(r report) { n.Post(func() { b.onReport(&r) }) },
		failed:    func(err error) { n.Post(func() { b.health.lose(n.Steady(), err) }) },
	}
	diagnostics := bus.Advertise(n, topics.Diagnostics)
	n.EverySteady(1, func() {
		if diagnostics.Heard() {
			diagnostics.Publish(&msgs.DiagnosticArray{Header: msgs.HeaderAt(n.Now(), ""), Status: []msgs.DiagnosticStatus{b.health.diagnose(n.Steady())}})
		}
	})

	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		b.link.run(ctx)
	}()
	n.OnShutdown(func() {
		stop()
		select {
		case <-ended:
		case <-time.After(longestHalt + answerTime): // a port that hangs must not keep the process alive
		}
	})
	return b
}

// Drive sends one command. While a bumper is pressed, only motion away from it gets through.
func (b *Base) Drive(v geom.Velocity) {
	front := b.health.state.RightAndFront&protocol.Bumpers != 0
	rear := b.health.state.LeftAndRear&protocol.Bumpers != 0
	if front && v.Speed >= 0 || rear && v.Speed <= 0 {
		v = geom.Velocity{}
	}
	b.link.drive(v)
}

// Status says why the robot cannot be driven.
func (b *Base) Status() msgs.BaseStatus { return b.health.status(b.node.Steady()) }

func (b *Base) onConnected(g *handshakeInfo) {
	b.model, b.ring, b.frames = g.model, b.link.catalogue.stock(g.model).Rangers[0], map[uint8]string{}
	b.odometer.reconnect(g)
	b.health.connect(b.node.Steady(), g)

	// An array that is not fitted still reports no echo, which would look like open space.
	fitted := []bool{g.config.FrontSonar != 0, g.config.RearSonar != 0}
	var mounts msgs.TFMessage
	for i, pose := range b.ring.Poses {
		if fitted[i/protocol.SonarsPerArray] {
			frame := path.Join(path.Dir(b.sources.BaseFrame), fmt.Sprintf("sonar_%d", i)) // with the base's prefix, if any
			b.frames[uint8(i)] = frame
			mounts.Transforms = append(mounts.Transforms, msgs.TransformStamped{
				Header: msgs.HeaderAt(b.node.Now(), b.sources.BaseFrame), ChildFrameID: frame, Transform: msgs.TransformOf(pose),
			})
		}
	}
	b.mounts.Publish(&mounts)

	log := b.node.Log()
	log.Info(fmt.Sprintf("connected to %q, a %s with %d sonars, on %s", g.config.Name, g.config.Subtype, len(b.frames), b.health.port))
	if advice := watchdogAdvice(g.config.Watchdog); advice != "" {
		log.Warn(advice)
	}
}

func (b *Base) onReport(r *report) {
	if !b.odometer.advance(&r.State, r.arrived) {
		b.health.damaged += r.damaged + 1
		return
	}
	if news := b.health.note(b.node.Steady(), r); news != "" {
		b.node.Log().Warn(news)
	}
	header := msgs.HeaderAt(b.node.Now()-time.Since(r.arrived).Seconds(), b.sources.OdomFrame)
	pose := b.odometer.pose
	b.tf.Publish(&msgs.TFMessage{Transforms: []msgs.TransformStamped{
		{Header: header, ChildFrameID: b.sources.BaseFrame, Transform: msgs.TransformOf(pose)},
	}})
	odom := msgs.Odometry{Header: header, ChildFrameID: b.sources.BaseFrame}
	odom.Pose.Pose = msgs.PoseOf(pose)
	odom.Twist.Twist = msgs.TwistOf(b.model.Velocity(&r.State))
	b.odom.Publish(&odom)
	for _, echo := range r.Echoes {
		if frame, fitted := b.frames[echo.Sonar]; fitted {
			b.publishRange(msgs.Header{Stamp: header.Stamp, FrameID: frame}, echo.Range)
		}
	}
}

func (b *Base) publishRange(header msgs.Header, millimetres uint16) {
	distance := float64(millimetres) * protocol.Millimetre
	if millimetres >= protocol.NoEcho {
		distance = math.Inf(1)
	} else if distance <= b.ring.MinRange {
		distance = math.Inf(-1)
	}
	b.ranges.Publish(&msgs.Range{
		Header: header, RadiationType: msgs.Ultrasound, FieldOfView: float32(b.ring.Cone),
		MinRange: float32(b.ring.MinRange), MaxRange: float32(b.ring.MaxRange), Range: float32(distance),
	})
}

// A Catalogue returns the built-in robot of a name.
type Catalogue func(name string) (robots.Spec, error)

// stock is a model as it left the factory.
func (c Catalogue) stock(m protocol.Model) robots.Spec {
	r, err := c(m.Robot)
	if err != nil {
		panic(err) // a fault in the table of models, which no input can cause
	}
	return r
}
