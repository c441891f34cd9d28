package sensors

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/bus"
	"modnav/pkg/geom"
	"modnav/pkg/tf"
	"modnav/pkg/topics"
)

// Odometry is the robot's motion in the odometry frame. The pose comes from tf, which is what a localiser
// corrects, or from the odometry topic on a base that publishes no tf.
type Odometry struct {
	Velocity geom.Velocity

	node      bus.Node
	sources   Sources
	frames    *tf.Buffer
	fromTopic tf.Buffer
	pulse     Pulse
}

func listenToOdometry(n bus.Node, sources Sources, frames *tf.Buffer) *Odometry {
	o := &Odometry{node: n, sources: sources, frames: frames}
	bus.Subscribe(n, topics.Odom.Named(sources.OdomTopic), o.onMessage)
	n.OnTimeJump(func() {
		o.fromTopic.ForgetHistory()
		o.pulse = Pulse{period: o.pulse.period}
	})
	return o
}

func (o *Odometry) onMessage(m *msgs.Odometry) {
	pose, velocity := m.Pose.Pose.Planar(), m.Twist.Twist.Planar()
	if !geom.Finite(pose.X, pose.Y, pose.Yaw, velocity.Speed, velocity.TurnRate) {
		o.pulse.refusal = "holds NaN"
		return
	}
	if o.pulse.Beat(o.node.Now(), m.Header.Stamp.Seconds()) {
		o.Velocity = velocity
		o.fromTopic.Add(&msgs.TransformStamped{
			Header:       msgs.Header{Stamp: m.Header.Stamp, FrameID: o.sources.OdomFrame},
			ChildFrameID: o.sources.BaseFrame,
			Transform:    msgs.TransformOf(pose),
		}, false)
	}
}

// At returns the robot's pose at a time, carried on from the newest data at the latest velocity. It reports
// false if there is no data, or none recent enough.
func (o *Odometry) At(time float64) (geom.Pose, bool) {
	t, known, ok := o.frames.Lookup(o.sources.OdomFrame, o.sources.BaseFrame, time)
	if !ok {
		t, known, ok = o.fromTopic.Lookup(o.sources.OdomFrame, o.sources.BaseFrame, time)
	}
	ahead := max(0, time-known)
	if !ok || ahead > maxLatency+slowestPeriod {
		return geom.Pose{}, false
	}
	return t.Planar().Advance(o.Velocity, ahead), true
}

// Trouble says in a sentence why the odometry cannot be relied on, and is empty if it can.
func (o *Odometry) Trouble() string {
	if o.pulse.Overdue(o.node.Now()) {
		return "odometry on " + o.sources.OdomTopic + " " + o.pulse.complaint()
	}
	_, known, ok := o.frames.Lookup(o.sources.OdomFrame, o.sources.BaseFrame, tf.Latest)
	if ok && !math.IsInf(known, 1) && o.pulse.stamp-known > o.pulse.Period()+grace {
		return "tf from " + o.sources.OdomFrame + " to " + o.sources.BaseFrame + " has stopped"
	}
	return ""
}
