package planner

import (
	"math"

	"modnav/pkg/geom"
)

const (
	narrowestDoor, widestDoor = 0.5, 2.0
	// On both sides of a doorway, within thickestWall, the floor is wider than it by jambs.
	thickestWall, jambs = 0.5, 0.3
	// The leaf of a shut door lies within recess of the doorway, is flat within warp, and has no hole over widestHole.
	recess, warp, widestHole = 0.2, 0.07, 0.25
)

// shutDoor reports whether what is sensed at a place is flat, and fills a gap in a wall of the saved map.
func (w *world) shutDoor(place geom.Vec) bool {
	const directions, step = 36, 0.05
	if w.walls == nil {
		return false
	}
	w.sites = w.sites[:0]
	for i := range w.cells {
		if c := &w.cells[i]; !c.Vague && c.at.Dist(place) < widestDoor {
			w.sites = append(w.sites, c.at)
		}
	}
	for i := range directions {
		leaf := geom.At(place, math.Pi*float64(i)/directions)
		for depth := -recess; depth <= recess; depth += step {
			if from, to, found := w.doorway(leaf.Compose(geom.Pose{Y: depth})); found && spanned(leaf, from, to, w.sites) {
				return true
			}
		}
	}
	return false
}

// doorway returns the ends of a gap in a wall that runs along a pose's heading.
func (w *world) doorway(at geom.Pose) (from, to float64, found bool) {
	from, to = w.floorAlong(at)
	if width := to - from; width < narrowestDoor || width > widestDoor {
		return 0, 0, false
	}
	for _, side := range [...]float64{-thickestWall, thickestWall} {
		if a, b := w.floorAlong(at.Compose(geom.Pose{X: (from + to) / 2, Y: side})); b-a < to-from+jambs {
			return 0, 0, false
		}
	}
	return from, to, true
}

// floorAlong returns how far the map's floor runs behind and ahead of a pose, up to a little over the widest door.
func (w *world) floorAlong(at geom.Pose) (from, to float64) {
	step := w.walls.Resolution / 2
	run := func(direction geom.Vec) (length float64) {
		for length < widestDoor+jambs && !w.walls.At(w.walls.Cell(at.Position().Add(direction.Scale(length)))).Solid() {
			length += step
		}
		return length
	}
	return -run(geom.Unit(at.Yaw + math.Pi)), run(geom.Unit(at.Yaw))
}

// spanned reports whether points close the line along a pose's heading, between two ends.
func spanned(line geom.Pose, from, to float64, points []geom.Vec) bool {
	for reached := from; reached < to-widestHole/2; {
		next := reached
		for _, point := range points {
			if p := line.Local(point); math.Abs(p.Y) < warp && p.X < reached+widestHole {
				next = max(next, p.X)
			}
		}
		if next == reached {
			return false
		}
		reached = next
	}
	return true
}
