package mission_test

import (
	"math"
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

func TestGoalIsPlacedInTheMap(t *testing.T) {
	for frame, want := range map[string]geom.Pose{
		"map": {X: 2, Y: 1}, "": {X: 2, Y: 1}, "/map": {X: 2, Y: 1},
		"odom":      {X: 9, Y: 7, Yaw: math.Pi / 2},
		"base_link": {X: 9, Y: 8, Yaw: math.Pi / 2},
	} {
		r := newRig(t)
		r.pose.X = 1
		r.send(poseIn(frame, 2, 1)) // before any odometry or tf
		r.expect(0.2, msgs.MissionActive, "")
		if got := r.goal.Pose; got.Position().Dist(want.Position()) > 1e-9 || math.Abs(got.Yaw-want.Yaw) > 1e-9 || !r.goal.HasYaw {
			t.Errorf("a goal in %q became %+v, want %v", frame, r.goal, want)
		}
		r.expect(12, msgs.MissionReached, "")
	}
}

func TestZeroQuaternionMeansAnyHeading(t *testing.T) {
	r := newRig(t)
	r.send(msgs.PoseStamped{Pose: msgs.Pose{Position: msgs.Point{X: odomInMap.X, Y: odomInMap.Y}}})
	r.expect(0.25, msgs.MissionReached, "")
}

func TestSenselessGoalLeavesThePresentOne(t *testing.T) {
	r := newRig(t)
	r.send(poseIn("odom", 2, 0))
	r.bus.Run(0.5)
	r.send(poseIn("odom", math.NaN(), 0))
	r.expect(0.5, msgs.MissionActive, "")
	r.expect(2, msgs.MissionReached, "")
}

func TestGivingUp(t *testing.T) {
	stand := func(r *rig) { r.move = r.pose.Position }
	for _, c := range []struct {
		reason        string
		goal          msgs.PoseStamped
		prepare       func(*rig)
		after, before float64
	}{
		{"NaN", poseIn("odom", math.NaN(), 0), nil, 0, 0.1},
		{"the limit is 10000 m", poseIn("odom", 1e30, 0), nil, 0, 0.2},
		{`"kitchen" to "map" (tf has map, odom)`, poseIn("kitchen", 1, 0), nil, 2.5, 3.5},
		{"odometry on odom has sent nothing", poseIn("map", 1, 0), func(r *rig) { r.odometry = false }, 2.5, 3.5},
		{"not localised", poseIn("odom", 1, 0), func(r *rig) { r.frames = nil }, 2.5, 3.5},
		{"a bumper", poseIn("odom", 50, 0), func(r *rig) { r.driver.Fault, r.driver.Fatal = "a bumper is pressed", true }, 0, 0.3},
		{"silent", poseIn("odom", 50, 0), func(r *rig) { r.driver.Fault = "the lidar is silent" }, 4.8, 5.3},
		{"driver node", poseIn("odom", 50, 0), func(r *rig) { r.driver = nil }, 4.8, 5.3},
		{"walled in", poseIn("odom", 50, 0), func(r *rig) { r.walled = func(geom.Pose) bool { return true } }, 2.8, 3.5},
		{"no progress for 20 s: it has no room", poseIn("odom", 50, 0), func(r *rig) { stand(r); r.driver.Blocked = true }, 19, 21},
		{"old ground", poseIn("odom", 50, 0), func(r *rig) { r.move = func() geom.Vec { return geom.Unit(r.bus.Now()) } }, 60, 110},
	} {
		t.Run(c.reason, func(t *testing.T) {
			r := newRig(t)
			if c.prepare != nil {
				c.prepare(r)
			}
			r.send(c.goal)
			if c.after > 0 {
				r.expect(c.after, msgs.MissionActive, "")
			}
			r.expect(c.before-c.after, msgs.MissionGaveUp, c.reason)
		})
	}
}

func TestLongDetourIsProgress(t *testing.T) {
	r := newRig(t)
	r.move = func() geom.Vec { return geom.Vec{X: math.Abs(r.bus.Now()-200)*0.5 - 100} } // 100 m away and back
	r.send(poseIn("odom", 5, 0))
	r.expect(400, msgs.MissionActive, "")
}

func TestBriefFaultsAndTimeJumpsAreSurvived(t *testing.T) {
	r := newRig(t)
	r.send(poseIn("odom", 20, 0))
	for _, jump := range []float64{1000, -500, 0} {
		r.driver.Fault = "the lidar is silent"
		r.bus.Jump(jump)
		r.bus.Run(4)
		r.driver.Fault = ""
		r.expect(1, msgs.MissionActive, "")
	}
	r.expect(6, msgs.MissionReached, "")
}

func TestSecondLookReopensAPassage(t *testing.T) {
	r := newRig(t)
	r.walled = func(geom.Pose) bool { return r.rechecks == 0 }
	r.send(poseIn("odom", 5, 0))
	r.expect(7, msgs.MissionReached, "")
}

func TestSecondLooksAreBounded(t *testing.T) {
	r := newRig(t)
	looks, lookedAt := 0, -10.0
	r.move = r.pose.Position
	r.walled = func(geom.Pose) bool { // each look forgets the wall for a second
		if r.rechecks > looks {
			looks, lookedAt = r.rechecks, r.bus.Now()
		}
		return r.bus.Now()-lookedAt > 1
	}
	r.send(poseIn("odom", 5, 0))
	r.expect(9.5, msgs.MissionGaveUp, "walled in")
	if r.rechecks != 4 {
		t.Errorf("looked again %d times, want 4", r.rechecks)
	}
}

func TestPassingThroughTheGoalIsNoArrival(t *testing.T) {
	r := newRig(t)
	r.move = func() geom.Vec { return geom.Vec{X: r.bus.Now()} }
	r.send(poseIn("odom", 2, 0))
	r.expect(5, msgs.MissionActive, "")
}

func TestShutdownWithdrawsTheGoal(t *testing.T) {
	r := newRig(t)
	r.send(poseIn("odom", 5, 0))
	r.bus.Run(1)
	r.bus.Shutdown()
	r.expect(0, msgs.MissionGaveUp, "shutting down")
}

func TestActiveGoalIsRepeatedAsASignOfLife(t *testing.T) {
	r := newRig(t)
	r.send(poseIn("odom", 50, 0))
	r.bus.Run(1)
	heard := 0
	bus.Subscribe(r.node, topics.Goal, func(*msgs.Goal) { heard++ })
	r.bus.Run(2)
	if heard < 10 {
		t.Errorf("heard the goal %d times in 2 s, want five a second", heard)
	}
}

func TestGoalIsCancelledByTopic(t *testing.T) {
	r := newRig(t)
	r.send(poseIn("odom", 50, 0))
	r.expect(1, msgs.MissionActive, "")
	bus.Advertise(r.node, topics.CancelGoal).Publish(&msgs.Empty{})
	r.expect(0, msgs.MissionCancelled, "cancelled")
}

func TestLostRobotDoesNotDrive(t *testing.T) {
	r := newRig(t)
	localizer := bus.Advertise(r.node, topics.LocalizerStatus)
	r.send(poseIn("odom", 50, 0))
	r.expect(1, msgs.MissionActive, "")
	localizer.Publish(&msgs.LocalizerStatus{Lost: true, Reason: "the ranges do not fit"})
	r.expect(0, msgs.MissionGaveUp, "do not fit")
	stopped := r.pose
	r.send(poseIn("odom", 50, 0))
	if r.expect(3.5, msgs.MissionGaveUp, "do not fit"); r.pose != stopped {
		t.Errorf("moved from %v to %v", stopped, r.pose)
	}
	r.send(poseIn("odom", 2, 0)) // just ahead of a new initial pose
	r.bus.Run(1)
	localizer.Publish(&msgs.LocalizerStatus{})
	r.expect(2, msgs.MissionReached, "")
}

func TestAWayThatFlickersOpenDoesNotRenewThePatience(t *testing.T) {
	r := newRig(t)
	r.move, r.cause = r.pose.Position, msgs.CauseShut
	r.walled = func(geom.Pose) bool { return math.Mod(r.bus.Now(), 5) < 4.5 }
	r.send(poseIn("odom", 5, 0))
	r.expect(30, msgs.MissionActive, "")
	r.expect(6, msgs.MissionGaveUp, "after waiting for 3")
}

func TestEachNewPlaceIsWaitedAtAnew(t *testing.T) {
	r := newRig(t)
	r.cause = msgs.CausePerson
	r.walled = func(geom.Pose) bool { return math.Mod(r.bus.Now(), 27) < 25 }
	r.send(poseIn("odom", 7, 0))
	r.expect(120, msgs.MissionReached, "")
}
