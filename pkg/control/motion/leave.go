package motion

import (
	"math"

	"modnav/pkg/geom"
)

const (
	leavingSpeed                     = 0.1
	sharpestLeaving, gentlestLeaving = 2.0, 0.05 // radians a metre

	// An arc is begun only if it leads some way, and is then followed to its end, so that the robot does not dither.
	begin, carryOn = 0.3, 0.05 // metres

	// secondHearing is how long a robot that is held up waits for its rangers to tell noise from an obstacle.
	secondHearing = 4.5
)

// A departure takes a long body away from a wall that is alongside, on the sharpest arc that its trailing end has
// room for. The wall is one that rangers have measured, or one beside which a robot with a blind rear sets off: by
// simpler manoeuvres it would back up to the edge of what it has seen, and stick there.
type departure struct {
	begun  bool
	side   float64 // of the wall at which a robot with a blind rear set off, until it is clear: 1 is left, -1 right
	speed  float64 // of the present arc, or 0
	waited float64
}

// steer returns the next command, and false where there is no such wall, or other manoeuvres should be tried.
func (d *departure) steer(s *CollisionChecker, blindBehind bool, elapsed float64) (geom.Velocity, bool) {
	if !d.begun && blindBehind && s.robot.Footprint.Corners() != nil {
		d.side = s.crampedSide()
	}
	if d.begun = true; s.nearest > s.robot.Footprint.Reach()+turnGap {
		d.side = 0
	}
	side := d.side
	if len(s.wall) > 0 {
		side = math.Copysign(1, s.wall[len(s.wall)/2].Y)
	}
	if side == 0 {
		d.speed = 0
		return geom.Velocity{}, false
	}
	for _, length := range [...]float64{begin, carryOn} {
		if arc, found := arcAway(s, side, d.speed, length); found {
			d.waited = 0
			return arc, true
		}
	}
	if d.waited += elapsed; d.speed != 0 && len(s.wall) > 0 && d.waited < secondHearing {
		return geom.Velocity{}, true
	}
	speed := leavingSpeed
	if len(s.wall) > 0 {
		speed = creep // so that a step in the wall is heard several times before it is reached
	}
	for _, d.speed = range [...]float64{speed, -speed} {
		if arc, found := arcAway(s, side, d.speed, begin); found && (d.speed > 0 || !blindBehind) {
			return arc, true
		}
	}
	// This near, only a measured wall can be trusted, so no other manoeuvre is tried.
	d.speed = 0
	return geom.Velocity{}, leastGap(s.wall) < tightMargin.Still
}

// arcAway returns the sharpest arc away from a side that can be followed for a length. It takes a gentler one to
// keep more than the least margin.
func arcAway(s *CollisionChecker, side, speed, length float64) (arc geom.Velocity, found bool) {
	if speed = s.robot.Limit(geom.Velocity{Speed: speed}).Speed; speed == 0 {
		return geom.Velocity{}, false
	}
	for _, extra := range [...]float64{0.012, 0.005, 0} {
		margin, gentlest := Margin{Still: tightMargin.Still + extra, PerSpeed: tightMargin.PerSpeed}, gentlestLeaving
		if extra > 0 || len(s.wall) > 0 && length > carryOn { // a long slide is at the mercy of every bump
			gentlest = gentleBend / 2.2
		}
		for bend := sharpestLeaving; bend > gentlest; bend *= 0.7 {
			if arc = s.robot.Limit(geom.Velocity{Speed: speed, TurnRate: -side * bend * speed}); s.Allows(arc, length/math.Abs(arc.Speed), margin) {
				return arc, true
			}
		}
	}
	return geom.Velocity{}, false
}

// crampedSide is 1 if an obstacle is close beside the body on the left, -1 on the right, and 0 on both or neither.
func (s *CollisionChecker) crampedSide() float64 {
	const closeBy = 0.05
	var left, right float64
	for _, p := range s.solid {
		switch {
		case p.gap > closeBy || math.Abs(p.Y) < s.robot.Footprint.HalfWidth():
		case p.Y > 0:
			left = 1
		default:
			right = 1
		}
	}
	return left - right
}
