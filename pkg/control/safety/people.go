package safety

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/robot"
)

const (
	// PersonalSpace is the distance from someone within which PoliteSpeed holds.
	PersonalSpace = 0.5
	// PoliteSpeed is the fastest that the robot closes on someone near.
	PoliteSpeed = 0.5
	// Someone who turns may come at least this fast, and it takes this many seconds to notice.
	strolling, noticing = 1.0, 0.15
	// nudging is the speed towards someone below which the robot as good as stands.
	nudging = 0.07
	// Tracks are wrong by some centimetres, and people veer, so the robot aims inside each limit.
	spaceMargin, speedMargin, touchMargin = 0.08, 0.07, 0.09
)

// People is who is about, at the time of a scene's start.
type People struct {
	Movers []tracking.Mover
	// Corners are edges from behind which someone could step out.
	Corners []geom.Vec
	// Newcomers are where something has just appeared, which may be someone who is not yet followed.
	Newcomers []geom.Vec
	// Crowd says that there are so many that each keeps their course, and a robot that slows for one is walked into by the next.
	Crowd bool
	// Behind says that someone could have come up behind the robot unseen.
	Behind bool
	// Anywhere says that whatever is near could be someone, since the sensors cannot tell.
	Anywhere bool

	reaches []float64 // within which each mover can limit the speed
}

// Set copies in those who can limit the speed of a robot within a distance of a place, and carries them on by some seconds.
func (p *People) Set(r *robot.Robot, from People, place geom.Vec, distance, seconds float64) {
	stoppingTime := r.ResponseTime() + motion.TickPeriod(r) + r.MaxSpeed/r.MaxAcceleration
	reach := r.Footprint.Reach() + PersonalSpace + spaceMargin + r.StoppingDistance(r.MaxSpeed)
	p.Movers, p.reaches = p.Movers[:0], p.reaches[:0]
	p.Crowd = from.Crowd
	p.Behind = from.Behind
	p.Anywhere = from.Anywhere
	for _, m := range from.Movers {
		m.Position = m.Position.Add(m.Velocity.Scale(seconds))
		if own := reach + m.Radius + max(strolling, m.Velocity.Len())*stoppingTime; m.Position.Dist(place) < distance+own {
			p.Movers, p.reaches = append(p.Movers, m), append(p.reaches, own)
		}
	}
	within := distance + reach + strolling*stoppingTime
	p.Corners = appendWithin(p.Corners[:0], from.Corners, place, within)
	p.Newcomers = appendWithin(p.Newcomers[:0], from.Newcomers, place, within)
}

func appendWithin(near, points []geom.Vec, place geom.Vec, distance float64) []geom.Vec {
	for _, point := range points {
		if point.Dist(place) < distance {
			near = append(near, point)
		}
	}
	return near
}

func (p *People) localise(frame geom.Pose) {
	heading := geom.Unit(frame.Yaw)
	for i := range p.Movers {
		m := &p.Movers[i]
		m.Position, m.Velocity = frame.Local(m.Position), m.Velocity.Unrotate(heading)
	}
	for i, corner := range p.Corners {
		p.Corners[i] = frame.Local(corner)
	}
	for i, place := range p.Newcomers {
		p.Newcomers[i] = frame.Local(place)
	}
}

// Slow returns a command that keeps to the speed limits among people, from a pose.
func (p *People) Slow(r *robot.Robot, pose geom.Pose, command geom.Velocity) geom.Velocity {
	if p.Behind && command.Speed < -nudging {
		return command.Scale(-nudging / command.Speed)
	}
	speed := motion.Travel(command)
	if speed <= nudging || len(p.Movers)+len(p.Corners)+len(p.Newcomers) == 0 && !p.Anywhere {
		return command
	}
	heading := geom.Unit(pose.Yaw)
	way := command.Linear().Scale(1 / speed)
	limit := speed
	if p.Anywhere {
		limit = min(limit, PoliteSpeed-speedMargin)
	}
	onwards := way.Rotate(heading)
	for i, reach := range p.reaches {
		m := &p.Movers[i]
		offset := m.Position.Sub(pose.Position())
		if offset.Dot(onwards) <= 0 || offset.Dot(offset) >= reach*reach {
			continue
		}
		offset, velocity := offset.Unrotate(heading), m.Velocity.Unrotate(heading)
		limit = min(limit, closingLimit(r, way, offset, velocity, m.Radius))
		if m.Legs && !m.Standing && !p.Crowd { // a vehicle cannot turn on its heel, and counts on the robot to hold its course
			limit = min(limit, stoppingLimit(r, way.Dot(offset)/offset.Len(), offset, velocity, m.Radius))
		}
	}
	for _, place := range p.Newcomers {
		if offset := place.Sub(pose.Position()).Unrotate(heading); offset.Dot(way) > 0 {
			share := min(1, 2*way.Dot(offset)/offset.Len()) // one that is to the side may be cutting across
			limit = min(limit, stoppingLimit(r, share, offset, geom.Vec{}, tracking.PersonRadius))
		}
	}
	for _, corner := range p.Corners {
		if offset := corner.Sub(pose.Position()).Unrotate(heading); offset.Dot(way) > 0 {
			// To stop for anyone who could step out, the robot would have to creep through every door.
			limit = min(limit, max(PoliteSpeed-speedMargin, stoppingLimit(r, way.Dot(offset)/offset.Len(), offset, geom.Vec{}, 0)))
		}
	}
	command.Speed = command.Speed * limit / speed
	command.Side = command.Side * limit / speed
	return command
}

