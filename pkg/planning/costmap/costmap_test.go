package costmap

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

func TestCostsAreNav2s(t *testing.T) {
	m := grid.New(7, 1, 0.1, geom.Pose{})
	m.Cells[1], m.Cells[4] = grid.Unknown, grid.Unknown
	Mark(m, geom.Vec{X: 0.05, Y: 0.05})
	Mark(m, geom.Vec{X: -1})
	costs := Costs(m, geom.Disc(0.2), 0.5)
	// 252 exp(-3 × 0.1) is 186.7, and 252 exp(-3 × 0.3) is 102.5.
	require.Equal(t, []uint8{254, 253, 253, 186, 255, 102, 0}, costs)
	for i, want := range []grid.Occupancy{100, 99, 99, 72, -1, 40, 0} {
		require.Equal(t, want, Occupancy(costs[i]))
	}
}
