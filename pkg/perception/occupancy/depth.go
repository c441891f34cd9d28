package occupancy

import (
	"math"
	"math/bits"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	// lastGlimpse is how long a mark outlasts a cloud that looks through it, since a thin thing may slip between rays.
	lastGlimpse = 0.25
	// An upright thing has gone as a whole when this many of its layers are seen to have, and none to be there.
	tellingLayers = 4
	// blindRange is the most within which a camera or a 3D lidar has no return from what is there.
	blindRange = 1.0
	// fixture is how long a mark must have been there, not to be taken for a part of a mover who comes by.
	fixture = 1.0
	// The robot has left the blind strip that it started with when it has driven this far.
	settingOff = 1.0
	firstTurn  = 0.2  // how far it may move while it turns to set off
	berth      = 0.15 // beside the body, within which unseen floor is shunned
)

// AddRelief takes in what a cloud shows. From the first that watches the floor on, only floor that has been seen is open.
func (g *Grid) AddRelief(v *scan.Relief, within float64) {
	g.reliefTime = v.Time
	for _, f := range v.Features {
		g.markFeature(f, v.Time)
	}
	for t := range g.near(v.Origin, v.Reach) {
		g.sift(t, func(m *mark) bool {
			if m.relief != 0 && v.Time-m.sighted > lastGlimpse {
				m.relief &^= m.shownGoneIn(v)
			}
			return m.held()
		})
	}
	g.look(v.Origin, v, within)
	if !v.WatchesFloor {
		return
	}
	if g.passable != floored { // the robot starts afresh, on the floor under it
		g.passable, g.placed = floored, false
	}
	g.noteFloor(v)
	if g.placed {
		g.presumeFloor(v)
		g.shunUnseenFloor(v)
	}
}

func (g *Grid) markFeature(f scan.Feature, time float64) {
	m := g.occupy(f.At)
	if m.relief == 0 {
		m.firstSighted = time
	}
	if m.lidar == 0 {
		m.point = m.point.Lerp(f.At, 0.25)
	}
	m.relief, m.sighted = m.relief|f.Layers, time
	g.touch(m)
}

// shownGoneIn returns the layers of a mark that a cloud shows to be empty.
func (m *mark) shownGoneIn(v *scan.Relief) (gone scan.Layers) {
	if m.relief&scan.Drop != 0 && v.ShowsFloor(m.point, 1) {
		gone = scan.Drop
	}
	passed, met, silent := v.Passes(m.point, m.relief)
	if v.Time-m.sighted > justSeen && m.point.Dist(v.Origin) > blindRange {
		passed |= silent
	}
	for left := m.relief &^ scan.Drop; left != 0; {
		run := left &^ (left + left&-left) // the lowest layers that touch each other
		if run&met == 0 && bits.OnesCount64(uint64(run&passed)) >= tellingLayers {
			gone |= run
		}
		left &^= run
	}
	return gone | passed
}

func (g *Grid) noteFloor(v *scan.Relief) {
	low, high := box(v.Origin, min(v.Reach, scan.FloorReach))
	for row := low.row; row <= high.row; row++ {
		for col := low.col; col <= high.col; col++ {
			if c := (cell{col, row}); !g.is(floored, c) && v.ShowsFloor(c.centre(), 0) {
				g.note(floored, row, col, col)
			}
		}
	}
}

// startedOn reports whether a place lies in a blind strip about where the robot was switched on, and it is still there.
func (g *Grid) startedOn(place geom.Vec, strip float64, v *scan.Relief) bool {
	return g.driven-g.startedAt < settingOff && place.Dist(g.start) < strip+v.Origin.Dist(g.position)+firstTurn
}

// presumeFloor opens the blind strip that the robot starts with, or it could never set off.
func (g *Grid) presumeFloor(v *scan.Relief) {
	g.spread(floored, v.Origin, scan.FloorReach, func(place geom.Vec) bool {
		strip, sound, within := v.Underlooks(place)
		return within && sound && g.startedOn(place, strip, v)
	})
}

// shunUnseenFloor marks as a drop the unseen floor that is close by the body, or in its lane and too near to be seen. So
// the route goes round it, and the robot does not creep in. The marks lie a cell inside, since it keeps a margin from them.
func (g *Grid) shunUnseenFloor(v *scan.Relief) {
	heading := geom.Unit(g.yaw)
	isFloor := func(c cell) bool { return g.is(floored, c) }
	g.edge = g.frontier(floored, g.edge[:0], v.Origin, v.Blind+2*g.body.Reach()+berth)
	for _, rim := range g.edge {
		for _, c := range rim.neighbours() {
			place, beside := c.centre(), c.neighbours()
			local := place.Sub(g.position).Unrotate(heading)
			gap := g.body.Distance(local)
			if gap < Resolution || isFloor(c) || slices.ContainsFunc(beside[:], isFloor) {
				continue
			}
			strip, _, within := v.Underlooks(place)
			inLane := within && math.Abs(local.Y) < g.body.HalfWidth()+berth
			tooNear := inLane && place.Dist(v.Origin) < strip-3*Resolution && v.Shows(place, -2*Resolution)
			if (tooNear || gap < berth) && !g.startedOn(place, strip, v) {
				g.markFeature(scan.Feature{At: place, Layers: scan.Drop}, v.Time)
			}
		}
	}
}

// lasting reports whether a camera has shown a mark to be no part of a mover.
func (m *mark) lasting(now float64) bool {
	return m.relief&scan.Drop != 0 || m.relief != 0 && now-m.firstSighted > fixture
}
