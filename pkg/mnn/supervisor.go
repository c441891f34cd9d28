package mnn

import (
	"math"

	"modnav/pkg/geom"
)

// A Supervisor watches a reactive robot for cycling, and then has it follow the contour of the obstacle in the way.
// It counts in decisions, and is not safe for concurrent use.
type Supervisor struct {
	network   *Network
	constants Constants
	memory    angularMemory

	disagreed []bool // over the last decisions, in a circular buffer
	decisions int
	best      float64 // the least distance to the goal so far
	stale     int     // decisions since best fell

	wall   Side
	budget int
}

// NewSupervisor returns one that runs the given supervisory network, and has the angular memory if c's System does.
func NewSupervisor(network *Network, c Constants) *Supervisor {
	s := &Supervisor{network: network, constants: c, disagreed: make([]bool, c.AgreementWindow)}
	if c.System == Whole || c.System == Monolithic {
		s.memory = angularMemory{entries: make([]visit, 0, c.MemorySize), radius: c.MemoryRadius}
	}
	s.Reset()
	return s
}

// Reset forgets everything, for a new goal.
func (s *Supervisor) Reset() {
	s.memory.entries, s.memory.oldest = s.memory.entries[:0], 0
	s.Leave(math.Inf(1))
}

// Wall is the side on which the contour is kept, and 0 outside contour mode.
func (s *Supervisor) Wall() Side { return s.wall }

// Track takes the distance to the goal before each decision. It ends a contour whose budget is spent, or that has
// come nearer to the goal than ever, provided that the way there is open.
func (s *Supervisor) Track(distance float64, open bool) {
	s.stale++
	if distance < s.best-s.constants.Progress && (open || s.wall == 0) {
		s.best, s.stale = distance, 0
	}
	if s.wall == 0 {
		return
	}
	s.budget--
	if s.stale == 0 || s.budget < 0 {
		s.Leave(distance)
	}
}

// Leave ends contour mode at a distance from the goal.
func (s *Supervisor) Leave(distance float64) {
	s.wall, s.best, s.stale = 0, distance, 0
	clear(s.disagreed)
}

// Suspects takes whether navigation and avoidance agreed on a decision, and reports whether the robot is cycling.
func (s *Supervisor) Suspects(agreed bool) bool {
	s.disagreed[s.decisions%len(s.disagreed)] = !agreed
	s.decisions++
	agreement := 1.0
	for _, disagreed := range s.disagreed {
		agreement -= binary(disagreed) / float64(len(s.disagreed))
	}
	input := [2]float64{agreement, min(1, float64(s.stale)/float64(s.constants.Patience))}
	var contour [1]float64
	s.network.Forward(input[:], contour[:])
	return contour[0] > 0.5
}

// Enter starts to contour the obstacle at a bearing from the robot. It keeps it on the side where it is, unless
// the memory knows the place: then it goes the other way than last time, and for longer.
func (s *Supervisor) Enter(place geom.Vec, bearing float64) {
	s.wall, s.budget = sideOf(bearing), s.constants.ContourBudget
	if visits, latest := s.memory.recall(place); visits > 0 {
		s.wall = -latest
		s.budget *= 1 + visits
	}
	s.memory.record(visit{place, s.wall})
}
