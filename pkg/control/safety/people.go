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
	// nudging is the speed towards someone below which the robot as good as stands.
	nudging = 0.07
	// Tracks are wrong by some centimetres, and people veer, so the robot aims inside each limit.
	spaceMargin, speedMargin, touchMargin = 0.08, 0.07, 0.09
)

// Company is who is about, at the time of a scene's start.
type Company struct {
	Movers []tracking.Mover
	// Corners are edges from behind which someone could step out.
	Corners []geom.Vec
	// Behind says that someone could have come up behind the robot unseen.
	Behind bool
	// Anywhere says that whatever is near could be someone, since the sensors cannot tell.
	Anywhere bool

	reaches []float64 // within which each mover can limit the speed
}

// Set copies in those who can limit the speed of a robot within a distance of a place, and carries them on by some seconds.
func (c *Company) Set(r *robot.Robot, from Company, place geom.Vec, distance, seconds float64) {
	stoppingTime := r.ResponseTime() + motion.TickPeriod(r) + r.MaxSpeed/r.MaxAcceleration
	reach := r.Footprint.Reach() + PersonalSpace + spaceMargin + r.StoppingDistance(r.MaxSpeed)
	c.Movers, c.Corners, c.reaches = c.Movers[:0], c.Corners[:0], c.reaches[:0]
	c.Behind, c.Anywhere = from.Behind, from.Anywhere
	for _, m := range from.Movers {
		m.Position = m.Position.Add(m.Velocity.Scale(seconds))
		if own := reach + m.Radius + m.Velocity.Len()*stoppingTime; m.Position.Dist(place) < distance+own {
			c.Movers, c.reaches = append(c.Movers, m), append(c.reaches, own)
		}
	}
	for _, corner := range from.Corners {
		if corner.Dist(place) < distance+reach {
			c.Corners = append(c.Corners, corner)
		}
	}
}

func (c *Company) localise(frame geom.Pose) {
	heading := geom.Unit(frame.Yaw)
	for i := range c.Movers {
		m := &c.Movers[i]
		m.Position, m.Velocity = frame.Local(m.Position), m.Velocity.Unrotate(heading)
	}
	for i, corner := range c.Corners {
		c.Corners[i] = frame.Local(corner)
	}
}

// Slow returns a command that keeps to the speed limits among people, from a pose.
func (c *Company) Slow(r *robot.Robot, pose geom.Pose, command geom.Velocity) geom.Velocity {
	if c.Behind && command.Speed < -nudging {
		return command.Scale(-nudging / command.Speed)
	}
	speed := motion.Travel(command)
	if speed <= PoliteSpeed-speedMargin || len(c.Movers)+len(c.Corners) == 0 && !c.Anywhere {
		return command
	}
	heading, way, limit := geom.Unit(pose.Yaw), command.Linear().Scale(1/speed), speed
	if c.Anywhere {
		limit = PoliteSpeed - speedMargin
	}
	onwards := way.Rotate(heading)
	for i, reach := range c.reaches {
		m := &c.Movers[i]
		if offset := m.Position.Sub(pose.Position()); offset.Dot(onwards) > 0 && offset.Dot(offset) < reach*reach {
			limit = min(limit, closingLimit(r, way, offset.Unrotate(heading), m.Velocity.Unrotate(heading), m.Radius))
		}
	}
	for _, corner := range c.Corners {
		if offset := corner.Sub(pose.Position()).Unrotate(heading); offset.Dot(way) > 0 {
			limit = min(limit, cornerLimit(r, way, offset))
		}
	}
	command.Speed, command.Side = command.Speed*limit/speed, command.Side*limit/speed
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

// cornerLimit is the speed from which the robot can stop for someone who steps out at a corner, and must first cross
// the room beside the robot's way.
func cornerLimit(r *robot.Robot, way, offset geom.Vec) float64 {
	ahead := max(0, offset.Dot(way)-r.Footprint.Extent(way))
	beside := max(0, math.Abs(offset.Cross(way))-r.Footprint.HalfWidth())
	return max(PoliteSpeed-speedMargin, slowingFrom(r, 1, 0, ahead+beside*beside))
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
func (c *Company) runsInto(body *geom.Footprint, s *motion.State, seconds float64) *tracking.Mover {
	for i := range c.Movers {
		m := &c.Movers[i]
		if !m.OffGrid() {
			continue
		}
		within, onwards := m.Radius+touchMargin+min(m.Deviation, touchMargin), m.Position.Add(m.Velocity.Scale(seconds))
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
