package msgs

// These are the interfaces of Nav2 that are served only to be refused. Nothing reads their goals or sends their
// feedback, so those have no fields here.

func init() {
	nameAction[FollowGPSWaypointsGoal, FollowGPSWaypointsResult, FollowGPSWaypointsFeedback]("nav2_msgs/action/FollowGPSWaypoints")
	nameAction[ComputeRouteGoal, ComputeRouteResult, ComputeRouteFeedback]("nav2_msgs/action/ComputeRoute")
	nameAction[TrackRouteGoal, TrackRouteResult, TrackRouteFeedback]("nav2_msgs/action/ComputeAndTrackRoute")
	nameAction[FollowObjectGoal, FollowObjectResult, FollowObjectFeedback]("nav2_msgs/action/FollowObject")
	nameService[ToggleRequest, ToggleResponse]("nav2_msgs/srv/Toggle")
}

// FollowGPSWaypointsGoal is the goal of nav2_msgs/FollowGPSWaypoints.
type FollowGPSWaypointsGoal struct{}

// FollowGPSWaypointsFeedback is the feedback of nav2_msgs/FollowGPSWaypoints.
type FollowGPSWaypointsFeedback struct{}

// ComputeRouteGoal is the goal of nav2_msgs/ComputeRoute.
type ComputeRouteGoal struct{}

// ComputeRouteFeedback is the feedback of nav2_msgs/ComputeRoute.
type ComputeRouteFeedback struct{}

// TrackRouteGoal is the goal of nav2_msgs/ComputeAndTrackRoute.
type TrackRouteGoal struct{}

// TrackRouteFeedback is the feedback of nav2_msgs/ComputeAndTrackRoute.
type TrackRouteFeedback struct{}

// FollowObjectGoal is the goal of nav2_msgs/FollowObject.
type FollowObjectGoal struct{}

// FollowObjectFeedback is the feedback of nav2_msgs/FollowObject.
type FollowObjectFeedback struct{}

// FollowGPSWaypointsResult is the result of nav2_msgs/FollowGPSWaypoints.
type FollowGPSWaypointsResult struct {
	MissedWaypoints []MissedWaypoint `ros:"until=jazzy"`
	MissedStatuses  []WaypointStatus `ros:"since=kilted,name=missed_waypoints"`
	ErrorCode       int16            `ros:"since=jazzy"`
	ErrorMsg        string           `ros:"since=jazzy"`
}

// ComputeRouteResult is the result of nav2_msgs/ComputeRoute.
type ComputeRouteResult struct {
	PlanningTime Duration
	Path         Path
	Route        GraphRoute
	ErrorCode    uint16 `ros:"since=jazzy"`
	ErrorMsg     string `ros:"since=kilted"`
}

// GraphRoute is a nav2_msgs/Route that is empty, so that the types of its nodes and edges do not matter.
type GraphRoute struct {
	Header       Header
	RouteCost    float32
	Nodes, Edges []Empty
}

// TrackRouteResult is the result of nav2_msgs/ComputeAndTrackRoute.
type TrackRouteResult struct {
	ExecutionDuration Duration
	ErrorCode         uint16 `ros:"since=jazzy"`
	ErrorMsg          string `ros:"since=kilted"`
}

// FollowObjectResult is the result of nav2_msgs/FollowObject.
type FollowObjectResult struct {
	TotalElapsedTime      Duration
	ErrorCode, NumRetries uint16
	ErrorMsg              string
}

// ToggleRequest is the request of nav2_msgs/Toggle.
type ToggleRequest struct{ Enable bool }

// ToggleResponse is the response of nav2_msgs/Toggle.
type ToggleResponse struct {
	Success bool
	Message string
}
