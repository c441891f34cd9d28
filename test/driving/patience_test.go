package driving

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

// wing is 8 x 16 m, with a wall across it at x = 0. There is a door at y = 0 and, if asked, another at y = 13.
func wing(t *testing.T, name string, farDoor bool, obstacles ...sim.Obstacle) *rig.Rig {
	plan := rig.FloorPlan(8, 16, geom.Pose{X: -4, Y: -2}, func(x, y float64) bool {
		door := rig.Within(y, 1.55, 2.45) || farDoor && rig.Within(y, 14.5, 15.5)
		return rig.Within(x, 0.05, 7.95) && rig.Within(y, 0.05, 15.95) && (door || !rig.Within(x, 4, 4.1))
	})
	r := rig.Start(t, &sim.Scenario{
		Robot: rig.Robot(t, name), Map: plan, Start: geom.Pose{X: -3.3}, Obstacles: obstacles,
		Goal: sim.Goal{Pose: geom.Pose{X: 2}, Tolerance: 0.3},
	})
	r.Send(r.Scenario.Goal)
	return r
}

func shutDoor(until float64) sim.Obstacle {
	door := block(0, -0.45, 0.1, 0.45)
	door.Until = until
	return door
}

// loiterer walks into the near door from beyond it, and stands there.
func loiterer(until float64) sim.Obstacle {
	person := sim.Circle(geom.Vec{}, 0.25)
	person.Path, person.Speed, person.Once, person.Until = []geom.Vec{{X: 2.5}, {X: 0.05}}, 1, true, until
	return person
}

func requireWaiting(t *testing.T, r *rig.Rig, cause uint8, words string) {
	t.Helper()
	r.Await(15, "the robot to wait", func() bool { return r.Mission.Waiting })
	require.Equal(t, cause, r.Mission.Cause, r.Mission.Warning)
	require.Contains(t, r.Mission.Warning, words)
	require.Less(t, r.Mission.Place.Len(), 0.6, r.Mission.Warning)
}

func TestAShutDoorIsNamedAndWaitedFor(t *testing.T) {
	for _, name := range []string{"jackal", "turtlebot3", "pioneer3", "nomad200"} {
		t.Run(name, func(t *testing.T) {
			r := wing(t, name, false, shutDoor(25))
			r.Await(15, "the robot to wait", func() bool { return r.Mission.Waiting })
			if len(r.Scenario.Robot.Lidars) == 0 && r.Mission.Cause == msgs.CauseCramped { // sonar may hear only part of the door
				requireWaiting(t, r, msgs.CauseCramped, "too little room")
			} else if len(r.Scenario.Robot.Lidars) == 0 && r.Mission.Cause == msgs.CauseShut { // or not hear that it is flat
				requireWaiting(t, r, msgs.CauseShut, "is in the way")
			} else {
				requireWaiting(t, r, msgs.CauseDoor, "the door at")
			}
			r.Arrive(50, r.Scenario.Goal)
		})
	}
}

func TestPatienceRunsOut(t *testing.T) {
	r := wing(t, "jackal", false, shutDoor(0))
	r.GiveUp(38, "after waiting for 30 s, no passage is open: the door at")
	require.Greater(t, r.Time(), 30.0)
	require.Equal(t, msgs.CauseDoor, r.Mission.Cause)

	r.Config.Patience = 5
	r.Send(r.Scenario.Goal)
	r.GiveUp(8, "after waiting for 5 s")
}

func TestWhatTheMapRulesOutIsRefusedAtOnce(t *testing.T) {
	r := wing(t, "jackal", false, shutDoor(0))
	r.Run(1)
	r.Send(sim.Goal{Pose: geom.Pose{X: 9}, Tolerance: 0.3})
	r.GiveUp(0.8, "the goal at (9.0, 0.0) is inside an obstacle")
}

func TestSomeoneInADoorIsWaitedForRatherThanDrivenALongWayRound(t *testing.T) {
	r := wing(t, "service", true, loiterer(12))
	requireWaiting(t, r, msgs.CausePerson, "someone stands")
	r.Arrive(22, r.Scenario.Goal)
}

func TestSomeoneWhoStaysIsDrivenRound(t *testing.T) {
	r := wing(t, "service", true, loiterer(0))
	requireWaiting(t, r, msgs.CausePerson, "someone stands")
	r.Arrive(70, r.Scenario.Goal)
}

func TestADetourIsGivenUpWhenTheDoorIsSeenToOpen(t *testing.T) {
	r := wing(t, "service", true, shutDoor(4))
	r.Await(4, "the detour to begin", func() bool { return r.Body.Pose().Y > 0.5 })
	r.Arrive(20, r.Scenario.Goal)
}

func TestTheRobotGoesToWhereItCanSeeWhatItWaitsFor(t *testing.T) {
	screen := block(-1.5, 1, -0.1, 1.1)
	r := wing(t, "jackal", false, shutDoor(15), screen)
	requireWaiting(t, r, msgs.CauseDoor, "the door at")
	behind := sim.Goal{Pose: geom.Pose{X: -0.7, Y: 1.8}, Tolerance: 0.2}
	r.Send(behind)
	r.Arrive(10, behind)
	r.Run(16 - r.Time())
	r.Send(r.Scenario.Goal)
	r.Arrive(14, r.Scenario.Goal)
}
