package planner

import "slices"

// reconsider follows a second look. A robot that is held up though it has a route is at odds with the map, so what
// it senses about it is placed anew and taken at face value. One with no route goes back to the map's word, and sets
// aside what it has sensed elsewhere: that door may have opened since.
func (w *world) reconsider(routed bool) {
	if w.walls == nil {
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
