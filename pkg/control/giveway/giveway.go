// Package giveway is the behaviour that keeps a robot out of the way of movers who will not keep out of its.
//
// It imagines simple manoeuvres, each a heading and a pace held for a while before the robot carries on, and
// prices each in seconds: the time that it loses, and the risk that it runs. Carrying on is one of them, so the
// behaviour is silent unless something is better. It does not allocate once it has seen its largest scene.
package giveway

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/robot"
)

// Situation is what the behaviour decides on. Everything is in one frame.
type Situation struct {
	Time  float64
	Robot motion.State // when the next command will act, which is CommandDelay after Time
	// The robot wants to go Distance along Heading at Pace, as the start of a way of length Remaining. With no
	// pace it wants to stay.
	Heading, Distance, Remaining, Pace float64
	Arrived                            bool
	Points                             []geom.Vec // static obstacles
	Movers                             []tracking.Mover
}

// Advice is how to give way. The zero value means that there is no need.
type Advice struct {
	Heading float64 // of travel
	Pace    float64 // negative: tail first
	Urgency float64 // from 0 to 1
}

// A manoeuvre is held until a time, after which the robot carries on.
type manoeuvre struct{ heading, pace, until float64 }

var (
	// The manoeuvres that are tried: turns off the wanted heading, and shares of the top speed and of the horizon.
	swerves = [...]float64{0, 0.25, -0.25, 0.5, -0.5, 0.8, -0.8, 1.15, -1.15, 1.57, -1.57, 2.1, -2.1, 2.6, -2.6, math.Pi}
	paces   = [...]float64{1, 0.5}
	holds   = [...]float64{0.25, 0.5, 1}
	// Stopping and reversing turn from the way that the robot faces.
	pivots = [...]float64{0, 0.7, -0.7, 1.4, -1.4}
)

const (
	negligible = 0.02 // seconds of cost that are not worth a manoeuvre
	pressing   = 0.15 // and the saving at which urgency is full
	loyalty    = 0.97 // a new manoeuvre must cost under this share of the one under way
	alarm      = 1.25 // a rise in cost by this factor calls for every manoeuvre to be tried at once
)

// Behaviour advises one robot.
type Behaviour struct {
	scene
	chosen manoeuvre
	cost   float64 // of the chosen manoeuvre when last priced
	turn   int     // which of the holds is tried next
}

// New returns the behaviour for a robot.
func New(r *robot.Robot) *Behaviour { return &Behaviour{scene: scene{robot: r}} }

// Reset forgets the manoeuvre under way.
func (b *Behaviour) Reset() { b.chosen, b.cost = manoeuvre{until: math.Inf(-1)}, 0 }

// Advise is called once a control tick.
func (b *Behaviour) Advise(s *Situation) Advice {
	carryOn := manoeuvre{until: math.Inf(-1)}
	if !b.set(s) {
		b.Reset()
		return Advice{}
	}
	plain, risk := b.price(carryOn, math.Inf(1))
	if risk < negligible {
		b.Reset()
		return Advice{}
	}

	// Only the risk from movers is this behaviour's business, so no manoeuvre is needed to save more than that.
	best, least := carryOn, plain-negligible
	try := func(m manoeuvre, favour float64) {
		if cost, _ := b.price(m, least/favour); cost*favour < least {
			best, least = m, cost*favour
		}
	}
	if held := b.chosen; held.until > s.Time {
		try(held, loyalty)
		b.vary(held, try)
	}
	b.turn = (b.turn + 1) % len(holds)
	alarmed := least > alarm*b.cost
	for i, hold := range holds {
		if i == b.turn || alarmed {
			b.propose(s, s.Time+hold*b.horizon, try)
		}
	}
	if b.chosen, b.cost = best, least; best == carryOn {
		return Advice{}
	}
	return Advice{Heading: geom.Wrap(best.heading), Pace: best.pace, Urgency: min(1, min(risk, plain-least)/pressing)}
}

// vary tries small changes to a manoeuvre, so that it follows the scene smoothly.
func (b *Behaviour) vary(m manoeuvre, try func(manoeuvre, float64)) {
	for _, sign := range [...]float64{1, -1} {
		try(manoeuvre{m.heading + sign*0.08, m.pace, m.until}, loyalty)
		try(manoeuvre{m.heading, m.pace, m.until + sign*b.step}, loyalty)
		if m.pace >= 0 {
			try(manoeuvre{m.heading, geom.Clamp(m.pace+sign*b.robot.MaxSpeed/8, 0, b.robot.MaxSpeed), m.until}, loyalty)
		}
	}
}

func (b *Behaviour) propose(s *Situation, until float64, try func(manoeuvre, float64)) {
	for _, swerve := range swerves {
		for _, pace := range paces {
			try(manoeuvre{s.Heading + swerve, pace * b.robot.MaxSpeed, until}, 1)
		}
	}
	try(manoeuvre{s.Heading, 0, until}, 1)
	for _, pivot := range pivots {
		try(manoeuvre{s.Robot.Yaw + pivot, 0, until}, 1)
		if b.robot.MaxReverseSpeed > 0 {
			try(manoeuvre{s.Robot.Yaw + pivot + math.Pi, -b.robot.MaxReverseSpeed, until}, 1)
		}
	}
}
