package endure

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/site"
)

func inTheOffice(t *testing.T, kilometres float64) Options {
	t.Helper()
	office, err := scenarios.Finder{Seed: 1}.Scenario("offices/000")
	require.NoError(t, err)
	return Options{Options: runner.Options{Seed: 1}, Map: office.Map, Robot: office.Robot, Kilometres: kilometres}
}

func TestAShortDayPassesWithFlatMemory(t *testing.T) {
	r, err := Run(inTheOffice(t, 0.4))
	require.NoError(t, err)
	require.True(t, r.Passed, r.String())
	require.Equal(t, 1, r.Starts)
	require.Len(t, r.Memory, checkpoints)
	require.Less(t, r.Memory[checkpoints-1].MiB, 1.25*r.Memory[checkpoints/2].MiB, r.String())
}

func commanding(speed float64) func(*runner.Session) error {
	return func(s *runner.Session) error {
		s.Bus.AddFilter(func(_ string, _ topics.Channel, message any) bool {
			if twist, ok := message.(*msgs.Twist); ok {
				*twist = msgs.TwistOf(geom.Velocity{Speed: speed})
			}
			return true
		})
		return nil
	}
}

func TestAContactFailsTheTestAndMovesTheRobot(t *testing.T) {
	o := inTheOffice(t, 0.01)
	o.Prepare = commanding(1)
	r, err := Run(o)
	require.NoError(t, err)
	require.False(t, r.Passed)
	require.Greater(t, r.Contacts, 1)
	require.GreaterOrEqual(t, r.Starts, r.Contacts)
	require.Contains(t, r.String(), "collided")
}

func TestARobotThatNeverMovesEndsTheTest(t *testing.T) {
	o := inTheOffice(t, 100)
	o.Prepare = commanding(0)
	r, err := Run(o)
	require.NoError(t, err)
	require.False(t, r.Passed)
	require.Len(t, r.Failures, hopeless)
}

func TestGoalsLieInTheLargestPartThatTheRobotCanReach(t *testing.T) {
	m := grid.New(100, 40, 0.1, geom.Pose{})
	for row := 5; row < m.Height; row++ { // a wall at x = 3, with a gap that is too narrow
		m.Cells[row*m.Width+30] = grid.Occupied
	}
	f, random := newFloor(m, 0.2), rand.New(rand.NewPCG(1, 1))
	for range 500 {
		p := f.pose(random).Position()
		require.Greater(t, p.X, 3.0)
		require.GreaterOrEqual(t, m.Clearance(p, 1), 0.2+goalMargin)
	}
	require.Greater(t, f.span, 7.0)
}

func TestAPatrolNeedsNoRoomForRandomGoals(t *testing.T) {
	jackal, err := robotfile.BuiltIn("jackal")
	require.NoError(t, err)
	o := Options{Map: grid.New(120, 24, 0.05, geom.Pose{}), Robot: jackal, Kilometres: 0.01}
	for col := range o.Map.Width {
		o.Map.Cells[col] = grid.Occupied
	}
	_, err = Run(o)
	require.ErrorContains(t, err, "less than 4 square metres")

	along := func(y float64) []site.Stop {
		return []site.Stop{{Place: site.Place{Pose: geom.Pose{X: 1, Y: y}}}, {Place: site.Place{Pose: geom.Pose{X: 5, Y: y}}}}
	}
	o.Patrol = along(0.6)
	r, err := Run(o)
	require.NoError(t, err)
	require.True(t, r.Passed, r.String())

	o.Patrol[0].Pose.X = 50 // out of reach, so the robot stays at the other stop
	r, err = Run(o)
	require.NoError(t, err)
	require.Len(t, r.Failures, hopeless)

	o.Patrol = along(0.1)
	_, err = Run(o)
	require.ErrorContains(t, err, "fits at no stop")
}
