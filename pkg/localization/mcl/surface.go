package mcl

import (
	"bytes"
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// distanceStep is the unit of a stored distance, so that a byte reaches well past any likely error.
const distanceStep = 0.005

// A surface is the boundary between a map's free and solid cells, sampled at the cells' corners. It lies in
// the grid's own frame, so a rotated origin costs nothing.
type surface struct {
	cells         *grid.Map
	width, height int // in corners
	spacing       float64
	distance      []uint8 // from each corner to the boundary, in steps; zero only on it
}

func newSurface(m *grid.Map) *surface {
	corners := grid.New(m.Width+1, m.Height+1, m.Resolution, geom.Pose{})
	for row := range corners.Height {
		leftBelow, leftAbove := true, true
		for col := range corners.Width {
			below, above := m.At(col, row-1).Solid(), m.At(col, row).Solid()
			if below != above || below != leftBelow || above != leftAbove {
				corners.Cells[row*corners.Width+col] = grid.Occupied
			}
			leftBelow, leftAbove = below, above
		}
	}
	s := &surface{cells: m, width: corners.Width, height: corners.Height, spacing: m.Resolution, distance: make([]uint8, len(corners.Cells))}
	for i, distance := range corners.Distances(grid.Occupancy.Solid) {
		s.distance[i] = math.MaxUint8
		if distance < math.MaxUint8*distanceStep {
			s.distance[i] = uint8(math.Ceil(float64(distance) / distanceStep))
		}
	}
	return s
}

// stepsAt returns the distance to the boundary from the corner nearest to a point, given in cells.
func (s *surface) stepsAt(cells geom.Vec) uint8 {
	col, row := int(cells.X+0.5), int(cells.Y+0.5)
	if uint(col) >= uint(s.width) || uint(row) >= uint(s.height) {
		return math.MaxUint8
	}
	return s.distance[row*s.width+col]
}

// buries reports whether a point is well outside the map's free space.
func (s *surface) buries(point geom.Vec) bool {
	const depth = 0.3
	cells := point.Scale(1 / s.spacing)
	return float64(s.stepsAt(cells))*distanceStep > depth && s.cells.At(int(cells.X), int(cells.Y)).Solid()
}

// A sector is the part of a disc within halfAngle of an axis, grown by a margin.
type sector struct {
	apex                      geom.Pose
	radius, halfAngle, margin float64
}

// appendWithin adds the boundary's points that lie in a sector, and perhaps a few just outside it.
func (s *surface) appendWithin(points []geom.Vec, region sector) []geom.Vec {
	apex, axis := region.apex.Position(), geom.Unit(region.apex.Yaw)
	edge := geom.Unit(min(region.halfAngle, math.Pi))
	reach := region.radius + region.margin
	span := func(centre float64, corners int) (first, end int) {
		return int(geom.Clamp((centre-reach)/s.spacing, 0, float64(corners))), int(geom.Clamp((centre+reach)/s.spacing+1, 0, float64(corners)))
	}
	firstCol, endCol := span(apex.X, s.width)
	firstRow, endRow := span(apex.Y, s.height)
	for row := firstRow; row < endRow; row++ {
		line := s.distance[row*s.width:][:endCol]
		for col := firstCol; ; col++ {
			skip := bytes.IndexByte(line[col:], 0)
			if skip < 0 {
				break
			}
			col += skip
			point := geom.Vec{X: float64(col), Y: float64(row)}.Scale(s.spacing)
			v := point.Sub(apex).Unrotate(axis)
			v.Y = math.Abs(v.Y)
			pastEdge, distance2 := edge.Cross(v), v.Dot(v)
			beside := pastEdge <= 0 || pastEdge <= region.margin && v.Dot(edge) >= 0
			if beside && distance2 <= reach*reach || distance2 <= region.margin*region.margin {
				points = append(points, point)
			}
		}
	}
	return points
}
