package motion

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// slack lets the body slide past a point that is already too near, but not close in on it. Within pointError
// there is none, or the body could creep into contact by that much at every tick.
const slack, rounding = 0.001, 1e-9

// CollisionChecker is the room about a robot at the moment that its next command takes effect.
type CollisionChecker struct {
	// RangeOnly says that the points come from rangers alone, and are too few for any margin to be waived.
	RangeOnly bool

	robot   *robot.Robot
	start   State
	late    float64 // how much longer than its hold a command may be followed
	radius  float64 // beyond which nothing can matter before the robot has stopped
	nearest float64 // of the obstacles, from the centre
	solid   []nearPoint
	wall    []nearPoint
	unseen  []nearPoint

	// roomiest is the most clearance since the robot was put down. Until it has once been clear, it keeps less margin.
	roomiest float64
}

type nearPoint struct {
	geom.Vec         // in the frame of the start
	gap      float64 // from the body at the start
	floor    float64 // what the gap may shrink to if it is already under the margin
}

// Horizon is the distance from the robot's centre within which anything can limit its speed or a manoeuvre.
func Horizon(r *robot.Robot) float64 {
	const holdAndMargin = 0.25 // seconds' worth of travel
	return r.Footprint.Reach() + max(r.StoppingDistance(r.MaxSpeed)+holdAndMargin*r.MaxSpeed+0.15, shuntAdvance+shuntSideways)
}

// Reset empties the space, and centres it on a state. Every command is checked as if it were followed for longer by
// the time margin.
func (s *CollisionChecker) Reset(r *robot.Robot, start State, timeMargin float64) {
	s.robot, s.start, s.late = r, start, timeMargin
	s.radius, s.nearest = Horizon(r)+r.MaxSpeed*timeMargin, math.Inf(1)
	if over := math.Abs(start.Speed); over > r.MaxSpeed {
		s.radius += r.StoppingDistance(over)
	}
	s.solid, s.wall, s.unseen = s.solid[:0], s.wall[:0], s.unseen[:0]
}

// Forget makes the next state the one in which the robot was put down, since anyone may have moved it.
func (s *CollisionChecker) Forget() { s.roomiest = 0 }

// AddSolid adds obstacle points.
func (s *CollisionChecker) AddSolid(points []geom.Vec) {
	s.solid = s.gather(s.solid, points)
	s.nearest = s.roomAt(s.solid, geom.Vec{})
}

// AddWall adds the near side of a wall that has been measured so finely that a gentle arc may come close to it.
func (s *CollisionChecker) AddWall(points []geom.Vec) {
	s.wall = s.gather(s.wall, points)
	s.nearest = min(s.nearest, s.roomAt(s.wall, geom.Vec{}))
}

// AddUnseen adds the edge of unseen space, into which the body may reach only a little.
func (s *CollisionChecker) AddUnseen(points []geom.Vec) { s.unseen = s.gather(s.unseen, points) }

func (s *CollisionChecker) gather(near []nearPoint, points []geom.Vec) []nearPoint {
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
func (s *CollisionChecker) Clearance() float64 { return min(leastGap(s.solid), leastGap(s.wall)) }

func leastGap(points []nearPoint) float64 {
	least := math.Inf(1)
	for _, p := range points {
		least = min(least, p.gap)
	}
	return least
}

// roomAt is the distance from a place, in the frame of the start, to the nearest of the points.
func (s *CollisionChecker) roomAt(points []nearPoint, place geom.Vec) float64 {
	squared := math.Inf(1)
	for _, p := range points {
		if offset := p.Sub(place); offset.Dot(offset) < squared {
			squared = offset.Dot(offset)
		}
	}
	return min(s.radius, math.Sqrt(squared))
}
