package planner

import (
	"sort"

	"modnav/msgs"
	"modnav/pkg/geom"
)

// shift moves each sensed cell as a loop closure has moved the place where the robot was when it was sensed. The
// diagram is repaired only where cells have moved, which is along the loop.
func (w *world) shift(shifts []msgs.MapShift) {
	if len(shifts) == 0 {
		return
	}
	shifted := func(at geom.Vec, placedAt float64) geom.Vec {
		after := sort.Search(len(shifts), func(i int) bool { return shifts[i].Since > placedAt })
		return shifts[max(0, after-1)].By.Apply(at)
	}
	for i := range w.cells {
		c := &w.cells[i]
		c.due = shifted(c.due, c.placedAt)
		if !c.placed || c.due.Dist(c.at) < 2*nudge {
			continue
		}
		wasSite := c.isSite
		w.removeSite(c)
		c.at = c.due
		if wasSite {
			w.addSite(c)
		}
	}
	var moved []wallPoint
	for _, s := range w.forgottenWalls.inOrder() {
		r := w.forgottenWalls.bySquare[s]
		if at := shifted(r.at, r.placedAt); at.Dist(r.at) >= nudge {
			w.dropForgotten(s)
			moved = append(moved, wallPoint{at: at, placedAt: r.placedAt})
		}
	}
	for _, r := range moved {
		w.addForgotten(r)
	}
	w.placedWith = shifts[len(shifts)-1].By.Compose(w.placedWith)
}

// put places a cell in the map frame at a time.
func (c *cell) put(at geom.Vec, now float64) { c.at, c.due, c.placedAt, c.placed = at, at, now, true }
