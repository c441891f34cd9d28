package voronoi

import (
	"modnav/pkg/geom"
	"modnav/pkg/planning/internal/frontier"
)

// A step is a way from the start as far as one gate. Steps form a tree.
type step struct {
	funnel
	gate   int32 // the half-edge by which it enters its triangle; for the first step, any of that triangle's
	parent int32
	tolls  float64 // paid so far
	credit float64 // how much of the next toll the latest ones have already covered
}

const (
	// tollLength is the length of passage that one toll pays for.
	tollLength = 1.0
	// gateMargin is the most of a gate's width that a string keeps clear of at each end.
	gateMargin = 0.4
	// squeeze is the least share of its radius that a disc may be left with where it already stands.
	squeeze = 0.75
)

// search is A* over the edges of the roadmap.
type search struct {
	funnelTree
	diagram *Diagram
	model   CostModel

	start, goal terminal
	steps       []step
	open        frontier.Queue
	crossed     marks // half-edges
}

// A terminal is one end of a route.
type terminal struct {
	at        geom.Vec
	clearance float64
	triangle  int32
}

func (s *search) terminal(p geom.Vec) terminal {
	d := s.diagram
	return terminal{at: p, clearance: d.Clearance(p), triangle: d.locate(d.snap(p)) / 3}
}

// begin forgets all steps but the first, which is step 0.
func (s *search) begin(start geom.Pose, goal geom.Vec) {
	s.start, s.goal = s.terminal(start.Position()), s.terminal(goal)
	s.steps = append(s.steps[:0], step{funnel: s.funnelTree.begin(start, s.model.Turn), gate: 3 * s.start.triangle, parent: none})
}

// cheapest returns the last step of the best way that costs less than bound, or none.
func (s *search) cheapest(bound float64) int32 {
	d := s.diagram
	s.crossed.clear(len(d.from))
	s.open = s.open[:0]
	if s.arrived(0) {
		return 0
	}
	offer := func(from, gate int32) {
		if !s.admits(from, gate) || s.crossed.has(d.twin[gate]) {
			return
		}
		i := s.extend(from, gate)
		if cost := s.cost(i); cost < bound {
			s.open.Push(cost, i)
		}
	}
	for side := range int32(3) {
		offer(0, s.steps[0].gate+side)
	}
	for len(s.open) > 0 {
		i := s.open.Pop()
		gate := s.steps[i].gate
		if !s.crossed.add(gate) {
			continue
		}
		if s.arrived(i) {
			return i
		}
		offer(i, next(gate))
		offer(i, prev(gate))
	}
	return none
}

// follow returns the last step of the way that a path takes from the start to the goal, or none if that way is
// shut. The gates slice is scratch space.
func (s *search) follow(path []geom.Vec, gates *[]int32) int32 {
	d := s.diagram
	*gates = (*gates)[:0]
	e, from := s.steps[0].gate, d.snap(s.start.at)
	for i := 0; i <= len(path); i++ {
		to := d.snap(s.goal.at)
		if i < len(path) {
			to = d.snap(path[i])
		}
		for exit := d.exit(e, from, to); exit != none; exit = d.exit(e, from, to) {
			if n := len(*gates); n > 0 && d.twin[(*gates)[n-1]] == exit {
				pop(gates)
			} else {
				*gates = append(*gates, exit)
			}
			e = d.twin[exit]
		}
		from = to
	}
	last := int32(0)
	for _, gate := range *gates {
		if !s.admits(last, gate) {
			return none
		}
		last = s.extend(last, gate)
	}
	return last
}

func (s *search) arrived(i int32) bool { return s.steps[i].gate/3 == s.goal.triangle }

// cost is the least that a whole way can cost which begins with step i.
func (s *search) cost(i int32) float64 {
	if i == 0 {
		return 0
	}
	return s.leastCost(s.steps[i].funnel, s.goal.at) + s.steps[i].tolls
}

// admits reports whether step i may go on through a gate.
func (s *search) admits(i, gate int32) bool {
	d := s.diagram
	if d.passable(gate) {
		return true
	}
	if s.start.clearance >= d.radius || d.twin[gate] == none {
		return false
	}
	// A robot that is already too close to something may leave by a gap no tighter than where it stands.
	a, b := d.place(d.from[gate]), d.place(d.from[next(gate)])
	if a.Lerp(b, 0.5).Dist(s.start.at) > 2*d.radius {
		return false
	}
	return a.Dist(b)/2 >= max(s.start.clearance, squeeze*d.radius) || s.widens(i, gate)
}

// widens reports whether a gate leads straight out of the nook that the start is in: it and every gate before
// it is the longest side of its triangle.
func (s *search) widens(i, gate int32) bool {
	d := s.diagram
	for {
		a := d.tail(gate)
		b := d.tail(next(gate))
		c := d.tail(prev(gate))
		if squaredSpan(a, b) <= max(squaredSpan(b, c), squaredSpan(c, a)) {
			return false
		}
		if i == 0 {
			return true
		}
		i, gate = s.steps[i].parent, d.twin[s.steps[i].gate]
	}
}

// extend adds the step that follows step i through a gate.
func (s *search) extend(i, gate int32) int32 {
	d := s.diagram
	before := s.steps[i]
	right, left := d.place(d.from[gate]), d.place(d.from[next(gate)])
	width := left.Dist(right)
	after := step{
		funnel: s.through(before.funnel, left.Lerp(right, s.berth(left, width)/width), right.Lerp(left, s.berth(right, width)/width)),
		gate:   d.twin[gate], parent: i, tolls: before.tolls,
	}
	// A door costs one toll and a corridor one for each tollLength, however many gates either has.
	if before.credit > 0 {
		last := d.place(d.from[before.gate]).Lerp(d.place(d.from[next(before.gate)]), 0.5)
		after.credit = before.credit * tollLength / (tollLength + last.Dist(left.Lerp(right, 0.5)))
	}
	if s.model.ClearanceCost != nil && width/2 < s.model.Clearance {
		if toll := s.model.ClearanceCost(width / 2); toll > after.credit {
			after.tolls, after.credit = after.tolls+toll-after.credit, toll
		}
	}
	s.steps = append(s.steps, after)
	return int32(len(s.steps) - 1)
}

// berth is how far a string keeps from the site at one end of a gate.
func (s *search) berth(site geom.Vec, width float64) float64 {
	berth := s.model.Clearance
	if gateMargin*width < berth {
		berth = gateMargin * width
	}
	for _, end := range [...]*terminal{&s.start, &s.goal} {
		if end.clearance < berth {
			berth = min(berth, end.clearance+easing*site.Dist(end.at))
		}
	}
	return berth
}
