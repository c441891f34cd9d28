package endure

import (
	"math"
	"math/rand/v2"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Room beyond the robot's reach.
const (
	passageMargin = 0.1
	goalMargin    = 0.25
)

// A floor is the largest part of a map in which a robot can get from anywhere to anywhere.
type floor struct {
	*grid.Map
	distances []float32 // from each cell to the nearest solid one
	places    []int32   // the cells that may be goals
	narrows   []int32   // the cells that may be in a doorway
	span      float64   // no two places are further apart than this, by the way between them
}

func newFloor(m *grid.Map, reach float64) floor {
	distances := m.Distances(grid.Occupancy.Solid)
	room := func(cell int) float64 {
		col, row := cell%m.Width, cell/m.Width
		toEdge := float64(min(col, row, m.Width-1-col, m.Height-1-row)) * m.Resolution
		return min(toEdge, float64(distances[cell])-m.Resolution*math.Sqrt2/2) - reach
	}
	best, seen := floor{Map: m, distances: distances}, make([]bool, len(m.Cells))
	admit := func(to []int, cell int) []int {
		if seen[cell] || room(cell) < passageMargin {
			return to
		}
		seen[cell] = true
		return append(to, cell)
	}
	for first := range m.Cells {
		part := floor{Map: m, distances: distances}
		// No cell on the map's edge is admitted, so every neighbour exists.
		for wave := admit(nil, first); len(wave) > 0; part.span += 2 * m.Resolution {
			var next []int
			for _, cell := range wave {
				if room(cell) >= goalMargin {
					part.places = append(part.places, int32(cell))
				}
				if distances[cell] <= widestDoorway/2 {
					part.narrows = append(part.narrows, int32(cell))
				}
				for _, step := range [...]int{-1, 1, -m.Width, m.Width} {
					next = admit(next, cell+step)
				}
			}
			wave = next
		}
		if len(part.places) > len(best.places) {
			best = part
		}
	}
	return best
}

// roomAt is about how far a point is from anything solid. It is 0 off the map.
func (f *floor) roomAt(point geom.Vec) float64 {
	col, row := f.Cell(point)
	if !f.Contains(col, row) {
		return 0
	}
	return float64(f.distances[row*f.Width+col])
}

func (f *floor) pose(random *rand.Rand) geom.Pose {
	cell := int(f.places[random.IntN(len(f.places))])
	return geom.At(f.Centre(cell%f.Width, cell/f.Width), (2*random.Float64()-1)*math.Pi)
}
