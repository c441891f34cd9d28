package gazebo

import (
	"reflect"
	"slices"
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
)

var (
	// RangerScans carries a narrow scan for each sonar and infrared reading. It is kept apart from scan, where SLAM and
	// rviz expect a lidar.
	RangerScans = topics.Scan.Named("ranger_scans")
	// Truth is the robot's true pose in the scenario's coordinates, which no navigation node may read.
	Truth = topics.Topic[msgs.Odometry]{Name: "gazebo/truth", QoS: lossless}
	// Touched is sent at each step in which Gazebo's physics has the robot's body in contact with an obstacle.
	Touched = topics.Topic[msgs.Empty]{Name: "gazebo/touched", QoS: lossless}

	moverPoses = topics.Topic[msgs.Odometry]{Name: "gazebo/movers", QoS: lossless}
	lossless   = topics.QoS{Depth: 1000}
)

func (m mover) commands() topics.Topic[msgs.Twist] {
	return topics.CmdVel.Named("gazebo/" + m.Name + "/cmd_vel")
}

// The values of link.Direction.
const (
	toROS    = "GZ_TO_ROS"
	toGazebo = "ROS_TO_GZ"
)

// A link is one topic that ros_gz_bridge carries. Its name in Gazebo is its name in ROS, taken from the root.
type link struct {
	topics.Channel
	GazeboType, Direction string
}

func (l link) GazeboName() string { return "/" + strings.TrimPrefix(l.Name, "/") }

func (l link) ROSType() string { return msgs.Name(l.Type) }

var gazeboTypes = map[reflect.Type]string{
	reflect.TypeFor[msgs.Clock]():      "Clock",
	reflect.TypeFor[msgs.CameraInfo](): "CameraInfo",
	reflect.TypeFor[msgs.Image]():      "Image",
	reflect.TypeFor[msgs.Empty]():      "Empty",
	reflect.TypeFor[msgs.LaserScan]():  "LaserScan",
	reflect.TypeFor[msgs.Odometry]():   "Odometry",
	reflect.TypeFor[msgs.TFMessage]():  "Pose_V",
	reflect.TypeFor[msgs.Twist]():      "Twist",
}

func bridgeFor(w *world) (links []link) {
	add := func(direction string, channels ...topics.Channel) {
		for _, c := range channels {
			links = append(links, link{Channel: c, GazeboType: "gz.msgs." + gazeboTypes[c.Type], Direction: direction})
		}
	}
	add(toGazebo, topics.CmdVel.Channel())
	add(toROS, topics.Clock.Channel(), topics.Odom.Channel(), topics.TF.Channel(), Truth.Channel(), Touched.Channel())
	for _, scans := range []topics.Channel{topics.Scan.Channel(), RangerScans.Channel()} {
		if slices.ContainsFunc(w.Model.Sensors, func(s sensor) bool { return s.Topic == scans.Name }) {
			add(toROS, scans)
		}
	}
	for _, c := range w.Model.DepthCameras {
		add(toROS, topics.DepthImage.Named(c.Topic).Channel(), topics.CameraInfoOf(c.Topic).Channel())
	}
	if len(w.Movers) > 0 {
		add(toROS, moverPoses.Channel())
	}
	for _, mover := range w.Movers {
		add(toGazebo, mover.commands().Channel())
	}
	return links
}
