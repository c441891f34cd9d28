package explore

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/internal/frontier"
)

const (
	// A passage is this much wider than the body on each side, and a roomy place than its turning circle.
	sideMargin, roomMargin = 0.04, 0.2
	// tightCost is what a metre costs besides, in the tightest passage.
	tightCost = 3.0
)

// A floor is one map, as a place to drive a disc of the robot's width on.
type floor struct {
	*grid.Map
	explorer       *Explorer
	clearance      []float32 // from walls; the unknown may be open
	trodden        []bool
	passing, roomy float64 // clearances

	costs  []float32 // of the latest spread
	steps  []uint8   // by which each cell was reached, counted from one
	limits Limits
}

var neighbours = [8][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

// sides are the neighbours that a wall drawn corner to corner does not let through.
var sides = neighbours[:4]

func (e *Explorer) floorOf(m *grid.Map) *floor {
	f := &floor{
		Map: m, explorer: e, trodden: make([]bool, len(m.Cells)),
		clearance: m.Distances(func(o grid.Occupancy) bool { return o == grid.Occupied }),
		passing:   e.body.HalfWidth() + sideMargin, roomy: e.body.Reach() + roomMargin,
	}
	for _, p := range e.trail {
		f.tread(p, trailSpacing)
	}
	// A lidar on the robot's nose has not seen the floor beneath it.
	f.tread(e.trail[0], e.body.Reach())
	return f
}

func (f *floor) tread(p geom.Vec, radius float64) {
	col, row := f.Cell(p)
	cells := int(math.Ceil(radius / f.Resolution))
	for r := row - cells; r <= row+cells; r++ {
		for c := col - cells; c <= col+cells; c++ {
			if f.Contains(c, r) && f.At(c, r) != grid.Occupied {
				f.trodden[r*f.Width+c] = true
			}
		}
	}
}

// index returns the cell that holds a point, or the nearest to it.
func (f *floor) index(p geom.Vec) int {
	col, row := f.Cell(p)
	return min(max(row, 0), f.Height-1)*f.Width + min(max(col, 0), f.Width-1)
}

func (f *floor) centre(cell int) geom.Vec { return f.Centre(cell%f.Width, cell/f.Width) }

// beside returns a cell's neighbour, if the map has it.
func (f *floor) beside(cell int, step [2]int) (int, bool) {
	return cell + step[1]*f.Width + step[0], f.Contains(cell%f.Width+step[0], cell/f.Width+step[1])
}

// tightness rises from 0 in a roomy place to 1 where the robot only just passes.
func (f *floor) tightness(cell int) float64 {
	return geom.Clamp((f.roomy-float64(f.clearance[cell]))/(f.roomy-f.passing), 0, 1)
}

// spread visits the cells that the robot can drive to, cheapest first, for as long as visit says so.
func (f *floor) spread(from geom.Vec, visit func(cell int, cost float64) bool) {
	f.costs, f.steps = make([]float32, len(f.Cells)), make([]uint8, len(f.Cells))
	f.tread(from, trailSpacing)
	first, done := f.index(from), make([]bool, len(f.Cells))
	home := f.Origin.Local(f.explorer.trail[0]).Scale(1 / f.Resolution)
	var open frontier.Queue
	open.Push(0, int32(first))
	for len(open) > 0 {
		cell := int(open.Pop())
		if done[cell] {
			continue
		}
		done[cell] = true
		if !visit(cell, float64(f.costs[cell])) {
			return
		}
		col, row := cell%f.Width, cell/f.Width
		for i, step := range &neighbours {
			c, r := col+step[0], row+step[1]
			next := r*f.Width + c
			if !f.Contains(c, r) || done[next] || !f.admits(next, geom.Vec{X: float64(c), Y: float64(r)}.Dist(home)) {
				continue
			}
			length := f.Resolution
			if i >= len(sides) {
				length *= math.Sqrt2
			}
			cost := f.costs[cell] + float32(length*(1+tightCost*f.tightness(next)))
			if f.steps[next] == 0 || cost < f.costs[next] {
				f.costs[next], f.steps[next] = cost, uint8(i+1)
				open.Push(float64(cost), int32(next))
			}
		}
	}
}

// admits reports whether the robot may drive through a cell that is so many cells from its start.
func (f *floor) admits(cell int, fromHome float64) bool {
	clearance := float64(f.clearance[cell])
	switch {
	case f.trodden[cell]:
		return true
	case f.Cells[cell] != grid.Free || clearance < f.passing:
	case fromHome*f.Resolution > f.explorer.radius:
		f.limits.Radius = true
	case clearance > FarthestFromWall:
		f.limits.OpenSpace = true
	default:
		return true
	}
	return false
}

func (f *floor) pathTo(cell int) []geom.Vec {
	path := []geom.Vec{f.centre(cell)}
	for f.steps[cell] > 0 {
		step := neighbours[f.steps[cell]-1]
		cell -= step[1]*f.Width + step[0]
		path = append(path, f.centre(cell))
	}
	slices.Reverse(path)
	return path
}
