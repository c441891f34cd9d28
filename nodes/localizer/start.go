package localizer

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

const restartReason = "the localizer has restarted, and the robot may have left its initial_pose; give its pose on initialpose"

// presume starts from the configured pose, and takes that back if the driver proves to have followed an earlier
// localizer. Waiting for the driver's word instead would delay every start.
func (l *localizer) presume(start geom.Pose) {
	n, began := l.node, l.node.Steady()
	l.onInitialPose(&msgs.PoseWithCovarianceStamped{
		Header: msgs.HeaderAt(n.Now(), l.settings.MapFrame), Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(start)},
	})
	l.presumed = true
	bus.Subscribe(n, topics.DriverStatus, func(m *msgs.DriverStatus) {
		const fastestClock = 1.001 // of another host
		if l.presumed && m.LocatedFor > fastestClock*(n.Steady()-began) {
			l.pending, l.tracking, l.presumed = nil, false, false
			n.Log().Warn(restartReason)
			l.statuses.Publish(&msgs.LocalizerStatus{Header: msgs.HeaderAt(n.Now(), l.settings.MapFrame), Lost: true, Reason: restartReason})
		}
	})
}
