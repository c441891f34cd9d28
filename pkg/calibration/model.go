package calibration

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// Trait is one number of a base's response to commands.
type Trait int

// The traits. The delay is the response time less the lag: gentle driving shows their sum well, and each of them badly.
const (
	ResponseTime Trait = iota
	MotorLag
	Acceleration
	Braking
	TurnAcceleration
	TopSpeed
	TopReverseSpeed
	TopSideSpeed
	TopTurnRate
	TurnRadius
	CommandTimeout
	// halfTrack is above 0 for a base that slows the whole command until its faster wheel is within the top speed.
	halfTrack
	// The gains are the odometry's velocity for each unit of the command.
	SpeedGain
	SideGain
	TurnGain
	traits
)

const (
	longestResponse = 1.5
	// longestTimeout stands for none.
	longestTimeout = 60.0
	narrowestTrack = 0.02
	// forgetting is the time in which a prediction forgets its start, and so also a push or a stall.
	forgetting = 0.5
)

// A model has a number for each trait. Those that are ratios by nature are held as logarithms.
type model [traits]float64

func (t Trait) logarithmic() bool { return t >= Acceleration && t <= CommandTimeout }

func (m *model) get(t Trait) float64 {
	if t.logarithmic() {
		return math.Exp(m[t])
	}
	return m[t]
}

func (m *model) set(t Trait, value float64) {
	m[t] = value
	if t.logarithmic() {
		m[t] = math.Log(value)
	}
}

func modelOf(r *robot.Robot) (m model) {
	for t, value := range [traits]float64{
		ResponseTime: r.ResponseTime(), MotorLag: r.MotorLag,
		Acceleration: r.MaxAcceleration, Braking: r.MaxAcceleration, TurnAcceleration: r.MaxTurnAcceleration,
		TopSpeed: r.MaxSpeed, TopReverseSpeed: r.MaxReverseSpeed, TopSideSpeed: r.MaxSideSpeed, TopTurnRate: r.MaxTurnRate,
		TurnRadius: r.MinTurnRadius, CommandTimeout: longestTimeout, SpeedGain: 1, SideGain: 1, TurnGain: 1,
	} {
		m.set(Trait(t), value)
	}
	return m
}

// unknownsOf holds the traits that a kind of base lacks at what its file says.
func unknownsOf(r *robot.Robot) []unknown {
	described, list := modelOf(r), make([]unknown, traits)
	for t := range traits {
		switch {
		case math.IsInf(described[t], -1) || t == SideGain && r.Drive() != robot.Mecanum || t == halfTrack && r.Drive() == robot.Car:
			list[t] = unknown{low: described[t], high: described[t]}
		case t == CommandTimeout:
			list[t] = unknown{low: math.Log(0.1), high: described[t], step: 0.02}
		case t.logarithmic():
			list[t] = unknown{low: min(described[t], math.Log(0.02)), high: max(described[t], math.Log(100)), step: 0.02}
		case t >= SpeedGain:
			list[t] = unknown{low: -4, high: 4, step: 0.01}
		default:
			list[t] = unknown{low: 0, high: max(longestResponse, 2*r.ResponseTime()), step: 0.005}
		}
	}
	return list
}

// A command was first sent at one time, and repeated without a pause until another.
type command struct {
	from, until float64
	geom.Velocity
}

// A sample is one velocity of the odometry.
type sample struct {
	time float64
	geom.Velocity
	fromPoses bool // a difference of two, which is rougher than a twist
	first     bool // nothing is known of the time before it
}

// A predictor drives the stack's model of a base by the commands, and keeps it near the samples.
type predictor struct {
	base                           robot.Robot
	acceleration, braking, timeout float64
	halfTrack                      float64
	gain                           geom.Velocity

	time     float64
	velocity geom.Velocity
	next     int // the first command that the base has yet to act on
}

func newPredictor(file *robot.Robot, m *model) predictor {
	p := predictor{
		base: *file, acceleration: m.get(Acceleration), braking: m.get(Braking), timeout: m.get(CommandTimeout), halfTrack: m[halfTrack],
		gain: geom.Velocity{Speed: m[SpeedGain], Side: m[SideGain], TurnRate: m[TurnGain]},
	}
	b := &p.base
	b.MotorLag = min(m[MotorLag], m[ResponseTime])
	b.CommandDelay = m[ResponseTime] - b.MotorLag
	b.MaxTurnAcceleration = m.get(TurnAcceleration)
	b.MinTurnRadius = m.get(TurnRadius)
	b.MaxSpeed, b.MaxReverseSpeed = m.get(TopSpeed), m.get(TopReverseSpeed)
	b.MaxSideSpeed, b.MaxTurnRate = m.get(TopSideSpeed), m.get(TopTurnRate)
	return p
}

// miss moves on to a sample, and returns by how much that exceeds the prediction. A rough sample counts for less.
func (p *predictor) miss(commands []command, s *sample) geom.Velocity {
	share := 1.0
	if !s.first {
		share = min(1, (s.time-p.time)/forgetting)
		p.advance(commands, s.time)
	}
	v, g := &p.velocity, &p.gain
	miss := geom.Velocity{Speed: s.Speed - g.Speed*v.Speed, Side: s.Side - g.Side*v.Side, TurnRate: s.TurnRate - g.TurnRate*v.TurnRate}
	undo := func(gain float64) float64 { return share * gain / max(gain*gain, 0.1) }
	v.Speed += undo(g.Speed) * miss.Speed
	v.Side += undo(g.Side) * miss.Side
	v.TurnRate += undo(g.TurnRate) * miss.TurnRate
	p.time = s.time
	if s.first {
		return geom.Velocity{}
	}
	if s.fromPoses {
		const rougher = 3.0
		return miss.Scale(1 / rougher)
	}
	return miss
}

func (p *predictor) advance(commands []command, to float64) {
	delay := p.base.CommandDelay
	for p.time < to {
		for p.next < len(commands) && commands[p.next].from+delay <= p.time {
			p.next++
		}
		until, target := to, geom.Velocity{}
		if p.next < len(commands) {
			until = min(until, commands[p.next].from+delay)
		}
		if p.next > 0 {
			if expires := commands[p.next-1].until + delay + p.timeout; expires > p.time {
				until, target = min(until, expires), p.accept(commands[p.next-1].Velocity)
			}
		}
		p.base.MaxAcceleration = p.acceleration
		if now := p.velocity.Linear(); target.Linear().Sub(now).Dot(now) < 0 {
			p.base.MaxAcceleration = p.braking
		}
		p.velocity, p.time = p.base.Approach(p.velocity, target, until-p.time), until
	}
}

// accept returns what the base makes of a command.
func (p *predictor) accept(v geom.Velocity) geom.Velocity {
	if wheel := math.Abs(v.Speed) + p.halfTrack*math.Abs(v.TurnRate); p.halfTrack > narrowestTrack && wheel > p.base.MaxSpeed {
		v = v.Scale(p.base.MaxSpeed / wheel)
	}
	return p.base.Limit(v)
}
