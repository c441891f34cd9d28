package motion

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// Pursue returns the velocity that the pilot would ask for in open space, with its heading off by an angle,
// so that a behaviour can foresee where its advice would lead.
func Pursue(r *robot.Robot, offset, pace float64) geom.Velocity {
	return r.Limit(geom.Velocity{Speed: pace * paceShare(offset), TurnRate: turnRate(r, offset)})
}

// paceShare is how much of its pace the robot keeps with its heading off by an angle.
func paceShare(offset float64) float64 {
	off := offset / stopToTurn
	return max(0, 1-off*off)
}

// TurnLag is how long the robot runs on along its old course before a new heading tells.
func TurnLag(r *robot.Robot) float64 { return 0.36 / math.Sqrt(r.MaxTurnAcceleration) }

// turnRate closes an angle as fast as the base can without overshooting.
func turnRate(r *robot.Robot, offset float64) float64 {
	gain := min(1.7*math.Sqrt(r.MaxTurnAcceleration), 0.25/TickPeriod(r))
	size := math.Abs(offset)
	return math.Copysign(min(gain*size, math.Sqrt(1.4*r.MaxTurnAcceleration*size)), offset)
}
