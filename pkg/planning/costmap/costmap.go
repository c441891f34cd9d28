// Package costmap draws what a planner knows as one of Nav2's costmaps, for programs that expect one. Nothing in modnav
// plans on it.
package costmap

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Nav2's costs, besides 0 for free and those up to Inscribed for being near an obstacle.
const (
	Inscribed uint8 = 253 // the body would overlap an obstacle, whichever way it faced
	Lethal    uint8 = 254
	Unknown   uint8 = 255
)

// decay is Nav2's stock cost_scaling_factor, for each metre.
const decay = 3.0

// Mark makes the cell that holds a point occupied, if the map has one.
func Mark(m *grid.Map, point geom.Vec) {
	if col, row := m.Cell(point); m.Contains(col, row) {
		m.Cells[row*m.Width+col] = grid.Occupied
	}
}

// Costs returns the cost of each cell for a body. It falls away from the occupied cells, as far as a clearance.
func Costs(m *grid.Map, body geom.Footprint, clearance float64) []uint8 {
	inscribed := -body.Distance(geom.Vec{})
	costs := make([]uint8, len(m.Cells))
	for i, away := range m.Distances(func(cell grid.Occupancy) bool { return cell > grid.Free }) {
		switch distance := float64(away) - 1e-6; {
		case away == 0:
			costs[i] = Lethal
		case distance <= inscribed:
			costs[i] = Inscribed
		case m.Cells[i] == grid.Unknown:
			costs[i] = Unknown
		case distance <= clearance:
			costs[i] = uint8(float64(Inscribed-1) * math.Exp(-decay*(distance-inscribed)))
		}
	}
	return costs
}

// Occupancy is a cost as Nav2 shows it in an occupancy grid.
func Occupancy(cost uint8) grid.Occupancy {
	switch cost {
	case 0:
		return grid.Free
	case Inscribed:
		return grid.Occupied - 1
	case Lethal:
		return grid.Occupied
	case Unknown:
		return grid.Unknown
	default:
		return grid.Occupancy(1 + 97*(int(cost)-1)/251)
	}
}
