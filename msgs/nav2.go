package msgs

// NavigateToPoseGoal is the goal of nav2_msgs/NavigateToPose.
type NavigateToPoseGoal struct {
	Pose         PoseStamped
	BehaviorTree string
}

// NavigateToPoseResult is the result of nav2_msgs/NavigateToPose.
type NavigateToPoseResult struct {
	Result    Empty  `ros:"until=humble"`
	ErrorCode uint16 `ros:"since=iron"`
	ErrorMsg  string `ros:"since=jazzy"`
}

// NavigateToPoseFeedback is the feedback of nav2_msgs/NavigateToPose.
type NavigateToPoseFeedback struct {
	CurrentPose            PoseStamped
	NavigationTime         Duration
	EstimatedTimeRemaining Duration
	NumberOfRecoveries     int16
	DistanceRemaining      float32
	PositionTrackingError  float32 `ros:"since=lyrical"`
	HeadingTrackingError   float32 `ros:"since=lyrical"`
}

// Goals is nav_msgs/Goals. A pose with no frame or no stamp has the header's.
type Goals struct {
	Header Header
	Goals  []PoseStamped
}

// NavigateThroughPosesGoal is the goal of nav2_msgs/NavigateThroughPoses.
type NavigateThroughPosesGoal struct {
	Poses        []PoseStamped `ros:"until=jazzy"`
	Goals        Goals         `ros:"since=kilted,name=poses"`
	BehaviorTree string
}

// NavigateThroughPosesResult is the result of nav2_msgs/NavigateThroughPoses.
type NavigateThroughPosesResult struct {
	Result           Empty            `ros:"until=humble"`
	ErrorCode        uint16           `ros:"since=iron"`
	ErrorMsg         string           `ros:"since=jazzy"`
	WaypointStatuses []WaypointStatus `ros:"since=kilted"`
}

// NavigateThroughPosesFeedback is the feedback of nav2_msgs/NavigateThroughPoses.
type NavigateThroughPosesFeedback struct {
	CurrentPose            PoseStamped
	NavigationTime         Duration
	EstimatedTimeRemaining Duration
	NumberOfRecoveries     int16
	DistanceRemaining      float32
	PositionTrackingError  float32 `ros:"since=lyrical"`
	HeadingTrackingError   float32 `ros:"since=lyrical"`
	NumberOfPosesRemaining int16
	WaypointStatuses       []WaypointStatus `ros:"since=kilted"`
}

// FollowWaypointsGoal is the goal of nav2_msgs/FollowWaypoints.
type FollowWaypointsGoal struct {
	NumberOfLoops uint32 `ros:"since=iron"` // after the first
	GoalIndex     uint32 `ros:"since=iron"`
	Poses         []PoseStamped
}

// FollowWaypointsResult is the result of nav2_msgs/FollowWaypoints.
type FollowWaypointsResult struct {
	MissedIndices   []int32          `ros:"until=humble,name=missed_waypoints"`
	MissedWaypoints []MissedWaypoint `ros:"since=iron,until=jazzy"`
	MissedStatuses  []WaypointStatus `ros:"since=kilted,name=missed_waypoints"`
	ErrorCode       uint16           `ros:"since=jazzy"`
	ErrorMsg        string           `ros:"since=jazzy"`
}

// FollowWaypointsFeedback is the feedback of nav2_msgs/FollowWaypoints.
type FollowWaypointsFeedback struct{ CurrentWaypoint uint32 }

// MissedWaypoint is nav2_msgs/MissedWaypoint.
type MissedWaypoint struct {
	Index     uint32
	Goal      PoseStamped
	ErrorCode uint16
}

// The values of WaypointStatus.WaypointStatus.
const (
	WaypointPending uint8 = iota
	WaypointCompleted
	WaypointSkipped
	WaypointFailed
)

// WaypointStatus is nav2_msgs/WaypointStatus.
type WaypointStatus struct {
	WaypointStatus uint8
	WaypointIndex  uint32
	WaypointPose   PoseStamped
	ErrorCode      uint16
	ErrorMsg       string
}

// ClearEntireCostmapRequest is the request of nav2_msgs/ClearEntireCostmap.
type ClearEntireCostmapRequest struct {
	Request Empty    `ros:"until=kilted"`
	Plugins []string `ros:"since=lyrical"`
}

// ClearEntireCostmapResponse is the response of nav2_msgs/ClearEntireCostmap.
type ClearEntireCostmapResponse struct {
	Response Empty `ros:"until=kilted"`
	Success  bool  `ros:"since=lyrical"`
}

// The values of ManageLifecycleNodesRequest.Command.
const (
	ManageStartup uint8 = iota
	ManagePause
	ManageResume
	ManageReset
	ManageShutdown
	ManageConfigure
	ManageCleanup
)

// ManageLifecycleNodesRequest is the request of nav2_msgs/ManageLifecycleNodes.
type ManageLifecycleNodesRequest struct{ Command uint8 }

// ManageLifecycleNodesResponse is the response of nav2_msgs/ManageLifecycleNodes.
type ManageLifecycleNodesResponse struct{ Success bool }

// SaveMapRequest is the request of nav2_msgs/SaveMap.
type SaveMapRequest struct {
	MapTopic, MapURL           string
	ImageFormat, MapMode       string
	FreeThresh, OccupiedThresh float32
}

// SaveMapResponse is the response of nav2_msgs/SaveMap.
type SaveMapResponse struct{ Result bool }
