package sensors

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

const (
	// crawl is a speed at which even coarse encoders move the pose several times a second.
	crawl  = 0.05
	absurd = 50.0 // m/s or rad/s

	// usualLatency is how far stamps may lag before the sender's clock is taken to be behind.
	usualLatency = 0.05
	// stallMemory is how long a stall is expected to come again.
	stallMemory = 20.0
)

// Odometry is the robot's motion in the odometry frame. The pose comes from tf, which is what a localiser
// corrects, or from the odometry topic on a base that publishes no tf. Its methods take the node's own time.
type Odometry struct {
	Velocity geom.Velocity
	// OnVelocity, if set, is called with each, and with when it would have come over a link that is never slow.
	OnVelocity func(time float64, v geom.Velocity, fromPoses bool)

	node              bus.Node
	sources           Sources
	frames            *tf.Buffer
	fromTopic         tf.Buffer
	monitor           StreamMonitor
	velocityEstimator velocityEstimator

	placed      tf.Transform
	plausibleAt float64 // the latest stamp at which the pose had changed, or had no need to

	stall, stalledAt float64 // the longest of late
}

func listenToOdometry(n bus.Node, sources Sources, frames *tf.Buffer, sidles bool) *Odometry {
	o := &Odometry{node: n, sources: sources, frames: frames, velocityEstimator: velocityEstimator{sidles: sidles}}
	bus.Subscribe(n, topics.Odom.Named(sources.OdomTopic), o.onMessage)
	n.OnTimeJump(func() {
		o.fromTopic.ForgetHistory()
		o.monitor.restart()
		o.velocityEstimator, o.stall = velocityEstimator{sidles: sidles}, 0
	})
	return o
}

func (o *Odometry) onMessage(m *msgs.Odometry) {
	pose, twist := m.Pose.Pose.Planar(), m.Twist.Twist.Planar()
	linear := o.velocityEstimator.drivable(twist.Linear())
	if !geom.Finite(pose.X, pose.Y, pose.Yaw, linear.X, linear.Y, twist.TurnRate) {
		o.monitor.refusal = "holds NaN"
		return
	}
	if linear.Len() > absurd || math.Abs(twist.TurnRate) > absurd {
		o.monitor.refusal = "reports a speed that no robot has"
		return
	}
	now, stamp := o.node.Now(), m.Header.Stamp.Seconds()
	late := o.monitor.Late(now)
	if !o.monitor.Beat(now, stamp) {
		return
	}
	if late > max(Jitter, o.recentStall(now)) && late <= o.Patience() {
		o.stall, o.stalledAt = late, now
	}
	o.Velocity = o.velocityEstimator.update(stamp, pose, twist)
	if o.OnVelocity != nil {
		o.velocityEstimator.tell(o.Velocity, o.monitor.lead(), o.OnVelocity)
	}
	o.fromTopic.Add(&msgs.TransformStamped{
		Header:       msgs.Header{Stamp: m.Header.Stamp, FrameID: o.sources.OdomFrame},
		ChildFrameID: o.sources.BaseFrame,
		Transform:    msgs.TransformOf(pose),
	}, false)
	if placed, _ := o.lookUp(tf.Latest); placed != o.placed || linear.Len() < crawl {
		o.placed, o.plausibleAt = placed, stamp
	}
}

// ClockOffset is how far the base's clock is ahead of the node's.
func (o *Odometry) ClockOffset() float64 {
	lead := o.monitor.lead()
	return max(lead, min(0, lead+usualLatency))
}

// Margin is how much longer than it seems the robot may go on before a new command tells. A clock that is behind
// cannot be told from a slow link, a speed taken from poses is an old one, and a link that has stalled may stall again.
func (o *Odometry) Margin() float64 {
	return max(0, -o.ClockOffset()) + o.velocityEstimator.lag() + o.recentStall(o.node.Now())
}

func (o *Odometry) recentStall(now float64) float64 {
	return o.stall * max(0, 1-(now-o.stalledAt)/stallMemory)
}

// lookUp takes a time on the base's clock. It also returns the one up to which there is data, -Inf if there is none.
func (o *Odometry) lookUp(stamp float64) (tf.Transform, float64) {
	for _, frames := range [...]*tf.Buffer{o.frames, &o.fromTopic} {
		if t, known, ok := frames.Lookup(o.sources.OdomFrame, o.sources.BaseFrame, stamp); ok {
			return t, known
		}
	}
	return tf.Transform{}, math.Inf(-1)
}

// At returns the robot's pose at a time, carried on from the newest data at the latest velocity. It reports
// false if there is no data, or none recent enough.
func (o *Odometry) At(time float64) (geom.Pose, bool) {
	stamp := time + o.ClockOffset()
	t, known := o.lookUp(stamp)
	ahead := max(0, stamp-known)
	if ahead > mostPatience+slowestPeriod {
		return geom.Pose{}, false
	}
	return t.Planar().Advance(o.Velocity, ahead), true
}

// PoseAt is At for a time that is known to be covered.
func (o *Odometry) PoseAt(time float64) geom.Pose {
	pose, _ := o.At(time)
	return pose
}

// measuredAt is At with nothing carried on.
func (o *Odometry) measuredAt(time float64) geom.Pose {
	t, _ := o.lookUp(time + o.ClockOffset())
	return t.Planar()
}

// covers reports whether the pose at a time is sure enough for a reading that will be remembered. A guess would draw
// walls where there are none, and they would outlast the fault.
func (o *Odometry) covers(time float64) bool {
	_, known := o.lookUp(tf.Latest)
	return time+o.ClockOffset()-known <= o.monitor.Period()+Jitter+usualLatency && max(o.tfLate(), o.frozenFor()) <= Jitter
}

// Late is how long past due the next sound pose and velocity are.
func (o *Odometry) Late() float64 {
	return max(o.monitor.Late(o.node.Now()), o.tfLate(), o.frozenFor())
}

// Patience is how late they may be before the odometry has failed.
func (o *Odometry) Patience() float64 { return o.monitor.Patience() }

// tfLate is by how much tf and the odometry's topic are out of step, beyond a period.
func (o *Odometry) tfLate() float64 {
	_, known, ok := o.frames.Lookup(o.sources.OdomFrame, o.sources.BaseFrame, tf.Latest)
	if !ok || math.IsInf(known, 1) || !o.monitor.alive || known > o.monitor.stamp && known < o.node.Now()+maxOffset {
		return math.Inf(-1)
	}
	return math.Abs(o.monitor.stamp-known) - o.monitor.Period()
}

func (o *Odometry) frozenFor() float64 { return o.monitor.stamp - o.plausibleAt - o.monitor.Period() }

// Trouble says in a sentence why the odometry cannot be relied on, and is empty if it can.
func (o *Odometry) Trouble() string {
	switch s := &o.sources; {
	case o.monitor.Overdue(o.node.Now()):
		return "odometry on " + s.OdomTopic + " " + o.monitor.complaint()
	case o.tfLate() > o.Patience():
		return "tf from " + s.OdomFrame + " to " + s.BaseFrame + " has stopped, holds NaN or is out of step with the odometry's stamps"
	case o.frozenFor() > o.Patience():
		return "odometry on " + s.OdomTopic + " is frozen: it reports a speed, but the pose does not change"
	}
	return ""
}
