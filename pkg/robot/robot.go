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
	MotorLag            float64       // the time constant with which the wheels follow a command
	DeadBand            geom.Velocity // a command below this does not move the base
	CommandTimeout      float64       // the silence after which the base stops by itself; 0 if it never does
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
	UpsideDown         bool // rolled by π about its x axis
	Clockwise          bool // reports its beams with a negative increment
}

// The values of RangerGroup.Kind.
const (
	Sonar    = "sonar"
	Infrared = "infrared"
)

// RangerGroup is a set of like sensors, each of which reads the nearest solid point in its cone.
type RangerGroup struct {
	Kind               string
	Poses              []geom.Pose
	Cone               float64 // the full angle
	MinRange, MaxRange float64
	Rate               float64 // of each sensor
	Noise              float64
	Dropout            float64
	MaxIncidence       float64 // a surface turned further than this from facing the sensor gives no echo; 0 if all do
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
