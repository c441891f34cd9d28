package planner

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
)

// shuffle is how far someone who stands may shift before the roadmap follows.
const shuffle = 0.08

// A body is someone who stands, and of whom the sensed cells hold only the legs.
type body struct {
	at     geom.Vec // in the map frame
	radius float64
}

func (b body) outline() (points [8]geom.Vec) {
	for i := range points {
		points[i] = b.at.Add(geom.Unit(2 * math.Pi * float64(i) / float64(len(points))).Scale(b.radius))
	}
	return points
}

// placeBodies keeps the diagram in step with those who stand, given in the map frame.
func (w *world) placeBodies(movers []tracking.Mover) {
	stands := func(m tracking.Mover) bool { return m.Standing && m.Legs }
	w.bodies = slices.DeleteFunc(w.bodies, func(b body) bool {
		if slices.ContainsFunc(movers, func(m tracking.Mover) bool { return stands(m) && m.Position.Dist(b.at) < shuffle }) {
			return false
		}
		for _, point := range b.outline() {
			w.diagram.Remove(point)
		}
		w.changed = true
		return true
	})
	for _, m := range movers {
		if !stands(m) || slices.ContainsFunc(w.bodies, func(b body) bool { return m.Position.Dist(b.at) < shuffle }) {
			continue
		}
		b := body{m.Position, m.Radius}
		for _, point := range b.outline() {
			w.diagram.Add(point)
		}
		w.bodies, w.changed = append(w.bodies, b), true
	}
}
