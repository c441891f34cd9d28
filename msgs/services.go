package msgs

import (
	"reflect"
	"strings"
)

func init() {
	nameService[CancelGoalRequest, CancelGoalResponse]("action_msgs/srv/CancelGoal")
	nameService[GetStateRequest, GetStateResponse]("lifecycle_msgs/srv/GetState")
	nameService[EmptyRequest, EmptyResponse]("std_srvs/srv/Empty")
	nameService[TriggerRequest, TriggerResponse]("std_srvs/srv/Trigger")
	nameService[ClearEntireCostmapRequest, ClearEntireCostmapResponse]("nav2_msgs/srv/ClearEntireCostmap")
	nameService[SaveMapRequest, SaveMapResponse]("nav2_msgs/srv/SaveMap")
	nameService[ManageLifecycleNodesRequest, ManageLifecycleNodesResponse]("nav2_msgs/srv/ManageLifecycleNodes")

	nameAction[NavigateToPoseGoal, NavigateToPoseResult, NavigateToPoseFeedback]("nav2_msgs/action/NavigateToPose")
	nameAction[NavigateThroughPosesGoal, NavigateThroughPosesResult, NavigateThroughPosesFeedback]("nav2_msgs/action/NavigateThroughPoses")
	nameAction[FollowWaypointsGoal, FollowWaypointsResult, FollowWaypointsFeedback]("nav2_msgs/action/FollowWaypoints")
}

func nameService[Request, Response any](name string) {
	foreign[reflect.TypeFor[Request]()] = name + "_Request"
	foreign[reflect.TypeFor[Response]()] = name + "_Response"
}

// ServiceName returns the ROS 2 name of the service with the given request type, such as std_srvs/srv/Trigger or
// nav2_msgs/action/NavigateToPose_SendGoal.
func ServiceName(request reflect.Type) string { return strings.TrimSuffix(Name(request), "_Request") }
