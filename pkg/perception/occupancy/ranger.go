package occupancy

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

// A ranger's reading says two things: its cone is empty up to the range, and something lies somewhere on
// the arc. The first is the stronger, so arcs are marked only where no other cone has passed, and later
// cones carve them down to the true surface. That is how a doorway opens.
const (
	rangerReach = 3.0  // of the emptiness that is noted
	rangeMargin = 0.06 // for noise and for the size of a cell
	coneGap     = 0.07 // neighbouring cones of a ring leave slivers this wide on each side, which count as seen

	rangerEvidence = 12
	echoEvidence   = 6
	sideEvidence   = 2

	sameSideCosine = 0.9
	sameStance     = 0.04
	justBehind     = 0.3 // an echo this near behind a mark comes from the surface that the mark stood for
	silenceReach   = 1.0 // farther out, a slanted wall at the cone's edge may swallow the echo of all the rest
)

// AddRange takes in a ranger's reading. Covered says that another sensor watches where this one is too
// near to measure.
func (g *Grid) AddRange(s *scan.Scan, covered bool) {
	switch ray := &s.Rays[0]; ray.Evidence {
	case scan.Silence:
		if s.Silences >= scan.TrustedSilence {
			g.carve(s, s.MaxRange, false)
		}
	case scan.TooNear:
		if !covered {
			g.markArc(s)
		}
	case scan.Echo:
		if !s.Lone {
			g.carve(s, ray.Range, true)
		}
		g.markArc(s)
	}
	if s.Left.Solid() {
		g.markTips(s)
	}
}

// A cone is a ranger's view, with its edges as unit vectors.
type cone struct{ apex, axis, left, right geom.Vec }

func coneOf(s *scan.Scan) cone {
	axis, half := s.Rays[0].Direction, geom.Unit(s.Cone/2)
	return cone{apex: s.Rays[0].Origin, axis: axis, left: axis.Rotate(half), right: axis.Unrotate(half)}
}

// stance is a point that moves if the ranger moves or turns.
func (c *cone) stance() geom.Vec { return c.apex.Add(c.axis) }

// inset is how far an offset from the apex lies inside the nearer edge.
func (c *cone) inset(offset geom.Vec) float64 {
	return min(c.right.Cross(offset), offset.Cross(c.left))
}

// columns returns the cells, on the line at a y offset from the apex, that lie within a length and have an
// inset above -gap.
func (c *cone) columns(y, gap, length float64) (first, last int) {
	if length <= math.Abs(y) {
		return 1, 0
	}
	to := math.Sqrt(length*length - y*y)
	from := -to
	for _, inward := range [...]geom.Vec{{X: -c.right.Y, Y: c.right.X}, {X: c.left.Y, Y: -c.left.X}, c.axis} {
		switch room := -gap - inward.Y*y; {
		case inward.X > 1e-9:
			from = max(from, room/inward.X)
		case inward.X < -1e-9:
			to = min(to, room/inward.X)
		case room > 0:
			return 1, 0
		}
	}
	if from > to {
		return 1, 0
	}
	return int(math.Ceil((c.apex.X+from)/Resolution - 0.5)), int(math.Floor((c.apex.X+to)/Resolution - 0.5))
}

func (g *Grid) carve(s *scan.Scan, r float64, echoed bool) {
	view, length := coneOf(s), min(r, rangerReach)
	empty := min(r-rangeMargin, rangerReach)
	sure := empty
	if !echoed && s.Kind == scan.Sonar {
		sure = min(empty, silenceReach)
	}
	middle := view.apex.Add(view.axis.Scale(length / 2))
	radius := length * min(0.5+s.Cone/2, 1.2)
	low, high := box(middle, radius+coneGap)
	for row := low.row; row <= high.row; row++ {
		y := cell{row: row}.centre().Y - view.apex.Y
		first, last := view.columns(y, coneGap, length)
		g.note(seen, row, first, last)
		first, last = view.columns(y, -Resolution/2, sure)
		g.note(silent, row, first, last)
	}
	for t := range g.near(middle, radius) {
		g.sift(t, func(m *mark) bool {
			offset := m.point.Sub(view.apex)
			switch inset := view.inset(offset); {
			case m.ranger <= 0 || inset < -coneGap || offset.Len() >= empty:
			case inset > 0.005:
				m.contradict(s, &view, offset.Len(), s.Cone*r <= g.widestArcAt(m.point))
			case offset.Len() < min(sure, silenceReach)-justBehind:
				m.doubtful = true // it lies between two cones, where a robot that stands and waits never hears it go
			}
			return m.held()
		})
	}
}

