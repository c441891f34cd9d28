package lattice

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	stride = 0.05 // between the poses that are checked
	// A pursuit turns on the spot when its aim is this far off, and a car gives up at twice that.
	spinFrom = 0.7
	// steeringReserve keeps a car's routes wider than its tightest turn, so that it can still correct an error.
	steeringReserve = 1.2
	// A route ends within this share of the goal's tolerances. The rest is left for the pose's error, though less is
	// for a robot that can get no nearer.
	goalShare, heldShare = 0.35, 0.85
)

// An outcome is how a pursuit ended.
type outcome uint8

const (
	blocked outcome = iota
	passed
	arrived
)

// pursue drives the body on from the end of the route along the guide, until it has passed a distance along that and,
// if asked, is in the open again.
func (p *Planner) pursue(until float64, intoTheOpen bool) outcome {
	look := max(0.6*p.robot.Footprint.Reach(), 0.15, 0.8*p.robot.MinTurnRadius)
	pose, i := p.route[len(p.route)-1].Pose, p.index[len(p.index)-1]
	for idle := 0.0; idle < 4*look; idle += stride {
		if p.along[i] >= until && i < p.last() && (!intoTheOpen || !p.tight(i) || p.along[i] > p.Within) {
			return passed
		}
		aim := i
		for aim < p.last() && p.Guide[aim].Dist(pose.Position()) < look {
			aim++
		}
		target := pose.Local(p.Guide[aim])
		if aim == p.last() && target.Len() < min(stride/2, goalShare*p.Tolerance) {
			return p.finish()
		}
		if offset := target.Angle(); math.Abs(offset) > spinFrom && p.robot.Spins() {
			if !p.spin(offset) {
				return p.stopShort()
			}
			pose = p.route[len(p.route)-1].Pose
			continue
		}
		length := min(stride, target.Len())
		bend := geom.Clamp(2*target.Y/target.Dot(target), -p.sharpestBend(), p.sharpestBend())
		pose = pose.Advance(geom.Velocity{Speed: 1, TurnRate: bend}, length)
		if next := p.beside(pose.Position(), i); next > i {
			i, idle = next, 0
		}
		if target.X < 0.2*target.Len() || !p.step(pose, robot.Forward, i) {
			return p.stopShort()
		}
	}
	return p.stopShort()
}

// sharpestBend is the greatest curvature of a route.
func (p *Planner) sharpestBend() float64 { return 1 / (steeringReserve * p.robot.MinTurnRadius) }

// step adds a pose to the route, if the body fits there and enters no unseen space on the way.
func (p *Planner) step(pose geom.Pose, gear robot.Gear, i int) bool {
	shape := &p.robot.Footprint
	gap := min(ampleGap, p.Clearance[i]-p.Guide[i].Dist(pose.Position())-shape.Reach())
	if gap < ampleGap {
		gap = p.body.gap(pose)
	}
	deeper, _ := p.body.intoUnseen(p.route[len(p.route)-1].Pose, pose, gear)
	// Pursuit is blind to obstacles, so what it only just passes is better found by the search.
	wanted := min(p.body.margin+0.03, (p.Clearance[i]-shape.HalfWidth()+p.body.margin)/2)
	if gap < max(p.body.margin, wanted) || deeper > 0.005 {
		return false
	}
	p.add(robot.Waypoint{Pose: pose, Gear: gear, Clearance: gap + shape.HalfWidth()}, i)
	return true
}

// spin turns the body on the spot by an angle, if it fits.
func (p *Planner) spin(angle float64) bool {
	length := len(p.route)
	pose, i := p.route[length-1].Pose, p.index[length-1]
	steps := math.Ceil(math.Abs(angle) * p.robot.Footprint.Reach() / stride)
	for range int(steps) {
		pose.Yaw = geom.Wrap(pose.Yaw + angle/steps)
		if !p.step(pose, robot.Spin, i) {
			p.truncate(length)
			return false
		}
	}
	return true
}

// finish turns the body at the guide's end to the goal's heading.
func (p *Planner) finish() outcome {
	turn := geom.Wrap(p.Goal.Yaw - p.route[len(p.route)-1].Yaw)
	if !p.HasYaw || p.robot.Spins() && p.spin(turn) || math.Abs(turn) < goalShare*p.YawTolerance {
		return arrived
	}
	return blocked
}

// stopShort ends a pursuit that can go no farther.
func (p *Planner) stopShort() outcome {
	if p.atGoal(p.route[len(p.route)-1].Pose, goalShare) {
		return arrived
	}
	return blocked
}
