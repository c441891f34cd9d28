package trajectory

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// LegSlack is how near to the end of a leg counts as there.
const LegSlack = 0.004

// Progress is how far along a path the robot is.
type Progress struct {
	segment int
	along   float64
	aside   float64 // to the left of the way that the segment leads
}

// Finished reports whether the path has no more to offer.
func (p *Path) Finished(at Progress) bool { return at.segment == p.last() }

// Exact reports whether the body's heading matters where the robot is.
func (p *Path) Exact(at Progress) bool { return p.gear(at.segment) != robot.Free }

// forwards reports whether the robot is to drive forwards where it is.
func (p *Path) forwards(at Progress) bool { return p.gear(at.segment) <= robot.Forward }

// Remaining is the length that is left.
func (p *Path) Remaining(at Progress) float64 { return p.points[p.last()].along - at.along }

// timeToGo is how long the rest of the path takes.
func (p *Path) timeToGo(at Progress) float64 {
	here := &p.points[at.segment]
	return here.toGo - (at.along-here.along)/here.speed
}

// Advance moves on to where a robot now is, in the path's frame.
func (p *Path) Advance(at Progress, s *motion.State) Progress {
	for ; at.segment < p.last(); at.segment++ {
		here, next := &p.points[at.segment], &p.points[at.segment+1]
		offset := next.Position().Sub(s.Position())
		left, speed := offset.Dot(here.onwards), motion.Travel(s.Velocity)
		at.aside = offset.Cross(here.onwards)
		if next.Gear == robot.Spin {
			lever := math.Copysign(p.robot.Footprint.Reach(), next.Yaw-here.Yaw)
			left, speed = lever*geom.Wrap(next.Yaw-s.Yaw), math.Abs(lever*s.TurnRate)
		}
		at.along = next.along - left
		if here.legEnd == at.segment+1 {
			left -= LegSlack + min(speed, 2*motion.Creep)*(p.robot.MotorLag+motion.TickPeriod(p.robot)/2)
		}
		// The end of a free route is a place to be reached, not a line to be crossed.
		if left > 0 || next.Gear == robot.Free && at.segment+1 == p.last() {
			break
		}
	}
	return at
}

// track returns the command that follows the path, or a line shifted to its left. Lead is for
// how long the robot will go on turning as it does now.
func (p *Path) track(at Progress, s *motion.State, shift, lead float64) (geom.Velocity, Limit) {
	if p.Finished(at) {
		return geom.Velocity{}, AtGoal
	}
	switch p.gear(at.segment) {
	case robot.Free:
		return p.pursue(at, s, shift, lead)
	case robot.Spin:
		return p.spin(at, s, lead), Manoeuvring
	case robot.Sideways:
		return p.sidestep(at, s), Manoeuvring
	default:
		return p.follow(at, s, shift, lead), Manoeuvring
	}
}

// pursue makes for the farthest point of the route that it can reach in a straight line.
func (p *Path) pursue(at Progress, s *motion.State, shift, lead float64) (geom.Velocity, Limit) {
	r, here := p.robot, &p.points[at.segment]
	speed := math.Abs(s.Speed)
	shortest := r.Footprint.Reach() + 0.15*speed
	look := min(p.sightFrom(at.segment), shortest+0.2+0.2*speed+3*math.Abs(at.aside))
	// Where the way is hardly wider than the body, even the shortest look would cut a corner.
	look = max(look, shortest*min(1, here.sway/leastSway))
	segment, share := p.ahead(at.segment, max(at.along, here.along)+look)
	from, to := &p.points[segment], &p.points[segment+1]
	shift = p.faded(shift, at, look)
	aim := from.Position().Lerp(to.Position(), share).Add(geom.Vec{X: -from.onwards.Y, Y: from.onwards.X}.Scale(shift))
	offset := geom.Wrap(aim.Sub(s.Position()).Angle() - s.Yaw - lead*s.TurnRate)
	limit := FullSpeed
	if here.speed < r.MaxSpeed {
		limit = Bend
	}
	if motion.HeadingShare(r, offset) < 0.8 {
		limit = Turning
	}
	return motion.Pursue(r, offset, p.speedAt(at, s)), limit
}

// faded is what is left of a shift near the end of a leg, for a robot that needs a distance to undo it.
func (p *Path) faded(shift float64, at Progress, distance float64) float64 {
	end := &p.points[p.points[at.segment].legEnd]
	return shift * geom.Clamp((end.along-at.along)/distance-1, 0, 1)
}

// speedAt is the route's speed, and that from which the robot can stop at the end of the leg.
func (p *Path) speedAt(at Progress, s *motion.State) float64 {
	here := &p.points[at.segment]
	end := &p.points[here.legEnd]
	if p.Passing && here.legEnd == p.last() {
		return here.speed
	}
	left := max(end.along-at.along, end.Position().Dist(s.Position()))
	return min(here.speed, max(p.Crawl, motion.ArrivalSpeed(p.robot, left)))
}

// follow turns as the route does, and corrects the heading and the offset gently enough not to swing either end out.
func (p *Path) follow(at Progress, s *motion.State, shift, lead float64) geom.Velocity {
	r, here := p.robot, &p.points[at.segment]
	segment, share := p.ahead(at.segment, at.along+lead*math.Abs(s.Speed))
	from, to := &p.points[segment], &p.points[segment+1]
	settle := max(r.Footprint.Reach(), r.MinTurnRadius, 3*math.Abs(s.Speed)/motion.TurnGain(r))
	heading := from.Yaw + share*(to.Yaw-from.Yaw) - math.Atan((at.aside-p.faded(shift, at, settle))/settle)
	offset := geom.Wrap(heading - s.Yaw - lead*s.TurnRate)
	swing := offset * r.Footprint.Reach() / max(here.Clearance-r.Footprint.HalfWidth(), 0.01)
	speed := p.speedAt(at, s)
	if shift == 0 { // a change of lane is meant to swing
		speed /= 1 + swing*swing
	}
	turnRate := motion.TurnRate(r, offset) + from.bend*min(speed, math.Abs(s.Speed)+r.MaxAcceleration*motion.TickPeriod(r))
	if !r.Spins() {
		speed = max(speed, min(here.speed, motion.Creep))
	}
	if p.gear(at.segment) == robot.Reverse {
		speed = -speed
	}
	return r.Limit(geom.Velocity{Speed: speed, TurnRate: turnRate})
}

func (p *Path) spin(at Progress, s *motion.State, lead float64) geom.Velocity {
	r, here := p.robot, &p.points[at.segment]
	left := geom.Wrap(here.Yaw-s.Yaw) + p.points[here.legEnd].Yaw - here.Yaw
	rate := math.Abs(motion.TurnRate(r, left-lead*s.TurnRate))
	rate = geom.Clamp(rate, motion.Creep/r.Footprint.Reach(), here.speed/r.Footprint.Reach())
	return r.Limit(geom.Velocity{TurnRate: math.Copysign(rate, left)})
}

func (p *Path) sidestep(at Progress, s *motion.State) geom.Velocity {
	here := &p.points[at.segment]
	way := geom.Vec{X: p.speedAt(at, s), Y: -2 * at.aside}.Rotate(here.onwards).Unrotate(geom.Unit(s.Yaw))
	return p.robot.Limit(geom.Velocity{Speed: way.X, Side: way.Y, TurnRate: motion.TurnRate(p.robot, geom.Wrap(here.Yaw-s.Yaw))})
}