// contradict weakens a mark through which a cone has passed. Sound glances off a smooth wall, so a sonar that
// hears nothing, or looks from a new side, proves little. Marked says that the cone's own echo will be marked.
func (m *mark) contradict(s *scan.Scan, view *cone, distance float64, marked bool) {
	beyond, echoed := math.Inf(1), s.Rays[0].Evidence == scan.Echo
	if echoed {
		beyond = s.Rays[0].Range - distance
	}
	sameSide := view.axis.Dot(m.heardAlong) > sameSideCosine*m.heardAlong.Len()
	unmoved := view.stance().Dist(m.heardFrom) < sameStance
	switch {
	case m.vague() && (echoed || distance < silenceReach):
		m.ranger = 0
	case echoed && !marked && beyond < justBehind && !unmoved:
		// Drift has moved the wall a little, and this echo is too wide to draw it again.
	case s.Kind == scan.Infrared, beyond < justBehind, sameSide && (echoed || distance < silenceReach), unmoved:
		m.ranger -= echoEvidence
	case echoed:
		m.ranger -= sideEvidence
		m.doubtful = true
		m.disputed = true
	case distance < silenceReach/2:
		m.ranger, m.doubtful = m.ranger-1, true
	case sameSide:
		m.doubtful = true
	}
}

func (g *Grid) markArc(s *scan.Scan) {
	view, r := coneOf(s), s.Rays[0].Range
	arc := s.Arc(g.scratch[:0], &s.Rays[0], rangerReach)
	g.scratch = arc
	possible, first, last := 0, len(arc), 0
	for i, point := range arc {
		behind := cellOf(point.Add(point.Sub(view.apex).Scale(rangeMargin / 2 / max(r, Resolution))))
		here, there := g.markAt(cellOf(point)), g.markAt(behind)
		if here != nil && here.lidar > 0 || there != nil && there.lidar > 0 {
			return // the lidar has already placed it exactly
		}
		if here != nil || there != nil || !g.is(silent, behind) {
			arc[possible], arc[i] = point, arc[possible]
			possible++
			first = min(first, i)
			last = i
		}
	}
	if possible == 0 {
		possible, first, last = len(arc), 0, len(arc)-1 // something has come, or the odometry has drifted
	}
	spread := s.Cone * r * float64(last-first+1) / float64(max(len(arc), 1))
	if spread > g.widestArcAt(s.Rays[0].End()) {
		g.hide(view.apex, arc[:possible])
		return
	}
	for _, point := range arc[:possible] {
		g.markEcho(&view, s.Time, point, spread)
	}
}

// markTips marks where something has gone out of a cone: at what is left of its last arc, however wide that was. A
// thin thing may next come straight at the body between two cones, and not be heard again.
func (g *Grid) markTips(s *scan.Scan) {
	view := coneOf(s)
	g.scratch = s.Arc(g.scratch[:0], &s.Left, rangerReach)
	whole, spread := float64(len(g.scratch)), s.Cone*s.Left.Range
	tips := slices.DeleteFunc(g.scratch, func(point geom.Vec) bool {
		return view.inset(point.Sub(view.apex)) > 0 || g.is(silent, cellOf(point)) || g.markAt(cellOf(point)) != nil
	})
	if spread*float64(len(tips))/whole > g.widestArcAt(s.Left.End()) {
		return
	}
	for _, point := range tips {
		g.markEcho(&view, s.Time, point, spread)
	}
}

// markEcho marks one of the places, spread over an arc, from which an echo may have come.
func (g *Grid) markEcho(view *cone, time float64, point geom.Vec, spread float64) {
	m := g.occupy(point)
	if m.vague() && spread <= sharpArc {
		m.published = geom.Vec{X: math.Inf(1)} // the planner is told that it is now sure
	}
	if spread <= m.arc {
		m.point, m.arc = m.point.Lerp(point, 0.5), spread
	}
	m.heardAlong, m.heardFrom = m.heardAlong.Lerp(view.axis, 0.05), view.stance()
	if m.ranger <= 0 {
		m.firstHeard = time
	}
	m.heard = time
	m.doubtful = false
	m.disputed = false
	m.ranger = min(max(m.ranger, 0)+echoEvidence, rangerEvidence)
	g.touch(m)
}

// hide makes the cells just behind an arc unseen again. An echo that is too wide to mark still says that something is
// there, whatever was seen of that place before the odometry drifted, so the robot may only creep up to it.
func (g *Grid) hide(apex geom.Vec, arc []geom.Vec) {
	for _, point := range arc {
		c := cellOf(point.Add(point.Sub(apex).Scale(rangeMargin / max(point.Dist(apex), Resolution))))
		if g.is(seen, c) {
			g.find(c).sight[seen].flip(c)
		}
	}
}
