package motion

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// stopToTurn is the heading error at which a robot that can turns on the spot.
const stopToTurn = 1.2

// Pursue returns the velocity that makes for a heading which is off by an angle, at up to a speed.
func Pursue(r *robot.Robot, offset, speed float64) geom.Velocity {
	return r.Limit(geom.Velocity{Speed: speed * HeadingShare(r, offset), TurnRate: TurnRate(r, offset)})
}

// HeadingShare is how much of its speed the robot keeps with its heading off by an angle. A car must move to turn.
func HeadingShare(r *robot.Robot, offset float64) float64 {
	off := offset / stopToTurn
	if !r.Spins() {
		return max(0.4, 1-off*off)
	}
	return max(0, 1-off*off)
}

// TurnGain is the turn rate for each radian of a small heading error.
func TurnGain(r *robot.Robot) float64 {
	return min(1.7*math.Sqrt(r.MaxTurnAcceleration), 0.25/TickPeriod(r))
}

// TurnRate closes an angle as fast as the base can without overshooting.
func TurnRate(r *robot.Robot, offset float64) float64 {
	size := math.Abs(offset)
	return math.Copysign(min(TurnGain(r)*size, math.Sqrt(1.4*r.MaxTurnAcceleration*size)), offset)
}

// ArrivalSpeed is that from which the robot can stop gently within a distance.
func ArrivalSpeed(r *robot.Robot, distance float64) float64 {
	lag := r.ResponseTime() + 2*TickPeriod(r)
	braking := 0.8 * r.MaxAcceleration
	return min(3*distance, braking*(math.Sqrt(lag*lag+2*distance/braking)-lag))
}
