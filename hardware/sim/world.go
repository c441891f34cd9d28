package sim

import (
	"math"

	"modnav/pkg/geom"
)

// World is the true geometry of a scenario. It is not safe for concurrent use.
type World struct {
	fixed    tree
	changing []Obstacle // all that are not plain
	robots   []*Body    // the others
	height   float64    // of the robot
	scratch  []surface
	gap      gapQuery
}

// NewWorld indexes the scenario's map and obstacles.
func NewWorld(s *Scenario) *World {
	w := &World{height: s.Robot.Top()}
	var fixed []surface
	if floor := s.Floor(); floor != nil {
		fixed = mapSurfaces(floor, 0, 0, floor.Width, floor.Height)
	}
	for _, o := range s.Obstacles {
		if o.Plain() {
			fixed = o.appendSurfaces(fixed, 0)
		} else {
			w.changing = append(w.changing, o)
		}
	}
	w.fixed = newTree(fixed)
	return w
}

// Clearance returns the exact distance from a footprint at a pose to the nearest solid surface at time t, or limit
// if that is less. Zero is contact. A footprint cannot drive into a fixed obstacle without touching its surface,
// so one that is put wholly inside is not noticed: see Scenario.StartIsClear.
func (w *World) Clearance(shape geom.Footprint, at geom.Pose, t, limit float64) float64 {
	for i := range w.changing {
		if o := &w.changing[i]; o.Exists(t) && o.Stops(w.height) && o.holds(at.Position(), t) {
			return 0
		}
	}
	w.gap = gapQuery{outline: placeOutline(shape, at), least: limit}
	w.search(at.Position(), t, sense{touch, w.height}, &w.gap)
	return max(0, w.gap.least)
}

// Nearest says in words what is nearest to a footprint at a pose at time t.
func (w *World) Nearest(shape geom.Footprint, at geom.Pose, t float64) (name string) {
	least := math.Inf(1)
	consider := func(part World, called string) {
		part.height = w.height
		if gap := part.Clearance(shape, at, t, math.MaxFloat64); gap < least {
			least, name = gap, called
		}
	}
	consider(World{fixed: w.fixed}, "an obstacle")
	consider(World{robots: w.robots}, "another robot")
	for i := range w.changing {
		consider(World{changing: w.changing[i : i+1]}, w.changing[i].kind())
	}
	return name
}

func (o *Obstacle) kind() string {
	switch {
	case o.Drop:
		return "the edge of a drop"
	case o.Legs || o.Moves() && o.Shape.Corners() == nil:
		return "a walker"
	case o.Moves():
		return "a moving obstacle"
	default:
		return "an obstacle"
	}
}

// A sense is a way of meeting the world.
type sense struct {
	medium
	z float64 // the height of the rays, or of the body that touches
}

type medium int

const (
	touch medium = iota
	sound        // meets a walker's shins, and not their body
	light        // passes through glass too
)

// uprights passes over every slab.
var uprights = sense{light, math.Inf(1)}

func (by sense) meets(o *Obstacle) bool {
	switch {
	case by.medium == touch:
		return o.Stops(by.z)
	case o.Slab():
		return o.Low <= by.z && by.z <= o.High
	default:
		return !o.Drop && (!o.Glass || by.medium == sound)
	}
}

func (w *World) search(from geom.Vec, t float64, by sense, q query) {
	w.scratch = w.scratch[:0]
	for i := range w.changing {
		switch o := &w.changing[i]; {
		case !o.Exists(t), !by.meets(o):
		case o.Legs && by.medium != touch:
			w.scratch = o.appendShins(w.scratch, t)
		default:
			w.scratch = o.appendSurfaces(w.scratch, t)
		}
	}
	for _, b := range w.robots {
		w.scratch = appendShape(w.scratch, b.Robot.Footprint, b.pose.Advance(b.velocity, t-b.now))
	}
	for _, s := range w.scratch {
		q.meet(s)
	}
	w.fixed.search(from, q)
}

type gapQuery struct {
	outline
	least float64
}

func (q *gapQuery) wants(centre geom.Vec, radius float64) bool {
	return centre.Dist(q.origin)-radius-q.shape.Reach() < q.least
}

func (q *gapQuery) meet(s surface) {
	if q.wants(q.origin.NearestOnSegment(s.a, s.b), s.radius) {
		q.least = min(q.least, q.gap(s))
	}
}
