// Package robot describes a robot as the nodes know it: its body and its limits.
package robot

import (
	"cmp"
	"fmt"
	"math"

	"modnav/pkg/geom"
)

// Robot is what a real user's robot file says. The nodes learn of sensors from tf and from their messages.
type Robot struct {
	Name                string
	Footprint           geom.Footprint // about the turning centre
	Height              float64        // above the floor; 0 if it is not given
	MaxSpeed            float64
	MaxReverseSpeed     float64
	MaxSideSpeed        float64 // above 0 for a mecanum base
	MaxTurnRate         float64
	MinTurnRadius       float64 // above 0 for a car-like base
	MaxAcceleration     float64 // and braking, and sideways
	MaxTurnAcceleration float64
	CommandDelay        float64 // from a command being sent to the base acting on it
	OdometryDrift       float64
	MotorLag            float64       // the time constant with which the wheels follow a command
	DeadBand            geom.Velocity // a command below this does not move the base; its Speed holds sideways too
}

// Top is the height under which the robot does not fit: 2 m, unless it is given.
func (r *Robot) Top() float64 { return cmp.Or(r.Height, 2) }

// Drive is a kind of base.
type Drive string

// The kinds of base.
const (
	Differential Drive = "differential"
	Mecanum      Drive = "mecanum"
	Car          Drive = "car-like"
)

// Drive is the kind of base that the limits describe.
func (r *Robot) Drive() Drive {
	switch {
	case r.MinTurnRadius > 0:
		return Car
	case r.MaxSideSpeed > 0:
		return Mecanum
	default:
		return Differential
	}
}

// RequireDifferential refuses any other base on behalf of what needs one, which the message names.
func (r *Robot) RequireDifferential(what string) error {
	key := map[Drive]string{Mecanum: "max_side_speed", Car: "min_turn_radius"}[r.Drive()]
	if key == "" {
		return nil
	}
	return fmt.Errorf("%s has only a differential drive, and %s has a %s base (%s)", what, r.Name, r.Drive(), key)
}

// ResponseTime is for how long the base, in effect, goes on as before once it is sent a new command.
func (r *Robot) ResponseTime() float64 { return r.CommandDelay + r.MotorLag }

// StoppingDistance is how far, at most, the robot travels from a speed once it decides to stop.
func (r *Robot) StoppingDistance(speed float64) float64 {
	braking := r.MaxAcceleration
	if r.Drive() == Car { // on its tightest bend it slows no faster than its turn does
		braking = min(braking, r.MaxTurnAcceleration*r.MinTurnRadius)
	}
	return speed*r.ResponseTime() + speed*speed/(2*braking)
}

// TurnLimit is the fastest that the base can turn at a speed.
func (r *Robot) TurnLimit(speed float64) float64 {
	if r.Drive() == Car {
		return min(r.MaxTurnRate, math.Abs(speed)/r.MinTurnRadius)
	}
	return r.MaxTurnRate
}

// Limit clips a velocity to what the base allows.
func (r *Robot) Limit(v geom.Velocity) geom.Velocity {
	speed := geom.Clamp(v.Speed, -r.MaxReverseSpeed, r.MaxSpeed)
	turn := r.TurnLimit(speed)
	return geom.Velocity{
		Speed:    speed,
		TurnRate: geom.Clamp(v.TurnRate, -turn, turn),
		Side:     geom.Clamp(v.Side, -r.MaxSideSpeed, r.MaxSideSpeed),
	}
}

// OutsideDeadBand returns a command that the base will not ignore in part. A crawl or a slow spin is raised to the
// least that moves it. A slight turn or slant while driving is dropped, since raising that would make the robot weave.
func (r *Robot) OutsideDeadBand(v geom.Velocity) geom.Velocity {
	band, sidling := r.DeadBand, math.Abs(v.Side) > math.Abs(v.Speed)
	speed := outside(v.Speed, band.Speed, !sidling)
	if r.Drive() == Car && v.Speed != 0 {
		v.TurnRate *= speed / v.Speed // the wheels stay at their angle
	}
	v.TurnRate = outside(v.TurnRate, band.TurnRate, v.Linear() == geom.Vec{})
	v.Speed, v.Side = speed, outside(v.Side, band.Speed, sidling)
	v = r.Limit(v)
	if math.Abs(v.TurnRate) < band.TurnRate { // a car that is too slow to turn so fast
		v.TurnRate = 0
	}
	return v
}

// outside takes one part of a command to the nearer edge of its dead band, or to the outer if it is the chief part.
func outside(part, band float64, chief bool) float64 {
	switch size := math.Abs(part); {
	case size == 0 || size >= band:
		return part
	case chief || size > band/2:
		return math.Copysign(band, part)
	default:
		return 0
	}
}

// Approach returns the base's velocity after it has followed a command for the given time.
func (r *Robot) Approach(now, command geom.Velocity, seconds float64) geom.Velocity {
	next := geom.Velocity{
		Speed:    r.approach(now.Speed, command.Speed, r.MaxAcceleration, seconds),
		TurnRate: r.approach(now.TurnRate, command.TurnRate, r.MaxTurnAcceleration, seconds),
	}
	if now.Side != 0 || command.Side != 0 {
		next.Side = r.approach(now.Side, command.Side, r.MaxAcceleration, seconds)
	}
	if r.Drive() == Car {
		return r.steer(now, next, seconds)
	}
	return next
}

// steer keeps a car within its turning radius while its velocity changes. Its turn builds up no faster than its speed
// allows, and its speed falls no faster than its turn can.
func (r *Robot) steer(now, next geom.Velocity, seconds float64) geom.Velocity {
	leastTurn := math.Abs(now.TurnRate) - r.MaxTurnAcceleration*seconds
	least := math.Copysign(min(math.Abs(now.Speed), leastTurn*r.MinTurnRadius), now.Speed)
	if leastTurn > 0 && (next.Speed-least)*now.Speed < 0 {
		next.Speed = least
	}
	turn := r.TurnLimit(next.Speed)
	next.TurnRate = geom.Clamp(next.TurnRate, -turn, turn)
	return next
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
