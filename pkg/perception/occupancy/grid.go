// Package occupancy keeps what the sensors have shown: an unbounded grid in the odometry frame whose cells are
// unseen, free or occupied. An occupied cell remembers where in it the surface lies. A sensor clears only what
// it could have seen: a lidar erases neither glass that a sonar hears, nor a table top that was seen at another height.
package occupancy

import (
	"iter"
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	// Resolution is the side of a cell.
	Resolution = 0.05

	tolerableDrift = 1.5 // metres, after which what was left behind is forgotten

	tileShift = 5
	tileSide  = 1 << tileShift
	tileSpan  = 64 // tiles across the window that wraps round the robot: about 100 m
	idBits    = 11 // enough for a column or a row of that window
)

// Grid is the sensed grid.
type Grid struct {
	tiles    [tileSpan * tileSpan]*tile
	spare    []*tile
	body     geom.Footprint
	memory   float64 // how far the robot drives before what it left behind is too drifted to keep
	driven   float64
	swept    float64 // driven, at the last look for old tiles
	position geom.Vec
	yaw      float64
	placed   bool

	passable   sight    // what the robot needs of a cell to drive over it
	start      geom.Vec // where it was switched on, or set down
	startedAt  float64  // driven, then
	reliefTime float64  // of the latest cloud

	changed            []cell
	cleared, forgotten []uint32

	widestArc float64 // of a ranger's echo that is still marked in a doubted tile
	scratch   []geom.Vec
	edge      []cell
}

type cell struct{ col, row int }

type tile struct {
	col, row  int
	visited   float64 // Grid.driven when the robot was last near
	doubted   bool    // since Grid.Trust
	doubtedAt float64 // Grid.driven when it first was
	marks     []mark
	slots     [tileSide * tileSide]uint16 // index in marks, plus one
	occupied  plane
	sight     [sights]plane
}

// A mark is an occupied cell.
type mark struct {
	cell
	point, published      geom.Vec
	lidar, ranger         int8        // evidence of each kind; the mark goes when both are spent, and its relief
	relief                scan.Layers // at which clouds have shown it
	firstSighted, sighted float64     // when one first did, and last
	layers                uint64      // a bit for each height at which a lidar has met it
	thin                  bool        // the last did so with one ray alone
	nearest               float64     // of the distances from which one has
	firstEchoed, echoed   float64     // when one first did, and last
	drivenAtEcho          float64     // Grid.driven, at the last
	arc                   float64     // the shortest arc on which a ranger has placed it
	firstHeard, heard     float64     // when a ranger first did, and last
	heardAlong            geom.Vec    // the mean direction of its echoes
	heardFrom             geom.Vec    // the stance of the latest
	doubtful              bool        // since when a sonar has looked through it, but not so as to prove it gone
	disputed              bool        // and has had an echo from beyond it, so that it was not just silent
	intruder              bool        // it came where there had been nothing, so it may leave again
	listed, known         bool        // waits in Grid.changed; has been published
}

func (m *mark) held() bool { return m.lidar > 0 || m.ranger > 0 || m.relief != 0 }

// New returns an empty grid for a robot with the given body and odometry drift.
func New(body geom.Footprint, drift float64) *Grid {
	g := &Grid{body: body, memory: geom.Clamp(tolerableDrift/drift, 30, 300)}
	g.Trust()
	return g
}

func cellOf(p geom.Vec) cell {
	return cell{int(math.Floor(p.X / Resolution)), int(math.Floor(p.Y / Resolution))}
}

func (c cell) centre() geom.Vec {
	return geom.Vec{X: (float64(c.col) + 0.5) * Resolution, Y: (float64(c.row) + 0.5) * Resolution}
}

func (c cell) neighbours() [4]cell {
	return [...]cell{{c.col - 1, c.row}, {c.col + 1, c.row}, {c.col, c.row - 1}, {c.col, c.row + 1}}
}

func (c cell) id() uint32 {
	const mask = 1<<idBits - 1
	return uint32(c.col&mask)<<idBits | uint32(c.row&mask)
}

func (c cell) index() int { return c.row&(tileSide-1)<<tileShift | c.col&(tileSide-1) }

