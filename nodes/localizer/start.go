package localizer

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

const restartReason = "the localizer has restarted, and the robot may have left its initial_pose"

// A seed is a pose to start from.
type seed struct {
	matching.Estimate
	ofOdom bool // the pose is that of the odometry's frame, not the robot's
}

func (l *localizer) onInitialPose(m *msgs.PoseWithCovarianceStamped) {
	const widest = 5.0
	log := l.node.Log()
	pose := m.Pose.Pose.Planar()
	covariance := &m.Pose.Covariance
	spread := math.Sqrt(max(0, covariance[0], covariance[7]))
	turn := math.Sqrt(max(0, covariance[35]))
	// This is what nav2_simple_commander sends, until it hears amcl_pose, for a script that set no pose.
	blank := m.Header.Stamp == msgs.Time{} && pose == geom.Pose{} && spread == 0 && turn == 0
	switch frame := tf.Frame(m.Header.FrameID); {
	case frame != "" && frame != l.settings.MapFrame:
		log.Warn(fmt.Sprintf("ignored an initial pose in frame %q; give it in %q (in rviz, the fixed frame)", frame, l.settings.MapFrame))
	case !geom.Finite(pose.X, pose.Y, pose.Yaw, spread, turn):
		log.Warn("ignored an initial pose that holds NaN or infinity")
	case blank && (l.placed || l.pending != nil):
		log.Info("kept the present pose: an initial pose at the origin with no stamp and no covariance is taken for a client's default")
		if odometry, known := l.suite.At(l.node.Now()); known && l.placed {
			l.publishPose(l.node.Now(), odometry)
		}
	case !l.saved.Contains(l.saved.Cell(pose.Position())):
		log.Warn(fmt.Sprintf("ignored the initial pose (%.2f, %.2f), which is off the map; give the robot's true pose", pose.X, pose.Y))
	default:
		log.Info(fmt.Sprintf("starting from (%.2f, %.2f), heading %.2f", pose.X, pose.Y, pose.Yaw))
		doubt := matching.Deviations(min(spread, widest), min(spread, widest), min(turn, math.Pi))
		l.pending = &seed{Estimate: matching.Estimate{Pose: pose, Covariance: doubt}}
		l.presumed = false
		l.tick()
	}
}

// begin takes the pending pose, now that there is odometry.
func (l *localizer) begin(odometry geom.Pose) {
	start := l.pending.Estimate
	if l.pending.ofOdom {
		start.Pose = start.Pose.Compose(odometry)
	}
	if l.placed && l.suite.HasLidar() && apart(l.best.Compose(odometry), start.Pose, relocatedBy, relocatedAround) {
		l.status.Relocations++
	}
	l.lidar.Suggest(start, odometry)
	l.best, l.covariance = start.Pose.Compose(odometry.Inverse()), start.Covariance
	l.pending = nil
	l.placed = true
	l.byRangers = false
	l.corrector.Shown = l.best
	l.reportLost("")
	l.publishPose(l.node.Now(), odometry)
}

// forget drops the pose. A lidar's next scan searches the whole map.
func (l *localizer) forget() {
	l.lidar.Forget()
	l.pending = nil
	l.placed = false
	l.byRangers = false
	l.presumed = false
}

// onTimeJump keeps only the correction, since the odometry may have jumped with the clock.
func (l *localizer) onTimeJump() {
	switch {
	case !l.placed || l.pending != nil:
	case l.status.Lost && !l.byRangers:
		l.forget()
	default:
		l.pending = &seed{Estimate: matching.Estimate{Pose: l.best, Covariance: l.covariance}, ofOdom: true}
		l.placed = false
	}
}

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
			l.forget()
			l.reportLost(restartReason + needsPose)
		}
	})
}
