package slam

import (
	"fmt"
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Resolution is the side of a map's cell.
const Resolution = 0.05

const (
	tileBits = 5
	tileSide = 1 << tileBits
	// A cell is occupied if this share of the views that reached it ended there.
	occupiedShare = 0.25
	// A submap is drawn again once it has moved by half a cell. A turn counts as what it does at this distance.
	redrawLever = 5.0
)

// A canvas counts what the views have shown of each cell. A submap can be rubbed out exactly, so a closure redraws
// only those that it moves.
type canvas struct {
	frame      geom.Pose // of the cells, in the map's frame
	resolution float64
	tiles      map[[2]int]*tile
	view       uint16 // the one being drawn
	revision   int

	lastKey  [2]int
	lastTile *tile
}

type tile [tileSide * tileSide]tally

type tally struct {
	hits, passes, silences int16
	view                   uint16 // the latest to count here: each counts once, and a hit comes first
}

func newCanvas(frame geom.Pose, resolution float64) canvas {
	return canvas{frame: frame, resolution: resolution, tiles: map[[2]int]*tile{}}
}

func (t *tally) occupancy() grid.Occupancy {
	switch {
	case t.hits > 0 && float64(t.hits) >= occupiedShare*float64(t.hits+t.passes):
		return grid.Occupied
	case t.passes > 0 || t.silences > 1:
		return grid.Free
	default:
		return grid.Unknown
	}
}

func (c *canvas) at(col, row int) *tally {
	if key := [2]int{col >> tileBits, row >> tileBits}; key != c.lastKey || c.lastTile == nil {
		c.turnTo(key)
	}
	return &c.lastTile[row&(tileSide-1)<<tileBits|col&(tileSide-1)]
}

func (c *canvas) turnTo(key [2]int) {
	c.lastKey, c.lastTile = key, c.tiles[key]
	if c.lastTile == nil {
		c.lastTile = new(tile)
		c.tiles[key] = c.lastTile
	}
}

func (c *canvas) erase(s *submap) {
	for _, v := range s.views[:s.drawn] {
		c.paint(v, s.drawnAt, -1)
	}
	s.drawn = 0
}

// update brings a submap's picture up to date, and returns how many views it drew.
func (c *canvas) update(s *submap) int {
	moved := s.Pose.Position().Dist(s.drawnAt.Position()) + redrawLever*math.Abs(geom.Wrap(s.Pose.Yaw-s.drawnAt.Yaw))
	if moved > c.resolution/2 || s.drawn == 0 {
		c.erase(s)
		s.drawnAt = s.Pose
	}
	fresh := s.views[s.drawn:]
	for _, v := range fresh {
		c.paint(v, s.drawnAt, 1)
	}
	s.drawn = len(s.views)
	return len(fresh)
}

func (c *canvas) paint(v *view, submap geom.Pose, count int16) {
	c.nextView()
	pose := c.frame.Inverse().Compose(submap).Compose(v.pose)
	origin := pose.Position().Scale(1 / c.resolution)
	turn := geom.Unit(pose.Yaw).Scale(1 / c.resolution)
	for _, e := range v.echoes {
		if e.vec().Len() > farthestDrawn {
			continue
		}
		at := origin.Add(e.vec().Rotate(turn))
		if t := c.at(int(math.Floor(at.X)), int(math.Floor(at.Y))); t.view != c.view {
			t.view, t.hits = c.view, t.hits+count
		}
	}
	for _, e := range v.echoes {
		c.trace(origin, e.vec().Rotate(turn).Scale(min(1, farthestDrawn/e.vec().Len())), count, 0)
	}
	for _, e := range v.silences {
		c.trace(origin, e.vec().Rotate(turn), 0, count)
	}
	c.revision++
}

func (c *canvas) nextView() {
	c.view++
	if c.view > 0 {
		return
	}
	for _, t := range c.tiles {
		for i := range t {
			t[i].view = 0
		}
	}
	c.view = 1
}

// trace counts the cells along a ray, short of its end.
func (c *canvas) trace(origin, ray geom.Vec, passes, silences int16) {
	const one = 1 << 16
	steps := max(math.Abs(ray.X), math.Abs(ray.Y))
	x, y := int(math.Floor(origin.X*one)), int(math.Floor(origin.Y*one))
	dx, dy := int(ray.X/steps*one), int(ray.Y/steps*one)
	for range int(steps) {
		if t := c.at(x>>16, y>>16); t.view != c.view {
			t.view = c.view
			t.passes += passes
			t.silences += silences
		}
		x, y = x+dx, y+dy
	}
}

// visit gives each known cell, in no order.
func (c *canvas) visit(cell func(col, row int, value grid.Occupancy)) {
	for key, t := range c.tiles {
		for i := range t {
			if value := t[i].occupancy(); value != grid.Unknown {
				cell(key[0]<<tileBits+i%tileSide, key[1]<<tileBits+i/tileSide, value)
			}
		}
	}
}

// A box is a range of cells, from low up to but not including high.
type box struct{ low, high [2]int }

// render returns the least map that holds the known cells, with a rim of unknown ones, and the cells of a box.
func (c *canvas) render(b box) (*grid.Map, box, error) {
	const rim = 4
	c.visit(func(col, row int, _ grid.Occupancy) {
		if b.low == b.high {
			b = box{[2]int{col, row}, [2]int{col, row}}
		}
		b.low = [2]int{min(b.low[0], col-rim), min(b.low[1], row-rim)}
		b.high = [2]int{max(b.high[0], col+1+rim), max(b.high[1], row+1+rim)}
	})
	width, height := b.high[0]-b.low[0], b.high[1]-b.low[1]
	if width == 0 {
		return nil, b, ErrEmpty
	}
	if float64(width)*float64(height) > grid.MaxCells {
		return nil, b, fmt.Errorf("the map would be %.0f by %.0f m, which is over %d million cells",
			float64(width)*c.resolution, float64(height)*c.resolution, grid.MaxCells/1_000_000)
	}
	corner := geom.Vec{X: float64(b.low[0]), Y: float64(b.low[1])}.Scale(c.resolution)
	m := grid.New(width, height, c.resolution, c.frame.Compose(geom.At(corner, 0)))
	for i := range m.Cells {
		m.Cells[i] = grid.Unknown
	}
	c.visit(func(col, row int, value grid.Occupancy) { m.Cells[(row-b.low[1])*width+col-b.low[0]] = value })
	return m, b, nil
}
