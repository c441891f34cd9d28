// Package safety is the one footprint check, which the controller and the guard share: whether the real body can follow
// a command for a moment and still brake, clear of obstacles and of space that no sensor has seen.
package safety

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	// pointError is how far a surface may lie in front of the points that stand for it: they are noisy, and a corner
	// can jut out between two of them.
	pointError = 0.025
	// StillMargin is the gap that the controller keeps at a creep.
	StillMargin = pointError + 0.003
	// slack lets the body slide past a point that is already too near, but not close in on it. Within pointError
	// there is none, or the body could creep into contact by that much at every tick.
	slack, rounding = 0.001, 1e-9

	// UnseenOverlap is how far the body may reach into unseen space, which is known only to a cell.
	UnseenOverlap = 0.03
	// CreepSpeed is the most at which any part of the body may go farther in.
	CreepSpeed = 0.25

	widestMargin = 0.2
	sweepStep    = 0.04 // the farthest that any part of the body moves between two checks
	mostSteps    = 5000 // a velocity that takes more to brake from is a fault, and must not hang the guard
)

// CreepOverlap is how far the body may be driven into unseen space at a creep. Turning on the spot has no such bound,
// since it is how the robot comes to see. The unseen is known only by points along its edge, so the bound must be a
// depth that one of them reaches, or a small body would pass over them.
func CreepOverlap(body geom.Footprint) float64 {
	const betweenPoints = 0.04
	halfLength := (body.Extent(geom.Vec{X: 1}) + body.Extent(geom.Vec{X: -1})) / 2
	return geom.Clamp(min(halfLength, body.HalfWidth())-betweenPoints, UnseenOverlap, 0.15)
}

// Floor is what a gap that is already under the margin may shrink to.
func Floor(gap float64) float64 { return max(gap-slack, min(gap-rounding, pointError)) }

// Margin is the gap to keep: Still when creeping, and more with speed, as errors of timing and heading grow.
type Margin struct{ Still, PerSpeed float64 }

// Scene is what is about the robot, in the odometry frame.
type Scene struct {
	// Start is the state in which the next command will find the robot.
	Start         motion.State
	Solid, Unseen []geom.Vec
	// People is as it was Lead seconds before the start.
	People People
	Lead   float64
	// TimeMargin is how much longer than its hold a command may be followed.
	TimeMargin float64
	// RangeOnly says that the points come from rangers alone.
	RangeOnly bool
	Berth     Berth
}

// Checker answers for one robot in its latest scene.
type Checker struct {
	robot            *robot.Robot
	start            geom.Velocity
	timeMargin       float64
	radius           float64 // beyond which nothing can matter before the robot has stopped
	solid, unseen    []nearPoint
	people           People // in the frame of the start
	clearance        float64
	clearanceHistory ClearanceHistory
	marginShare      float64
	obstruction      Obstruction
}

type nearPoint struct {
	geom.Vec // in the frame of the start
	floor    float64
}

// NewChecker returns a checker for a robot that has just been put down.
func NewChecker(r *robot.Robot) *Checker { return &Checker{robot: r} }

// PutDown says that anyone may have moved the robot since the last scene.
func (c *Checker) PutDown() { c.clearanceHistory = ClearanceHistory{} }

// Load replaces the scene.
func (c *Checker) Load(s *Scene) {
	r := c.robot
	c.start = s.Start.Velocity
	c.timeMargin = s.TimeMargin
	c.radius = motion.Horizon(r) + r.MaxSpeed*s.TimeMargin
	if over := motion.Travel(c.start); over > r.MaxSpeed {
		c.radius += r.StoppingDistance(over)
	}
	c.solid, c.clearance = c.gather(c.solid[:0], s.Solid, s)
	c.unseen, _ = c.gather(c.unseen[:0], s.Unseen, s)
	c.people.Set(r, s.People, s.Start.Position(), 0, s.Lead)
	c.people.localise(s.Start.Pose)
	c.clearanceHistory.Note(s.Start.Pose, c.clearance)
	c.marginShare = c.clearanceHistory.MarginShare(r.Footprint, s.RangeOnly)
}

