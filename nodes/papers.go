package nodes

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"modnav/pkg/fdes"
	"modnav/pkg/mnn"
)

// Papers holds the constants of the two published methods. They are for researchers: nobody else need set them.
type Papers struct {
	MNN  mnn.Constants
	FDES fdes.Tuning
}

// A Constant is one of them, as a user names it.
type Constant struct {
	Name, Doc string
	Value     any     // *float64, *int or, for the system, *string
	Low, High float64 // of a number
}

// Constants lists those that a method reads. Their values point into p.
func (p *Papers) Constants(method Method) []Constant {
	m, f := &p.MNN, &p.FDES
	return map[Method][]Constant{
		MNN: {
			{Name: "mnn.system", Doc: "The parts that run: " + strings.Join(mnn.SystemNames(), ", ") + ".", Value: (*string)(&m.System)},
			{"mnn.stride", "How far one advance goes, in m.", &m.Stride, 0.02, 0.5},
			{"mnn.agreement_window", "The decisions over which agreement is measured.", &m.AgreementWindow, 1, 1000},
			{"mnn.patience", "The decisions without progress at which cyclicity is 1.", &m.Patience, 1, 10_000},
			{"mnn.progress", "How much nearer to the goal counts as progress, in m.", &m.Progress, 0, 5},
			{"mnn.wall_range", "How near an obstacle must be to be contoured, in m.", &m.WallRange, 0.05, 1},
			{"mnn.contour_budget", "The decisions that a contour may last, before the memory adds to them.", &m.ContourBudget, 1, 100_000},
			{"mnn.memory_size", "The places that the angular memory holds.", &m.MemorySize, 1, 1000},
			{"mnn.memory_radius", "The distance within which a place recurs, in m.", &m.MemoryRadius, 0, 100},
		},
		FDES: {
			{"fdes.states", "The levels of activity in each automaton.", &f.States, 2, 64},
			{"fdes.observability", "The observability of every event.", &f.Observability, 0, 1},
			{"fdes.cooperation", "The widest angle from the winner at which a behaviour cooperates, in rad.", &f.Cooperation, 0, math.Pi},
			{"fdes.residual", "The share of its strength that an event keeps when another is favoured.", &f.Residual, 0, 1},
			{"fdes.start_doubt", "The possibility of every level but the middle one at the start.", &f.StartDoubt, 0, 0.99},
			{"fdes.repulsion_range", "The range under which an obstacle repels, in m.", &f.RepulsionRange, 0.05, 1},
			{"fdes.lean", "How far avoid-obstacle turns away from a wall that is touched, in rad.", &f.Lean, 0, math.Pi / 2},
			{"fdes.release", "The widest angle away from a wall that is no conflict, in rad.", &f.Release, 0, math.Pi},
			{"fdes.near", "The obstacle distance that calls most for avoidance, in m.", &f.Near, 0, 1},
			{"fdes.far", "The obstacle distance that no longer calls for it, in m.", &f.Far, 0, 1},
			{"fdes.least_ratio", "The ratio of subgoal distances that calls most for go-to-target.", &f.LeastRatio, 0, 0.99},
			{"fdes.conflict", "The angle to avoid-obstacle that is full conflict, in rad.", &f.Conflict, 0.01, math.Pi},
			{"fdes.subgoal_reach", "The distance at which a subgoal is dropped, in m.", &f.SubgoalReach, 0.05, 10},
			{"fdes.speed", "The speed at full confidence, in m/s.", &f.Speed, 0.02, 5},
			{"fdes.turn_gain", "The turn rate for each radian of heading error, in 1/s.", &f.TurnGain, 0.05, 20},
			// The driver stops a robot whose commands are 0.2 s apart.
			{"fdes.period", "The sampling period at full confidence, in s.", &f.Period, 0.01, 0.15},
			{"fdes.least_modulation", "The least share of speed and period that doubt leaves; 1 is no modulation.", &f.LeastModulation, 0.05, 1},
		},
	}[method]
}

// Number returns the constant's value, or false if it is a word.
func (c Constant) Number() (float64, bool) {
	switch value := c.Value.(type) {
	case *float64:
		return *value, true
	case *int:
		return float64(*value), true
	}
	return 0, false
}

// Check reports a value that is out of range.
func (c Constant) Check() error {
	if word, ok := c.Value.(*string); ok && !slices.Contains(mnn.SystemNames(), *word) {
		return fmt.Errorf("%q is not one of %s", *word, strings.Join(mnn.SystemNames(), ", "))
	}
	if x, ok := c.Number(); ok && !(c.Low <= x && x <= c.High) {
		return fmt.Errorf("%g is not from %.4g to %.4g", x, c.Low, c.High)
	}
	return nil
}

// Validate reports the first constant that its method could not run with.
func (p *Papers) Validate() error {
	for _, c := range slices.Concat(p.Constants(MNN), p.Constants(FDES)) {
		if err := c.Check(); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	if p.FDES.Near >= p.FDES.Far {
		return fmt.Errorf("fdes.near, %g, must be less than fdes.far, %g", p.FDES.Near, p.FDES.Far)
	}
	return nil
}

// Set changes a method's constants by assignments of the form NAME=VALUE.
func (p *Papers) Set(method Method, assignments ...string) error {
	constants := p.Constants(method)
	var names []string
	for _, c := range constants {
		names = append(names, c.Name)
	}
	for _, assignment := range assignments {
		name, text, _ := strings.Cut(assignment, "=")
		i := slices.Index(names, strings.TrimSpace(name))
		switch {
		case len(names) == 0:
			return fmt.Errorf("cannot set %s: only the methods mnn and fdes have constants to set", name)
		case i < 0:
			return fmt.Errorf("the method %s has no constant %q; it has %s", method, name, strings.Join(names, ", "))
		}
		if err := constants[i].parse(strings.TrimSpace(text)); err != nil {
			return fmt.Errorf("%s: %w; write NAME=VALUE", names[i], err)
		}
	}
	return p.Validate()
}

func (c Constant) parse(text string) (err error) {
	switch value := c.Value.(type) {
	case *string:
		*value = text
	case *int:
		if *value, err = strconv.Atoi(text); err != nil {
			return fmt.Errorf("%q is not a whole number", text)
		}
	case *float64:
		if *value, err = strconv.ParseFloat(text, 64); err != nil {
			return fmt.Errorf("%q is not a number", text)
		}
	}
	return nil
}
