package zone

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	// Zones that are too far apart for mostCells of the finest size are drawn with larger ones.
	finest, coarsest = 0.05, 0.4
	mostCells        = 16_000_000
	// longestEdge bounds the planner's work, in metres.
	longestEdge = 50_000
	// sliver is the share of a cell by which a zone may overlap it unnoticed, so that rounding adds no row of cells.
	sliver = 0.01
)

// Draw makes grids of lists of areas, for a robot with a top speed. A cell that any part of an area covers belongs to it, and has
// the lowest of their speeds. The cells line up with a corner, such as the map's.
func Draw(lists []iter.Seq[Area], topSpeed float64, corner geom.Vec) (z Zones, err error) {
	areas := func(yield func(Area) bool) {
		for _, list := range lists {
			for a := range list {
				if !yield(a) {
					return
				}
			}
		}
	}
	z.KeepOut, err = draw(areas, corner, func(a Area) grid.Occupancy {
		if a.Speed > 0 {
			return 0
		}
		return grid.Occupied
	})
	if err != nil {
		return z, err
	}
	if z.KeepOut != nil && perimeter(z.KeepOut) > longestEdge {
		return z, fmt.Errorf("the keep-out zones have over %d km of edges; remove the mask's speckle", longestEdge/1000)
	}
	z.Slow, err = draw(areas, corner, func(a Area) grid.Occupancy {
		if a.Speed == 0 {
			return 0
		}
		return grid.Occupancy(geom.Clamp(100*a.Speed/topSpeed+1e-4, 1, 100))
	})
	return z, err
}

func perimeter(m *grid.Map) (length float64) {
	for i, cell := range m.Cells {
		if cell > 0 && m.At(i%m.Width-1, i/m.Width) <= 0 {
			length += 2 * m.Resolution
		}
		if cell > 0 && m.At(i%m.Width, i/m.Width-1) <= 0 {
			length += 2 * m.Resolution
		}
	}
	return length
}

// draw returns a grid that just holds the areas whose value is not 0, or nil if there are none.
func draw(areas iter.Seq[Area], corner geom.Vec, value func(Area) grid.Occupancy) (*grid.Map, error) {
	low := geom.Vec{X: math.Inf(1), Y: math.Inf(1)}
	high := geom.Vec{X: math.Inf(-1), Y: math.Inf(-1)}
	for a := range areas {
		for _, p := range a.Outline {
			if value(a) != 0 {
				low = geom.Vec{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
				high = geom.Vec{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
			}
		}
	}
	if low.X > high.X {
		return nil, nil
	}
	for side := finest; side <= coarsest; side *= 2 {
		first := low.Sub(corner).Scale(1 / side)
		origin := corner.Add(geom.Vec{X: math.Floor(first.X), Y: math.Floor(first.Y)}.Scale(side))
		size := high.Sub(origin).Scale(1 / side).Add(geom.Vec{X: 1, Y: 1})
		if max(size.X, 100)*max(size.Y, 100) > mostCells {
			continue
		}
		p := painter{Map: grid.New(int(size.X), int(size.Y), side, geom.At(origin, 0))}
		for a := range areas {
			if value(a) != 0 {
				p.fill(a.Outline, value(a))
			}
		}
		return p.Map, nil
	}
	return nil, errors.New("the zones are spread over more than 1.6 by 1.6 km; check their coordinates, which are in metres")
}

// A painter fills polygons row by row.
type painter struct {
	*grid.Map
	corners   []geom.Vec // in cells
	crossings []float64
}

func (p *painter) fill(outline []geom.Vec, value grid.Occupancy) {
	p.corners = p.corners[:0]
	bottom, top := math.Inf(1), math.Inf(-1)
	for _, point := range outline {
		at := point.Sub(p.Origin.Position()).Scale(1 / p.Resolution)
		p.corners = append(p.corners, at)
		bottom = min(bottom, at.Y)
		top = max(top, at.Y)
	}
	for row := int(bottom); row <= min(int(top), p.Height-1); row++ {
		low := float64(row) + sliver
		middle := float64(row) + 0.5
		high := float64(row+1) - sliver
		p.crossings = p.crossings[:0]
		for i, a := range p.corners {
			b := p.corners[(i+1)%len(p.corners)]
			if max(a.Y, b.Y) < low || min(a.Y, b.Y) > high {
				continue
			}
			if a.Y == b.Y {
				p.span(row, a.X, b.X, value)
				continue
			}
			xAt := func(y float64) float64 { return a.Lerp(b, geom.Clamp((y-a.Y)/(b.Y-a.Y), 0, 1)).X }
			p.span(row, xAt(low), xAt(high), value)
			if a.Y > middle != (b.Y > middle) {
				p.crossings = append(p.crossings, xAt(middle))
			}
		}
		slices.Sort(p.crossings)
		for pair := range slices.Chunk(p.crossings, 2) {
			p.span(row, pair[0], pair[1], value)
		}
	}
}

// span paints the cells of a row between two places. The lower of two values stays.
func (p *painter) span(row int, a, b float64, value grid.Occupancy) {
	last := min(int(math.Floor(max(a, b)-sliver)), p.Width-1)
	for col := int(min(a, b) + sliver); col <= last; col++ {
		if cell := &p.Cells[row*p.Width+col]; *cell == 0 || value < *cell {
			*cell = value
		}
	}
}
