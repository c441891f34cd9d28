package occupancy

import (
	"math"

	"modnav/pkg/geom"
)

const (
	startRoom = 0.05 // behind the place where the robot is switched on, since unseen space is known only to a cell
	// blindTread is deeper in the body than the guard lets unseen space come.
	blindTread = 0.16
	lookAhead  = 0.15
	republish  = 0.02 // how far a surface point moves before the planner is told
	sharpArc   = 0.2  // a ranger's mark on a longer arc is vague
	exactArc   = 0.12 // one on a shorter arc is too exact to shut a doorway by mistake
	underfoot  = 0.04 // a mark this deep in the body cannot be real
	visitRange = 4.0
	revisit    = 6.0 // metres of driving after a doubt, in which it may be raised again
)

// Stand notes the robot's pose: nothing is where its body is, and what it left long ago is forgotten.
func (g *Grid) Stand(pose geom.Pose) {
	at, heading := pose.Position(), geom.Unit(pose.Yaw)
	depth := func(p geom.Vec) float64 { return -g.body.Distance(p.Sub(at).Unrotate(heading)) }
	moved, reach := at.Dist(g.position), g.body.Reach()
	for t := range g.near(at, reach) {
		g.sift(t, func(m *mark) bool { return m.point.Dist(at) > reach || depth(m.point) < underfoot })
	}
	first := !g.placed || moved > visitRange
	if !first && moved < Resolution && reach*math.Abs(geom.Wrap(pose.Yaw-g.yaw)) < Resolution {
		return
	}
	// What it stands in counts as seen only if it can see where it is going, or it could creep on blind for ever.
	sighted := first || moved < Resolution/2
	if !first {
		way := at.Sub(g.position).Scale(1 / max(moved, 1e-9))
		sighted = sighted || g.is(g.passable, cellOf(at.Add(way.Scale(g.body.Extent(way.Unrotate(heading))+lookAhead))))
		g.driven += moved
	} else {
		g.start, g.startedAt = at, g.driven
	}
	g.position = at
	g.yaw = pose.Yaw
	g.placed = true
	tread := blindTread
	if sighted {
		tread = 0
	}
	low, high := box(at, reach+startRoom)
	for row := low.row; row <= high.row; row++ {
		for col := low.col; col <= high.col; col++ {
			c := cell{col, row}
			if !g.is(g.passable, c) && (depth(c.centre()) > tread || first && depth(c.centre().Add(heading.Scale(startRoom))) > 0) {
				g.note(seen, c.row, c.col, c.col)
				g.note(floored, c.row, c.col, c.col)
			}
		}
	}
	if g.driven-g.swept > 1 {
		g.forgetOldTiles()
	}
}

func (g *Grid) forgetOldTiles() {
	g.swept = g.driven
	for t := range g.near(g.position, visitRange) {
		t.visited = g.driven
	}
	for i, t := range &g.tiles {
		switch {
		case t == nil:
		case g.driven-t.visited > g.memory:
			g.drop(&g.tiles[i])
		default:
			g.forget(t, g.fresh)
			t.shrink()
		}
	}
}

// shrink gives back the room of marks that have gone. Drift carries the walls through every tile in turn, so each would
// otherwise come to have room for the most that any has held.
func (t *tile) shrink() {
	const slack = 32
	if cap(t.marks) > 2*len(t.marks)+slack {
		t.marks = append([]mark(nil), t.marks...)
	}
}

// fresh reports whether a mark in a tile that is kept can still be trusted. A lidar renews all that is in view, so an
// old mark of its alone lies behind a wall, from where drift may carry it into the next passage.
func (g *Grid) fresh(m *mark) bool {
	return m.ranger > 0 || m.relief != 0 || g.driven-m.drivenAtEcho <= g.memory
}

// Reset forgets everything.
func (g *Grid) Reset() {
	for i := range g.tiles {
		g.drop(&g.tiles[i])
	}
	g.placed, g.forgotten = false, g.forgotten[:0]
}