func (g *Grid) slot(col, row int) **tile {
	return &g.tiles[row&(tileSpan-1)*tileSpan+col&(tileSpan-1)]
}

// find returns a cell's tile, or nil if nothing is known there.
func (g *Grid) find(c cell) *tile {
	col, row := c.col>>tileShift, c.row>>tileShift
	if t := *g.slot(col, row); t != nil && t.col == col && t.row == row {
		return t
	}
	return nil
}

// open returns a cell's tile, making it if need be.
func (g *Grid) open(c cell) *tile {
	if t := g.find(c); t != nil {
		return t
	}
	col, row := c.col>>tileShift, c.row>>tileShift
	slot := g.slot(col, row)
	g.drop(slot)
	if last := len(g.spare) - 1; last >= 0 {
		*slot, g.spare = g.spare[last], g.spare[:last]
	} else {
		*slot = &tile{}
	}
	t := *slot
	*t = tile{col: col, row: row, visited: g.driven} // kept, the marks' memory would grow to the fullest tile's in every one
	return t
}

func (g *Grid) drop(slot **tile) {
	if t := *slot; t != nil {
		g.forget(t, func(*mark) bool { return false })
		g.spare, *slot = append(g.spare, t), nil
	}
}

// forget is sift for marks that have not been seen to be gone.
func (g *Grid) forget(t *tile, keep func(*mark) bool) {
	before := len(g.cleared)
	g.sift(t, keep)
	g.forgotten = append(g.forgotten, g.cleared[before:]...)
}

func (g *Grid) markAt(c cell) *mark {
	if t := g.find(c); t != nil && t.slots[c.index()] > 0 {
		return &t.marks[t.slots[c.index()]-1]
	}
	return nil
}

// occupy returns the mark of a point's cell, making it if need be.
func (g *Grid) occupy(point geom.Vec) *mark {
	c := cellOf(point)
	t := g.open(c)
	if t.slots[c.index()] == 0 {
		t.marks = append(t.marks, mark{cell: c, point: point, arc: math.Inf(1), nearest: math.Inf(1), intruder: g.inTheOpen(c)})
		t.slots[c.index()] = uint16(len(t.marks))
		t.occupied.flip(c)
	}
	m := &t.marks[t.slots[c.index()]-1]
	t.visited, m.drivenAtEcho = g.driven, g.driven
	return m
}

// sift removes the marks of a tile that keep rejects.
func (g *Grid) sift(t *tile, keep func(*mark) bool) {
	for i := len(t.marks) - 1; i >= 0; i-- {
		m := &t.marks[i]
		if keep(m) {
			continue
		}
		if m.known {
			g.cleared = append(g.cleared, m.id())
		}
		last := len(t.marks) - 1
		t.slots[t.marks[last].index()] = uint16(i + 1)
		t.slots[m.index()] = 0
		t.occupied.flip(m.cell)
		*m, t.marks = t.marks[last], t.marks[:last]
	}
}

// near yields the tiles that a square about a point touches.
func (g *Grid) near(centre geom.Vec, radius float64) iter.Seq[*tile] {
	return func(yield func(*tile) bool) {
		low, high := box(centre, radius)
		for row := low.row &^ (tileSide - 1); row <= high.row; row += tileSide {
			for col := low.col &^ (tileSide - 1); col <= high.col; col += tileSide {
				if t := g.find(cell{col, row}); t != nil && !yield(t) {
					return
				}
			}
		}
	}
}

func box(centre geom.Vec, radius float64) (low, high cell) {
	corner := geom.Vec{X: radius, Y: radius}
	return cellOf(centre.Sub(corner)), cellOf(centre.Add(corner))
}

// Obstacles appends the surface point of each occupied cell within a radius.
func (g *Grid) Obstacles(points []geom.Vec, centre geom.Vec, radius float64) []geom.Vec {
	for t := range g.near(centre, radius) {
		for i := range t.marks {
			if offset := t.marks[i].point.Sub(centre); offset.Dot(offset) <= radius*radius {
				points = append(points, t.marks[i].point)
			}
		}
	}
	return points
}
