package scenarios

import (
	"math"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	officeLength, officeWidth = 22.0, 12.0
	officeCell                = 0.05
)

// drawOffice has the robot go between two rooms of a floor plan that it is given, past three boxes that are not on it.
func drawOffice(s *sim.Scenario, d worldRand) bool {
	var desks []geom.Vec
	s.Map, desks = floorPlan(d)
	from, to := desks[d.IntN(len(desks))], desks[d.IntN(len(desks))]
	if math.Abs(from.X-to.X) < officeLength/3 {
		return false
	}
	s.Start = geom.At(from, d.within(3.14))
	s.Goal = sim.Goal{Pose: geom.At(to, d.within(3.14)), HasYaw: true, Tolerance: 0.4}
	s.TimeLimit = 600
	for i := range 3 {
		along := from.Lerp(to, (float64(i)+d.between(0.7, 1.3))/4).X
		s.Obstacles = append(s.Obstacles, d.box(at(along, officeWidth/2+d.within(0.7)), 0.3, 0.7))
	}
	turn(s, 0)
	return measure(s, 0.15)
}

// floorPlan returns two rows of furnished rooms along a corridor, and a clear place in each room.
func floorPlan(d worldRand) (m *grid.Map, places []geom.Vec) {
	m = grid.New(officeLength/officeCell, officeWidth/officeCell, officeCell, geom.Pose{})
	paint := func(a, b geom.Vec, value grid.Occupancy) {
		left, bottom := m.Cell(at(min(a.X, b.X), min(a.Y, b.Y)))
		right, top := m.Cell(at(max(a.X, b.X), max(a.Y, b.Y)))
		for row := bottom; row < top; row++ {
			for col := left; col < right; col++ {
				m.Cells[row*m.Width+col] = value
			}
		}
	}
	const wall = wallThickness
	corridor := d.between(0.9, 1.3) // half its width
	paint(at(0, 0), at(officeLength, officeWidth), grid.Occupied)
	paint(at(wall, officeWidth/2-corridor), at(officeLength-wall, officeWidth/2+corridor), grid.Free)
	for _, side := range []float64{-1, 1} {
		// y counts from the middle of the corridor.
		spot := func(x, y float64) geom.Vec { return at(x, officeWidth/2+side*y) }
		const back = officeWidth/2 - wall
		for left := wall; left < officeLength-wall; {
			right := left + d.between(3, 5)
			if right > officeLength-3 {
				right = officeLength - wall
			}
			door, desk := d.between(left+0.2, right-1.4), d.between(left, right-1.6)
			paint(spot(left, corridor+wall), spot(right, back), grid.Free)
			paint(spot(door, 0), spot(door+d.between(1, 1.2), corridor+2*wall), grid.Free)
			paint(spot(desk, back-0.8), spot(desk+1.6, back), grid.Occupied)
			places = append(places, spot(d.between(left+0.8, right-0.8), d.between(corridor+1.2, back-1.6)))
			left = right + wall
		}
	}
	return m, places
}
