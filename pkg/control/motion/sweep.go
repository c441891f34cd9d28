package motion

import (
	"math"

	"modnav/pkg/geom"
)

const (
	gentleBend = 0.5  // radians a metre
	sweepStep  = 0.04 // the farthest that any part of the body moves between two checks

	leastMargin = 0.004 // that is kept even to leave a wall

	// unseenOverlap is how far the body may reach into unseen space, which is known only to a cell.
	unseenOverlap = 0.03
	// unseenSwing is how far it may do so by turning on the spot in the open, which is how it comes to see.
	unseenSwing, onTheSpot = 0.15, 0.005
)

// Margin is the gap to keep: Still when creeping, and more with speed, as errors of timing and heading grow.
type Margin struct{ Still, PerSpeed float64 }

// Allows reports whether the robot can follow a command for hold seconds and then brake to rest, keeping the
// margin from every obstacle or, where it is already nearer, at least its present gap.
func (s *CollisionChecker) Allows(command geom.Velocity, hold float64, margin Margin) bool {
	r, state := s.robot, State{Velocity: s.start.Velocity}
	command, hold = r.OutsideDeadBand(command), hold+s.late
	swing := 0.0 // a disc sweeps nothing by turning
	if r.Footprint.Corners() != nil {
		swing = r.Footprint.Reach()
	}
	fromWall := margin.Still
	if math.Abs(command.TurnRate) <= sharpestLeaving*math.Abs(command.Speed) && math.Abs(command.Speed) <= leavingSpeed {
		fromWall -= pointError - leastMargin
	}
	if concession := s.concession(); swing > 0 && !s.RangeOnly && math.Abs(command.TurnRate) <= gentleBend*math.Abs(command.Speed) {
		margin.Still -= concession
	}
	travelled, safeUntil := 0.0, 0.0
	const maxSteps = 5000 // a velocity that takes more to brake from is a fault, and must not hang the guard
	for left, steps := hold, 0; left > 0 || state.Velocity != (geom.Velocity{}); steps++ {
		if steps == maxSteps {
			return false
		}
		speed := max(math.Abs(state.Speed), math.Abs(command.Speed))
		pace := speed + swing*max(math.Abs(state.TurnRate), math.Abs(command.TurnRate))
		seconds := min(sweepStep/pace, 0.1)
		if left > 0 {
			seconds = min(seconds, left)
		}
		state = state.step(r, command, seconds)
		if left -= seconds; left <= 0 {
			command = geom.Velocity{}
		}
		// No gap closes faster than the body moves, so most steps need no look.
		if travelled += pace * seconds; travelled < safeUntil {
			continue
		}
		forSpeed := margin.PerSpeed * max(math.Abs(state.Speed), math.Abs(s.start.Speed))
		spare := min(s.spare(s.solid, state.Pose, margin.Still+forSpeed), s.spare(s.wall, state.Pose, fromWall))
		if state.Position().Len() > onTheSpot {
			spare = min(spare, s.spare(s.unseen, state.Pose, -unseenOverlap))
		} else {
			spare = min(spare, s.spare(s.unseen, state.Pose, -s.swingRoom()), 0)
		}
		if spare < 0 {
			return false
		}
		safeUntil = travelled + spare
	}
	return true
}

// CanTurn reports whether the robot can turn on the spot through an angle and keep the given gap.
func (s *CollisionChecker) CanTurn(angle, gap float64) bool {
	if s.robot.Footprint.Corners() == nil {
		return true
	}
	steps := math.Ceil(math.Abs(angle) * s.robot.Footprint.Reach() / sweepStep)
	for step := 1.0; step <= steps; step++ {
		if !s.keeps(geom.Pose{Yaw: angle * step / steps}, gap) {
			return false
		}
	}
	return true
}

// fits reports whether the body may be at a pose in the frame of the start.
func (s *CollisionChecker) fits(pose geom.Pose, gap float64) bool {
	overlap := unseenOverlap
	if pose.Position().Len() < onTheSpot {
		overlap = s.swingRoom()
	}
	return s.keeps(pose, gap) && s.spare(s.unseen, pose, -overlap) >= 0
}

// keeps reports whether the body, at a pose in the frame of the start, has a gap from every obstacle.
func (s *CollisionChecker) keeps(pose geom.Pose, gap float64) bool {
	return s.spare(s.solid, pose, gap) >= 0 && s.spare(s.wall, pose, gap) >= 0
}

// spare is the least by which the body, at a pose in the frame of the start, exceeds the gap that it owes
// each point. It stops at the first shortfall.
func (s *CollisionChecker) spare(points []nearPoint, pose geom.Pose, wanted float64) float64 {
	body, at, heading := &s.robot.Footprint, pose.Position(), geom.Unit(pose.Yaw)
	least := s.radius
	for _, p := range points {
		offset := p.Sub(at)
		if bound := body.Reach() + wanted + least; offset.Dot(offset) >= bound*bound {
			continue
		}
		if spare := body.Distance(offset.Unrotate(heading)) - min(wanted, p.floor); spare < least {
			if least = spare; least < 0 {
				break
			}
		}
	}
	return least
}

// swingRoom is how far a turn on the spot may reach into unseen space. A wall close by may well go on out of sight.
func (s *CollisionChecker) swingRoom() float64 {
	if s.nearest < s.robot.Footprint.Reach() {
		return unseenOverlap
	}
	return unseenSwing
}

// concession is how much of the margin is waived on a gentle arc. A long body cannot leave a wall without
// swinging its tail nearer.
func (s *CollisionChecker) concession() float64 {
	const tailSwing = 0.02
	if s.roomiest < pointError+tailSwing && len(s.solid) > 0 {
		s.roomiest = max(s.roomiest, s.Clearance())
	}
	return geom.Clamp(pointError+tailSwing-s.roomiest, 0, pointError-leastMargin)
}
