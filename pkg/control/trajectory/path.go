package trajectory

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	farLook   = 2.5  // metres along the route
	leastSway = 0.04 // how far a short cut may stray from the route, in all but the narrowest places
	keptGap   = 0.035

	// A bend is measured over this much to either side: loosely where the body may cut it, and finely where not.
	freeWindow, exactWindow = 0.4, 0.12
)

// Path is a route made ready for tracking. Segment i leads from point i to the next, in that one's gear.
type Path struct {
	// Passing says that the robot need not stop at the end. Otherwise it comes to it at Crawl.
	Passing bool
	Crawl   float64
	// TopSpeed holds all along the path.
	TopSpeed float64

	robot  *robot.Robot
	points []pathPoint
}

type pathPoint struct {
	robot.Waypoint          // its yaw is not wrapped
	onwards        geom.Vec // the direction of the segment from here
	along          float64  // from the start; a turn on the spot counts as the way of the farthest point
	legEnd         int      // the next point at which the robot must stop
	bend           float64  // radians for each metre
	speed          float64  // from which everything later can still be done
	toGo           float64  // seconds
	sway           float64  // how far from here a short cut may pass
	sight          float64  // how far on one from here may lead, or 0 until that is needed
}

// NewPath returns an empty path for a robot.
func NewPath(r *robot.Robot) *Path {
	return &Path{robot: r, Crawl: motion.Creep, TopSpeed: math.Inf(1)}
}

// Set starts on a route of at least one waypoint.
func (p *Path) Set(route []robot.Waypoint) {
	body := &p.robot.Footprint
	p.points = p.points[:0]
	for i, w := range route {
		spare := w.Clearance - body.HalfWidth() - keptGap
		point := pathPoint{Waypoint: w, sway: max(geom.Clamp(spare/3, 0.01, leastSway), (min(w.Clearance, farLook)-body.Reach()-0.05)/2)}
		if i > 0 {
			before := &p.points[i-1]
			step := w.Position().Sub(before.Position())
			point.Yaw = before.Yaw + geom.Wrap(w.Yaw-before.Yaw)
			before.onwards = step.Scale(1 / max(step.Len(), 1e-9))
			point.along = before.along + p.robot.Stride(before.Pose, w)
		}
		p.points = append(p.points, point)
	}
	p.findLegs()
	p.setSpeeds()
}

func (p *Path) last() int { return len(p.points) - 1 }

// gear is that of a segment.
func (p *Path) gear(i int) robot.Gear { return p.points[min(i+1, p.last())].Gear }

func (p *Path) findLegs() {
	end := p.last()
	p.points[end].legEnd = end
	for i := end - 1; i >= 0; i-- {
		if i+1 < p.last() && p.stopsBetween(i, i+1) {
			end = i + 1
		}
		p.points[i].legEnd = end
	}
}

// stopsBetween reports whether the robot must come to rest between two segments.
func (p *Path) stopsBetween(i, next int) bool {
	a, b := p.gear(i), p.gear(next)
	switch {
	case a != b:
		return max(a, b) > robot.Forward
	case a == robot.Spin:
		return (p.points[next].Yaw-p.points[i].Yaw)*(p.points[next+1].Yaw-p.points[next].Yaw) < 0
	default:
		return a == robot.Sideways && p.points[i].onwards.Dot(p.points[next].onwards) < 0
	}
}

// span returns the points of a segment's leg that lie a distance before and after its start.
func (p *Path) span(i int, distance float64) (before, after *pathPoint) {
	here, first, end := &p.points[i], i, i+1
	for first > 0 && p.points[first-1].legEnd == here.legEnd && here.along-p.points[first].along < distance {
		first--
	}
	for end < here.legEnd && p.points[end].along-here.along < distance {
		end++
	}
	return &p.points[first], &p.points[end]
}

