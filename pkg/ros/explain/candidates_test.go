package explain

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/pkg/control/trajectory"
)

func TestPricesThatComeBeforeTheirTrajectoriesArePaired(t *testing.T) {
	c := candidates{wantedUntil: 1}
	directions := msgs.Directions{Tick: 7, Active: true, Set: trajectory.Set{Trajectories: make([]trajectory.Trajectory, 2)}}
	c.decided(&msgs.Decision{Tick: 6, Prices: []float64{3, 4}}, 0)
	c.offered(&directions, 0)
	require.Empty(t, c.paired.prices, "those are another tick's")

	directions.Tick = 8
	c.decided(&msgs.Decision{Tick: 8, Prices: []float64{1, 2}}, 0)
	c.offered(&directions, 0)
	require.Equal(t, []float64{1, 2}, c.paired.prices)
}
