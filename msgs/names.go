package msgs

import "reflect"

// foreign names the types that other ROS packages define.
var foreign = map[reflect.Type]string{
	reflect.TypeFor[Time]():                      "builtin_interfaces/msg/Time",
	reflect.TypeFor[Header]():                    "std_msgs/msg/Header",
	reflect.TypeFor[Clock]():                     "rosgraph_msgs/msg/Clock",
	reflect.TypeFor[ROS1Log]():                   "rosgraph_msgs/msg/Log",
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
	reflect.TypeFor[PointField]():                "sensor_msgs/msg/PointField",
	reflect.TypeFor[PointCloud2]():               "sensor_msgs/msg/PointCloud2",
	reflect.TypeFor[Image]():                     "sensor_msgs/msg/Image",
	reflect.TypeFor[RegionOfInterest]():          "sensor_msgs/msg/RegionOfInterest",
	reflect.TypeFor[CameraInfo]():                "sensor_msgs/msg/CameraInfo",
	reflect.TypeFor[Odometry]():                  "nav_msgs/msg/Odometry",
	reflect.TypeFor[Path]():                      "nav_msgs/msg/Path",
	reflect.TypeFor[MapMetaData]():               "nav_msgs/msg/MapMetaData",
	reflect.TypeFor[OccupancyGrid]():             "nav_msgs/msg/OccupancyGrid",
	reflect.TypeFor[Duration]():                  "builtin_interfaces/msg/Duration",
	reflect.TypeFor[Empty]():                     "std_msgs/msg/Empty",
	reflect.TypeFor[ColorRGBA]():                 "std_msgs/msg/ColorRGBA",
	reflect.TypeFor[Point32]():                   "geometry_msgs/msg/Point32",
	reflect.TypeFor[Polygon]():                   "geometry_msgs/msg/Polygon",
	reflect.TypeFor[PolygonStamped]():            "geometry_msgs/msg/PolygonStamped",
	reflect.TypeFor[CompressedImage]():           "sensor_msgs/msg/CompressedImage",
	reflect.TypeFor[Goals]():                     "nav_msgs/msg/Goals",
	reflect.TypeFor[Marker]():                    "visualization_msgs/msg/Marker",
	reflect.TypeFor[MarkerArray]():               "visualization_msgs/msg/MarkerArray",
	reflect.TypeFor[UVCoordinate]():              "visualization_msgs/msg/UVCoordinate",
	reflect.TypeFor[MeshFile]():                  "visualization_msgs/msg/MeshFile",
	reflect.TypeFor[KeyValue]():                  "diagnostic_msgs/msg/KeyValue",
	reflect.TypeFor[DiagnosticStatus]():          "diagnostic_msgs/msg/DiagnosticStatus",
	reflect.TypeFor[DiagnosticArray]():           "diagnostic_msgs/msg/DiagnosticArray",
	reflect.TypeFor[UUID]():                      "unique_identifier_msgs/msg/UUID",
	reflect.TypeFor[GoalInfo]():                  "action_msgs/msg/GoalInfo",
	reflect.TypeFor[GoalStatus]():                "action_msgs/msg/GoalStatus",
	reflect.TypeFor[GoalStatusArray]():           "action_msgs/msg/GoalStatusArray",
	reflect.TypeFor[MissedWaypoint]():            "nav2_msgs/msg/MissedWaypoint",
	reflect.TypeFor[WaypointStatus]():            "nav2_msgs/msg/WaypointStatus",
	reflect.TypeFor[TrackingFeedback]():          "nav2_msgs/msg/TrackingFeedback",
	reflect.TypeFor[BatteryState]():              "sensor_msgs/msg/BatteryState",
	reflect.TypeFor[LifecycleState]():            "lifecycle_msgs/msg/State",
}

// Name returns a message type's ROS 2 name, such as sensor_msgs/msg/Range.
func Name(t reflect.Type) string {
	if name, ok := foreign[t]; ok {
		return name
	}
	return "modnav/msg/" + t.Name()
}
