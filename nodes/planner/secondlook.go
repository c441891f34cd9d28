package planner

import (
	"slices"

	"modnav/pkg/geom"
)

// reconsider follows a second look. A robot that is held up though it has a route is at odds with the map, so what
// it senses about it is placed anew and taken at face value. One with no route goes back to the map's word, and sets
// aside what it has sensed elsewhere: that door may have opened since.
func (w *world) reconsider(routed bool) {
	if w.walls == nil {
		w.doubtVisitors(routed)
		return
	}
	for i := range w.cells {
		c := &w.cells[i]
		switch distance := c.Point.Dist(w.position); {
		case routed && distance < w.robot.Footprint.Reach()+0.3, !routed && c.insisted:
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
	had := len(w.setAside)
	for i := range w.cells {
		if c := &w.cells[i]; !routed && c.isSite && c.Point.Dist(w.position) > w.inSight() && w.standsFree(c.at) {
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

// standsFree reports whether what is sensed at a place is no larger than a robot, and touches nothing.
func (w *world) standsFree(place geom.Vec) bool {
	const largest, touching = 0.8, 0.12
	sites := w.diagram.Within(w.sites[:0], place, largest+touching)
	w.sites = sites
	joined := 0 // sites[:joined] are of the thing
	for from, next := place, 0; ; from, next = sites[next], next+1 {
		if from.Dist(place) > largest {
			return false
		}
		for i := joined; i < len(sites); i++ {
			if sites[i].Dist(from) < touching {
				sites[joined], sites[i] = sites[i], sites[joined]
				joined++
			}
		}
		if next == joined {
			return joined > 0 && !w.rangeOnly
		}
	}
}
