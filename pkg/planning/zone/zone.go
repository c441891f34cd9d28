// Package zone holds the parts of a floor that people have barred to the robot, and those where it must go slowly.
//
// No sensor sees a zone, so the robot keeps a margin from each for the error in its pose.
package zone

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/robot"
)

// spacing is the most between two points of a fence.
const spacing = 0.05

// Zones are grids along the axes of the map's frame. Either is nil if there is no such zone.
type Zones struct {
	KeepOut *grid.Map // Occupied in a zone
	Slow    *grid.Map // a percentage of the top speed, or 0 outside the zones
}

// Margin is the gap that a route keeps between the body and a zone. The controller never gives up more than half of it.
func Margin(rangeOnly bool) float64 {
	if rangeOnly {
		return 0.3
	}
	return 0.1
}

// Fence returns points all round the keep-out zones, at a distance from them.
func (z Zones) Fence(distance float64) []geom.Vec {
	if z.KeepOut == nil {
		return nil
	}
	return edge(grown(z.KeepOut, distance))
}

// Bar returns a map like m, on which all within a distance of a keep-out zone is occupied. It does not change m.
func (z Zones) Bar(m *grid.Map, distance float64) *grid.Map {
	if z.KeepOut == nil {
		return m
	}
	barred, zones := m.Clone(), grown(z.KeepOut, distance)
	for i := range barred.Cells {
		if zones.At(zones.Cell(m.Centre(i%m.Width, i/m.Width))) > 0 {
			barred.Cells[i] = grid.Occupied
		}
	}
	return barred
}

// Bars reports whether a place is in a keep-out zone.
func (z Zones) Bars(place geom.Vec) bool {
	return z.KeepOut != nil && z.KeepOut.At(z.KeepOut.Cell(place)) > 0
}

// Gap is the distance from a body to the nearest keep-out zone, up to a limit. An overlap gives 0 or less.
func (z Zones) Gap(pose geom.Pose, body geom.Footprint, limit float64) float64 {
	if z.KeepOut == nil {
		return limit
	}
	half, heading := z.KeepOut.Resolution/2, geom.Unit(pose.Yaw)
	visit(z.KeepOut, pose.Position(), body.Reach()+limit, func(offset geom.Vec, _ grid.Occupancy) {
		limit = min(limit, body.Distance(offset.Unrotate(heading))-half)
	})
	return limit
}

// SpeedLimit is the fastest that a robot may go at a place, and still be down to each zone's speed before its body comes
// within a margin of that zone, whichever way it goes next. It is +Inf where no zone is near.
func (z Zones) SpeedLimit(r *robot.Robot, place geom.Vec, margin float64) float64 {
	const reaction = 0.15 // seconds, from the pose to the next command but one
	// Motors that lag come down to a speed only from above, and wheels are not quite their size.
	const share = 0.97
	limit := math.Inf(1)
	if z.Slow == nil {
		return limit
	}
	braking := 0.8 / (2 * (r.StoppingDistance(1) - r.ResponseTime()))
	lag := r.ResponseTime() + reaction
	reach := r.Footprint.Reach() + margin + z.Slow.Resolution
	visit(z.Slow, place, reach+r.MaxSpeed*(lag+r.MaxSpeed/(2*braking)), func(offset geom.Vec, percent grid.Occupancy) {
		if percent >= grid.Occupied {
			return
		}
		if allowed := share * r.MaxSpeed * float64(percent) / 100; allowed < limit {
			room := max(0, offset.Len()-reach)
			limit = min(limit, max(allowed, math.Sqrt(allowed*allowed+braking*(braking*lag*lag+2*room))-braking*lag))
		}
	})
	return limit
}

// Slowest is the lowest speed that any zone allows a robot with a top speed.
func (z Zones) Slowest(topSpeed float64) float64 {
	least := grid.Occupied
	if z.Slow != nil {
		for _, percent := range z.Slow.Cells {
			if percent > 0 {
				least = min(least, percent)
			}
		}
	}
	return topSpeed * (float64(least) / 100)
}

// visit gives each cell of a zone that may be within a distance of a place, with its centre's offset from there.
func visit(m *grid.Map, place geom.Vec, distance float64, each func(offset geom.Vec, value grid.Occupancy)) {
	corner := m.Origin.Position().Sub(place)
	span := func(from float64, count int) (first, end int) {
		index := func(x float64) int { return int(geom.Clamp((x-from)/m.Resolution, 0, float64(count))) }
		return index(-distance), index(distance + m.Resolution)
	}
	firstCol, endCol := span(corner.X, m.Width)
	firstRow, endRow := span(corner.Y, m.Height)
	for row := firstRow; row < endRow; row++ {
		for col := firstCol; col < endCol; col++ {
			if value := m.Cells[row*m.Width+col]; value > 0 {
				each(corner.Add(geom.Vec{X: float64(col) + 0.5, Y: float64(row) + 0.5}.Scale(m.Resolution)), value)
			}
		}
	}
}

// grown returns a larger grid, on which the zones reach farther by a distance, to the nearest cell.
func grown(m *grid.Map, distance float64) *grid.Map {
	wide := m.Opened(int(distance/m.Resolution) + 1)
	for i, away := range wide.Distances(grid.Occupancy.Solid) {
		if float64(away) < distance+m.Resolution/2 {
			wide.Cells[i] = grid.Occupied
		}
	}
	return wide
}

// edge returns points along the sides of the cells at which a zone ends.
func edge(m *grid.Map) (points []geom.Vec) {
	sides := [...]struct {
		col, row    int // of the neighbour
		from, along geom.Vec
	}{
		{0, -1, geom.Vec{}, geom.Vec{X: 1}}, {1, 0, geom.Vec{X: 1}, geom.Vec{Y: 1}},
		{0, 1, geom.Vec{X: 1, Y: 1}, geom.Vec{X: -1}}, {-1, 0, geom.Vec{Y: 1}, geom.Vec{Y: -1}},
	}
	pieces := max(1, math.Round(m.Resolution/spacing))
	for i, cell := range m.Cells {
		if cell <= 0 {
			continue
		}
		col, row := i%m.Width, i/m.Width
		for _, side := range &sides {
			for piece := 0.0; piece < pieces && m.At(col+side.col, row+side.row) <= 0; piece++ {
				at := geom.Vec{X: float64(col), Y: float64(row)}.Add(side.from).Add(side.along.Scale(piece / pieces))
				points = append(points, m.Origin.Position().Add(at.Scale(m.Resolution)))
			}
		}
	}
	return points
}
