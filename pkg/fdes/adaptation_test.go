package fdes

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func adapting(t *testing.T, a Adaptation) (c *Coordinator, activityAfter func(cycles int, r Reading) float64) {
	constants := DefaultConstants()
	constants.Adaptation = a
	c, err := New(Fuzzy, constants, Behaviour{Name: "avoid", Inputs: []Input{Falling("distance", 1, 3)}})
	require.NoError(t, err)
	proposals := c.NewProposals()
	return c, func(cycles int, r Reading) (activity float64) {
		proposals[0].Readings[0] = r
		for range cycles {
			activity = c.Step(0, proposals).Verdicts[0].Activity
		}
		return activity
	}
}

func TestLimitsFollowTheReadingsWithinTheirLeeway(t *testing.T) {
	for _, c := range []struct{ usual, shift float64 }{{1.8, 0.1}, {2.2, -0.1}, {0, 0.25}, {math.Inf(1), -0.25}} {
		coordinator, activityAfter := adapting(t, Adaptation{Rate: 0.05, Leeway: 0.25})
		activityAfter(1000, Reading{c.usual, 1})
		require.InDelta(t, c.shift, coordinator.automata[0].shifts[0], 1e-9)
		coordinator.Reset()
		require.Zero(t, coordinator.automata[0].shifts[0])
	}
}

func TestWhatIsUsualCallsForLess(t *testing.T) {
	_, still := adapting(t, Adaptation{})
	_, moving := adapting(t, Adaptation{Rate: 0.05, Leeway: 0.25})
	require.Less(t, moving(1000, Reading{1.5, 1}), still(1000, Reading{1.5, 1})-0.1)
	require.Greater(t, moving(1000, Reading{1, 1}), 0.6, "the worst reading is never ordinary")
}

func TestReadingsThatCannotBeTrustedMoveNoLimit(t *testing.T) {
	c, activityAfter := adapting(t, Adaptation{Rate: 0.05, Leeway: 0.25})
	activityAfter(100, Reading{1, 0})
	activityAfter(100, Reading{math.NaN(), 1})
	require.Zero(t, c.automata[0].shifts[0])
}

func TestAdaptationOutOfRangeIsRefused(t *testing.T) {
	for _, a := range []Adaptation{{Rate: -1}, {Rate: math.NaN()}, {Rate: 0.1, Leeway: 0.5}} {
		constants := DefaultConstants()
		constants.Adaptation = a
		require.ErrorContains(t, constants.Validate(), "of adaptation")
	}
}
