package msgs_test

import (
	"reflect"
	"strings"
	"testing"

	"modnav/msgs"
	"modnav/pkg/ros/wire"
)

// The expected fields were read from each distribution's branch of navigation2.
func TestNav2Layouts(t *testing.T) {
	const (
		common   = "PoseStamped current_pose,Duration navigation_time,Duration estimated_time_remaining,int16 number_of_recoveries,float32 distance_remaining"
		tracking = ",float32 position_tracking_error,float32 heading_tracking_error"
		failure  = "uint16 error_code,string error_msg"
		statuses = ",WaypointStatus[] waypoint_statuses"
		start    = "PoseStamped start,string planner_id,bool use_start"
		follow   = "Path path,string controller_id,string goal_checker_id"
		spin     = "float32 target_yaw,Duration time_allowance"
		drive    = "Point target,float32 speed,Duration time_allowance"
		risky    = ",bool disable_collision_checks"
		planned  = "Duration planning_time"
		left     = ",int16 number_of_poses_remaining"
	)
	// Humble, Jazzy, Kilted and Lyrical. An empty entry repeats the one before.
	for message, layouts := range map[reflect.Type][4]string{
		reflect.TypeFor[msgs.NavigateToPoseGoal]():           {"PoseStamped pose,string behavior_tree"},
		reflect.TypeFor[msgs.NavigateToPoseResult]():         {"Empty result", failure},
		reflect.TypeFor[msgs.NavigateToPoseFeedback]():       {common, "", "", common + tracking},
		reflect.TypeFor[msgs.NavigateThroughPosesGoal]():     {"PoseStamped[] poses,string behavior_tree", "", "Goals poses,string behavior_tree"},
		reflect.TypeFor[msgs.NavigateThroughPosesResult]():   {"Empty result", failure, failure + statuses},
		reflect.TypeFor[msgs.NavigateThroughPosesFeedback](): {common + left, "", common + left + statuses, common + tracking + left + statuses},
		reflect.TypeFor[msgs.FollowWaypointsGoal]():          {"PoseStamped[] poses", "uint32 number_of_loops,uint32 goal_index,PoseStamped[] poses"},
		reflect.TypeFor[msgs.FollowWaypointsResult](): {
			"int32[] missed_waypoints", "MissedWaypoint[] missed_waypoints," + failure, "WaypointStatus[] missed_waypoints," + failure,
		},
		reflect.TypeFor[msgs.ClearEntireCostmapRequest]():        {"Empty request", "", "", "string[] plugins"},
		reflect.TypeFor[msgs.ClearEntireCostmapResponse]():       {"Empty response", "", "", "bool success"},
		reflect.TypeFor[msgs.ClearCostmapAroundRobotRequest]():   {"float32 reset_distance", "", "", "float32 reset_distance,string[] plugins"},
		reflect.TypeFor[msgs.ClearCostmapExceptRegionResponse](): {"Empty response", "", "", "bool success"},
		reflect.TypeFor[msgs.SaveMapRequest](): {
			"string map_topic,string map_url,string image_format,string map_mode,float32 free_thresh,float32 occupied_thresh",
		},
		reflect.TypeFor[msgs.SaveMapResponse](): {"bool result"},

		reflect.TypeFor[msgs.ComputePathToPoseGoal](): {
			"PoseStamped goal," + start, "", "", "PoseStamped goal,PoseStamped start,PoseStamped[] viapoints,string planner_id,bool use_start",
		},
		reflect.TypeFor[msgs.ComputePathToPoseResult]():     {"Path path," + planned, "Path path," + planned + "," + failure},
		reflect.TypeFor[msgs.ComputePathThroughPosesGoal](): {"PoseStamped[] goals," + start, "", "Goals goals," + start},
		reflect.TypeFor[msgs.ComputePathThroughPosesResult](): {
			"Path path," + planned, "Path path," + planned + "," + failure, "", "Path path,int16 last_reached_index," + planned + "," + failure,
		},
		reflect.TypeFor[msgs.FollowPathGoal](): {
			follow, follow + ",string progress_checker_id", "", follow + ",string progress_checker_id,string path_handler_id",
		},
		reflect.TypeFor[msgs.FollowPathResult]():   {"Empty result", "Empty result," + failure},
		reflect.TypeFor[msgs.FollowPathFeedback](): {"float32 distance_to_goal,float32 speed", "", "", "TrackingFeedback tracking_feedback"},
		reflect.TypeFor[msgs.SpinGoal]():           {spin, "", spin + risky},
		reflect.TypeFor[msgs.BackUpGoal]():         {drive, "", drive + risky},
		reflect.TypeFor[msgs.BackUpResult]():       {"Duration total_elapsed_time", "Duration total_elapsed_time," + failure},
	} {
		want := ""
		for i, distro := range []wire.Distro{wire.Humble, wire.Jazzy, wire.Kilted, wire.Lyrical} {
			if layouts[i] != "" {
				want = layouts[i]
			}
			codec, err := wire.For(message, distro)
			if err != nil {
				t.Fatal(err)
			}
			var fields []string
			for line := range strings.Lines(codec.Schema().Text()) {
				fields = append(fields, strings.TrimSpace(line[strings.LastIndex(line, "/")+1:]))
			}
			if got := strings.Join(fields, ","); got != want {
				t.Errorf("%v in distribution %d is\n%s, want\n%s", message, distro, got, want)
			}
		}
	}
}

func TestActionServiceName(t *testing.T) {
	got := msgs.ServiceName(reflect.TypeFor[msgs.GetResultRequest[msgs.FollowWaypointsResult]]())
	if want := "nav2_msgs/action/FollowWaypoints_GetResult"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
