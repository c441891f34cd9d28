package sensors

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

// crawl is a speed at which even coarse encoders move the pose several times a second.
const crawl = 0.05

const absurd = 50.0 // m/s or rad/s

// Odometry is the robot's motion in the odometry frame. The pose comes from tf, which is what a localiser
// corrects, or from the odometry topic on a base that publishes no tf.
type Odometry struct {
	Velocity geom.Velocity

	node      bus.Node
	sources   Sources
	frames    *tf.Buffer
	fromTopic tf.Buffer
	pulse     StreamMonitor

	placed      tf.Transform
	plausibleAt float64 // the latest stamp at which the pose had changed, or had no need to
}

func listenToOdometry(n bus.Node, sources Sources, frames *tf.Buffer) *Odometry {
	o := &Odometry{node: n, sources: sources, frames: frames}
	bus.Subscribe(n, topics.Odom.Named(sources.OdomTopic), o.onMessage)
	n.OnTimeJump(func() {
		o.fromTopic.ForgetHistory()
		o.pulse = StreamMonitor{period: o.pulse.period}
	})
	return o
}

func (o *Odometry) onMessage(m *msgs.Odometry) {
	pose, velocity := m.Pose.Pose.Planar(), m.Twist.Twist.Planar()
	if !geom.Finite(pose.X, pose.Y, pose.Yaw, velocity.Speed, velocity.TurnRate) {
		o.pulse.refusal = "holds NaN"
		return
	}
	if math.Abs(velocity.Speed) > absurd || math.Abs(velocity.TurnRate) > absurd {
		o.pulse.refusal = "reports a speed that no robot has"
		return
	}
	if o.pulse.Beat(o.node.Now(), m.Header.Stamp.Seconds()) {
		o.Velocity = velocity
		o.fromTopic.Add(&msgs.TransformStamped{
			Header:       msgs.Header{Stamp: m.Header.Stamp, FrameID: o.sources.OdomFrame},
			ChildFrameID: o.sources.BaseFrame,
			Transform:    msgs.TransformOf(pose),
		}, false)
		if placed, _ := o.lookUp(tf.Latest); placed != o.placed || math.Abs(velocity.Speed) < crawl {
			o.placed, o.plausibleAt = placed, o.pulse.stamp
		}
	}
}

// lookUp also returns the time up to which there is data, which is -Inf if there is none.
func (o *Odometry) lookUp(time float64) (tf.Transform, float64) {
	for _, frames := range [...]*tf.Buffer{o.frames, &o.fromTopic} {
		if t, known, ok := frames.Lookup(o.sources.OdomFrame, o.sources.BaseFrame, time); ok {
			return t, known
		}
	}
	return tf.Transform{}, math.Inf(-1)
}

// At returns the robot's pose at a time, carried on from the newest data at the latest velocity. It reports
// false if there is no data, or none recent enough.
func (o *Odometry) At(time float64) (geom.Pose, bool) {
	t, known := o.lookUp(time)
	ahead := max(0, time-known)
	if ahead > maxLatency+slowestPeriod {
		return geom.Pose{}, false
	}
	return t.Planar().Advance(o.Velocity, ahead), true
}

// Trouble says in a sentence why the odometry cannot be relied on, and is empty if it can.
func (o *Odometry) Trouble() string {
	if o.pulse.Overdue(o.node.Now()) {
		return "odometry on " + o.sources.OdomTopic + " " + o.pulse.complaint()
	}
	return o.contradiction()
}

// placeReading is At for a reading that will be remembered. A pose that is a guess would draw walls where there are
// none, and they would outlast the fault.
func (o *Odometry) placeReading(taken float64) (geom.Pose, bool) {
	pose, ok := o.At(taken)
	_, known := o.lookUp(tf.Latest)
	return pose, ok && taken-known <= o.pulse.Period()+grace && (o.pulse.Overdue(o.node.Now()) || o.contradiction() == "")
}

// contradiction says how the pose disagrees with the latest odometry message, if it does.
func (o *Odometry) contradiction() string {
	_, known, ok := o.frames.Lookup(o.sources.OdomFrame, o.sources.BaseFrame, tf.Latest)
	if ok && !math.IsInf(known, 1) && math.Abs(o.pulse.stamp-known) > o.pulse.Period()+grace {
		return "tf from " + o.sources.OdomFrame + " to " + o.sources.BaseFrame + " has stopped, holds NaN or is out of step with the odometry's stamps"
	}
	if o.pulse.stamp-o.plausibleAt > o.pulse.Period()+grace {
		return "odometry on " + o.sources.OdomTopic + " is frozen: it reports a speed, but the pose does not change"
	}
	return ""
}
