package endure

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/scenariofile"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

func TestADoorwayIsFoundAndACorridorIsNot(t *testing.T) {
	m := grid.New(200, 100, 0.05, geom.Pose{})
	for i := range m.Cells {
		at := m.Centre(i%m.Width, i/m.Width)
		partition, corridor := at.X > 3 && at.X < 3.15 && (at.Y < 2 || at.Y > 3), at.X > 7 && (at.Y < 1.9 || at.Y > 3.1)
		if partition || corridor {
			m.Cells[i] = grid.Occupied
		}
	}
	f := newFloor(m, 0.2)
	found := f.doorways()
	require.Len(t, found, 1)
	require.Less(t, found[0].middle.Position().Dist(geom.Vec{X: 3.075, Y: 2.5}), 0.1)
	require.InDelta(t, 1, found[0].width, 0.06)
}

func TestTroublesLeaveTheRobotRoomToStopAndWalkersKeepToTheFloor(t *testing.T) {
	o := inTheOffice(t, 1)
	o.Troubles = Troubles
	run, err := newTest(o)
	require.NoError(t, err)
	walls, seen := sim.NewWorld(&sim.Scenario{Map: o.Map}), map[string]bool{}
	for range 200 {
		leg := run.scenario(run.course.start(0), run.course.goal(0))
		for _, name := range run.troubler.visit(leg) {
			seen[name] = true
		}
		for _, thing := range leg.Obstacles {
			gap := thing.Shape.Distance(leg.Start.Position().Sub(thing.Position(thing.From))) - o.Robot.Footprint.Reach()
			require.Greater(t, gap, o.Robot.MaxSpeed*(thing.From+1))
			for at := 0.0; thing.Moves() && at < 30; at += 0.5 {
				require.Positive(t, walls.Clearance(geom.Disc(walkerRadius/2), geom.At(thing.Position(at), 0), 0, 1))
			}
		}
	}
	require.Len(t, seen, len(Troubles))
}

func TestAFalseArrivalFailsTheTestAndItsLegCanBeHadAgain(t *testing.T) {
	o := inTheOffice(t, 0.02)
	o.Troubles, o.Keep = []string{Faults}, t.TempDir()
	o.Prepare = func(s *runner.Session) error {
		goals := 0
		s.Bus.AddFilter(func(_ string, c topics.Channel, message any) bool {
			if goal, ok := message.(*msgs.PoseStamped); ok && c.Name == topics.GoalPose.Name {
				if goals++; goals == 2 {
					goal.Pose = msgs.PoseOf(s.Body.Pose())
				}
			}
			return true
		})
		return nil
	}
	whole, err := Run(o)
	require.NoError(t, err)
	require.False(t, whole.Passed)
	require.Equal(t, 1, whole.FalseArrivals)
	require.Greater(t, whole.Goals, 2)

	kept, err := scenariofile.Load(filepath.Join(o.Keep, "turtlebot3-goal-2.yaml"), nil)
	require.NoError(t, err)
	require.InDelta(t, whole.Failures[0].To[0], kept.Goal.X, 1e-6)

	o.LastGoal = 2
	again, err := Run(o)
	require.NoError(t, err)
	require.Equal(t, 2, again.Goals)
	require.Equal(t, whole.Failures, again.Failures)
}

func TestOnlyWhatIsNotTheRobotsFaultIsExcused(t *testing.T) {
	carried := &sim.Scenario{Carried: []sim.Carry{{At: 5}}}
	for _, c := range []struct {
		result runner.Result
		want   Tally
	}{
		{runner.Result{Outcome: runner.Collided}, Tally{Contacts: 1, Excused: 1}},
		{runner.Result{Outcome: runner.Collided, AtFault: true, Time: 9}, Tally{Contacts: 1, AtFault: 1}},
		{runner.Result{Outcome: runner.GaveUp, Time: 9}, Tally{Excused: 1}},
		{runner.Result{Outcome: runner.GaveUp, Time: 4}, Tally{}},
		{runner.Result{Outcome: runner.Timeout, Time: 9}, Tally{}},
		{runner.Result{Outcome: runner.GaveUp, FalseArrival: true, Time: 9}, Tally{FalseArrivals: 1}},
	} {
		c.want.Goals, c.want.SimulatedSeconds = 1, c.result.Time
		require.Equal(t, c.want, tallyOf(carried, &c.result))
	}
}
