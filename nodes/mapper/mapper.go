// Package mapper makes a map from the lidars while the robot drives, and says where on it the robot is.
//
// The map's frame is the odometry's at the start. Until a lidar is heard, which on a robot with only sonar is never,
// the two stay the same and there is no map.
package mapper

import (
	"errors"
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/localization/slam"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
	"modnav/pkg/ros/tf"
)

const (
	// A lidar's scan is matched after this much motion, in which a radian counts as a metre, but within these times.
	stride                    = 0.08
	shortestWait, longestWait = 0.09, 0.45

	// mapPeriod is the least time between maps, and a large one waits this long for each of its cells besides.
	mapPeriod, periodPerCell = 1.0, 1e-6
	complaintPeriod          = 60.0
	// viewsPerTick bounds the drawing that is done between two transforms.
	viewsPerTick = 60
)

type mapper struct {
	node      bus.Node
	settings  *nodes.Settings
	sensors   *sensors.Set
	slam      *slam.Mapper
	corrector *tf.Corrector
	trail     trail
	matched   map[*sensors.Sensor]scanStamp

	placing  bool // the transform has been published
	replaced bool // someone else publishes it

	maps     bus.Publisher[msgs.OccupancyGrid]
	mapDue   float64
	revision int // of the latest map that was published
	poses    bus.Publisher[msgs.PoseWithCovarianceStamped]
	pose     msgs.PoseWithCovarianceStamped
	statuses bus.Publisher[msgs.LocalizerStatus]
	status   msgs.LocalizerStatus
}

// scanStamp is when and where a scan was.
type scanStamp struct {
	time     float64
	odometry geom.Pose
}

// Start runs the node.
func Start(n bus.Node, settings *nodes.Settings, saving Saving) error {
	if settings.MapFrame == settings.OdomFrame {
		return fmt.Errorf("the map's frame and the odometry's are both %q; to make a map they must differ", settings.MapFrame)
	}
	m := &mapper{
		node: n, settings: settings, slam: slam.New(), matched: map[*sensors.Sensor]scanStamp{},
		corrector: tf.NewCorrector(n, settings.MapFrame, settings.OdomFrame),
		trail:     trail{out: bus.Advertise(n, topics.MapShifts)},
		maps:      bus.Advertise(n, topics.Map),
		statuses:  bus.Advertise(n, topics.LocalizerStatus),
		poses:     bus.Advertise(n, topics.AMCLPose),
	}
	lidars := settings.Sources
	lidars.RangeTopics, lidars.DepthTopics = nil, nil
	m.sensors = sensors.Listen(n, lidars, &settings.Robot, m.onScan)
	m.sensors.Interval = shortestWait
	bus.Subscribe(n, topics.Odom.Named(settings.OdomTopic), func(*msgs.Odometry) {
		if !m.placing {
			m.tick()
		}
	})
	n.Every(tf.CorrectionPeriod, m.tick)
	n.OnTimeJump(func() {
		clear(m.matched)
		m.trail.marks, m.mapDue = nil, 0
	})
	m.serve(saving)
	m.watchForRestart()
	return nil
}

func (m *mapper) onScan(s *sensors.Sensor) {
	if s.Kind != scan.Lidar || m.replaced || !m.due(s) {
		return
	}
	m.matched[s] = scanStamp{s.Time, s.Base}
	m.add(&s.Scan)
	// What was sensed and the robot move together, or the robot would be inside its own walls for a moment.
	if by, moved := m.trail.follow(m.slam.Here(), msgs.HeaderAt(m.node.Now(), m.settings.MapFrame)); moved {
		m.corrector.Shown = by.Compose(m.corrector.Shown)
		m.corrector.Publish()
	}
	estimate := m.slam.Estimate()
	m.pose.Header = msgs.HeaderAt(s.Time, m.settings.MapFrame)
	m.pose.Pose = msgs.EstimateOf(estimate.Pose, estimate.Covariance)
	m.poses.Publish(&m.pose)
}

func (m *mapper) due(s *sensors.Sensor) bool {
	last, known := m.matched[s]
	step, waited := last.odometry.Inverse().Compose(s.Base), s.Time-last.time
	return !known || waited >= longestWait || step.Position().Len()+math.Abs(step.Yaw) >= stride
}

func (m *mapper) tick() {
	odometry, known := m.sensors.At(m.node.Now())
	if !known && !m.placing || m.standsBack() {
		return
	}
	m.placing = true
	if known && m.slam.Started() {
		m.corrector.Ease(m.slam.Correction(), odometry)
	}
	m.corrector.Publish()
	// Drawing costs more than mapping, so it waits for someone who wants the map.
	if m.maps.Heard() && m.slam.Draw(viewsPerTick) && m.slam.Revision() != m.revision && m.node.Now() >= m.mapDue {
		m.publishMap()
	}
}

// standsBack reports whether the user runs a localiser or a SLAM of their own. It is theirs if it was there first, or
// if its transform is stamped farther ahead than ours, as those of AMCL and slam_toolbox are.
func (m *mapper) standsBack() bool {
	s := m.settings
	_, known, connected := m.sensors.Frames.Lookup(s.MapFrame, s.OdomFrame, tf.Latest)
	if !connected && m.sensors.Frames.HasParent(s.OdomFrame) { // such as a simulator's world
		m.corrector.Inverted = true
	}
	if !m.replaced && connected && (!m.placing || known > m.node.Now()+tf.Postdate+tf.CorrectionPeriod) {
		m.replaced = true
		m.node.Log().Warn("someone else publishes the transform from " + s.MapFrame + " to " + s.OdomFrame +
			", so no map is made; to navigate on their map, set localization to external or slam")
	}
	return m.replaced
}

func (m *mapper) publishMap() {
	drawn, err := m.slam.Map()
	m.mapDue, m.revision = m.node.Now()+mapPeriod, m.slam.Revision()
	if err != nil {
		if !errors.Is(err, slam.ErrEmpty) {
			m.node.Log().Error("the map is not published: " + err.Error())
			m.mapDue += complaintPeriod
		}
		return
	}
	m.mapDue += periodPerCell * float64(len(drawn.Cells))
	m.maps.Publish(msgs.OccupancyGridOf(msgs.HeaderAt(m.node.Now(), m.settings.MapFrame), drawn))
}
