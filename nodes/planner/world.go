package planner

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/routing"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
)

const (
	// nudge is the least change in a sensed point that is worth a repair.
	nudge = 0.015
	// When the localiser has corrected the pose by more than correction, what was sensed near by in the last recent
	// metres of driving is put in its place again, to agree with what the controller sees. Farther cells follow only a
	// leap: a small correction is mostly the odometry's drift, which would swing them into a doorway.
	correction, recent, leap = 0.08, 2.0, 0.5
	// lever turns a correction of the heading into metres.
	lever = 2.0
)

// world keeps the diagram in step with the map and with fusion's cells.
type world struct {
	robot   *robot.Robot
	walls   *grid.Map // nil until there is a map
	diagram *voronoi.Diagram
	planner *voronoi.Planner
	changed bool // since the last plan

	rangeOnly bool     // the robot has no lidar
	slide     geom.Vec // how far the pose may be out, in the direction in which it is least sure

	cells    []cell
	byID     map[uint32]int // index into cells
	setAside []uint32       // cells that count again once the robot is near them
	pending  []uint32       // cells that may need placing

	fence          fence
	forgottenWalls forgottenWalls
	bodies         []body
	sites          []geom.Vec // scratch

	placedWith geom.Pose // odom in the map frame when the recent cells were last placed
	position   geom.Vec  // in odom
	driven     float64
	started    bool
}

// A cell is one of fusion's. It stays where it was put in the map frame when it was sensed, since odometry
// drifts afterwards.
type cell struct {
	msgs.SensedCell
	drivenThen float64
	at         geom.Vec // in the map frame
	due        geom.Vec // where closures have put it, which at follows once that is worth a repair
	placedAt   float64
	placed     bool // at is up to date
	isSite     bool // at is in the diagram
	insisted   bool // it has held the robot up, so it counts even where it seems only to repeat a mapped wall
	confirmed  bool // by the whole grid that is being read
}

func newWorld(r *robot.Robot) *world {
	w := &world{robot: r, byID: map[uint32]int{}, forgottenWalls: forgottenWalls{bySquare: map[square]wallPoint{}}}
	w.use(voronoi.New(geom.Vec{}, routing.LeastClearance(r)))
	return w
}

// use moves the sensed cells to a new diagram.
func (w *world) use(d *voronoi.Diagram) {
	w.diagram = d
	w.planner = voronoi.NewPlanner(d, routing.CostModel(w.robot, w.rangeOnly))
	w.changed = true
	w.bodies = w.bodies[:0]
	w.raiseFence()
	for i := range w.cells {
		c := &w.cells[i]
		c.isSite = false
		if c.placed {
			w.addSite(c)
		}
	}
}

// setRangeOnly suits the routes to what the robot senses with.
func (w *world) setRangeOnly(rangeOnly bool) {
	if rangeOnly != w.rangeOnly {
		w.rangeOnly = rangeOnly
		w.planner = voronoi.NewPlanner(w.diagram, routing.CostModel(w.robot, rangeOnly))
		w.changed = true
		w.rebuildFence()
	}
}

func (w *world) setMap(m *grid.Map) error {
	if old := w.walls; old != nil && old.Width == m.Width && old.Resolution == m.Resolution && old.Origin == m.Origin && slices.Equal(old.Cells, m.Cells) {
		return nil
	}
	d, err := voronoi.OfMap(m, routing.LeastClearance(w.robot))
	if err != nil {
		return err
	}
	w.walls = m
	w.use(d)
	return nil
}

// sense records what fusion has changed. New cells reach the diagram at the next update.
func (w *world) sense(message *msgs.SensedCells) {
	for _, id := range message.Cleared {
		if i, known := w.byID[id]; known {
			w.forget(i)
		}
	}
	if message.Whole {
		for i := range w.cells {
			w.cells[i].confirmed = false
		}
	}
	for _, sensed := range message.Occupied {
		i, known := w.byID[sensed.ID]
		if !known {
			i = len(w.cells)
			w.byID[sensed.ID] = i
			w.cells = append(w.cells, cell{placed: true})
		}
		c := &w.cells[i]
		c.confirmed = true
		if !known || c.Vague != sensed.Vague || !(c.Point.Dist(sensed.Point) < nudge) {
			c.SensedCell, c.drivenThen = sensed, w.driven
			w.unplace(c)
		}
	}
	if message.Whole {
		for i := len(w.cells) - 1; i >= 0; i-- {
			if !w.cells[i].confirmed {
				w.forget(i)
			}
		}
	}
}

