package occupancy

import (
	"math/bits"

	"modnav/pkg/geom"
)

// A sight is one way of knowing that a cell has been empty.
type sight int

const (
	seen    sight = iota // some sensor has looked through it, or the robot has stood in it
	silent               // a ranger's cone has surely passed through it
	floored              // a camera has seen its floor, or the robot has stood on it
	sights
)

// A plane holds one bit for each cell of a tile, a row to a word.
type plane [tileSide]uint32

func (g *Grid) is(kind sight, c cell) bool {
	t := g.find(c)
	return t != nil && t.sight[kind][c.row&(tileSide-1)]>>(c.col&(tileSide-1))&1 != 0
}

// note gives a sight to the cells of a row from the first column to the last.
func (g *Grid) note(kind sight, row, first, last int) {
	for first <= last {
		end := min(last, first|(tileSide-1))
		run := uint32(1<<(end-first+1) - 1)
		g.open(cell{first, row}).sight[kind][row&(tileSide-1)] |= run << (first & (tileSide - 1))
		first = end + 1
	}
}

// inTheOpen reports whether a cell's surroundings have been seen.
func (g *Grid) inTheOpen(c cell) bool {
	const d = 2
	return g.is(seen, cell{c.col - d, c.row}) && g.is(seen, cell{c.col + d, c.row}) &&
		g.is(seen, cell{c.col, c.row - d}) && g.is(seen, cell{c.col, c.row + d})
}

// seenAndFree returns the row of the tile that holds a cell.
func (g *Grid) seenAndFree(kind sight, c cell) (looked, free uint32) {
	t := g.find(c)
	if t == nil {
		return 0, 0
	}
	looked = t.sight[kind][c.row&(tileSide-1)]
	return looked, looked &^ t.occupied[c.row&(tileSide-1)]
}

// frontier appends the unseen cells within a radius that border a seen, free one.
func (g *Grid) frontier(kind sight, cells []cell, centre geom.Vec, radius float64) []cell {
	low, high := box(centre, radius)
	for col := low.col &^ (tileSide - 1); col <= high.col; col += tileSide {
		_, below := g.seenAndFree(kind, cell{col, low.row - 1})
		looked, free := g.seenAndFree(kind, cell{col, low.row})
		for row := low.row; row <= high.row; row++ {
			_, left := g.seenAndFree(kind, cell{col - 1, row})
			_, right := g.seenAndFree(kind, cell{col + tileSide, row})
			lookedAbove, above := g.seenAndFree(kind, cell{col, row + 1})
			bordering := below | above | free<<1 | free>>1 | left>>(tileSide-1) | right<<(tileSide-1)
			for edge := bordering &^ looked; edge != 0; edge &= edge - 1 {
				c := cell{col + bits.TrailingZeros32(edge), row}
				if offset := c.centre().Sub(centre); offset.Dot(offset) <= radius*radius {
					cells = append(cells, c)
				}
			}
			below = free
			looked = lookedAbove
			free = above
		}
	}
	return cells
}

// A view can tell whether it reaches to within slack of a place.
type view interface {
	Shows(place geom.Vec, slack float64) bool
}

// look spreads what has been seen as far as a sensor's rays reach.
func (g *Grid) look(origin geom.Vec, v view, within float64) {
	g.spread(seen, origin, within, func(place geom.Vec) bool { return v.Shows(place, Resolution/2) })
}

// spread carries a sight on from its edge, through the cells near an origin that gain it.
func (g *Grid) spread(kind sight, origin geom.Vec, within float64, gains func(centre geom.Vec) bool) {
	pending := g.frontier(kind, g.edge[:0], origin, within)
	for len(pending) > 0 {
		c := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if c.centre().Dist(origin) > within || g.is(kind, c) || !gains(c.centre()) {
			continue
		}
		g.note(kind, c.row, c.col, c.col)
		beside := c.neighbours()
		pending = append(pending, beside[:]...)
	}
	g.edge = pending
}

// Frontier appends the centre of each unseen cell within a radius that borders a seen, free one. Once a camera watches
// the floor, it is the floor that must have been seen.
func (g *Grid) Frontier(points []geom.Vec, centre geom.Vec, radius float64) []geom.Vec {
	g.edge = g.frontier(g.passable, g.edge[:0], centre, radius)
	for _, c := range g.edge {
		points = append(points, c.centre())
	}
	return points
}

func (p *plane) flip(c cell) { p[c.row&(tileSide-1)] ^= 1 << (c.col & (tileSide - 1)) }
