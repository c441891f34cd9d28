package msgs

import "reflect"

// foreign names the types that other ROS packages define.
var foreign = map[reflect.Type]string{
	reflect.TypeFor[Time]():                      "builtin_interfaces/msg/Time",
	reflect.TypeFor[Header]():                    "std_msgs/msg/Header",
	reflect.TypeFor[Clock]():                     "rosgraph_msgs/msg/Clock",
	reflect.TypeFor[Vector3]():                   "geometry_msgs/msg/Vector3",
	reflect.TypeFor[Point]():                     "geometry_msgs/msg/Point",
	reflect.TypeFor[Quaternion]():                "geometry_msgs/msg/Quaternion",
	reflect.TypeFor[Pose]():                      "geometry_msgs/msg/Pose",
	reflect.TypeFor[PoseStamped]():               "geometry_msgs/msg/PoseStamped",
	reflect.TypeFor[PoseWithCovariance]():        "geometry_msgs/msg/PoseWithCovariance",
	reflect.TypeFor[PoseWithCovarianceStamped](): "geometry_msgs/msg/PoseWithCovarianceStamped",
	reflect.TypeFor[Twist]():                     "geometry_msgs/msg/Twist",
	reflect.TypeFor[TwistStamped]():              "geometry_msgs/msg/TwistStamped",
	reflect.TypeFor[TwistWithCovariance]():       "geometry_msgs/msg/TwistWithCovariance",
	reflect.TypeFor[Transform]():                 "geometry_msgs/msg/Transform",
	reflect.TypeFor[TransformStamped]():          "geometry_msgs/msg/TransformStamped",
	reflect.TypeFor[TFMessage]():                 "tf2_msgs/msg/TFMessage",
	reflect.TypeFor[LaserScan]():                 "sensor_msgs/msg/LaserScan",
	reflect.TypeFor[Range]():                     "sensor_msgs/msg/Range",
	reflect.TypeFor[Odometry]():                  "nav_msgs/msg/Odometry",
	reflect.TypeFor[Path]():                      "nav_msgs/msg/Path",
	reflect.TypeFor[MapMetaData]():               "nav_msgs/msg/MapMetaData",
	reflect.TypeFor[OccupancyGrid]():             "nav_msgs/msg/OccupancyGrid",
}

// Name returns a message type's ROS 2 name, such as sensor_msgs/msg/Range.
func Name(t reflect.Type) string {
	if name, ok := foreign[t]; ok {
		return name
	}
	return "modnav/msg/" + t.Name()
}
