package motion

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	sweepStep = 0.04 // the farthest that any part of the body moves between two checks

	// unseenOverlap is how far the body may reach into unseen space, which is known only to a cell.
	unseenOverlap = 0.05
	// slack lets the body slide past a point that is already too near, but not close in on it. Within pointError
	// there is none, or the body could creep into contact by that much at every tick.
	slack, rounding = 0.001, 1e-9
)

// Margin is the gap to keep: Still when creeping, and more with speed, as errors of timing and heading grow.
type Margin struct{ Still, PerSpeed float64 }

// Space is the room about a robot at the moment that its next command takes effect.
type Space struct {
	robot  *robot.Robot
	start  State
	radius float64 // beyond which nothing can matter before the robot has stopped
	solid  []nearPoint
	unseen []nearPoint
}

type nearPoint struct {
	geom.Vec         // in the frame of the start
	gap      float64 // from the body at the start
	floor    float64 // what the gap may shrink to if it is already under the margin
}

// Horizon is the distance from the robot's centre within which anything can limit its speed.
func Horizon(r *robot.Robot) float64 {
	const holdAndMargin = 0.25 // seconds' worth of travel
	return r.Footprint.Reach() + r.StoppingDistance(r.MaxSpeed) + holdAndMargin*r.MaxSpeed + 0.15
}

// Reset empties the space, and centres it on a state.
func (s *Space) Reset(r *robot.Robot, start State) {
	s.robot, s.start, s.radius = r, start, Horizon(r)
	if over := math.Abs(start.Speed); over > r.MaxSpeed {
		s.radius += r.StoppingDistance(over)
	}
	s.solid, s.unseen = s.solid[:0], s.unseen[:0]
}

// AddSolid adds obstacle points.
func (s *Space) AddSolid(points []geom.Vec) { s.solid = s.gather(s.solid, points) }

// AddUnseen adds the edge of unseen space, which bars driving but not turning on the spot.
func (s *Space) AddUnseen(points []geom.Vec) { s.unseen = s.gather(s.unseen, points) }

func (s *Space) gather(near []nearPoint, points []geom.Vec) []nearPoint {
	heading := geom.Unit(s.start.Yaw)
	for _, point := range points {
		if local := point.Sub(s.start.Position()).Unrotate(heading); local.Dot(local) < s.radius*s.radius {
			gap := s.robot.Footprint.Distance(local)
			near = append(near, nearPoint{Vec: local, gap: gap, floor: max(gap-slack, min(gap-rounding, pointError))})
		}
	}
	return near
}

// Clearance is the gap between the body and the nearest obstacle, and +Inf if none is near.
func (s *Space) Clearance() float64 {
	least := math.Inf(1)
	for _, p := range s.solid {
		least = min(least, p.gap)
	}
	return least
}

// Allows reports whether the robot can follow a command for hold seconds and then brake to rest, keeping the
// margin from every obstacle or, where it is already nearer, at least its present gap.
func (s *Space) Allows(command geom.Velocity, hold float64, margin Margin) bool {
	r, state := s.robot, State{Velocity: s.start.Velocity}
	swing := 0.0 // a disc sweeps nothing by turning
	if r.Footprint.Corners() != nil {
		swing = r.Footprint.Reach()
	}
	travelled, safeUntil := 0.0, 0.0
	for left := hold; left > 0 || state.Velocity != (geom.Velocity{}); {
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
		wanted := margin.Still + margin.PerSpeed*max(math.Abs(state.Speed), math.Abs(s.start.Speed))
		spare := s.spare(s.solid, state.Pose, wanted)
		if state.Position().Len() > unseenOverlap/10 {
			spare = min(spare, s.spare(s.unseen, state.Pose, -unseenOverlap))
		} else {
			spare = min(spare, 0)
		}
		if spare < 0 {
			return false
		}
		safeUntil = travelled + spare
	}
	return true
}

// spare is the least by which the body, at a pose in the frame of the start, exceeds the gap that it owes
// each point. It stops at the first shortfall.
func (s *Space) spare(points []nearPoint, pose geom.Pose, wanted float64) float64 {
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

// CanTurn reports whether the robot can turn on the spot through an angle and keep the given gap.
func (s *Space) CanTurn(angle, gap float64) bool {
	if s.robot.Footprint.Corners() == nil {
		return true
	}
	steps := math.Ceil(math.Abs(angle) * s.robot.Footprint.Reach() / sweepStep)
	for step := 1.0; step <= steps; step++ {
		if s.spare(s.solid, geom.Pose{Yaw: angle * step / steps}, gap) < 0 {
			return false
		}
	}
	return true
}

// roomAt is the distance from a place, in the frame of the start, to the nearest obstacle.
func (s *Space) roomAt(place geom.Vec) float64 {
	room := s.radius
	for _, p := range s.solid {
		room = min(room, p.Dist(place))
	}
	return room
}