// setSpeeds gives each point the lowest of its limits, and brakes in time for those after it.
func (p *Path) setSpeeds() {
	r := p.robot
	p.points[p.last()].speed = r.MaxSpeed
	for i := p.last() - 1; i >= 0; i-- {
		here, next := &p.points[i], &p.points[i+1]
		if next.Gear == robot.Free {
			here.speed = p.bendLimit(i)
		} else {
			before, after := p.span(i, exactWindow)
			here.bend = (after.Yaw - before.Yaw) / max(after.along-before.along, 1e-9)
			here.speed = min(gearLimit(r, next.Gear), gapLimit(r, min(here.Clearance, next.Clearance)), p.steeringLimit(i))
		}
		here.speed = min(here.speed, p.TopSpeed)
		length := next.along - here.along
		if here.legEnd > i+1 {
			here.speed = min(here.speed, math.Sqrt(next.speed*next.speed+1.6*r.MaxAcceleration*length))
		}
		here.toGo = next.toGo + length/here.speed
	}
}

// bendLimit is the speed that the turn rate and the sideways grip allow in a bend that may be cut.
func (p *Path) bendLimit(i int) float64 {
	r, here := p.robot, &p.points[i]
	before, after := p.span(i, freeWindow)
	in := here.Position().Sub(before.Position())
	out := after.Position().Sub(here.Position())
	if in.Len() <= freeWindow/2 || out.Len() <= freeWindow/2 {
		return r.MaxSpeed
	}
	// Where there is room the robot rounds a corner off, and so turns more gently than the route.
	angle := math.Abs(out.Unrotate(in).Angle())
	radius := max((in.Len()+out.Len())/2/angle, 4*here.sway/(angle*angle))
	return min(r.MaxSpeed, radiusLimit(r, radius))
}

func radiusLimit(r *robot.Robot, radius float64) float64 {
	return min(0.7*r.MaxTurnRate*radius, math.Sqrt(r.MaxAcceleration*radius))
}

// steeringLimit is the speed at which the turn rate can keep up with an exact route's bends.
func (p *Path) steeringLimit(i int) float64 {
	r := p.robot
	here := &p.points[i]
	next := &p.points[i+1]
	if next.Gear == robot.Spin || next.Gear == robot.Sideways {
		return math.Inf(1)
	}
	limit := radiusLimit(r, 1/math.Abs(here.bend))
	if here.legEnd > i+1 && p.gear(i+1) != robot.Free {
		sharpening := math.Abs(next.bend-here.bend) / max(next.along-here.along, 1e-9)
		leeway := 0.5 + 10*max(0, here.Clearance-r.Footprint.HalfWidth()-keptGap)
		limit = min(limit, math.Sqrt(leeway*r.MaxTurnAcceleration/sharpening))
	}
	return max(limit, motion.Creep)
}

// gearLimit is the top speed in a gear. That of a turn on the spot is its farthest point's.
func gearLimit(r *robot.Robot, gear robot.Gear) float64 {
	switch gear {
	case robot.Reverse:
		return r.MaxReverseSpeed
	case robot.Sideways:
		return r.MaxSideSpeed
	case robot.Spin:
		return r.MaxTurnRate * r.Footprint.Reach()
	default:
		return r.MaxSpeed
	}
}

// gapLimit is the speed at which the body can be kept within the room beside an exact route.
func gapLimit(r *robot.Robot, clearance float64) float64 {
	spare := max(0, clearance-r.Footprint.HalfWidth()-keptGap/2)
	return 1.5*motion.Creep + spare*(3+20*spare)
}

// sightFrom is how far along the route a straight line from a point stays in the room beside it.
func (p *Path) sightFrom(i int) float64 {
	here := &p.points[i]
	if here.sight > 0 {
		return here.sight
	}
	here.sight = 0.1
	for target := i + 1; target <= here.legEnd && here.sight < farLook; target++ {
		chord := p.points[target].Position().Sub(here.Position())
		length := chord.Len()
		for j := target - 1; j > i; j -= 2 {
			if between := &p.points[j]; math.Abs(chord.Cross(between.Position().Sub(here.Position()))) > between.sway*length {
				return here.sight
			}
		}
		here.sight = max(here.sight, p.points[target].along-here.along)
	}
	return here.sight
}

// ahead returns the segment that holds the place a distance along the route, in the leg of an earlier one, and how far
// through it that is.
func (p *Path) ahead(i int, along float64) (segment int, share float64) {
	for end := p.points[i].legEnd; i+1 < end && p.points[i+1].along < along; {
		i++
	}
	from, to := p.points[i].along, p.points[i+1].along
	return i, geom.Clamp((along-from)/max(to-from, 1e-9), 0, 1)
}
