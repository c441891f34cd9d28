package motion

import (
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// Pursue returns the velocity that the pilot would ask for in open space, with its heading off by an angle,
// so that a behaviour can foresee where its advice would lead.
func Pursue(r *robot.Robot, offset, pace float64) geom.Velocity {
	share := 1 - offset*offset/(stopToTurn*stopToTurn)
	return r.Limit(geom.Velocity{Speed: pace * geom.Clamp(share, 0, 1), TurnRate: turnRate(r, offset)})
}
