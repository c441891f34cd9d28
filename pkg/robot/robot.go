// Package robot describes a differential-drive robot as the nodes know it: its body and its limits.
package robot

import (
	"math"

	"modnav/pkg/geom"
)

// Robot is what a real user's robot file says. The nodes learn of sensors from tf and from their messages.
type Robot struct {
	Name                string
	Footprint           geom.Footprint // about the turning centre
	MaxSpeed            float64
	MaxReverseSpeed     float64
	MaxTurnRate         float64
	MaxAcceleration     float64 // and braking
	MaxTurnAcceleration float64
	CommandDelay        float64 // from a command being sent to the base acting on it
	OdometryDrift       float64
	MotorLag            float64       // the time constant with which the wheels follow a command
	DeadBand            geom.Velocity // a command below this does not move the base
}

// ResponseTime is for how long the base, in effect, goes on as before once it is sent a new command.
func (r *Robot) ResponseTime() float64 { return r.CommandDelay + r.MotorLag }

// StoppingDistance is how far, at most, the robot travels from a speed once it decides to stop.
func (r *Robot) StoppingDistance(speed float64) float64 {
	return speed*r.ResponseTime() + speed*speed/(2*r.MaxAcceleration)
}

// Limit clips a velocity to what the base allows.
func (r *Robot) Limit(v geom.Velocity) geom.Velocity {
	return geom.Velocity{
		Speed:    geom.Clamp(v.Speed, -r.MaxReverseSpeed, r.MaxSpeed),
		TurnRate: geom.Clamp(v.TurnRate, -r.MaxTurnRate, r.MaxTurnRate),
	}
}

// OutsideDeadBand returns a command that the base will not ignore in part. A crawl or a slow spin is raised to the least
// that moves it. A slight turn while driving is dropped, since raising that would make the robot weave.
func (r *Robot) OutsideDeadBand(v geom.Velocity) geom.Velocity {
	if v.Speed != 0 {
		v.Speed = math.Copysign(max(math.Abs(v.Speed), r.DeadBand.Speed), v.Speed)
	}
	switch turn := math.Abs(v.TurnRate); {
	case turn == 0 || turn >= r.DeadBand.TurnRate:
	case v.Speed == 0 || turn > r.DeadBand.TurnRate/2:
		v.TurnRate = math.Copysign(r.DeadBand.TurnRate, v.TurnRate)
	default:
		v.TurnRate = 0
	}
	return r.Limit(v)
}

// Approach returns the base's velocity after it has followed a command for the given time.
func (r *Robot) Approach(now, command geom.Velocity, seconds float64) geom.Velocity {
	return geom.Velocity{
		Speed:    r.approach(now.Speed, command.Speed, r.MaxAcceleration, seconds),
		TurnRate: r.approach(now.TurnRate, command.TurnRate, r.MaxTurnAcceleration, seconds),
	}
}

// approach closes the gap at the full acceleration, until the motors' lag asks for less.
func (r *Robot) approach(now, command, acceleration, seconds float64) float64 {
	const settled = 0.002
	gap, knee := math.Abs(command-now), acceleration*r.MotorLag
	limited := geom.Clamp((gap-knee)/acceleration, 0, seconds)
	gap -= acceleration * limited
	if limited < seconds {
		gap /= 1 + lagging((seconds-limited)/r.MotorLag)
	}
	if !(gap >= settled) {
		return command
	}
	return command - math.Copysign(gap, command-now)
}

// lagging is exp(x) - 1, a little too small, at a fraction of the cost.
func lagging(x float64) float64 { return x * (1 + x*(0.5+x/6)) }
