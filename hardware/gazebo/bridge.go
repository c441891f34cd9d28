package gazebo

import (
	"reflect"
	"slices"
	"strings"

	"modnav/msgs"
	"modnav/pkg/bus"
	"modnav/pkg/topics"
)

var (
	// RangerScans carries a narrow scan for each sonar and infrared reading. It is kept apart from scan, where SLAM and
	// rviz expect a lidar.
	RangerScans = topics.Scan.Named("ranger_scans")
	// Truth is the robot's true pose in the scenario's coordinates, which no navigation node may read.
	Truth = bus.Topic[msgs.Odometry]{Name: "gazebo/truth", QoS: lossless}
	// Touched is sent at each step in which Gazebo's physics has the robot's body in contact with an obstacle.
	Touched = bus.Topic[msgs.Empty]{Name: "gazebo/touched", QoS: lossless}

	moverPoses = bus.Topic[msgs.Odometry]{Name: "gazebo/movers", QoS: lossless}
	lossless   = bus.QoS{Depth: 1000}
)

func (m mover) commands() bus.Topic[msgs.Twist] {
	return topics.CmdVel.Named("gazebo/" + m.Name + "/cmd_vel")
}

// The values of link.Direction.
const (
	toROS    = "GZ_TO_ROS"
	toGazebo = "ROS_TO_GZ"
)

// A link is one topic that ros_gz_bridge carries. Its name in Gazebo is its name in ROS, taken from the root.
type link struct {
	bus.Channel
	GazeboType, Direction string
}

func (l link) GazeboName() string { return "/" + strings.TrimPrefix(l.Name, "/") }

func (l link) ROSType() string { return msgs.Name(l.Type) }

var gazeboTypes = map[reflect.Type]string{
	reflect.TypeFor[msgs.Clock]():     "Clock",
	reflect.TypeFor[msgs.Empty]():     "Empty",
	reflect.TypeFor[msgs.LaserScan](): "LaserScan",
	reflect.TypeFor[msgs.Odometry]():  "Odometry",
	reflect.TypeFor[msgs.TFMessage](): "Pose_V",
	reflect.TypeFor[msgs.Twist]():     "Twist",
}

func bridgeFor(w *world) (links []link) {
	add := func(direction string, channels ...bus.Channel) {
		for _, c := range channels {
			links = append(links, link{Channel: c, GazeboType: "gz.msgs." + gazeboTypes[c.Type], Direction: direction})
		}
	}
	add(toGazebo, topics.CmdVel.Channel())
	add(toROS, topics.Clock.Channel(), topics.Odom.Channel(), topics.TF.Channel(), Truth.Channel(), Touched.Channel())
	for _, scans := range []bus.Channel{topics.Scan.Channel(), RangerScans.Channel()} {
		if slices.ContainsFunc(w.Model.Sensors, func(s sensor) bool { return s.Topic == scans.Name }) {
			add(toROS, scans)
		}
	}
	if len(w.Movers) > 0 {
		add(toROS, moverPoses.Channel())
	}
	for _, mover := range w.Movers {
		add(toGazebo, mover.commands().Channel())
	}
	return links
}
