package planner

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/planning/zone"
)

const (
	zonesAwaited = "zones are switched on, but none have arrived"
	// exitSlack is how much farther from a zone the way out ends than the robot must get, and exitSpacing how far apart
	// the exits are that are tried.
	exitSlack, exitSpacing = 0.15, 0.25
)

// A fence is the sites that keep routes out of the keep-out zones.
type fence struct {
	zones   zone.Zones
	lacking string // why the zones are not known
	sites   []geom.Vec
	version int

	leaving bool
	exit    geom.Vec
	hasExit bool
}

func (p *node) onZones(m *msgs.Zones) {
	f := &p.world.fence
	f.zones, f.lacking = m.Zones()
	p.world.rebuildFence()
	p.dropRoute()
}

func (w *world) zoneMargin() float64 { return zone.Margin(w.rangeOnly) }

func (w *world) rebuildFence() {
	f := &w.fence
	w.liftFence()
	f.sites = f.zones.Fence(w.zoneMargin())
	f.version++
	f.hasExit = false
	w.raiseFence()
}

func (w *world) raiseFence() {
	for _, site := range w.fence.sites {
		w.diagram.Add(site)
		w.changed = true
	}
}

func (w *world) liftFence() {
	for _, site := range w.fence.sites {
		w.diagram.Remove(site)
		w.changed = true
	}
}

// heedsZones answers in place of a plan where the zones call for that, and reports whether they did.
func (p *node) heedsZones(pose geom.Pose) bool {
	w, goal := p.world, p.goal.Pose.Position()
	if w.fence.lacking != "" {
		p.refuseWith(msgs.CauseZonesUnknown, w.fence.lacking)
		return true
	}
	if w.fence.zones.Bars(goal) {
		p.refuse(msgs.CauseGoalInZone, goal)
		return true
	}
	w.fence.leaving = w.trespasses(pose)
	if w.fence.leaving {
		p.leaveZone(pose)
	} else {
		w.fence.hasExit = false
	}
	return w.fence.leaving
}

// trespasses reports whether the robot is in a zone, or nearer to one than the controller would have taken it. Once it is,
// it is until it has the whole margin again.
func (w *world) trespasses(pose geom.Pose) bool {
	zones, margin := w.fence.zones, w.zoneMargin()
	needed := margin / 2
	if w.fence.leaving {
		needed = margin
	}
	return zones.Gap(pose, w.robot.Footprint, margin) < needed || zones.Gap(pose, geom.Disc(needed/2), margin) < margin
}

// leaveZone leads the robot out by the shortest way, wherever its goal lies.
func (p *node) leaveZone(pose geom.Pose) {
	w, f := p.world, &p.world.fence
	w.liftFence()
	defer w.raiseFence()
	if !f.hasExit {
		f.exit, f.hasExit = w.nearestExit(pose.Position())
	}
	if !f.hasExit {
		p.refuse(msgs.CauseShutInZone, pose.Position())
		return
	}
	exit := msgs.Goal{Pose: geom.At(f.exit, 0), Tolerance: exitSlack / 2}
	route, err := p.refiner.plan(p.Now(), voronoi.Request{From: pose, To: f.exit, Tolerance: exit.Tolerance}, &exit)
	if err != nil {
		f.hasExit = false
		p.refuse(msgs.CauseShutInZone, pose.Position())
		return
	}
	p.refuse(msgs.CauseInZone, f.exit)
	p.answer(route)
}

// nearestExit returns the place with room to turn outside the zones to which the route is shortest.
func (w *world) nearestExit(from geom.Vec) (exit geom.Vec, found bool) {
	exits := w.fence.zones.Fence(w.robot.Footprint.Reach() + w.zoneMargin() + exitSlack)
	slices.SortStableFunc(exits, func(a, b geom.Vec) int { return cmp.Compare(a.Dist(from), b.Dist(from)) })
	shortest := math.Inf(1)
	for len(exits) > 0 && exits[0].Dist(from) < shortest {
		next := exits[0]
		exits = exits[1:]
		route, err := w.plan(voronoi.Request{From: geom.At(from, next.Sub(from).Angle()), To: next})
		switch {
		case errors.Is(err, voronoi.ErrNoWay):
			exits = slices.DeleteFunc(exits, func(other geom.Vec) bool { return !w.planner.Reached(other) })
		case err == nil:
			if length := geom.PathLength(route.Points); length < shortest {
				exit, shortest, found = next, length, true
			}
			exits = slices.DeleteFunc(exits, func(other geom.Vec) bool { return other.Dist(next) < exitSpacing })
		}
	}
	return exit, found
}

// byZone reports whether a keep-out zone leaves the robot no room to turn at a place.
func (w *world) byZone(place geom.Vec) bool {
	return w.fence.zones.Gap(geom.At(place, 0), geom.Disc(w.robot.Footprint.Reach()), w.zoneMargin()) < w.zoneMargin()
}

// refuseForZones answers for a goal to which the map has a way, and the zones leave none.
func (p *node) refuseForZones(request voronoi.Request) {
	w := p.world
	if w.byZone(request.To) {
		p.refuse(msgs.CauseGoalInZone, request.To)
		return
	}
	p.refuse(msgs.CauseZonesInWay, p.fenced.nearest(w, w.fence.sites, request))
}
