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
	// Those of a stretch are all taken out first, so that none lands on one that has yet to move.
	var moved []*cell
	for i := range w.cells {
		c := &w.cells[i]
		after := sort.Search(len(shifts), func(k int) bool { return shifts[k].Since > c.placedAt })
		c.due = shifts[max(0, after-1)].By.Apply(c.due)
		if !c.placed || c.due.Dist(c.at) < 2*nudge {
			continue
		}
		if c.isSite {
			moved = append(moved, c)
		}
		w.removeSite(c)
		c.at = c.due
	}
	for _, c := range moved {
		w.addSite(c)
	}
	w.placedWith = shifts[len(shifts)-1].By.Compose(w.placedWith)
}

// put places a cell in the map frame at a time.
func (c *cell) put(at geom.Vec, now float64) { c.at, c.due, c.placedAt, c.placed = at, at, now, true }
