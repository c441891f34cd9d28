// Package fdes blends behaviours with fuzzy discrete event systems, after Huq, Mann and Gosine, "Behavior-modulation
// technique in mobile robotics using fuzzy discrete event system" (2006).
//
// Each behaviour proposes a heading. Each of its inputs drives a fuzzy automaton, and together those drive the
// behaviour's own. An arbiter picks the most active behaviour, favours those that point the same way and suppresses
// the rest; the states that result are the weights of a vector sum. Observability and controllability say how vague
// and how abrupt the decision was, so that the caller can slow down when in doubt.
//
// Coordinator does that for any behaviours. Navigator is the paper's robot, with its three.
//
// Automata count cycles, not seconds. Angles are radians, in any one frame. Step does not allocate.
package fdes

import (
	"errors"
	"fmt"
	"math"

	"modnav/pkg/geom"
)

// cancelled is the length under which a weighted sum of unit vectors has no direction.
const cancelled = 1e-6

// Constants shape the automata and the arbiter.
type Constants struct {
	// States is the number of activity levels, and of events. The paper uses 3.
	States int
	// Cooperation is the widest angle from the winner's heading at which another behaviour is favoured with it.
	Cooperation float64
	// Residual, in [0, 1], is the share of its strength that an event keeps when the arbiter favours another.
	Residual float64
	// StartDoubt, in [0, 1), is the possibility of every level but the middle one at the start.
	StartDoubt float64
	// Adaptation is not part of the paper, and is off by default.
	Adaptation Adaptation `json:",omitzero"`
}

// DefaultConstants returns the paper's three states, with our choice of the constants that it does not give.
func DefaultConstants() Constants {
	return Constants{States: 3, Cooperation: 30 * math.Pi / 180, Residual: 0.25, StartDoubt: 0.1}
}

// Validate reports the first constant that is out of range.
func (c Constants) Validate() error {
	switch {
	case c.States < 2 || c.States > 64:
		return fmt.Errorf("the number of states must be 2 to 64, not %d", c.States)
	case !(c.Cooperation >= 0 && c.Cooperation <= math.Pi):
		return fmt.Errorf("the cooperation angle must be 0 to pi radians, not %g", c.Cooperation)
	case !(c.Residual >= 0 && c.Residual <= 1):
		return fmt.Errorf("the residual strength must be 0 to 1, not %g", c.Residual)
	case !(c.StartDoubt >= 0 && c.StartDoubt < 1):
		return fmt.Errorf("the starting doubt must be at least 0 and under 1, not %g", c.StartDoubt)
	}
	return c.Adaptation.validate()
}

// A Behaviour is a named source of headings, with the inputs that decide how active it is.
//
// A suppressed behaviour can rise only one level in a cycle, so whatever its priority it cannot displace a winner
// whose inputs still call for the highest level. What makes one behaviour rise should make its rivals fall.
type Behaviour struct {
	Name   string
	Inputs []Input
}

// A Proposal is what one behaviour offers in one cycle.
type Proposal struct {
	Heading float64
	// Absent says that the behaviour has no heading to offer, as does a Heading that is not finite. It then can
	// neither win nor cooperate and has no weight, but its automata still run.
	Absent bool
	// Readings holds one reading for each of the behaviour's inputs, in their order.
	Readings []Reading
}

func (p Proposal) present() bool {
	return !p.Absent && geom.Finite(p.Heading)
}

// A Verdict is what became of one behaviour in one cycle. Every number is in [0, 1].
type Verdict struct {
	// Activity is the weight that the behaviour's own inputs call for, before the arbiter.
	Activity float64
	// Favoured is true for the winner and for those that cooperate with it.
	Favoured bool
	// Weight is its weight in the vector sum.
	Weight float64
	// Observability falls as the state grows vague, and Controllability as it changes abruptly.
	Observability, Controllability float64
}

// A Decision is the outcome of one cycle.
type Decision struct {
	// Heading is the direction of the weighted sum, in [-pi, pi]; if that has none, the heading given to Step.
	Heading float64
	// Winner indexes the behaviour that the arbiter chose. It is -1 if all are absent, and in Unmodulated mode.
	Winner int
	// Verdicts has one entry for each behaviour. The next Step overwrites it.
	Verdicts []Verdict
	// Observability and Controllability are the means over the behaviours.
	Observability, Controllability float64
}

// Confidence is mean observability times mean controllability, by which the paper scales speed and period.
func (d Decision) Confidence() float64 { return d.Observability * d.Controllability }

// automata are the two levels of one behaviour.
type automata struct {
	inputs    []State   // one for each input
	shifts    []float64 // of each input's limits, by adaptation
	own       State
	events    State   // the mean of inputs
	p         float64 // the observability of events
	predicted int     // the level that own would reach unarbitrated
}

// A Coordinator holds the automata of a fixed list of behaviours. It is not safe for concurrent use.
type Coordinator struct {
	mode       Mode
	constants  Constants
	behaviours []Behaviour
	automata   []automata
	verdicts   []Verdict
	strengths  State // scratch
	next       State // scratch
}

// New returns a coordinator for behaviours, which are listed in rising priority.
func New(mode Mode, constants Constants, behaviours ...Behaviour) (*Coordinator, error) {
	if err := errors.Join(mode.Validate(), constants.Validate()); err != nil {
		return nil, err
	}
	if len(behaviours) == 0 {
		return nil, errors.New("a coordinator needs at least one behaviour")
	}
	state := func() State { return make(State, constants.States) }
	c := &Coordinator{
		mode: mode, constants: constants, behaviours: behaviours,
		verdicts: make([]Verdict, len(behaviours)), strengths: state(), next: state(),
	}
	for _, b := range behaviours {
		if len(b.Inputs) == 0 {
			return nil, fmt.Errorf("behaviour %s needs at least one input", b.Name)
		}
		a := automata{own: state(), events: state(), shifts: make([]float64, len(b.Inputs))}
		for _, in := range b.Inputs {
			if span := in.Active - in.Idle; span == 0 || !geom.Finite(span) {
				return nil, fmt.Errorf("input %s of %s needs two different, finite ends, not %g and %g", in.Name, b.Name, in.Idle, in.Active)
			}
			a.inputs = append(a.inputs, state())
		}
		c.automata = append(c.automata, a)
	}
	c.Reset()
	return c, nil
}