// Trust undoes ClearUncertain's caution with rangers.
func (g *Grid) Trust() {
	g.widestArc = g.trustedArc()
	for _, t := range &g.tiles {
		if t != nil {
			t.doubted = false
		}
	}
}

// ClearUncertain forgets what could be wrongly shutting a passage: things that came into space seen free, and echoes
// that have not come again or are too vague to tell a wall from a doorway. Rangers must then come closer before they shut one again.
//
// A smooth wall, which is silent at a slant, looks just like such a passage. So once the robot has been round a place
// again, what rangers still hear there is forgotten only if it is inexact or another echo has come from beyond it.
func (g *Grid) ClearUncertain() {
	heading := geom.Unit(g.yaw)
	g.widestArc = min(g.widestArc, max(g.widestArc/3, exactArc))
	for _, t := range &g.tiles {
		if t == nil {
			continue
		}
		if !t.doubted && len(t.marks) > 0 {
			t.doubted, t.doubtedAt = true, g.driven
		}
		revisited := g.driven-t.doubtedAt > revisit
		g.sift(t, func(m *mark) bool {
			// What is close by is in plain view, and the guard needs it.
			gap := g.body.Distance(m.point.Sub(g.position).Unrotate(heading))
			near := gap < besideBody
			if m.relief != 0 { // it may be too low to be seen again from here
				return true
			}
			if m.lidar > 0 {
				return near || !m.intruder
			}
			if m.heard == m.firstHeard && gap < underfoot { // one false echo, between two cones, would hold the robot for ever
				return false
			}
			if revisited {
				return !m.disputed && (near || m.arc <= g.widestArc && (!m.intruder || m.arc <= exactArc))
			}
			return !m.doubtful && (near || !m.intruder && m.arc <= g.widestArc)
		})
	}
}

func (m *mark) vague() bool { return m.lidar == 0 && m.relief == 0 && m.arc > sharpArc }

// touch queues a mark for publication if it is new or has moved.
func (g *Grid) touch(m *mark) {
	if !m.listed && (!m.known || m.point.Dist(m.published) > republish) {
		m.listed, g.changed = true, append(g.changed, m.cell)
	}
}

// Cell is an occupied cell.
type Cell struct {
	ID    uint32
	Point geom.Vec // where in the cell the surface is
	Vague bool     // somewhere on a wide cone's arc, and perhaps not here
}

// Changes is what has become of the grid. Cleared applies before Occupied.
type Changes struct {
	Whole     bool // Occupied is everything
	Occupied  []Cell
	Cleared   []uint32
	Forgotten []uint32 // those of Cleared that were left behind, and not seen to be gone
}

// Changes fills out with what has changed since the last call or, if out.Whole is set, with everything.
func (g *Grid) Changes(out *Changes) {
	out.Occupied, out.Cleared = out.Occupied[:0], out.Cleared[:0]
	add := func(m *mark) {
		m.listed = false
		m.known = true
		m.published = m.point
		out.Occupied = append(out.Occupied, Cell{ID: m.id(), Point: m.point, Vague: m.vague()})
	}
	if out.Whole {
		for _, t := range &g.tiles {
			for i := 0; t != nil && i < len(t.marks); i++ {
				add(&t.marks[i])
			}
		}
	} else {
		out.Cleared = append(out.Cleared, g.cleared...)
		for _, c := range g.changed {
			if m := g.markAt(c); m != nil && m.listed {
				add(m)
			}
		}
	}
	out.Forgotten = append(out.Forgotten[:0], g.forgotten...)
	g.changed = g.changed[:0]
	g.cleared = g.cleared[:0]
	g.forgotten = g.forgotten[:0]
}

func (g *Grid) trustedArc() float64 { return 1.8 * g.body.HalfWidth() }

// widestArcAt is that of an echo which is marked at a place. A doubt holds only where there was something to doubt.
func (g *Grid) widestArcAt(place geom.Vec) float64 {
	if t := g.find(cellOf(place)); t != nil && t.doubted {
		return g.widestArc
	}
	return g.trustedArc()
}
