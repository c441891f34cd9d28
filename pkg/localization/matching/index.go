package matching

import (
	"math"
	"math/bits"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	cellSize = 0.1
	// tolerance is how far from a surface a point still counts in a search, besides what the cells add.
	tolerance = 0.08
	levels    = 5
	// indexMargin is the room round the surfaces in which the robot is also looked for.
	indexMargin = 5.0
)

// Index is a surface made ready for searching. Each cell has a bit for each of 16 directions that a surface near it may
// face, so that a wall which faces the wrong way does not loosen a bound. Searches may run at the same time.
type Index struct {
	corner        geom.Vec
	width, height int
	layers        [levels]layer
}

// A layer bounds the blocks of one level. A cell stands at every 2^shift of the finest, and covers all that a point
// which starts in it can reach within a block.
type layer struct {
	shift, width, height int
	cells                []uint16
	open                 []bool // whether the robot can be in each block; nil if it can be anywhere
	openWidth            int
}

func facing(normal geom.Vec) uint16 { return 1 << (int(math.Floor(normal.Angle()*8/math.Pi)) & 15) }

// NewIndex returns the index of some points, such as those of a Surface.
func NewIndex(points []Point) *Index {
	if len(points) == 0 {
		return &Index{}
	}
	low, high := points[0].At, points[0].At
	for _, p := range points {
		low = geom.Vec{X: min(low.X, p.At.X), Y: min(low.Y, p.At.Y)}
		high = geom.Vec{X: max(high.X, p.At.X), Y: max(high.Y, p.At.Y)}
	}
	x := &Index{corner: low.Sub(geom.Vec{X: indexMargin, Y: indexMargin})}
	x.width = int((high.X-low.X+2*indexMargin)/cellSize) + 1
	x.height = int((high.Y-low.Y+2*indexMargin)/cellSize) + 1
	for level := range x.layers {
		l := &x.layers[level]
		l.shift = max(0, level-1)
		l.width, l.height = x.width>>l.shift+1, x.height>>l.shift+1
		l.cells = make([]uint16, l.width*l.height)
	}
	for _, p := range points {
		x.stamp(p)
	}
	return x
}

func (x *Index) stamp(p Point) {
	bit := facing(p.Normal)
	mask := bit | bits.RotateLeft16(bit, 1) | bits.RotateLeft16(bit, -1)
	at := p.At.Sub(x.corner)
	firstCol := int((at.X - tolerance) / cellSize)
	lastCol := int((at.X + tolerance) / cellSize)
	firstRow := int((at.Y - tolerance) / cellSize)
	lastRow := int((at.Y + tolerance) / cellSize)
	for level := range x.layers {
		l, slack := &x.layers[level], 1<<level-1
		for row := (firstRow - slack) >> l.shift; row <= lastRow>>l.shift; row++ {
			for col := (firstCol - slack) >> l.shift; col <= lastCol>>l.shift; col++ {
				l.cells[row*l.width+col] |= mask
			}
		}
	}
}

// Confine keeps searches to poses on or beside the free cells of a map, which is in the frame of the points.
func (x *Index) Confine(m *grid.Map) {
	for level := range x.layers {
		l := &x.layers[level]
		l.openWidth = x.width>>level + 1
		l.open = make([]bool, l.openWidth*(x.height>>level+1))
	}
	heading := geom.Unit(m.Origin.Yaw)
	origin := m.Origin.Position().Sub(x.corner)
	pieces := int(math.Ceil(m.Resolution / cellSize))
	for row := range m.Height * pieces {
		for col := range m.Width * pieces {
			if m.Cells[row/pieces*m.Width+col/pieces] == grid.Free {
				centre := geom.Vec{X: float64(col) + 0.5, Y: float64(row) + 0.5}.Scale(m.Resolution / float64(pieces))
				x.open(centre.Rotate(heading).Add(origin))
			}
		}
	}
}

func (x *Index) open(at geom.Vec) {
	col, row := int(math.Round(at.X/cellSize)), int(math.Round(at.Y/cellSize))
	if col < 0 || row < 0 || col >= x.width || row >= x.height {
		return
	}
	for level := range x.layers {
		l := &x.layers[level]
		l.open[row>>level*l.openWidth+col>>level] = true
	}
}
