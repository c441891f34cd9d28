package mission_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"modnav/msgs"
	"modnav/nodes/mission"
	"modnav/pkg/geom"
	"modnav/pkg/ros/action"
	"modnav/pkg/ros/bus"
)

func (r *rig) goTo(id uint8, x float64) *msgs.GetResultResponse[msgs.NavigateToPoseResult] {
	return start[msgs.NavigateToPoseResult](r, "navigate_to_pose", id, msgs.NavigateToPoseGoal{Pose: poseIn("odom", x, 0)})
}

func TestNavigateToPose(t *testing.T) {
	r := newRig(t)
	var news msgs.NavigateToPoseFeedback
	bus.Subscribe(r.node, action.FeedbackTopic[msgs.NavigateToPoseFeedback]("navigate_to_pose"),
		func(m *msgs.FeedbackMessage[msgs.NavigateToPoseFeedback]) { news = m.Feedback })
	first := r.goTo(1, 5)
	r.bus.Run(2)
	if at := news.CurrentPose; math.Abs(float64(news.DistanceRemaining)-3) > 0.3 || news.NavigationTime.Sec != 2 ||
		at.Header.FrameID != "map" || math.Abs(at.Pose.Position.Y-7) > 0.3 || first.Status != msgs.StatusUnknown {
		t.Errorf("after 2 of 5 m the feedback is %+v and the result %+v", news, first)
	}
	second := r.goTo(2, -5)
	if first.Status != msgs.StatusAborted || !strings.Contains(first.Result.ErrorMsg, "replaced") {
		t.Errorf("the pre-empted goal ended as %+v", first)
	}
	r.bus.Run(1)
	call[msgs.CancelGoalResponse](r, "navigate_to_pose/_action/cancel_goal", msgs.CancelGoalRequest{})
	r.expect(0.1, msgs.MissionCancelled, "")
	third := r.goTo(3, 0)
	r.expect(2, msgs.MissionReached, "")
	r.walled = func(geom.Pose) bool { return true }
	fourth := r.goTo(4, 3)
	r.bus.Run(4)
	if second.Status != msgs.StatusCanceled || third.Status != msgs.StatusSucceeded || third.Result.ErrorCode != 0 ||
		fourth.Status != msgs.StatusAborted || fourth.Result.ErrorCode != 208 {
		t.Errorf("cancelled, reached and walled-in goals ended as %+v, %+v and %+v", second, third, fourth)
	}
}

func TestThroughPosesInheritTheOuterFrame(t *testing.T) {
	r := newRig(t)
	var passing []bool
	r.node.Every(1, func() { passing = append(passing, r.goal.Passing) })
	result := start[msgs.NavigateThroughPosesResult](r, "navigate_through_poses", 1, msgs.NavigateThroughPosesGoal{
		Goals: msgs.Goals{Header: msgs.Header{FrameID: "odom"}, Goals: []msgs.PoseStamped{poseIn("", 1.5, 0), poseIn("", 1.5, 2)}},
	})
	r.expect(4, msgs.MissionReached, "")
	if r.pose.Position().Dist(geom.Vec{X: 1.5, Y: 2}) > 0.01 || !passing[0] || passing[1] {
		t.Errorf("ended at %v, passing %v", r.pose, passing)
	}
	if s := result.Result.WaypointStatuses; len(s) != 2 || s[1].WaypointStatus != msgs.WaypointCompleted {
		t.Errorf("the statuses are %+v", s)
	}
}

func TestFollowWaypointsLoopsAndPassesOver(t *testing.T) {
	r := newRig(t)
	r.walled = func(p geom.Pose) bool { return p.X > 50 }
	var order []uint32
	bus.Subscribe(r.node, action.FeedbackTopic[msgs.FollowWaypointsFeedback]("follow_waypoints"),
		func(m *msgs.FeedbackMessage[msgs.FollowWaypointsFeedback]) {
			order = append(order, m.Feedback.CurrentWaypoint)
		})
	result := start[msgs.FollowWaypointsResult](r, "follow_waypoints", 1, msgs.FollowWaypointsGoal{
		NumberOfLoops: 1, GoalIndex: 1, Poses: []msgs.PoseStamped{poseIn("odom", 1, 0), poseIn("map", 60, 0), poseIn("odom", 2, 0)},
	})
	r.expect(15, msgs.MissionReached, "")
	if order = slices.Compact(order); !slices.Equal(order, []uint32{1, 2, 0, 1, 2}) {
		t.Errorf("visited %v", order)
	}
	if got := result.Result; !slices.Equal(got.MissedIndices, []int32{1, 1}) || got.MissedWaypoints[0].ErrorCode != 208 ||
		got.MissedStatuses[0].ErrorMsg != "the goal is walled in" {
		t.Errorf("the result is %+v", got)
	}
}

