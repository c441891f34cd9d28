package mnn

import (
	"math"

	"modnav/pkg/geom"
)

// Skirt returns a heading along an obstacle that is kept on one side. As in the paper's contour mode, it aims
// half-way towards the obstacle, which lies at bearing, and lets the network turn only away from it.
func (s *Steering) Skirt(lane Lane, points []geom.Vec, bearing float64, wall Side) float64 {
	away := -float64(wall)
	heading := bearing + away*math.Pi/4
	laneInputs(s.input[:], lane, points, heading, away)
	if s.input[0] >= 1 {
		return geom.Wrap(heading)
	}
	s.network.Forward(s.input[:], s.output[:])
	return geom.Wrap(heading + away*fromOutput(s.output[0])*widestSwerve)
}
