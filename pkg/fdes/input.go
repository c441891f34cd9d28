package fdes

import (
	"math"

	"modnav/pkg/geom"
)

// An Input is one sensed quantity that calls for a behaviour. Its range is divided evenly among the levels by
// triangular membership functions, with a shoulder at each end.
type Input struct {
	Name string
	// Idle is the value at and beyond which the input calls for the lowest activity; Active, the highest.
	Idle, Active float64
}

// Rising is an input that calls for its behaviour more as its value goes from low to high.
func Rising(name string, low, high float64) Input {
	return Input{Name: name, Idle: low, Active: high}
}

// Falling is an input that calls for its behaviour less as its value goes from low to high.
func Falling(name string, low, high float64) Input {
	return Input{Name: name, Idle: high, Active: low}
}

// Memberships writes the membership of value in each level to into. They add up to 1, unless value is NaN,
// which belongs to no level.
func (in Input) Memberships(value float64, into State) {
	if math.IsNaN(value) {
		clear(into)
		return
	}
	position := float64(len(into)-1) * in.position(value)
	for level := range into {
		into[level] = max(0, 1-math.Abs(position-float64(level)))
	}
}

// position runs from 0 at Idle to 1 at Active.
func (in Input) position(value float64) float64 {
	return geom.Clamp((value-in.Idle)/(in.Active-in.Idle), 0, 1)
}

// A Reading is an input's value in one cycle. A NaN value leaves the input's automaton as it was.
type Reading struct {
	Value float64
	// Observability, in [0, 1], is how far the value can be trusted: the share of valid readings, multiplied
	// over the sensors involved. The crisp modes ignore it.
	Observability float64
}
