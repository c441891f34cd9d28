package planner

import (
	"slices"

	"modnav/pkg/geom"
)

// reconsider follows a second look. A robot that is held up though it has a route is at odds with the map, so what
// it senses about it is placed anew and taken at face value. One with no route goes back to the map's word. It places
// anew what is near, which may have drifted to where no ray can clear it, and sets aside the rest: that door may have
// opened since.
func (w *world) reconsider(routed bool) {
	if w.walls == nil {
		w.doubtVisitors(routed)
		return
	}
	for i := range w.cells {
		c := &w.cells[i]
		switch distance := c.Point.Dist(w.position); {
		case routed && distance < w.robot.Footprint.Reach()+0.3, !routed && (c.insisted || distance <= w.inSight()):
			c.insisted = routed
			w.unplace(c)
		case !routed && c.isSite && distance > w.inSight():
			w.removeSite(c)
			w.setAside = append(w.setAside, c.ID)
		}
	}
}

// doubtVisitors is the second look of a robot with no map, which can doubt only what is small enough to have left.
func (w *world) doubtVisitors(routed bool) {
	if routed {
		return
	}
	had, verdicts := len(w.setAside), map[geom.Vec]bool{}
	for i := range w.cells {
		if c := &w.cells[i]; c.isSite && c.Point.Dist(w.position) > w.inSight() && w.standsFree(c.at, verdicts) {
			w.setAside = append(w.setAside, c.ID)
		}
	}
	for _, id := range w.setAside[had:] {
		w.removeSite(&w.cells[w.byID[id]])
	}
}

// recall places again the cells set aside that the robot has come near, and that fusion has not cleared.
func (w *world) recall() {
	w.setAside = slices.DeleteFunc(w.setAside, func(id uint32) bool {
		i, known := w.byID[id]
		near := known && w.cells[i].Point.Dist(w.position) < w.inSight()
		if near {
			w.unplace(&w.cells[i])
		}
		return near || !known || w.cells[i].isSite
	})
}

// standsFree reports whether what is sensed at a place is no larger than a robot, and touches nothing. The verdict is
// kept for each of its sites, so that a whole map costs one look at each.
func (w *world) standsFree(place geom.Vec, verdicts map[geom.Vec]bool) bool {
	const largest, touching = 0.8, 0.12
	thing, free := []geom.Vec{place}, !w.rangeOnly
	for next := 0; free && next < len(thing); next++ {
		w.sites = w.diagram.Within(w.sites[:0], thing[next], touching)
		free = len(w.sites) > 0
		for _, site := range w.sites {
			verdict, judged := verdicts[site]
			if !judged {
				verdicts[site], thing = true, append(thing, site)
			}
			free = free && (verdict || !judged) && site.Dist(place) <= largest
		}
	}
	for _, site := range thing[1:] {
		verdicts[site] = free
	}
	return free
}