// closingLimit is the speed along a way from which the robot can slow to PoliteSpeed, before someone who is at an
// offset is within PersonalSpace.
func closingLimit(r *robot.Robot, way, offset, velocity geom.Vec, radius float64) float64 {
	distance := offset.Len()
	towards := offset.Scale(1 / distance)
	share, oncoming := way.Dot(towards), max(0, -velocity.Dot(towards))
	room := distance - radius - r.Footprint.Extent(towards) - PersonalSpace - spaceMargin
	polite := PoliteSpeed - speedMargin
	return max(polite, slowingFrom(r, share, polite+oncoming, room)-oncoming) / share
}

// stoppingLimit is the speed from which the robot can as good as stop, before someone who turns and comes straight at it
// is there. A share of its speed is towards them.
func stoppingLimit(r *robot.Robot, share float64, offset, velocity geom.Vec, radius float64) float64 {
	distance := offset.Len()
	towards := offset.Scale(1 / distance)
	pace := max(strolling, velocity.Len())
	room := distance - radius - r.Footprint.Extent(towards) - touchMargin - noticing*(pace+velocity.Dot(towards))
	return max(nudging, slowingFrom(r, share, nudging+pace, room)-pace) / share
}

// slowingFrom is the fastest that a gap may close, if a share of the robot's braking must bring that down to a speed
// within a distance.
func slowingFrom(r *robot.Robot, share, speed, distance float64) float64 {
	braking := share * r.MaxAcceleration
	lost := braking * (r.ResponseTime() + motion.TickPeriod(r))
	return math.Sqrt(lost*lost+speed*speed+2*braking*max(0, distance)) - lost
}

// runsInto returns whom the robot, some seconds after the start, is driving or swinging a corner into, if anyone. They
// may go on, or stop dead. Being walked into is not for the guard to prevent: it only ever slows the robot.
func (p *People) runsInto(body *geom.Footprint, s *motion.State, seconds float64) *tracking.Mover {
	for i := range p.Movers {
		m := &p.Movers[i]
		if !m.OffGrid() {
			continue
		}
		within := m.Radius + touchMargin + min(m.Deviation, touchMargin)
		onwards := m.Position.Add(m.Velocity.Scale(seconds))
		allowed := min(nudging, 0.01+m.Velocity.Len()/4) // or it could creep up to someone who stands, and touch them
		if closing(body, s, onwards, m.Velocity, within) > allowed || closing(body, s, m.Position, geom.Vec{}, within) > allowed {
			return m
		}
	}
	return nil
}

// closing is how fast the body makes for a moving point, if that is within a distance and coming nearer.
func closing(body *geom.Footprint, s *motion.State, place, velocity geom.Vec, within float64) float64 {
	const moment = 0.01
	if place.Dist(s.Position()) > within+body.Reach() {
		return 0
	}
	offset, next := s.Local(place), s.Advance(s.Velocity, moment)
	gap := body.Distance(offset)
	// Someone who follows the robot is forecast to pass through it as it brakes, and must not then count as ahead.
	if gap >= within || body.Distance(next.Local(place.Add(velocity.Scale(moment)))) >= gap {
		return 0
	}
	return max(s.Linear().Dot(offset)/offset.Len(), (gap-body.Distance(next.Local(place)))/moment)
}
