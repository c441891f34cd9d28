package zone

import (
	"iter"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Kind is what a mask's cells mean. The values are those of Nav2's costmap filters.
type Kind uint8

// The kinds of mask.
const (
	KeepOut Kind = iota
	PercentSpeed
	AbsoluteSpeed
)

// A Rule says how to read a mask. A cell's speed is Base plus Multiplier times its value.
type Rule struct {
	Kind             Kind
	Base, Multiplier float64
}

// StockSpeedRule is that of Nav2's parameter file: the darker a cell, the slower.
var StockSpeedRule = Rule{Kind: PercentSpeed, Base: 100, Multiplier: -1}

// Speed returns what a cell allows a robot with a top speed, and false if the cell is in no zone. As in Nav2, a speed
// that comes to zero or less is no limit.
func (r Rule) Speed(cell grid.Occupancy, topSpeed float64) (speed float64, zoned bool) {
	if r.Kind == KeepOut {
		return 0, cell >= grid.Occupied
	}
	speed = r.Base + r.Multiplier*float64(cell)
	if r.Kind == PercentSpeed {
		speed *= topSpeed / 100
	}
	return speed, cell > 0 && speed > 0
}

// A Mask is zones painted in an image, which may differ from the map in size, origin and resolution.
type Mask struct {
	*grid.Map
	Rule
}

// Areas gives the mask's zones as strips of cells. Each outline is valid until the next.
func (m Mask) Areas(topSpeed float64) iter.Seq[Area] {
	return func(yield func(Area) bool) {
		var strip [4]geom.Vec
		corner := func(col, row int) geom.Vec {
			return m.Origin.Apply(geom.Vec{X: float64(col), Y: float64(row)}.Scale(m.Resolution))
		}
		for row := range m.Height {
			cells := m.Cells[row*m.Width:][:m.Width]
			for first, end := 0, 0; first < m.Width; first = end {
				for end < m.Width && cells[end] == cells[first] {
					end++
				}
				speed, zoned := m.Speed(cells[first], topSpeed)
				if !zoned {
					continue
				}
				strip = [...]geom.Vec{corner(first, row), corner(end, row), corner(end, row+1), corner(first, row+1)}
				if !yield(Area{Outline: strip[:], Speed: speed}) {
					return
				}
			}
		}
	}
}

// Without returns the mask less what only repeats a map, if it was painted over a copy of that. The sensors show the robot
// where those walls really are, and a zone's margin would narrow every door.
func (m Mask) Without(walls *grid.Map) Mask {
	count, repeated := 0, 0
	for i, cell := range walls.Cells {
		// Only the faces of walls count, or one block that is painted in both, such as a stairwell, could be most of them.
		col, row := i%walls.Width, i/walls.Width
		if cell == grid.Occupied && (walls.At(col-1, row) == grid.Free || walls.At(col, row-1) == grid.Free) {
			count++
			if m.At(m.Cell(walls.Centre(col, row))) >= grid.Occupied {
				repeated++
			}
		}
	}
	if 2*repeated <= count {
		return m
	}
	own := m.Clone()
	for i, cell := range own.Cells {
		if cell <= 0 {
			continue
		}
		// Where the map is unknown, only paint makes a keep-out mask black. In a speed mask the map's own grey reads as a zone.
		under := walls.At(walls.Cell(own.Centre(i%own.Width, i/own.Width)))
		if under > 0 || under == grid.Unknown && m.Kind != KeepOut {
			own.Cells[i] = grid.Free
		}
	}
	return Mask{own, m.Rule}
}
