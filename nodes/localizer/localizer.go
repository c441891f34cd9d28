// Package localizer serves a saved map and says where on it the robot is, under the names that AMCL uses.
// It publishes nothing but the map until it is given a pose on initialpose.
package localizer

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/localization/mcl"
	"modnav/pkg/perception/scan"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
	"modnav/pkg/ros/tf"
)

const (
	period = 0.05
	// postdate lets tf2 listeners, which never extrapolate, look up the present.
	postdate = 2 * period
	// posePeriod is the least time between messages on amcl_pose.
	posePeriod = 0.2

	// A small correction is eased in with this time constant, so that steering does not twitch. One beyond
	// these sizes is a different pose, and is taken at once.
	easing             = 0.25
	leapBy, leapAround = 0.3, 0.2

	lostReason = "the robot is lost: its ranges do not fit the map there; give its pose on initialpose"
)

// poseAxes are x, y and yaw among the six axes of a ROS covariance.
var poseAxes = [3]int{0, 1, 5}

type localizer struct {
	node     bus.Node
	settings *nodes.Settings
	saved    *grid.Map
	suite    *sensors.Set
	filter   *mcl.Filter
	novelty  novelty
	echoes   []geom.Vec

	pending  *seed // waits for odometry
	tracking bool
	presumed bool // the pose goes back to the configured start, and nobody has given one since
	// correction is the published pose of the odometry's frame, which follows the filter's.
	correction geom.Pose

	transforms bus.Publisher[msgs.TFMessage]
	transform  msgs.TFMessage
	poses      bus.Publisher[msgs.PoseWithCovarianceStamped]
	pose       msgs.PoseWithCovarianceStamped
	poseStale  bool
	statuses   bus.Publisher[msgs.LocalizerStatus]
	lost       bool
}

// A seed is what the filter starts from.
type seed struct {
	pose   geom.Pose
	spread mcl.Spread
	ofOdom bool // the pose is that of the odometry's frame, not the robot's
}

// Start runs the node on a saved map. Without a start, it awaits a pose on initialpose.
func Start(n bus.Node, settings *nodes.Settings, saved *grid.Map, start *geom.Pose) error {
	if settings.MapFrame == settings.OdomFrame {
		return fmt.Errorf("the map's frame and the odometry's are both %q; with a saved map they must differ", settings.MapFrame)
	}
	l := &localizer{
		node: n, settings: settings, saved: saved,
		filter:     mcl.New(saved, settings.Robot.OdometryDrift, n.Rand()),
		transforms: bus.Advertise(n, topics.TF),
		transform:  msgs.TFMessage{Transforms: make([]msgs.TransformStamped, 1)},
		poses:      bus.Advertise(n, topics.AMCLPose),
		statuses:   bus.Advertise(n, topics.LocalizerStatus),
	}
	l.suite = sensors.Listen(n, settings.Sources, &settings.Robot, l.onReading)
	bus.Advertise(n, topics.Map).Publish(msgs.OccupancyGridOf(msgs.HeaderAt(n.Now(), settings.MapFrame), saved))
	bus.Subscribe(n, topics.InitialPose, l.onInitialPose)
	serveNav2(n)
	n.Every(period, l.tick)
	n.OnTimeJump(l.onTimeJump)
	if start != nil {
		l.presume(*start)
	}
	return nil
}

func (l *localizer) onInitialPose(m *msgs.PoseWithCovarianceStamped) {
	log, pose, covariance := l.node.Log(), m.Pose.Pose.Planar(), &m.Pose.Covariance
	spread := mcl.Spread{Position: math.Sqrt(max(0, covariance[0], covariance[7])), Heading: math.Sqrt(max(0, covariance[35]))}
	// This is what nav2_simple_commander sends, until it hears amcl_pose, for a script that set no pose.
	blank := m.Header.Stamp == msgs.Time{} && pose == geom.Pose{} && spread == mcl.Spread{}
	switch frame := tf.Frame(m.Header.FrameID); {
	case frame != "" && frame != l.settings.MapFrame:
		log.Warn(fmt.Sprintf("ignored an initial pose in frame %q; give it in %q (in rviz, the fixed frame)", frame, l.settings.MapFrame))
	case !geom.Finite(pose.X, pose.Y, pose.Yaw, spread.Position, spread.Heading):
		log.Warn("ignored an initial pose that holds NaN or infinity")
	case blank && (l.tracking || l.pending != nil):
		log.Info("kept the present pose: an initial pose at the origin with no stamp and no covariance is taken for a client's default")
		l.poseStale = true
	case !l.saved.Contains(l.saved.Cell(pose.Position())):
		log.Warn(fmt.Sprintf("ignored the initial pose (%.2f, %.2f), which is off the map; give the robot's true pose", pose.X, pose.Y))
	default:
		log.Info(fmt.Sprintf("starting from (%.2f, %.2f), heading %.2f", pose.X, pose.Y, pose.Yaw))
		l.pending, l.tracking, l.presumed = &seed{pose: pose, spread: spread}, false, false
		l.tick()
	}
}