// Behaviours returns the behaviours given to New.
func (c *Coordinator) Behaviours() []Behaviour { return c.behaviours }

// NewProposals returns a list of the shape that Step takes, for the caller to fill in every cycle.
func (c *Coordinator) NewProposals() []Proposal {
	proposals := make([]Proposal, len(c.behaviours))
	for i, b := range c.behaviours {
		proposals[i].Readings = make([]Reading, len(b.Inputs))
	}
	return proposals
}

// Reset puts every automaton back at its start, the middle level, and every limit where it was given.
func (c *Coordinator) Reset() {
	start := c.next
	for level := range start {
		start[level] = c.constants.StartDoubt
	}
	start[len(start)/2] = 1
	if c.crisp() {
		start.sharpen()
	}
	for _, a := range c.automata {
		copy(a.own, start)
		clear(a.shifts)
		for _, s := range a.inputs {
			copy(s, start)
		}
	}
}

// Step runs one cycle. The robot's present heading is kept if the behaviours cancel or all are absent.
// It panics unless proposals has the shape that NewProposals gives.
func (c *Coordinator) Step(heading float64, proposals []Proposal) Decision {
	d := Decision{Heading: heading, Winner: -1, Verdicts: c.verdicts}
	if c.mode == Unmodulated {
		for i := range c.verdicts {
			c.verdicts[i] = Verdict{Activity: 1, Weight: 1, Observability: 1, Controllability: 1}
		}
	} else {
		for i := range c.automata {
			c.predict(i, proposals[i].Readings)
		}
		d.Winner = c.arbitrate(proposals)
		for i := range c.automata {
			c.modulate(i, d.Winner, proposals)
		}
	}

	var x, y float64
	for i := range c.verdicts {
		v := &c.verdicts[i]
		d.Observability += v.Observability
		d.Controllability += v.Controllability
		if !proposals[i].present() {
			v.Weight = 0
			continue
		}
		sin, cos := math.Sincos(proposals[i].Heading)
		x, y = x+v.Weight*cos, y+v.Weight*sin
	}
	d.Observability /= float64(len(c.verdicts))
	d.Controllability /= float64(len(c.verdicts))
	if math.Hypot(x, y) >= cancelled {
		d.Heading = math.Atan2(y, x)
	}
	return d
}

func (c *Coordinator) crisp() bool { return c.mode != Fuzzy }

// predict moves the input automata of behaviour i, and works out where they would take its own.
func (c *Coordinator) predict(i int, readings []Reading) {
	a := &c.automata[i]
	clear(a.events)
	share, trust := 1/float64(len(a.inputs)), 0.0
	for j, s := range a.inputs {
		p := c.observability(readings[j])
		trust += p
		if value := readings[j].Value; !math.IsNaN(value) {
			in := c.behaviours[i].Inputs[j]
			in.shifted(a.shifts[j]).Memberships(value, c.strengths)
			a.shifts[j] = c.constants.Adaptation.follow(in, a.shifts[j], value, p)
			if c.crisp() {
				c.strengths.sharpen()
			}
			s.advance(c.next, c.strengths, p)
			copy(s, c.next)
		}
		for level, possibility := range s {
			a.events[level] += possibility * share
		}
	}
	a.p = trust / float64(len(a.inputs))
	if c.crisp() {
		a.events.sharpen()
	}
	a.own.advance(c.next, a.events, a.p)
	a.predicted = c.next.Level()
	c.verdicts[i].Activity = c.next.Weight()
}

func (c *Coordinator) observability(r Reading) float64 {
	switch {
	case c.crisp():
		return 1
	case math.IsNaN(r.Value) || math.IsNaN(r.Observability):
		return 0
	}
	return geom.Clamp(r.Observability, 0, 1)
}

// arbitrate returns the behaviour of highest priority among those predicted to be most active, or -1.
func (c *Coordinator) arbitrate(proposals []Proposal) int {
	winner, level := -1, 0
	for i := range c.automata {
		if predicted := c.automata[i].predicted; proposals[i].present() && predicted >= level {
			winner, level = i, predicted
		}
	}
	return winner
}

// modulate moves the automaton of behaviour i towards the winner's level if it is favoured, and down if not.
func (c *Coordinator) modulate(i, winner int, proposals []Proposal) {
	a, v := &c.automata[i], &c.verdicts[i]
	v.Favoured = i == winner || c.mode != Arbitration && proposals[i].present() &&
		math.Cos(proposals[i].Heading-proposals[winner].Heading) >= math.Cos(c.constants.Cooperation)-tie

	clear(c.strengths)
	if !c.crisp() {
		for level, strength := range a.events {
			c.strengths[level] = c.constants.Residual * strength
		}
	}
	favoured := 0
	if v.Favoured {
		favoured = c.automata[winner].predicted
	}
	c.strengths[favoured] = 1

	a.own.advance(c.next, c.strengths, a.p)
	v.Weight = c.next.Weight()
	v.Observability = c.next.observability()
	v.Controllability = a.own.controllability(c.next)
	if c.mode == Arbitration && i != winner {
		v.Weight = 0
	}
	copy(a.own, c.next)
}
