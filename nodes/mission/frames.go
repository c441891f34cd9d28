package mission

import (
	"cmp"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/ros/tf"
)

// locate updates the robot's pose, and reports whether it could.
func (m *mission) locate() bool {
	inOdom, moving := m.base.At(m.node.Now())
	odomInMap, placed := m.base.Frames.Pose(m.settings.MapFrame, m.settings.OdomFrame, tf.Latest)
	if moving && placed {
		m.pose, m.odomInMap = odomInMap.Compose(inOdom), odomInMap
	}
	return moving && placed
}

// unlocated says why the robot has no pose.
func (m *mission) unlocated() string {
	if trouble := m.base.Trouble(); trouble != "" {
		return trouble
	}
	return "the robot is not localised: " + m.base.Frames.Missing(m.settings.MapFrame, m.settings.BaseFrame)
}

// lookup places a frame in a fixed one, as a transform from a parent pose. A base may publish odometry and no tf, so a
// frame on the robot is otherwise placed by the robot's pose, which is given in the fixed frame.
func (m *mission) lookup(fixed, frame string, time float64, robot geom.Pose) (parent geom.Pose, t tf.Transform, ok bool) {
	t, _, ok = m.base.Frames.Lookup(fixed, frame, time)
	if ok {
		return geom.Pose{}, t, true
	}
	t, _, ok = m.base.Frames.Lookup(m.settings.BaseFrame, frame, time)
	return robot, t, ok
}

func (m *mission) frameInMap(h msgs.Header) (geom.Pose, bool) {
	if h.FrameID == "" {
		return geom.Pose{}, true
	}
	parent, frame, ok := m.lookup(m.settings.MapFrame, h.FrameID, cmp.Or(h.Stamp.Seconds(), tf.Latest), m.pose)
	return parent.Compose(frame.Planar()), ok
}
