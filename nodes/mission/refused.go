package mission

import (
	"modnav/msgs"
	"modnav/pkg/ros/action"
	"modnav/pkg/ros/bus"
)

// refuseTheRest answers what modnav does not do, since Nav2's clients would wait for ever for a server.
func (m *mission) refuseTheRest() {
	const (
		noGPS       = "modnav takes no GPS waypoints; send them in the map's frame to follow_waypoints"
		noGraph     = "modnav has no route graph; use compute_path_through_poses or navigate_through_poses"
		noFollowing = "modnav does not follow objects; send their poses to navigate_to_pose"
		noToggle    = "modnav's guard stands in for the collision monitor, and cannot be switched off"
	)
	action.Refuse[msgs.FollowGPSWaypointsGoal, msgs.FollowGPSWaypointsResult, msgs.FollowGPSWaypointsFeedback](
		m.node, "follow_gps_waypoints", noGPS, msgs.FollowGPSWaypointsResult{ErrorCode: 600, ErrorMsg: noGPS})
	action.Refuse[msgs.ComputeRouteGoal, msgs.ComputeRouteResult, msgs.ComputeRouteFeedback](
		m.node, "compute_route", noGraph, msgs.ComputeRouteResult{ErrorCode: 402, ErrorMsg: noGraph})
	action.Refuse[msgs.TrackRouteGoal, msgs.TrackRouteResult, msgs.TrackRouteFeedback](
		m.node, "compute_and_track_route", noGraph, msgs.TrackRouteResult{ErrorCode: 402, ErrorMsg: noGraph})
	action.Refuse[msgs.FollowObjectGoal, msgs.FollowObjectResult, msgs.FollowObjectFeedback](
		m.node, "follow_object", noFollowing, msgs.FollowObjectResult{ErrorCode: 999, ErrorMsg: noFollowing})
	bus.Serve(m.node, "collision_monitor/toggle", func(r *msgs.ToggleRequest, reply func(*msgs.ToggleResponse)) {
		reply(&msgs.ToggleResponse{Success: r.Enable, Message: noToggle})
	})
}
