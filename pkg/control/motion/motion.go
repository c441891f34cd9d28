// Package motion is how a base moves: its state, where commands already sent will take it, and how it is steered to
// a heading or stopped at a place.
package motion

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// Creep is the least speed worth commanding. Many bases ignore less.
const Creep = 0.05

// State is a pose and a velocity.
type State struct {
	geom.Pose
	geom.Velocity
}

// Step lets the base follow a command for a short time.
func (s State) Step(r *robot.Robot, command geom.Velocity, seconds float64) State {
	next := r.Approach(s.Velocity, command, seconds)
	return State{Pose: s.Advance(s.Mean(next), seconds), Velocity: next}
}

// Travel is the speed of the turning centre, whichever way it goes.
func Travel(v geom.Velocity) float64 { return v.Linear().Len() }

// Sweep is the greatest speed at which any part of the outline enters new ground. A disc sweeps none by turning.
func Sweep(body *geom.Footprint, v geom.Velocity) float64 {
	if body.Corners() == nil {
		return Travel(v)
	}
	return Travel(v) + body.Reach()*math.Abs(v.TurnRate)
}

// TickPeriod is the time between control decisions: that of a few centimetres of travel, at 15 to 20 Hz.
func TickPeriod(r *robot.Robot) float64 { return geom.Clamp(0.04/r.MaxSpeed, 1.0/20, 1.0/15) }

// Horizon is the distance from the robot's centre within which anything can limit its speed or a manoeuvre.
func Horizon(r *robot.Robot) float64 {
	const holdAndMargin, manoeuvre = 0.25, 0.9 // seconds' worth of travel, and metres
	return r.Footprint.Reach() + max(r.StoppingDistance(r.MaxSpeed)+holdAndMargin*r.MaxSpeed+0.15, manoeuvre)
}
