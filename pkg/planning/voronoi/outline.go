package voronoi

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// outline returns points round the free space of a map, in order along each wall and at most spacing apart.
// The chords between them pass outside the solid cells, by no more than slack, so every corner that juts
// out is among them. It gives up and returns false once there are more than limit.
func outline(m *grid.Map, spacing, slack float64, limit int) (sites []geom.Vec, ok bool) {
	traced := make([]uint64, len(m.Cells)/64+1) // a bit for the lower edge of each cell
	var wall []geom.Vec
	for i, cell := range m.Cells {
		if cell.Solid() || i >= m.Width && !m.Cells[i-m.Width].Solid() || traced[i/64]>>(i%64)&1 == 1 {
			continue
		}
		wall = traceWall(m, i%m.Width, i/m.Width, traced, wall[:0])
		for from := 0; from < len(wall)-1; {
			to := longestChord(wall, from, spacing, slack)
			pieces := math.Ceil(wall[from].Dist(wall[to])/spacing - 1e-6) // several only if cells are wider than spacing
			if float64(len(sites))+pieces > float64(limit) {
				return nil, false
			}
			for piece := 0.0; piece < pieces; piece++ {
				sites = append(sites, m.Origin.Apply(wall[from].Lerp(wall[to], piece/pieces)))
			}
			from = to
		}
	}
	return sites, true
}

// traceWall follows cell edges from the lower edge of a free cell until it is back, with free space on its
// left. It appends the corners that it passes, in metres from the map's origin; the last repeats the first.
func traceWall(m *grid.Map, col, row int, traced []uint64, wall []geom.Vec) []geom.Vec {
	x, y, dx, dy := col, row, 1, 0
	// ahead is the cell before corner x, y, on the left for side 1 and on the right for side -1.
	ahead := func(side int) grid.Occupancy { return m.At(x+(dx-side*dy-1)/2, y+(dy+side*dx-1)/2) }
	for {
		wall = append(wall, geom.Vec{X: float64(x), Y: float64(y)}.Scale(m.Resolution))
		if dx == 1 {
			i := y*m.Width + x
			if traced[i/64]>>(i%64)&1 == 1 {
				return wall
			}
			traced[i/64] |= 1 << (i % 64)
		}
		x, y = x+dx, y+dy
		if ahead(1).Solid() {
			dx, dy = -dy, dx
		} else if !ahead(-1).Solid() {
			dx, dy = dy, -dx
		}
	}
}

// longestChord returns the last corner that can follow wall[from] as the next site.
func longestChord(wall []geom.Vec, from int, spacing, slack float64) int {
	const rounding = 1e-9
	longest := from + 1
	for to := from + 2; to < len(wall); to++ {
		chord := wall[to].Sub(wall[from])
		length := chord.Len()
		if length > spacing+rounding || length == 0 {
			break
		}
		fits := true
		for _, skipped := range wall[from+1 : to] {
			offset := skipped.Sub(wall[from])
			behind, along := offset.Cross(chord)/length, offset.Dot(chord)/length
			if behind < -rounding || behind > slack || along < -rounding || along > length+rounding {
				fits = false
				break
			}
		}
		if fits {
			longest = to
		}
	}
	return longest
}
