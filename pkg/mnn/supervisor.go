package mnn

import (
	"math"

	"modnav/pkg/geom"
)

// lostTurns towards a wall, with none away and no two advances in a row, make a full circle: the wall is gone.
const lostTurns = 8

// A supervisor watches the base system for cycling, and then has it follow the contour of the obstacle in the way.
type supervisor struct {
	network   *Network
	constants Constants
	memory    angularMemory

	disagreed []bool // over the last decisions, in a circular buffer
	decisions int
	best      float64 // the least distance to the goal so far
	stale     int     // decisions since best fell

	wall    Side // 0 unless contouring
	budget  int
	seeking int // turns towards the wall since it was last met
}

func (s *supervisor) reset() {
	s.memory.entries, s.memory.oldest = s.memory.entries[:0], 0
	s.leave(math.Inf(1))
}

// track takes the distance to the goal before each decision, and ends a contour that has succeeded or failed.
func (s *supervisor) track(distance float64) {
	s.stale++
	if distance < s.best-s.constants.Progress {
		s.best, s.stale = distance, 0
	}
	if s.wall == 0 {
		return
	}
	if s.budget--; s.stale == 0 || s.budget < 0 || s.seeking >= lostTurns {
		s.leave(distance)
	}
}

func (s *supervisor) leave(distance float64) {
	s.wall, s.best, s.stale = 0, distance, 0
	clear(s.disagreed)
}

// suspects takes whether navigation and avoidance agreed on a decision, and reports whether the robot is cycling.
func (s *supervisor) suspects(agreed bool) bool {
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

// enter starts to contour the obstacle at a bearing, and returns the turn that puts it abeam.
func (s *supervisor) enter(place geom.Vec, bearing float64) (turn float64) {
	s.wall, s.budget, s.seeking = sideOf(bearing), s.constants.ContourBudget, 0
	if visits, latest := s.memory.recall(place); visits > 0 {
		s.wall = -latest
		s.budget *= 1 + visits/2
	}
	s.memory.record(visit{place, s.wall})
	return geom.Wrap(bearing - float64(s.wall)*math.Pi/2)
}
