package motion

import (
	"math"

	"modnav/pkg/geom"
)

// Blindness says where no sensor looks.
type Blindness struct{ Behind, Beside bool }

// setOff drives a robot with a blind rear straight ahead until its tail has room that it has seen to swing in: it
// may have been switched on with its back to a wall. It reports false once that is done, or cannot be.
func (p *Pilot) setOff(s *CollisionChecker, offset, pace float64) (geom.Velocity, bool) {
	const gentleTurn, briskly = 0.3, 1.0 // a gentle turn swings the tail by less than the overlap allowed
	r := s.robot
	if p.underWay || pace <= 0 {
		return geom.Velocity{}, false
	}
	ahead := geom.Velocity{Speed: p.attainable(s, min(pace, briskly), 0)}
	p.underWay = !p.Blind.Behind || r.Footprint.Corners() == nil || s.roomAt(s.unseen, geom.Vec{}) > r.Footprint.Reach()
	if p.underWay || math.Abs(offset) < gentleTurn {
		return geom.Velocity{}, false
	}
	ahead = fastest(s, ahead, 3*TickPeriod(r))
	p.underWay = ahead.Speed < creep && s.start.Speed < creep
	return ahead, !p.underWay
}

// glance turns a robot that sees only straight ahead towards the unseen space that bars its way. It returns how
// long the turn takes, and 0 if there is nothing to look at.
func glance(s *CollisionChecker) (turn geom.Velocity, seconds float64) {
	const near, overshoot = 0.15, 0.1
	nearest, width := nearPoint{gap: near}, s.robot.Footprint.HalfWidth()+unseenOverlap
	for _, p := range s.unseen {
		if p.X > 0 && math.Abs(p.Y) < width && p.gap < nearest.gap {
			nearest = p
		}
	}
	turn = s.robot.Limit(geom.Velocity{TurnRate: math.Copysign(1, nearest.Y)})
	if nearest.gap == near || !s.Allows(turn, 3*TickPeriod(s.robot), tightMargin) {
		return geom.Velocity{}, 0
	}
	return turn, (math.Abs(nearest.Angle()) + overshoot) / math.Abs(turn.TurnRate)
}
