package zones

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/errand"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/site"
	"modnav/test/rig"
)

var (
	desk    = site.Place{Name: "desk", Pose: geom.Pose{X: 4, Y: 4, Yaw: 1.5}, HasYaw: true}
	door    = site.Place{Name: "door", Pose: geom.Pose{X: 2, Y: 2}}
	cellar  = site.Place{Name: "cellar", Pose: geom.Pose{X: 20, Y: 2}}
	charger = site.Dock{Name: "charger", Pose: geom.Pose{X: 3, Y: 7.3, Yaw: 1.57}}
)

func atTheSite(t *testing.T) *rig.Rig {
	return rig.Start(t, hall(t, "jackal"), func(r *rig.Rig) {
		r.Config.Site = site.Site{Places: []site.Place{desk, door, cellar}, Docks: []site.Dock{charger}, Routes: []site.Itinerary{
			{Name: "post", Laps: 2, Stops: []site.Stop{{Place: desk, Wait: 3}, {Place: door}}},
			{Name: "round", Laps: 1, Stops: []site.Stop{{Place: cellar}, {Place: door}}},
			{Name: "patrol", Laps: site.Forever, Stops: []site.Stop{{Place: desk}, {Place: door}}},
		}}
	})
}

// A sending is one `modnav go`.
type sending struct {
	*errand.Follower
	lines []string
	ended bool
}

func send(r *rig.Rig, name string) *sending {
	s := &sending{}
	job := errand.Job{Name: name, Say: func(line string) { s.lines = append(s.lines, line) }, Progress: func(int, int) {}}
	s.Follower = errand.Start(r.Bus.Node("go "+name), job, func() { s.ended = true })
	return s
}

func (s *sending) await(r *rig.Rig) (*errand.Result, error) {
	r.Await(90, "the errand to end", func() bool { return s.ended })
	return s.Outcome()
}

func TestANameSendsTheRobotToAPlaceOrOntoADock(t *testing.T) {
	r := atTheSite(t)
	for _, to := range []site.Place{desk, {Name: charger.Name, Pose: charger.Pose}} {
		result, err := send(r, to.Name).await(r)
		require.NoError(t, err)
		require.True(t, result.Reached, result)
		require.Less(t, r.Body.Pose().Position().Dist(to.Pose.Position()), 0.3)
		require.InDelta(t, to.Pose.Yaw, r.Body.Pose().Yaw, 0.25)
	}
	require.Contains(t, r.Log.String(), "driving to desk at (4.00, 4.00)")
	require.Contains(t, r.Log.String(), "docked")
}

func TestARouteIsFollowedWithItsWaitsAndLaps(t *testing.T) {
	r := atTheSite(t)
	s := send(r, "post")
	r.Await(30, "the wait", func() bool { return len(s.lines) == 2 })
	from := len(r.Trace)
	r.Run(2.5)
	require.Less(t, fastest(r.Trace[from:]), 0.05)
	result, err := s.await(r)
	require.NoError(t, err)
	require.True(t, result.Reached)
	require.Equal(t, []string{
		"driving to desk, stop 1 of 2", "waiting at desk for 3 s, stop 1 of 2", "driving to door, stop 2 of 2",
		"driving to desk, stop 1 of 2, lap 2", "waiting at desk for 3 s, stop 1 of 2, lap 2", "driving to door, stop 2 of 2, lap 2",
	}, s.lines)
}

func TestAStopThatCannotBeReachedIsNamed(t *testing.T) {
	r := atTheSite(t)
	for name, want := range map[string]string{"round": "passed over 1 of its stops, the last being cellar: the goal at (20.0", "cellar": "cellar: the goal at (20.0"} {
		result, err := send(r, name).await(r)
		require.NoError(t, err)
		require.False(t, result.Reached)
		require.Contains(t, result.String(), want)
	}
}

func TestAnUnknownNameLeavesThePatrolRunningAndAnotherReplacesIt(t *testing.T) {
	r := atTheSite(t)
	patrol := send(r, "patrol")
	r.Run(1)
	_, err := send(r, "dessk").await(r)
	require.ErrorContains(t, err, "did you mean desk?")
	bus.Advertise(r.Bus.Node("script"), topics.GoalName).Publish(&msgs.String{Data: "attic"})
	r.Await(60, "a third lap", func() bool { return slices.Contains(patrol.lines, "driving to desk, stop 1 of 2, lap 3") })
	require.Contains(t, r.Log.String(), "the site has no place, route or dock")
	send(r, "door")
	result, err := patrol.await(r)
	require.NoError(t, err)
	require.Equal(t, "a new goal replaced this one", result.Reason)
}

func TestWithNoRobotNothingHangs(t *testing.T) {
	r := atTheSite(t)
	s := send(r, "patrol")
	r.Run(1)
	r.Bus.Kill("mission")
	result, err := s.await(r)
	require.NoError(t, err)
	require.Contains(t, result.Reason, "the robot has been silent")
	_, err = send(r, "desk").await(r)
	require.ErrorContains(t, err, "no robot has answered")
}
