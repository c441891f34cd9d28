package occupancy

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/ros/sensors"
)

const (
	lidarReach    = 8.0 // farther hits are too sparse, and too smeared by heading error, to plan on
	lidarEvidence = 2   // clear looks needed to erase a mark
	seenPast      = 0.1 // how far beyond a distant mark every nearby beam must reach to show it gone
	markHalfWidth = 0.02
)

// MarkScan adds a scan's hits, less those of the beams in skip, and notes the space within the given
// distance that it has looked through.
func (g *Grid) MarkScan(s *sensors.Sensor, skip []bool, within float64) {
	heading, at := geom.Unit(s.Base.Yaw), s.Base.Position()
	g.scratch = s.Surface(g.scratch[:0], lidarReach, skip)
	for _, point := range g.scratch {
		if offset := point.Sub(at); offset.Len() < g.body.Reach() && g.body.Distance(offset.Unrotate(heading)) < -underfoot {
			continue // the robot's own mast or cable
		}
		m := g.occupy(point)
		if m.lidar == 0 {
			m.point = point
		}
		m.point, m.lidar = m.point.Lerp(point, 0.25), lidarEvidence
		g.touch(m)
	}
	g.look(s, within)
}

// look spreads what has been seen from its edge, as far as the beams reach.
func (g *Grid) look(s *sensors.Sensor, within float64) {
	origin, heading := s.Origin(), geom.Unit(s.Base.Yaw)
	pending := g.frontier(g.edge[:0], origin, within)
	for len(pending) > 0 {
		c := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		offset := c.centre().Sub(origin)
		if distance := offset.Len(); distance > within || g.is(seen, c) || distance > s.Depth(offset.Unrotate(heading))+Resolution/2 {
			continue
		}
		g.note(seen, c.row, c.col, c.col)
		pending = append(pending, cell{c.col - 1, c.row}, cell{c.col + 1, c.row}, cell{c.col, c.row - 1}, cell{c.col, c.row + 1})
	}
	g.edge = pending
}

// ClearScan weakens the marks that a scan looks straight past. Asking each mark about its own beams, rather
// than tracing beams through cells, keeps a wall that they graze from flickering.
func (g *Grid) ClearScan(s *sensors.Sensor) {
	origin, heading := s.Origin(), geom.Unit(s.Base.Yaw)
	reach := min(lidarReach, s.MaxRange-seenPast)
	for t := range g.near(origin, reach) {
		g.sift(t, func(m *mark) bool {
			offset := m.point.Sub(origin)
			if distance := offset.Len(); m.lidar > 0 && distance < reach && distance > s.MinRange &&
				looksPast(s, offset.Unrotate(heading), distance) {
				m.lidar--
			}
			return m.lidar > 0 || m.ranger > 0
		})
	}
}

func looksPast(s *sensors.Sensor, direction geom.Vec, distance float64) bool {
	middle, spread := s.BeamAt(direction), markHalfWidth/distance/s.BeamStep()
	if middle > float64(len(s.Ranges)-1) {
		return false
	}
	// Close by, the beams are dense enough to tell a wall from the ghost that noise or drift has left just before it.
	past, beyond := false, distance+min(seenPast, 0.015+0.015*distance)
	for i := max(0, int(middle-spread)); i <= min(len(s.Ranges)-1, int(math.Ceil(middle+spread))); i++ {
		if s.Ranges[i] < beyond {
			return false
		}
		past = past || !s.Lost[i] && !math.IsNaN(s.Ranges[i])
	}
	return past
}
