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
	if s.input[0] < 1 {
		s.network.Forward(s.input[:], s.output[:])
		heading += away * fromOutput(s.output[0]) * widestSwerve
	}
	// In a tight corner the network's best is still blocked. The paper's robot too then turns on until it can advance.
	const firstStep, leastGap, nudge = 0.3, 0.06, math.Pi / 16
	step := Lane{Length: firstStep, HalfWidth: lane.HalfWidth + leastGap, Comfort: lane.Comfort}
	for turn := 0.0; turn < 2*math.Pi; turn += nudge {
		if onward := heading + away*turn; step.Room(points, geom.Unit(onward)) > 0 {
			return geom.Wrap(onward)
		}
	}
	return geom.Wrap(heading)
}