// onTimeJump keeps only the correction, since the odometry may have jumped with the clock.
func (l *localizer) onTimeJump() {
	if l.tracking {
		l.pending, l.tracking = &seed{pose: l.filter.Correction(), spread: l.filter.Spread(), ofOdom: true}, false
	}
}

func (l *localizer) onReading(s *sensors.Sensor) {
	if l.pending != nil {
		l.tick()
	}
	if !l.tracking || !l.novelty.admit(s) {
		return
	}
	if s.Kind == scan.Lidar {
		l.echoes = s.Echoes(l.echoes[:0])
		l.filter.AddScan(s.Base, mcl.Scan{Mount: s.Mount, Points: l.echoes})
	} else if s.Rays[0].Evidence == scan.Echo {
		l.filter.AddEcho(s.Base, mcl.Echo{Mount: geom.At(s.Mount, s.Bearing), Cone: s.Cone, Range: s.Rays[0].Range})
	}
	l.poseStale = true
	if l.filter.Lost() != l.lost {
		l.publishStatus()
	}
}

func (l *localizer) publishStatus() {
	status := msgs.LocalizerStatus{Header: msgs.HeaderAt(l.node.Now(), l.settings.MapFrame), Lost: l.filter.Lost()}
	if status.Lost {
		status.Reason = lostReason
		l.node.Log().Warn(lostReason)
	} else if l.lost {
		l.node.Log().Info("the robot is no longer lost")
	}
	l.lost = status.Lost
	l.statuses.Publish(&status)
}

func (l *localizer) tick() {
	now := l.node.Now()
	odometry, known := l.suite.At(now)
	if known && l.pending != nil {
		l.begin(odometry)
		l.publishPose(now, odometry)
	}
	if !l.tracking {
		return
	}
	if known {
		l.filter.Move(odometry)
		l.ease(odometry)
		if l.poseStale && now-l.pose.Header.Stamp.Seconds() >= posePeriod {
			l.publishPose(now, odometry)
		}
	}
	l.transform.Transforms[0] = msgs.TransformStamped{
		Header:       msgs.HeaderAt(now+postdate, l.settings.MapFrame),
		ChildFrameID: l.settings.OdomFrame,
		Transform:    msgs.TransformOf(l.correction),
	}
	l.transforms.Publish(&l.transform)
}

func (l *localizer) begin(odometry geom.Pose) {
	pose := l.pending.pose
	if l.pending.ofOdom {
		pose = pose.Compose(odometry)
	}
	l.filter.Reset(pose, l.pending.spread, odometry)
	l.novelty.reset()
	l.pending, l.tracking, l.correction = nil, true, l.filter.Correction()
	l.publishStatus()
}

// ease works on the robot's pose, since a small turn about it is a large shift of the odometry's origin.
func (l *localizer) ease(odometry geom.Pose) {
	shown, best := l.correction.Compose(odometry), l.filter.Correction().Compose(odometry)
	turn, share := geom.Wrap(best.Yaw-shown.Yaw), period/easing
	if shown.Position().Dist(best.Position()) > leapBy || math.Abs(turn) > leapAround {
		share = 1
	}
	l.correction = geom.At(shown.Position().Lerp(best.Position(), share), shown.Yaw+share*turn).Compose(odometry.Inverse())
}

func (l *localizer) publishPose(now float64, odometry geom.Pose) {
	l.pose.Header = msgs.HeaderAt(now, l.settings.MapFrame)
	l.pose.Pose.Pose = msgs.PoseOf(l.filter.Correction().Compose(odometry))
	for i, row := range l.filter.Covariance() {
		for j, value := range row {
			l.pose.Pose.Covariance[6*poseAxes[i]+poseAxes[j]] = value
		}
	}
	l.poses.Publish(&l.pose)
	l.poseStale = false
}
