// Package robot describes a differential-drive robot: its body, its limits and, for simulation, its sensors.
// Every number that the navigator needs is derived from this description.
package robot

import "modnav/pkg/geom"

// Robot is the content of a robot file.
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
	Lidars              []Lidar
	Rangers             []RangerGroup
}

// Lidar is a planar scanner whose first and last beams lie on the edges of FOV.
type Lidar struct {
	Pose               geom.Pose
	FOV                float64
	Beams              int
	MinRange, MaxRange float64
	Rate               float64
	Noise              float64
}

// RangerGroup is a set of like sensors, each of which reads the nearest solid point in its cone.
type RangerGroup struct {
	Kind               string // "sonar" or "infrared"
	Poses              []geom.Pose
	Cone               float64 // the full angle
	MinRange, MaxRange float64
	Rate               float64 // of each sensor
	Noise              float64
	Dropout            float64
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
