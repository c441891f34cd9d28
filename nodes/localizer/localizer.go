// Package localizer serves a saved map and says where on it the robot is, under the names that AMCL uses.
// It publishes nothing but the map until it is given a pose on initialpose.
package localizer

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/bus"
	"modnav/pkg/geom"
	"modnav/pkg/grid"
	"modnav/pkg/localisation"
	"modnav/pkg/sensors"
	"modnav/pkg/tf"
	"modnav/pkg/topics"
)

const (
	period = 0.05
	// postdate lets tf2 listeners, which never extrapolate, look up the present.
	postdate = 2 * period
	// posePeriod is the least time between messages on amcl_pose.
	posePeriod = 0.2

	// The log says when the fit to the map falls below one of these, and when it is back above the other.
	lostFit, foundFit = 0.25, 0.6
)

// poseAxes are x, y and yaw among the six axes of a ROS covariance.
var poseAxes = [3]int{0, 1, 5}

type localizer struct {
	node     bus.Node
	settings *nodes.Settings
	saved    *grid.Map
	suite    *sensors.Suite
	filter   *localisation.Filter
	novelty  novelty

	pending  *seed // waits for odometry
	tracking bool
	lost     bool

	transforms bus.Publisher[msgs.TFMessage]
	transform  msgs.TFMessage
	poses      bus.Publisher[msgs.PoseWithCovarianceStamped]
	pose       msgs.PoseWithCovarianceStamped
	poseStale  bool
}

// A seed is what the filter starts from.
type seed struct {
	pose   geom.Pose
	spread localisation.Spread
	ofOdom bool // the pose is that of the odometry's frame, not the robot's
}

// Start runs the node on a saved map.
func Start(n bus.Node, settings *nodes.Settings, saved *grid.Map) error {
	if settings.MapFrame == settings.OdomFrame {
		return fmt.Errorf("the map's frame and the odometry's are both %q; with a saved map they must differ", settings.MapFrame)
	}
	l := &localizer{
		node: n, settings: settings, saved: saved,
		filter:     localisation.New(saved, settings.Robot.OdometryDrift, n.Rand()),
		transforms: bus.Advertise(n, topics.TF),
		transform:  msgs.TFMessage{Transforms: make([]msgs.TransformStamped, 1)},
		poses:      bus.Advertise(n, topics.AMCLPose),
	}
	l.suite = sensors.Listen(n, settings.Sources, l.onReading)
	bus.Advertise(n, topics.Map).Publish(msgs.OccupancyGridOf(msgs.HeaderAt(n.Now(), settings.MapFrame), saved))
	bus.Subscribe(n, topics.InitialPose, l.onInitialPose)
	bus.Serve(n, "amcl/get_state", func(_ *msgs.GetStateRequest, reply func(*msgs.GetStateResponse)) {
		reply(&msgs.GetStateResponse{CurrentState: msgs.LifecycleActive})
	})
	n.Every(period, l.tick)
	n.OnTimeJump(l.onTimeJump)
	return nil
}

func (l *localizer) onInitialPose(m *msgs.PoseWithCovarianceStamped) {
	log, pose, covariance := l.node.Log(), m.Pose.Pose.Planar(), &m.Pose.Covariance
	spread := localisation.Spread{Position: math.Sqrt(max(0, covariance[0], covariance[7])), Heading: math.Sqrt(max(0, covariance[35]))}
	// This is what nav2_simple_commander sends, until it hears amcl_pose, for a script that set no pose.
	blank := m.Header.Stamp == msgs.Time{} && pose == geom.Pose{} && spread == localisation.Spread{}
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
		l.pending, l.tracking = &seed{pose: pose, spread: spread}, false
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
	if s.Kind == sensors.Lidar {
		l.filter.AddScan(s.Base, localisation.Scan{Mount: s.Mount, Beams: s.Beams, Ranges: s.Ranges})
	} else {
		l.filter.AddEcho(s.Base, localisation.Echo{Mount: geom.At(s.Mount, s.Beams[0].Angle()), Cone: s.Cone, Range: s.Ranges[0]})
	}
	l.poseStale = true
	l.reportFit()
}

func (l *localizer) reportFit() {
	switch fit := l.filter.Fit(); {
	case !l.lost && fit < lostFit:
		l.lost = true
		l.node.Log().Warn("the ranges do not fit the map here; if the robot is not where it is shown, give its pose on initialpose")
	case l.lost && fit > foundFit:
		l.lost = false
		l.node.Log().Info("the ranges fit the map again")
	}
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
		if l.poseStale && now-l.pose.Header.Stamp.Seconds() >= posePeriod {
			l.publishPose(now, odometry)
		}
	}
	l.transform.Transforms[0] = msgs.TransformStamped{
		Header:       msgs.HeaderAt(now+postdate, l.settings.MapFrame),
		ChildFrameID: l.settings.OdomFrame,
		Transform:    msgs.TransformOf(l.filter.Correction()),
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
	l.pending, l.tracking = nil, true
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
