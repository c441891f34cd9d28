package grid

import (
	"math"
	"testing"

	"modnav/pkg/geom"
)

func TestTheOutlineOfLargeCellsHasNoGapForACorner(t *testing.T) {
	m := &Map{Width: 2, Height: 2, Resolution: 0.5, Cells: make([]Occupancy, 4)}
	outline := m.Outline(nil, geom.Vec{X: 0.5, Y: 0.5}, 2)
	for along := 0.0; along <= 1; along += 0.01 {
		for _, place := range []geom.Vec{{X: along}, {X: along, Y: 1}, {Y: along}, {X: 1, Y: along}} {
			nearest := math.Inf(1)
			for _, point := range outline {
				nearest = min(nearest, point.Dist(place))
			}
			if nearest > 0.03 {
				t.Fatalf("the nearest point to %v is %.2f m away", place, nearest)
			}
		}
	}
}
