package tf

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

const (
	// CorrectionPeriod is how often a Corrector is meant to be stepped and published.
	CorrectionPeriod = 0.05
	// Postdate lets tf2 listeners, which never extrapolate, look up the present.
	Postdate = 2 * CorrectionPeriod

	// A small correction is eased in with this time constant, so that steering does not twitch. One beyond
	// these sizes is a different pose, and is taken at once.
	easing             = 0.25
	leapBy, leapAround = 0.3, 0.2
)

// Corrector publishes the pose of the odometry's frame in the map's.
type Corrector struct {
	Shown geom.Pose
	// Inverted makes the map's frame the child, for an odometry frame that has a parent already.
	Inverted bool

	node                bus.Node
	mapFrame, odomFrame string
	out                 bus.Publisher[msgs.TFMessage]
	message             msgs.TFMessage
}

// NewCorrector returns one that shows the two frames as the same.
func NewCorrector(n bus.Node, mapFrame, odomFrame string) *Corrector {
	return &Corrector{
		node: n, mapFrame: mapFrame, odomFrame: odomFrame,
		out: bus.Advertise(n, topics.TF), message: msgs.TFMessage{Transforms: make([]msgs.TransformStamped, 1)},
	}
}

// Leaps reports whether two poses of the robot are too far apart to be eased from one to the other.
func Leaps(from, to geom.Pose) bool {
	return from.Position().Dist(to.Position()) > leapBy || math.Abs(geom.Wrap(to.Yaw-from.Yaw)) > leapAround
}

// Ease moves what is shown one period's way to the best correction. It works on the robot's pose, since a small turn
// about that is a large shift of the odometry's origin.
func (c *Corrector) Ease(best, odometry geom.Pose) {
	const share = CorrectionPeriod / easing
	from, to := c.Shown.Compose(odometry), best.Compose(odometry)
	if Leaps(from, to) {
		c.Shown = best
		return
	}
	eased := geom.At(from.Position().Lerp(to.Position(), share), from.Yaw+share*geom.Wrap(to.Yaw-from.Yaw))
	c.Shown = eased.Compose(odometry.Inverse())
}

// Publish sends what is shown.
func (c *Corrector) Publish() {
	parent := c.mapFrame
	child := c.odomFrame
	pose := c.Shown
	if c.Inverted {
		parent, child, pose = child, parent, pose.Inverse()
	}
	c.message.Transforms[0] = msgs.TransformStamped{
		Header: msgs.HeaderAt(c.node.Now()+Postdate, parent), ChildFrameID: child, Transform: msgs.TransformOf(pose),
	}
	c.out.Publish(&c.message)
}
