package motion

import (
	"math"

	"modnav/pkg/geom"
)

const manoeuvreFor = 0.6 // seconds

// makeRoom picks the short, slow arc that gains most room and most of the turn that is wanted.
func makeRoom(s *CollisionChecker, offset, pace float64) (best geom.Velocity, found bool) {
	r, bestGain := s.robot, math.Inf(-1)
	enough := r.Footprint.Reach() + 0.15
	// Where only unseen space bars the turn, the way to see it is to have driven past it.
	blind := pace >= 0 && s.roomAt(s.unseen, geom.Vec{}) < r.Footprint.Reach() && s.CanTurn(offset, turnGap)
	for _, speed := range [...]float64{0.2, 0.08, -0.08, -0.2} {
		// The gentle arcs lead away from a wall that is alongside.
		for _, turn := range [...]float64{0, 0.5, -0.5, gentleBend * speed, -gentleBend * speed, gentleBend * speed / 4, -gentleBend * speed / 4} {
			arc := r.Limit(geom.Velocity{Speed: speed, TurnRate: turn})
			if arc.Speed == 0 || !s.Allows(arc, manoeuvreFor/2, tightMargin) {
				continue
			}
			end := geom.Pose{}.Advance(arc, manoeuvreFor)
			onward := end.Position().Dot(geom.Unit(offset)) * math.Copysign(1, pace)
			gain := min(s.roomAt(s.solid, end.Position()), enough) - 0.1*math.Abs(offset-end.Yaw) + 0.3*onward
			if blind {
				gain += end.X
			}
			if gain > bestGain {
				best, bestGain, found = arc, gain, true
			}
		}
	}
	return best, found
}
