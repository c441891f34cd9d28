package occupancy

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
)

func TestATileGivesBackTheRoomOfMarksThatHaveGone(t *testing.T) {
	g := New(geom.Disc(0.2), 0.01)
	g.Stand(geom.Pose{X: -1})
	for i := range tileSide * tileSide {
		g.occupy(cell{i % tileSide, i / tileSide}.centre())
	}
	full := g.find(cell{})
	g.sift(full, func(m *mark) bool { return m.row == 3 })
	g.Stand(geom.Pose{X: -3})
	require.LessOrEqual(t, cap(full.marks), 2*tileSide)
	require.Equal(t, cell{5, 3}, g.markAt(cell{5, 3}).cell)
}