func (c *Checker) gather(near []nearPoint, points []geom.Vec, s *Scene) (_ []nearPoint, least float64) {
	start := s.Start.Pose
	heading := geom.Unit(start.Yaw)
	least = math.Inf(1)
	for _, point := range points {
		if s.Berth.Active {
			point = s.Berth.yield(&c.robot.Footprint, point)
		}
		local := point.Sub(start.Position()).Unrotate(heading)
		distance := local.Len()
		if distance >= c.radius {
			continue
		}
		gap := distance - c.robot.Footprint.Reach() // which will do where it is more than any margin
		if gap < max(least, widestMargin) {
			gap = c.robot.Footprint.Distance(local)
		}
		near = append(near, nearPoint{Vec: local, floor: Floor(gap)})
		least = min(least, gap)
	}
	return near, least
}

// Clearance is the gap between the body and the nearest obstacle, and +Inf if none is near.
func (c *Checker) Clearance() float64 { return c.clearance }

// Allows reports whether the robot can follow a command for hold seconds and then brake to rest, keeping the
// margin from every obstacle or, where it is already nearer, at least its present gap.
func (c *Checker) Allows(command geom.Velocity, hold float64, margin Margin) bool {
	r, state := c.robot, motion.State{Velocity: c.start}
	command = r.OutsideDeadBand(command)
	overlap := c.overlap(command)
	swept, safeUntil, elapsed := 0.0, 0.0, 0.0
	for left, steps := hold+c.timeMargin, 0; left > 0 || state.Velocity != (geom.Velocity{}); steps++ {
		if steps == mostSteps {
			return false
		}
		sweep := max(motion.Sweep(&r.Footprint, state.Velocity), motion.Sweep(&r.Footprint, command))
		seconds := min(sweepStep/sweep, 0.1)
		if left > 0 {
			seconds = min(seconds, left)
		}
		state = state.Step(r, command, seconds)
		left -= seconds
		swept += sweep * seconds
		elapsed += seconds
		if met := c.people.runsInto(&r.Footprint, &state, elapsed); met != nil {
			c.obstruction = Obstruction{Position: met.Position, Mover: true}
			return false
		}
		if left <= 0 {
			command = geom.Velocity{}
		}
		// No gap closes faster than the body moves, so most steps need no look.
		if swept < safeUntil {
			continue
		}
		wanted := c.marginShare*margin.Still + margin.PerSpeed*max(motion.Travel(state.Velocity), motion.Travel(c.start))
		solid := c.spare(c.solid, state.Pose, wanted)
		unseen := c.spare(c.unseen, state.Pose, -overlap)
		spare := min(solid, unseen)
		if spare < 0 {
			c.obstruction.Unseen = unseen < 0
			return false
		}
		safeUntil = swept + spare
	}
	return true
}

// overlap is how far a command may take the body into unseen space.
func (c *Checker) overlap(command geom.Velocity) float64 {
	body := &c.robot.Footprint
	switch {
	case motion.Sweep(body, command) > CreepSpeed || motion.Sweep(body, c.start) > 1.5*CreepSpeed:
		return UnseenOverlap
	case motion.Travel(command) == 0:
		return body.Reach()
	default:
		return CreepOverlap(*body)
	}
}

// spare is the least by which the body, at a pose in the frame of the start, exceeds the gap that it owes
// each point. It stops at the first shortfall.
func (c *Checker) spare(points []nearPoint, pose geom.Pose, wanted float64) float64 {
	body := &c.robot.Footprint
	at := pose.Position()
	heading := geom.Unit(pose.Yaw)
	least := c.radius
	for _, p := range points {
		offset := p.Sub(at)
		if bound := body.Reach() + wanted + least; offset.Dot(offset) >= bound*bound {
			continue
		}
		least = min(least, body.Distance(offset.Unrotate(heading))-min(wanted, p.floor))
		if least < 0 {
			c.obstruction = Obstruction{Position: p.Vec}
			break
		}
	}
	return least
}
