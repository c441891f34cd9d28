package movers

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/pkg/geom"
)

func TestRobotsSortThemselvesOut(t *testing.T) {
	for _, name := range []string{"passing/000", "passing/001", "passing/002", "passing/003", "passing/004", "passing/005", "swap/001"} {
		t.Run(name, func(t *testing.T) {
			s, err := scenarios.Finder{Seed: 1}.Scenario(name)
			require.NoError(t, err)
			require.Len(t, wantReached(t, s, nil).Others, len(s.Others))
		})
	}
}

func oncoming(s *sim.Scenario, y float64) *sim.Scenario {
	goal := sim.Goal{Pose: geom.Pose{X: -4, Y: y}, Tolerance: 0.3}
	s.Others = []sim.Other{{Robot: s.Robot, Start: geom.Pose{X: 4, Y: y, Yaw: math.Pi}, Goal: goal}}
	return s
}

func TestRobotsThatMeetHeadOnKeepRight(t *testing.T) {
	for _, robot := range []string{"jackal", "service"} {
		r := wantReached(t, oncoming(room(t, robot, 6), 0), nil)
		for i, s := range r.Trace {
			if other := r.Others[0].Trace[i].Pose; s.Pose.X >= other.X {
				assert.Less(t, s.Pose.Y, other.Y, robot)
				break
			}
		}
	}
}

func TestARunFailsIfAnotherRobotDoes(t *testing.T) {
	s := oncoming(room(t, "jackal", 6, sim.Circle(at(-4, 2), 0.8)), 2)
	r := run(t, s, nil)
	assert.Equal(t, runner.GaveUp, r.Outcome)
	assert.Contains(t, r.Reason, "robot 2 gave up")
	assert.True(t, r.Arrived)

	_, err := runner.Start(s, runner.Options{})
	assert.ErrorContains(t, err, "`others`")
}
