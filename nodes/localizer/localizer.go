// Package localizer serves a saved map and says where on it the robot is, under the names that AMCL uses. With a lidar
// it needs no first pose, and finds the robot again when it is lost. With rangers alone it follows a pose that it is given.
package localizer

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/localization/mcl"
	"modnav/pkg/perception/scan"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
	"modnav/pkg/ros/tf"
	"modnav/pkg/site"
)

type localizer struct {
	node      bus.Node
	settings  *nodes.Settings
	saved     *grid.Map
	suite     *sensors.Set
	startedAt float64

	lidar        lidarState
	filter       *mcl.Filter // made when rangers are first relied on
	byRangers    bool        // the filter has the pose
	motionFilter motionFilter
	search       search

	pending  *seed // waits for odometry
	placed   bool
	presumed bool // the pose goes back to the configured start, and nobody has given one since
	// best is the pose of the odometry's frame on the map, which the corrector follows.
	best       geom.Pose
	covariance matching.Matrix // of the robot's pose

	corrector *tf.Corrector
	maps      bus.Publisher[msgs.OccupancyGrid]
	poses     bus.Publisher[msgs.PoseWithCovarianceStamped]
	pose      msgs.PoseWithCovarianceStamped
	statuses  bus.Publisher[msgs.LocalizerStatus]
	status    msgs.LocalizerStatus
}

// Start runs the node on a saved map. The start may be nil. Change, called from one of the node's handlers, replaces the map.
func Start(n bus.Node, settings *nodes.Settings, saved *grid.Map, start *geom.Pose) (change func(*grid.Map), err error) {
	if settings.MapFrame == settings.OdomFrame {
		return nil, fmt.Errorf("the map's frame and the odometry's are both %q; with a saved map they must differ", settings.MapFrame)
	}
	l := &localizer{
		node: n, settings: settings, startedAt: n.Steady(),
		lidar:     lidarState{heardAt: math.Inf(-1)},
		corrector: tf.NewCorrector(n, settings.MapFrame, settings.OdomFrame),
		maps:      bus.Advertise(n, topics.Map),
		poses:     bus.Advertise(n, topics.AMCLPose),
		statuses:  bus.Advertise(n, topics.LocalizerStatus),
	}
	sources := settings.Sources
	sources.DepthTopics = nil
	l.suite = sensors.Listen(n, sources, &settings.Robot, l.onReading)
	l.useMap(saved)
	bus.Subscribe(n, topics.InitialPose, l.onInitialPose)
	bus.Subscribe(n, topics.Goal, func(m *msgs.Goal) { l.search.driving = m.Active })
	bus.Subscribe(n, topics.Site, func(m *site.Site) { l.search.zoned = len(m.Zones) > 0 })
	l.serveNav2()
	n.Every(tf.CorrectionPeriod, l.tick)
	n.OnTimeJump(l.onTimeJump)
	if start != nil {
		l.presume(*start)
	}
	return l.useMap, nil
}

func (l *localizer) onReading(s *sensors.Sensor) {
	if l.pending != nil {
		l.tick()
	}
	switch {
	case l.pending != nil, s.Kind == scan.Depth:
	case s.Kind == scan.Lidar:
		l.onScan(s)
	case l.node.Steady()-l.lidar.heardAt > lidarSilence:
		l.onRange(s)
	}
}

func (l *localizer) tick() {
	now := l.node.Now()
	odometry, known := l.suite.At(now)
	if known && l.pending != nil {
		l.begin(odometry)
	}
	if !l.placed {
		return
	}
	if known {
		l.corrector.Ease(l.best, odometry)
		l.steer(odometry)
	}
	l.corrector.Publish()
}

func apart(a, b geom.Pose, distance, turn float64) bool {
	return a.Position().Dist(b.Position()) > distance || math.Abs(geom.Wrap(a.Yaw-b.Yaw)) > turn
}

// publishPose gives the pose at a time, at which the odometry read as given.
func (l *localizer) publishPose(time float64, odometry geom.Pose) {
	l.pose.Header = msgs.HeaderAt(time, l.settings.MapFrame)
	l.pose.Pose = msgs.EstimateOf(l.best.Compose(odometry), l.covariance)
	l.poses.Publish(&l.pose)
}

// report publishes a status, and logs it if its reason is new.
func (l *localizer) report(status msgs.LocalizerStatus) {
	if status.Lost && status.Reason != l.status.Reason {
		l.node.Log().Warn(status.Reason)
	}
	status.Header = msgs.HeaderAt(l.node.Now(), l.settings.MapFrame)
	l.status = status
	l.statuses.Publish(&l.status)
}

// reportLost says that the robot is lost and cannot help itself, or with no reason that it is not lost.
func (l *localizer) reportLost(reason string) {
	l.report(msgs.LocalizerStatus{Lost: reason != "", Reason: reason, Relocations: l.status.Relocations})
}
