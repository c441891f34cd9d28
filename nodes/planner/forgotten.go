package planner

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/voronoi"
)

// forgottenWalls are the walls that fusion has forgotten because odometry drifts. In the mapper's frame they still hold, and
// keep the robot out of dead ends that it has been in. Each gives way to the sensors when the robot comes back.
type forgottenWalls struct {
	bySquare map[square]wallPoint
	doubted  bool // they are out of the diagram, until the next goal
	sweptAt  geom.Vec
}

type wallPoint struct {
	at       geom.Vec
	placedAt float64
}

// A square holds one point at the most, so that they follow the area and not the hours.
type square [2]int

func squareOf(at geom.Vec) square {
	return square{int(math.Floor(at.X / voronoi.Spacing)), int(math.Floor(at.Y / voronoi.Spacing))}
}

// inOrder lists them alike in every run, as the diagram's ties depend on the order.
func (r *forgottenWalls) inOrder() []square {
	return slices.SortedFunc(maps.Keys(r.bySquare), func(a, b square) int { return cmp.Or(a[1]-b[1], a[0]-b[0]) })
}

// remember keeps the cells that fusion is about to forget.
func (w *world) remember(ids []uint32) {
	for _, id := range ids {
		if i, known := w.byID[id]; known && w.cells[i].isSite && !w.rangeOnly {
			w.addForgotten(wallPoint{at: w.cells[i].at, placedAt: w.cells[i].placedAt})
		}
	}
}

func (w *world) addForgotten(r wallPoint) {
	if _, taken := w.forgottenWalls.bySquare[squareOf(r.at)]; taken {
		return
	}
	w.forgottenWalls.bySquare[squareOf(r.at)] = r
	if !w.forgottenWalls.doubted {
		w.diagram.Add(r.at)
		w.changed = true
	}
}

func (w *world) dropForgotten(s square) {
	r, found := w.forgottenWalls.bySquare[s]
	delete(w.forgottenWalls.bySquare, s)
	if found && !w.forgottenWalls.doubted {
		w.diagram.Remove(r.at)
		w.changed = true
	}
}

func (w *world) clearForgotten() {
	for _, s := range w.forgottenWalls.inOrder() {
		w.dropForgotten(s)
	}
}

func (w *world) dropForgottenNear(at geom.Vec, distance float64) {
	if len(w.forgottenWalls.bySquare) == 0 {
		return
	}
	centre, reach := squareOf(at), int(math.Ceil(distance/voronoi.Spacing))
	for row := -reach; row <= reach; row++ {
		for col := -reach; col <= reach; col++ {
			w.dropForgotten(square{centre[0] + col, centre[1] + row})
		}
	}
}

// sweepForgotten leaves what is near the robot to its sensors.
func (w *world) sweepForgotten(robot geom.Vec) {
	if robot.Dist(w.forgottenWalls.sweptAt) > voronoi.Spacing {
		w.forgottenWalls.sweptAt = robot
		w.dropForgottenNear(robot, w.robot.Footprint.Reach()+1)
	}
}

// doubtForgotten takes them out of the diagram or puts them back, and reports whether that changed it.
func (w *world) doubtForgotten(doubted bool) bool {
	if w.forgottenWalls.doubted == doubted || doubted && len(w.forgottenWalls.bySquare) == 0 {
		return false
	}
	for _, s := range w.forgottenWalls.inOrder() {
		if doubted {
			w.diagram.Remove(w.forgottenWalls.bySquare[s].at)
		} else {
			w.diagram.Add(w.forgottenWalls.bySquare[s].at)
		}
	}
	w.forgottenWalls.doubted, w.changed = doubted, true
	return true
}
