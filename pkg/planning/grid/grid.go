// Package grid is the occupancy grid of a saved or growing map, and what is computed on it.
package grid

import (
	"math"
	"slices"

	"modnav/pkg/geom"
)

// MaxCells is the largest map that is accepted from a file or a message.
const MaxCells = 100_000_000

// Occupancy is a cell's value as in nav_msgs/OccupancyGrid: a percentage, or -1 for unknown.
type Occupancy int8

// The values of a trinary map. Maps in scale or raw mode also hold those between Free and Occupied.
const (
	Unknown  Occupancy = -1
	Free     Occupancy = 0
	Occupied Occupancy = 100
)

// ROS's map saver writes a cell as free up to the first of these, and as occupied from the second.
const likelyFree, likelyOccupied Occupancy = 25, 65

// Solid reports whether a robot must keep out of the cell, as it must of all that is not known to be free.
func (o Occupancy) Solid() bool { return o != Free }

// Map is a rectangle of square cells. Origin is the pose, in the map frame, of the outer corner of cell
// (0, 0); columns run along its x axis and rows along its y axis.
type Map struct {
	Width, Height int
	Resolution    float64
	Origin        geom.Pose
	Cells         []Occupancy // row by row
}

// New returns a map that is free everywhere.
func New(width, height int, resolution float64, origin geom.Pose) *Map {
	return &Map{Width: width, Height: height, Resolution: resolution, Origin: origin, Cells: make([]Occupancy, width*height)}
}

// Clone returns a copy with cells of its own.
func (m *Map) Clone() *Map {
	clone := *m
	clone.Cells = slices.Clone(m.Cells)
	return &clone
}

// Contains reports whether the map has such a cell.
func (m *Map) Contains(col, row int) bool {
	return col >= 0 && row >= 0 && col < m.Width && row < m.Height
}

// At returns a cell's value, and Unknown outside the map.
func (m *Map) At(col, row int) Occupancy {
	if !m.Contains(col, row) {
		return Unknown
	}
	return m.Cells[row*m.Width+col]
}

// Cell returns the cell that holds a point of the map frame. It may lie outside the map.
func (m *Map) Cell(point geom.Vec) (col, row int) {
	local := m.Origin.Local(point)
	return int(math.Floor(local.X / m.Resolution)), int(math.Floor(local.Y / m.Resolution))
}

// Centre returns the middle of a cell in the map frame.
func (m *Map) Centre(col, row int) geom.Vec {
	return m.Origin.Apply(geom.Vec{X: float64(col) + 0.5, Y: float64(row) + 0.5}.Scale(m.Resolution))
}

// MakeTrinary rounds each cell to Free, Occupied or Unknown.
func (m *Map) MakeTrinary() {
	for i, cell := range m.Cells {
		switch {
		case cell >= likelyOccupied:
			m.Cells[i] = Occupied
		case cell >= Free && cell <= likelyFree:
			m.Cells[i] = Free
		default:
			m.Cells[i] = Unknown
		}
	}
}

// FreeArea is in square metres.
func (m *Map) FreeArea() float64 {
	free := 0
	for _, cell := range m.Cells {
		if cell == Free {
			free++
		}
	}
	return float64(free) * m.Resolution * m.Resolution
}

// Opened returns a map that holds only this one's likely walls, with a margin of free cells on every side.
func (m *Map) Opened(margin int) *Map {
	origin := geom.At(m.Origin.Apply(geom.Vec{X: 1, Y: 1}.Scale(-float64(margin)*m.Resolution)), m.Origin.Yaw)
	open := New(m.Width+2*margin, m.Height+2*margin, m.Resolution, origin)
	for i, cell := range m.Cells {
		if cell >= likelyOccupied {
			open.Cells[(i/m.Width+margin)*open.Width+i%m.Width+margin] = Occupied
		}
	}
	return open
}

// Outline appends points along the edges at which free and solid cells meet, within a radius of a point: the corners,
// and between those of large cells enough more that a body's own corner cannot reach past them.
func (m *Map) Outline(points []geom.Vec, centre geom.Vec, radius float64) []geom.Vec {
	const spacing = 0.05
	pieces := math.Round(m.Resolution / spacing)
	middleCol, middleRow := m.Cell(centre)
	cells := int(radius/m.Resolution) + 1
	axis := geom.Unit(m.Origin.Yaw).Scale(m.Resolution)
	add := func(col, row float64) {
		if point := (geom.Vec{X: col, Y: row}).Rotate(axis).Add(m.Origin.Position()); point.Dist(centre) <= radius {
			points = append(points, point)
		}
	}
	for row := max(0, middleRow-cells); row <= min(m.Height, middleRow+cells); row++ {
		first := max(0, middleCol-cells)
		leftBelow := m.At(first-1, row-1).Solid()
		leftAbove := m.At(first-1, row).Solid()
		for col := first; col <= min(m.Width, middleCol+cells); col++ {
			below, above := m.At(col, row-1).Solid(), m.At(col, row).Solid()
			if below != above || below != leftBelow || above != leftAbove {
				add(float64(col), float64(row))
				for piece := 1.0; piece < pieces; piece++ {
					if below != above {
						add(float64(col)+piece/pieces, float64(row))
					}
					if above != leftAbove {
						add(float64(col), float64(row)+piece/pieces)
					}
				}
			}
			leftBelow, leftAbove = below, above
		}
	}
	return points
}
