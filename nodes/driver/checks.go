package driver

import (
	"fmt"
	"math"
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/calibration"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
)

// checks holds the robot's motion against its file and against tf, as `modnav check` does with a bag.
type checks struct {
	*calibration.Inspector
	node   bus.Node
	file   msgs.Limits
	sentAt float64

	findings []calibration.Finding
	logged   map[[2]string]bool // by key and sensor
	unsafe   string             // the finding that stops the robot, if any
}

func newChecks(n bus.Node, r *robot.Robot, suite *sensors.Set) *checks {
	c := &checks{Inspector: calibration.NewLiveInspector(r), node: n, file: msgs.LimitsOf(r), logged: map[[2]string]bool{}}
	suite.OnVelocity = func(time float64, v geom.Velocity, fromPoses bool) {
		// While the driver is silent, anything but standing is someone else's doing.
		if n.Now()-c.sentAt < stageTimeout || v == (geom.Velocity{}) {
			c.Base.Odometry(time, v, fromPoses)
		}
	}
	bus.Subscribe(n, topics.AMCLPose, func(m *msgs.PoseWithCovarianceStamped) {
		time, pose := m.Header.Stamp.Seconds(), m.Pose.Pose.Planar()
		if odometry, known := suite.At(time); known && math.Abs(n.Now()-time) < localiserPatience && geom.Finite(pose.X, pose.Y, pose.Yaw) {
			c.Located(time, pose, odometry)
		}
	})
	n.OnTimeJump(c.Restart)
	return c
}

func (c *checks) sent(v geom.Velocity) {
	c.sentAt = c.node.Now()
	c.Base.Command(c.sentAt, v)
}

// review puts what the checks have found into the status, and has the guard go by it.
func (d *driver) review() {
	c, r := d.checks, &d.settings.Robot
	if !c.Review() {
		return
	}
	*r, c.findings, c.unsafe = c.Base.Limits(), c.Findings(c.findings[:0]), ""
	var sentences []string
	for i := range c.findings {
		f := &c.findings[i]
		sentences = append(sentences, f.String())
		if f.Unsafe && c.unsafe == "" {
			c.unsafe = f.String()
		}
		if name := [2]string{f.Key, f.Sensor}; !c.logged[name] && !f.Unsafe { // a fault has a line of its own
			c.logged[name] = true
			d.node.Log().Warn(f.String())
		}
	}
	d.status.Limits = msgs.LimitsOf(r)
	if d.status.Limits == c.file {
		d.status.Limits = msgs.Limits{}
	} else {
		sentences = append(sentences, fmt.Sprintf("it allows for that, and drives at up to %.2g m/s", r.MaxSpeed))
	}
	d.status.Mismatch = strings.Join(sentences, "; ")
	if r.MaxSpeed < min(motion.Creep, c.file.MaxSpeed) && c.unsafe == "" {
		c.unsafe = "no speed is safe, since " + sentences[0]
	}
	if c.unsafe != "" && d.watchdog.active {
		d.check()
		d.stop()
	}
}
