package occupancy

import (
	"math/bits"

	"modnav/pkg/geom"
)

// A sight is one way of knowing that a cell has been empty.
type sight int

const (
	seen   sight = iota // some sensor has looked through it, or the robot has stood in it
	silent              // a ranger's cone has surely passed through it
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
func (g *Grid) seenAndFree(c cell) (looked, free uint32) {
	t := g.find(c)
	if t == nil {
		return 0, 0
	}
	looked = t.sight[seen][c.row&(tileSide-1)]
	return looked, looked &^ t.occupied[c.row&(tileSide-1)]
}

// frontier appends the unseen cells within a radius that border a seen, free one.
func (g *Grid) frontier(cells []cell, centre geom.Vec, radius float64) []cell {
	low, high := box(centre, radius)
	for col := low.col &^ (tileSide - 1); col <= high.col; col += tileSide {
		_, below := g.seenAndFree(cell{col, low.row - 1})
		looked, free := g.seenAndFree(cell{col, low.row})
		for row := low.row; row <= high.row; row++ {
			_, left := g.seenAndFree(cell{col - 1, row})
			_, right := g.seenAndFree(cell{col + tileSide, row})
			lookedAbove, above := g.seenAndFree(cell{col, row + 1})
			bordering := below | above | free<<1 | free>>1 | left>>(tileSide-1) | right<<(tileSide-1)
			for edge := bordering &^ looked; edge != 0; edge &= edge - 1 {
				c := cell{col + bits.TrailingZeros32(edge), row}
				if offset := c.centre().Sub(centre); offset.Dot(offset) <= radius*radius {
					cells = append(cells, c)
				}
			}
			below, looked, free = free, lookedAbove, above
		}
	}
	return cells
}

// Frontier appends the centre of each unseen cell within a radius that borders a seen, free one.
func (g *Grid) Frontier(points []geom.Vec, centre geom.Vec, radius float64) []geom.Vec {
	g.edge = g.frontier(g.edge[:0], centre, radius)
	for _, c := range g.edge {
		points = append(points, c.centre())
	}
	return points
}

func (p *plane) flip(c cell) { p[c.row&(tileSide-1)] ^= 1 << (c.col & (tileSide - 1)) }