func (w *world) forgetSensed() {
	w.sense(&msgs.SensedCells{Whole: true})
	w.clearForgotten()
	w.started = false
}

func (w *world) forget(i int) {
	w.removeSite(&w.cells[i])
	last := len(w.cells) - 1
	w.byID[w.cells[last].ID] = i
	delete(w.byID, w.cells[i].ID)
	w.cells[i] = w.cells[last]
	w.cells = w.cells[:last]
}

func (w *world) unplace(c *cell) {
	if c.placed {
		c.placed = false
		w.pending = append(w.pending, c.ID)
	}
	if len(w.pending) > 2*len(w.cells) { // there is no pose yet, and most of these have been cleared again
		w.pending = w.pending[:0]
		for i := range w.cells {
			if !w.cells[i].placed {
				w.pending = append(w.pending, w.cells[i].ID)
			}
		}
	}
}

// update brings the diagram up to date, given the odometry frame's pose in the map and the robot's position in odom.
func (w *world) update(odomInMap geom.Pose, position geom.Vec, now float64) {
	if !w.started {
		w.started = true
		w.position = position
		w.placedWith = odomInMap
		if w.walls == nil { // odometry may count from very far away, as in UTM
			at := odomInMap.Apply(position)
			w.use(voronoi.New(geom.Vec{X: math.Round(at.X), Y: math.Round(at.Y)}, routing.LeastClearance(w.robot)))
		}
	}
	w.driven, w.position = w.driven+position.Dist(w.position), position
	shift := odomInMap.Apply(position).Dist(w.placedWith.Apply(position)) + lever*math.Abs(geom.Wrap(odomInMap.Yaw-w.placedWith.Yaw))
	if shift > correction {
		w.placedWith = odomInMap
		for i := range w.cells {
			if c := &w.cells[i]; w.driven-c.drivenThen < recent && (shift > leap || c.Point.Dist(position) < w.inSight()) {
				w.unplace(c)
			}
		}
	}
	w.recall()
	w.sweepForgotten(odomInMap.Apply(position))
	for _, id := range w.pending {
		if i, known := w.byID[id]; known && !w.cells[i].placed {
			c := &w.cells[i]
			w.removeSite(c)
			c.put(odomInMap.Apply(c.Point), now)
			w.addSite(c)
			w.dropForgottenNear(c.at, voronoi.Spacing)
		}
	}
	w.pending = w.pending[:0]
}

// inSight is the distance within which the route must agree with the sensors, in time to stop.
func (w *world) inSight() float64 { return 1 + motion.Horizon(w.robot) }

// overlapsWall reports whether the robot's body would lie in the map's walls at a place, whichever way it faced.
func (w *world) overlapsWall(place geom.Vec) bool {
	body := w.robot.Footprint.HalfWidth()
	return w.walls != nil && w.walls.Clearance(place, body) < body
}

// addSite puts a cell in the diagram, unless it only repeats a mapped wall and would narrow its doorways.
func (w *world) addSite(c *cell) {
	if w.walls == nil || c.insisted || !w.repeatsWall(c) {
		w.diagram.Add(c.at)
		c.isSite, w.changed = true, true
	}
}

func (w *world) removeSite(c *cell) {
	if c.isSite {
		w.diagram.Remove(c.at)
		c.isSite, w.changed = false, true
	}
}

func (w *world) plan(request voronoi.Request) (*voronoi.Route, error) {
	route, err := w.planner.Plan(request)
	if err != nil && w.doubtForgotten(true) { // a door may have opened since
		route, err = w.planner.Plan(request)
	}
	w.changed = false
	return route, err
}
