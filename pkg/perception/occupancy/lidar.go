package occupancy

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	lidarReach    = 8.0 // farther hits are too sparse, and too smeared by heading error, to plan on
	lidarEvidence = 2   // clear looks needed to erase a mark
	seenPast      = 0.1 // how far beyond a distant mark every nearby beam must reach to show it gone
	markHalfWidth = 0.02
	layerHeight   = 0.1
	thinnest      = 0.012 // a chair's leg

	// justSeen is how long after its last echo silence says nothing against a mark. From nearer than the mark has been
	// seen, it must also last this many times as long as the echoes did: those of a passer-by are brief.
	justSeen, outlast = 2.0, 10.0
)

// layerOf returns the bit that stands for a scan's height.
func layerOf(s *scan.Scan) uint64 {
	const belowBase = 16 // layers
	return 1 << int(geom.Clamp(math.Round(s.Height/layerHeight)+belowBase, 0, 63))
}

// MarkScan adds a scan's hits, less those of the rays in skip, and notes the space within the given
// distance that it has looked through.
func (g *Grid) MarkScan(s *scan.Scan, skip []bool, within float64) {
	layer := layerOf(s)
	g.scratch = s.Surface(g.scratch[:0], lidarReach, skip)
	for i, point := range g.scratch {
		m := g.occupy(point)
		m.thin = standsAlone(g.scratch, i)
		if m.lidar == 0 {
			m.point, m.firstEchoed = point, s.Time
		}
		m.point = m.point.Lerp(point, 0.25)
		m.lidar = lidarEvidence
		m.layers = m.layers | layer
		m.echoed = s.Time
		if offset := point.Sub(s.Fan.Origin); offset.Dot(offset) < m.nearest*m.nearest {
			m.nearest = offset.Len()
		}
		g.touch(m)
	}
	g.look(s.Fan.Origin, s, within)
	g.continueWall(s, 0, 1)
	g.continueWall(s, len(s.Rays)-1, -1)
}

// standsAlone reports whether a point of a scan is well apart from those before and after it.
func standsAlone(points []geom.Vec, i int) bool {
	apart := func(other int) bool {
		offset := points[other].Sub(points[i])
		return offset.Dot(offset) > seenPast*seenPast
	}
	return (i == 0 || apart(i-1)) && (i == len(points)-1 || apart(i+1))
}

// Vacate clears the marks in a disc that a mover now fills. They are its own, from before it was known to move, and it
// hides them from the rays that would clear them.
func (g *Grid) Vacate(centre geom.Vec, radius float64) {
	for t := range g.near(centre, radius) {
		g.sift(t, func(m *mark) bool { return m.point.Dist(centre) > radius || m.lasting(g.reliefTime) })
	}
}

// Occupy says that the marks in a disc are of a mover that stands, and so may leave again.
func (g *Grid) Occupy(centre geom.Vec, radius float64) {
	for t := range g.near(centre, radius) {
		for i := range t.marks {
			m := &t.marks[i]
			m.intruder = m.intruder || m.point.Dist(centre) < radius
		}
	}
}

// ClearScan weakens the marks at its own height that a scan looks straight past. Asking each mark about its own rays,
// rather than tracing rays through cells, keeps a wall that they graze from flickering.
func (g *Grid) ClearScan(s *scan.Scan) {
	layer, reach := layerOf(s), min(lidarReach, s.MaxRange-seenPast)
	for t := range g.near(s.Fan.Origin, reach) {
		g.sift(t, func(m *mark) bool {
			// This very scan has just met most of them, or the one before it.
			if m.layers&layer == 0 || m.echoed >= s.Time || m.point.Dist(s.Fan.Origin) >= reach {
				return m.held()
			}
			ray, distance := s.Fan.Locate(m.point)
			switch {
			case ray < 0 || ray > s.Fan.Last || distance < s.MinRange:
			case m.shownGone(s, ray, distance):
				m.weaken(layer)
			case g.superseded(m, &s.Rays[int(ray+0.5)], distance):
				m.weaken(layer)
				if !m.held() && m.known {
					g.forgotten = append(g.forgotten, m.id())
				}
			}
			return m.held()
		})
	}
}

// superseded reports whether a mark lies behind a ray's echo by less than the odometry may have drifted since its own.
// It is then the same surface, and no ray would ever clear it.
func (g *Grid) superseded(m *mark, ray *scan.Ray, distance float64) bool {
	const deviations, perMetre = 2, 0.1 // the heading's error adds more the farther off the mark is
	drifted := tolerableDrift * (g.driven - m.drivenAtEcho) / g.memory
	depth := distance - ray.Range
	return ray.Evidence == scan.Echo && depth > Resolution && depth < deviations*drifted*(1+perMetre*distance)
}

func (m *mark) weaken(layer uint64) {
	m.lidar--
	if m.lidar > 0 {
		return
	}
	m.layers &^= layer
	if m.layers != 0 {
		m.lidar = lidarEvidence
	}
}

// shownGone reports whether every ray near the one that points at the mark went past it. An echo from behind proves that, unless the thing
// fits between two rays. Silence is also what a dark thing gives, or one in the lidar's blind range, so it must last.
func (m *mark) shownGone(s *scan.Scan, middle, distance float64) bool {
	spread := (markHalfWidth/distance + s.Fan.Error) / math.Abs(s.Fan.Step)
	// Close by, the rays are dense enough to tell a wall from the ghost that noise or drift has left just before it.
	beyond := distance + min(seenPast, 0.015+0.015*distance)
	echoes, silences, others := 0, 0, 0
	for i := max(0, int(middle-spread)); i <= min(len(s.Rays)-1, int(math.Ceil(middle+spread))); i++ {
		switch ray := &s.Rays[i]; {
		case ray.Range < beyond:
			return false
		case ray.Evidence == scan.Echo:
			echoes++
		case ray.Evidence == scan.Silence:
			silences++
		default:
			others++
		}
	}
	if silences+others == 0 {
		slipsThrough := m.thin && distance*math.Abs(s.Fan.Step) > thinnest
		return !slipsThrough || s.Time-m.echoed > justSeen
	}
	wait := justSeen
	if distance < m.nearest-Resolution {
		wait += outlast * (m.echoed - m.firstEchoed)
	}
	return echoes+silences > 0 && s.Time-m.echoed > wait
}
