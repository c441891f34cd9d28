// Package robot describes a differential-drive robot as the nodes know it: its body and its limits.
package robot

import "modnav/pkg/geom"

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

// StoppingDistance is how far the robot travels from a speed once it decides to stop.
func (r *Robot) StoppingDistance(speed float64) float64 {
	return speed*r.CommandDelay + speed*speed/(2*r.MaxAcceleration)
}

// Limit clips a velocity to what the base allows.
func (r *Robot) Limit(v geom.Velocity) geom.Velocity {
	return geom.Velocity{
		Speed:    geom.Clamp(v.Speed, -r.MaxReverseSpeed, r.MaxSpeed),
		TurnRate: geom.Clamp(v.TurnRate, -r.MaxTurnRate, r.MaxTurnRate),
	}
}

// Approach returns the base's velocity after it has accelerated towards a command for the given time.
func (r *Robot) Approach(now, command geom.Velocity, seconds float64) geom.Velocity {
	speed, turn := r.MaxAcceleration*seconds, r.MaxTurnAcceleration*seconds
	return geom.Velocity{
		Speed:    geom.Clamp(command.Speed, now.Speed-speed, now.Speed+speed),
		TurnRate: geom.Clamp(command.TurnRate, now.TurnRate-turn, now.TurnRate+turn),
	}
}