func TestAMissOutlastsALaterLapThatReachesTheWaypoint(t *testing.T) {
	r := newRig(t)
	r.walled = func(p geom.Pose) bool { return p.Y > 6.5 && r.bus.Now() < 5.5 }
	result := start[msgs.FollowWaypointsResult](r, "follow_waypoints", 1, msgs.FollowWaypointsGoal{
		NumberOfLoops: 3, Poses: []msgs.PoseStamped{poseIn("odom", 1, 0), poseIn("odom", 2, 0), poseIn("odom", 0, 0)},
	})
	r.expect(30, msgs.MissionReached, "")
	if got := result.Result.MissedIndices; !slices.Equal(got, []int32{1}) {
		t.Errorf("the misses are %v", got)
	}
}

func TestTheRobotStandsAtEachWaypointForThePause(t *testing.T) {
	r := newRig(t)
	r.settings.WaypointPause = 3
	start[msgs.FollowWaypointsResult](r, "follow_waypoints", 1, msgs.FollowWaypointsGoal{
		Poses: []msgs.PoseStamped{poseIn("odom", 1, 0), poseIn("odom", 2, 0)},
	})
	for _, want := range []struct{ after, x float64 }{{1.5, 1}, {2.5, 1}, {1.5, 2}, {2.5, 2}} {
		if r.expect(want.after, msgs.MissionActive, ""); math.Abs(r.pose.X-want.x) > 0.01 || r.goal.Active {
			t.Fatalf("at %.1f s the robot is at %v, want it standing at %g", r.bus.Now(), r.pose, want.x)
		}
	}
	r.expect(1, msgs.MissionReached, "")
}

func TestWaypointRequestsThatFail(t *testing.T) {
	two := []msgs.PoseStamped{poseIn("odom", 1, 0), poseIn("odom", 2, 0)}
	for reason, goal := range map[string]msgs.FollowWaypointsGoal{
		"no poses":             {},
		"the limit is 10000":   {Poses: make([]msgs.PoseStamped, mission.MaxWaypoints+1)},
		"starts at index 2":    {Poses: two, GoalIndex: 2},
		"waypoint 1 holds NaN": {Poses: []msgs.PoseStamped{two[0], poseIn("odom", 0, math.Inf(1))}},
		"walled in":            {Poses: two, NumberOfLoops: math.MaxUint32},
	} {
		r := newRig(t)
		r.walled = func(geom.Pose) bool { return true }
		result := start[msgs.FollowWaypointsResult](r, "follow_waypoints", 1, goal)
		r.bus.Run(7)
		if result.Status != msgs.StatusAborted || !strings.Contains(result.Result.ErrorMsg, reason) {
			t.Errorf("got %+v, want an abort that says %q", result, reason)
		}
	}
}

func TestFieldReport22ClientsAreAnsweredWithoutALocalizer(t *testing.T) {
	r := newRig(t)
	check := func(want string) {
		t.Helper()
		state := call[msgs.GetStateResponse](r, "bt_navigator/get_state", msgs.GetStateRequest{}).CurrentState.Label
		active := call[msgs.TriggerResponse](r, "lifecycle_manager_navigation/is_active", msgs.TriggerRequest{}).Success
		if state != want || active != (want == "active") {
			t.Fatalf("the state is %q and is_active says %t, want %s", state, active, want)
		}
	}
	manage := func(command uint8) {
		call[msgs.ManageLifecycleNodesResponse](r, "lifecycle_manager_navigation/manage_nodes", msgs.ManageLifecycleNodesRequest{Command: command})
	}
	check("active")
	r.goTo(1, 5)
	r.bus.Run(1)
	manage(msgs.ManagePause)
	check("inactive")
	r.send(poseIn("odom", 3, 0))
	r.expect(1, msgs.MissionGaveUp, "paused")
	manage(msgs.ManageResume)
	check("active")
	call[msgs.ClearEntireCostmapResponse](r, "local_costmap/clear_entirely_local_costmap", msgs.ClearEntireCostmapRequest{})
	r.goTo(2, 2)
	r.expect(2, msgs.MissionReached, "")
	if r.rechecks != 1 {
		t.Errorf("clearing a costmap made %d rechecks", r.rechecks)
	}
}
