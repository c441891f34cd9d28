package explore

import (
	"cmp"
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	// A frontier is at least this long, and a longer one is cut into pieces of about this radius.
	shortestFrontier, pieceRadius = 0.25, 1.0
	// wallFringe is the raggedness of a mapped wall, within which the unknown is only its inside.
	wallFringe = 0.11
	// A frontier that the robot cannot drive to is looked at from no farther than this.
	farthestView = 1.0
	// Each metre by which a view falls short of its frontier costs this much driving, and so does the tightest place.
	shortfallCost, crampCost = 4.0, 2.0
)

// A piece is a stretch of free cells that border on the unknown.
type piece struct {
	cells  []int
	middle int
	beyond geom.Vec // a point in the unknown
}

func leastCells(m *grid.Map) int { return int(math.Round(shortestFrontier / m.Resolution)) }

// outward returns the way from a cell to an unknown neighbour along the map's axes, or zero if it has none.
func outward(m *grid.Map, col, row int) geom.Vec {
	for _, step := range sides {
		if m.At(col+step[0], row+step[1]) == grid.Unknown {
			return geom.Vec{X: float64(step[0]), Y: float64(step[1])}
		}
	}
	return geom.Vec{}
}

// Remaining returns the length of all that is open between the free and the unknown, reachable or not.
func Remaining(m *grid.Map) float64 {
	cells := 0
	for i, cell := range m.Cells {
		if cell == grid.Free && outward(m, i%m.Width, i/m.Width) != (geom.Vec{}) {
			cells++
		}
	}
	return float64(cells) * m.Resolution
}

// frontiers finds the pieces among the places that are wanted.
func (f *floor) frontiers(wanted func(geom.Vec) bool) (pieces []piece) {
	var seeds []int
	untaken := make([]bool, len(f.Cells))
	for row := range f.Height {
		for col := range f.Width {
			i := row*f.Width + col
			if f.Cells[i] != grid.Free || f.clearance[i] <= wallFringe || outward(f.Map, col, row) == (geom.Vec{}) {
				continue
			}
			if wanted(f.centre(i)) {
				untaken[i], seeds = true, append(seeds, i)
			}
		}
	}
	for _, seed := range seeds {
		if !untaken[seed] {
			continue
		}
		if cells := f.gather(seed, untaken); len(cells) >= leastCells(f.Map) {
			pieces = append(pieces, f.pieceOf(cells))
		}
	}
	return pieces
}

// gather takes the cells that are joined to a seed, and near it.
func (f *floor) gather(seed int, untaken []bool) []int {
	cells, origin := []int{seed}, f.centre(seed)
	untaken[seed] = false
	for i := 0; i < len(cells); i++ {
		for _, step := range &neighbours {
			next, ok := f.beside(cells[i], step)
			if ok && untaken[next] && f.centre(next).Dist(origin) <= pieceRadius {
				untaken[next], cells = false, append(cells, next)
			}
		}
	}
	return cells
}

func (f *floor) pieceOf(cells []int) piece {
	var mean, out geom.Vec
	share := 1 / float64(len(cells))
	for _, cell := range cells {
		mean = mean.Add(f.centre(cell).Scale(share))
		out = out.Add(outward(f.Map, cell%f.Width, cell/f.Width).Scale(share))
	}
	middle := slices.MinFunc(cells, func(a, b int) int { return cmp.Compare(f.centre(a).Dist(mean), f.centre(b).Dist(mean)) })
	return piece{cells: cells, middle: middle, beyond: mean.Add(out.Rotate(geom.Unit(f.Origin.Yaw)).Scale(pieceRadius / 2))}
}

// A view says which frontier is the nearest to a cell over free floor, counted from one, and how many cells away.
type view struct {
	frontier, cells int32
}

func (f *floor) views(pieces []piece) []view {
	views := make([]view, len(f.Cells))
	var queue []int
	for i := range pieces {
		views[pieces[i].middle], queue = view{frontier: int32(i + 1)}, append(queue, pieces[i].middle)
	}
	for i := 0; i < len(queue) && float64(views[queue[i]].cells)*f.Resolution < farthestView; i++ {
		from := views[queue[i]]
		for _, step := range sides {
			next, ok := f.beside(queue[i], step)
			if ok && views[next].frontier == 0 && f.Cells[next] == grid.Free {
				views[next], queue = view{from.frontier, from.cells + 1}, append(queue, next)
			}
		}
	}
	return views
}

// priceOf says how poor a place a cell is to look from, in metres of driving.
func (f *floor) priceOf(v view, cell int) float64 {
	return shortfallCost*float64(v.cells)*f.Resolution + crampCost*f.tightness(cell)
}
