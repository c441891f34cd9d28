package voronoi

import (
	"slices"

	"modnav/pkg/geom"
)

// A funnel is the two taut strings from the start to the ends of a gate, as indices of their last bends.
type funnel struct{ left, right int32 }

// A bend is a point that a taut string is held by. All the ways that a search tries share one tree of them.
type bend struct {
	at     geom.Vec
	length float64 // of the string from the start
	turn   float64 // the cost of turning to set off along it
	parent int32   // always an earlier bend
}

// funnelTree measures ways by their length when pulled taut, and not along the Voronoi ridge, whose wandering
// through open space would make the wrong way round an obstacle look the shorter.
type funnelTree struct {
	bends    []bend
	heading  geom.Vec
	turnCost float64
}

// settingOff is how far along a string its first direction is judged.
const settingOff = 1.0

func (s *funnelTree) begin(start geom.Pose, turnCost float64) funnel {
	s.bends = append(s.bends[:0], bend{at: start.Position(), parent: none})
	s.heading, s.turnCost = geom.Unit(start.Yaw), turnCost
	return funnel{}
}

// through returns the funnel of the next gate.
func (s *funnelTree) through(f funnel, left, right geom.Vec) funnel {
	s.bends = append(s.bends, s.reach(f, left), s.reach(f, right))
	return funnel{left: int32(len(s.bends) - 2), right: int32(len(s.bends) - 1)}
}

// reach returns the end of the taut string to a point beyond the funnel's gate.
func (s *funnelTree) reach(f funnel, p geom.Vec) bend {
	held := s.lastBend(f, p)
	from := &s.bends[held]
	b := bend{at: p, length: from.length + from.at.Dist(p), turn: from.turn, parent: held}
	if from.length < settingOff && b.length >= settingOff {
		aim := from.at.Lerp(p, (settingOff-from.length)/(b.length-from.length)).Sub(s.bends[0].at)
		// The chord between the two directions grows much as their angle does, and needs no arctangent.
		b.turn = s.turnCost * aim.Scale(1/(aim.Len()+1e-9)).Dist(s.heading)
	}
	return b
}

// lastBend unwinds both strings towards the bend they share, until one of them holds the string to p.
func (s *funnelTree) lastBend(f funnel, p geom.Vec) int32 {
	for f.left != f.right {
		end, side := &f.left, 1.0
		if f.right > f.left {
			end, side = &f.right, -1
		}
		b := &s.bends[*end]
		if side*b.at.Sub(s.bends[b.parent].at).Cross(p.Sub(b.at)) > 0 {
			return *end
		}
		*end = b.parent
	}
	return f.left
}

// leastCost is a lower bound on the cost of any string through the funnel's gate to the goal.
func (s *funnelTree) leastCost(f funnel, goal geom.Vec) float64 {
	right := s.bends[f.right].at
	gate := s.bends[f.left].at.Sub(right)
	if behind := gate.Cross(goal.Sub(right)); behind > 0 {
		// The string must touch the gate and come back, which is as long as going on to the goal's mirror image.
		goal = goal.Add(geom.Vec{X: gate.Y, Y: -gate.X}.Scale(2 * behind / gate.Dot(gate)))
	}
	end := s.reach(f, goal)
	return end.length + end.turn
}

// path appends the taut string to a point beyond the funnel's gate.
func (s *funnelTree) path(path []geom.Vec, f funnel, p geom.Vec) []geom.Vec {
	first := len(path)
	path = append(path, p)
	for b := s.lastBend(f, p); b != none; b = s.bends[b].parent {
		path = append(path, s.bends[b].at)
	}
	slices.Reverse(path[first:])
	return path
}
