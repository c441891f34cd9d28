package planner

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/voronoi"
)

// remnants are the walls that fusion has forgotten because odometry drifts. In the mapper's frame they still hold, and
// keep the robot out of dead ends that it has been in. Each gives way to the sensors when the robot comes back.
type remnants struct {
	bySquare map[square]remnant
	doubted  bool // they are out of the diagram, until the next goal
	sweptAt  geom.Vec
}

type remnant struct {
	at       geom.Vec
	placedAt float64
}

// A square holds one remnant at the most, so that they follow the area and not the hours.
type square [2]int

func squareOf(at geom.Vec) square {
	return square{int(math.Floor(at.X / voronoi.Spacing)), int(math.Floor(at.Y / voronoi.Spacing))}
}

// inOrder lists them alike in every run, as the diagram's ties depend on the order.
func (r *remnants) inOrder() []square {
	return slices.SortedFunc(maps.Keys(r.bySquare), func(a, b square) int { return cmp.Or(a[1]-b[1], a[0]-b[0]) })
}

// remember keeps the cells that fusion is about to forget.
func (w *world) remember(ids []uint32) {
	for _, id := range ids {
		if i, known := w.byID[id]; known && w.cells[i].isSite && !w.rangeOnly {
			w.addRemnant(remnant{at: w.cells[i].at, placedAt: w.cells[i].placedAt})
		}
	}
}

func (w *world) addRemnant(r remnant) {
	if _, taken := w.remnants.bySquare[squareOf(r.at)]; taken {
		return
	}
	w.remnants.bySquare[squareOf(r.at)] = r
	if !w.remnants.doubted {
		w.diagram.Add(r.at)
		w.changed = true
	}
}

func (w *world) dropRemnant(s square) {
	r, found := w.remnants.bySquare[s]
	delete(w.remnants.bySquare, s)
	if found && !w.remnants.doubted {
		w.diagram.Remove(r.at)
		w.changed = true
	}
}

func (w *world) forgetRemnants() {
	for _, s := range w.remnants.inOrder() {
		w.dropRemnant(s)
	}
}

func (w *world) dropRemnantsNear(at geom.Vec, distance float64) {
	if len(w.remnants.bySquare) == 0 {
		return
	}
	centre, reach := squareOf(at), int(math.Ceil(distance/voronoi.Spacing))
	for row := -reach; row <= reach; row++ {
		for col := -reach; col <= reach; col++ {
			w.dropRemnant(square{centre[0] + col, centre[1] + row})
		}
	}
}

// sweepRemnants leaves what is near the robot to its sensors.
func (w *world) sweepRemnants(robot geom.Vec) {
	if robot.Dist(w.remnants.sweptAt) > voronoi.Spacing {
		w.remnants.sweptAt = robot
		w.dropRemnantsNear(robot, w.robot.Footprint.Reach()+1)
	}
}

// doubtRemnants takes them out of the diagram or puts them back, and reports whether that changed it.
func (w *world) doubtRemnants(doubted bool) bool {
	if w.remnants.doubted == doubted || doubted && len(w.remnants.bySquare) == 0 {
		return false
	}
	for _, s := range w.remnants.inOrder() {
		if doubted {
			w.diagram.Remove(w.remnants.bySquare[s].at)
		} else {
			w.diagram.Add(w.remnants.bySquare[s].at)
		}
	}
	w.remnants.doubted, w.changed = doubted, true
	return true
}
