package grid

import (
	"math"

	"modnav/pkg/geom"
)

// Distances returns, row by row, the exact distance in metres from the centre of each cell to the centre of
// the nearest cell for which source is true, or +Inf if there is none. It takes time in proportion to the
// cells (Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions").
func (m *Map) Distances(source func(Occupancy) bool) []float32 {
	var isSource [256]bool
	for value := range isSource {
		isSource[value] = source(Occupancy(value))
	}

	// First the distance in cells within each column, swept by rows to keep to the cache.
	distances := make([]float32, len(m.Cells))
	for i, cell := range m.Cells {
		switch {
		case isSource[uint8(cell)]:
		case i < m.Width:
			distances[i] = float32(math.Inf(1))
		default:
			distances[i] = distances[i-m.Width] + 1
		}
	}
	for i := len(distances) - m.Width - 1; i >= 0; i-- {
		if fromAbove := distances[i+m.Width] + 1; fromAbove < distances[i] {
			distances[i] = fromAbove
		}
	}

	envelope := make([]parabola, 0, m.Width)
	for row := range m.Height {
		spreadAlongRow(distances[row*m.Width:(row+1)*m.Width], m.Resolution, envelope)
	}
	return distances
}

// A parabola is the squared distance, along a row, to the nearest source in one column.
type parabola struct {
	col, height float64
	lowestFrom  float64 // the column from which it is the lowest so far
}

// spreadAlongRow turns a row's distances in cells within each column into true distances in metres.
func spreadAlongRow(row []float32, resolution float64, envelope []parabola) {
	for col, distance := range row {
		if distance > math.MaxFloat32 {
			continue
		}
		p := parabola{col: float64(col), height: float64(distance) * float64(distance), lowestFrom: math.Inf(-1)}
		for len(envelope) > 0 {
			last := envelope[len(envelope)-1]
			p.lowestFrom = (p.height + p.col*p.col - last.height - last.col*last.col) / (2 * (p.col - last.col))
			if p.lowestFrom > last.lowestFrom {
				break
			}
			envelope = envelope[:len(envelope)-1]
		}
		envelope = append(envelope, p)
	}
	if len(envelope) == 0 {
		return
	}
	for col := range row {
		for len(envelope) > 1 && envelope[1].lowestFrom < float64(col) {
			envelope = envelope[1:]
		}
		across := float64(col) - envelope[0].col
		row[col] = float32(math.Sqrt(across*across+envelope[0].height) * resolution)
	}
}

// Clearance returns the exact distance from a point to the nearest solid cell, taken as a square, or to the
// map's edge. It looks no farther than limit, and returns limit if nothing is nearer.
func (m *Map) Clearance(point geom.Vec, limit float64) float64 {
	p := m.Origin.Local(point).Scale(1 / m.Resolution)
	reach := min(limit/m.Resolution, p.X, p.Y, float64(m.Width)-p.X, float64(m.Height)-p.Y)
	if !(reach > 0) {
		return 0
	}
	gap := func(x float64, cell int) float64 { return max(0, math.Abs(x-float64(cell)-0.5)-0.5) }
	least := reach * reach
	firstCol, lastCol := int(p.X-reach), min(int(p.X+reach), m.Width-1)
	for row := int(p.Y - reach); row <= min(int(p.Y+reach), m.Height-1); row++ {
		dy := gap(p.Y, row)
		for i, cell := range m.Cells[row*m.Width+firstCol : row*m.Width+lastCol+1] {
			if cell.Solid() {
				dx := gap(p.X, firstCol+i)
				least = min(least, dx*dx+dy*dy)
			}
		}
	}
	if inCells := limit / m.Resolution; least == inCells*inCells {
		return limit
	}
	return math.Sqrt(least) * m.Resolution
}
