// Package lattice turns a route for a disc into one that the real footprint can drive.
//
// The route is kept wherever the body has room to face any way. Elsewhere the body is driven along it by pure pursuit.
// Where that fails, a hybrid A* search (Dolgov, Thrun, Montemerlo and Diebel 2008) in x, y and yaw finds the way on,
// with reversing, turns on the spot and side steps as the base allows. Its steps shrink with the room to spare.
package lattice

import (
	"fmt"
	"math"
	"slices"

	"modnav/pkg/control/safety"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// Margin is the gap that a route keeps from obstacles, unless it starts with less.
const Margin = 0.035

// Obstacles gives the points of the outlines that a route must keep clear of.
type Obstacles interface {
	Within(points []geom.Vec, centre geom.Vec, radius float64) []geom.Vec
}

// Request asks for a route.
type Request struct {
	From geom.Pose
	// Guide is the route for a disc from there, and Clearance the room at each of its points.
	Guide     []geom.Vec
	Clearance []float64

	Goal                    geom.Pose
	HasYaw                  bool
	Tolerance, YawTolerance float64

	// Unseen is the edge of the space that a robot with a blind rear has not seen.
	Unseen []geom.Vec
	// Wary says that someone could have come up behind it, so that it should back only where it must.
	Wary bool
	// Held says that the robot could not go on along its last route.
	Held bool
	// Within is how far along the guide to refine. The rest is left as it is.
	Within float64
}

// Misfit says that the body found no way past a place.
type Misfit struct{ At geom.Vec }

func (m *Misfit) Error() string {
	return fmt.Sprintf("the robot's body does not fit past (%.1f, %.1f)", m.At.X, m.At.Y)
}

// Planner refines routes for one robot. It keeps its memory from one to the next.
type Planner struct {
	Request
	robot  *robot.Robot
	body   body
	along  []float64 // the guide, to each point
	costTo []float64 // and what that costs at the least
	route  []robot.Waypoint
	index  []int // of the guide's point beside each waypoint
	search search
	effort int
}

// New returns a planner for a robot among obstacles, which may change between routes.
func New(r *robot.Robot, obstacles Obstacles) *Planner {
	return &Planner{robot: r, body: newBody(r.Footprint, obstacles), search: search{closed: map[stateKey]struct{}{}, crowds: map[stateKey]int32{}}}
}

// PutDown says that anyone may have moved the robot since the last route.
func (p *Planner) PutDown() { p.body.clearanceHistory = safety.ClearanceHistory{} }

// TakeEffort returns how many states have been expanded since the last call.
func (p *Planner) TakeEffort() (states int) {
	states, p.effort = p.effort, 0
	return states
}

// SetRangeOnly says whether the obstacles are known from rangers alone.
func (p *Planner) SetRangeOnly(rangeOnly bool) { p.body.rangeOnly = rangeOnly }

// Refine returns the route, which is valid until the next call. With a Misfit, it is the part that can be driven.
func (p *Planner) Refine(request Request) ([]robot.Waypoint, *Misfit) {
	p.begin(request)
	if p.Held && p.atGoal(p.From, heldShare) {
		return p.route, nil
	}
	for at := 0; ; {
		first, tight := p.nextTight(at)
		p.copyGuide(at, first)
		if !tight {
			return p.route, nil
		}
		done, misfit := p.driveThrough()
		if done || misfit != nil {
			return p.route, misfit
		}
		at = p.index[len(p.index)-1]
	}
}

// Holds reports whether the body can still drive part of a route, which began at the robot.
func (p *Planner) Holds(from geom.Pose, route []robot.Waypoint, unseen []geom.Vec) bool {
	const noise = 0.008 // by which the obstacles' points wander
	p.body.begin(from, unseen)
	for i := 1; i < len(route); i++ {
		w := &route[i]
		if p.body.gapIn(w.Pose, w.Gear) < min(p.body.margin, w.Clearance-p.robot.Footprint.HalfWidth())-noise {
			return false
		}
		if _, barred := p.body.intoUnseen(route[i-1].Pose, w.Pose, w.Gear); barred {
			return false
		}
	}
	return true
}

func (p *Planner) begin(request Request) {
	p.Request, p.along, p.costTo = request, append(p.along[:0], 0), append(p.costTo[:0], 0)
	p.body.begin(p.From, p.Unseen)
	for i := 1; i < len(p.Guide); i++ {
		length := p.Guide[i].Dist(p.Guide[i-1])
		p.along = append(p.along, p.along[i-1]+length)
		p.costTo = append(p.costTo, p.costTo[i-1]+length*p.closeFactor(p.Clearance[i]-p.robot.Footprint.HalfWidth()))
	}
	p.route = append(p.route[:0], robot.Waypoint{Pose: p.From, Clearance: p.Clearance[0]})
	p.index = append(p.index[:0], 0)
}

func (p *Planner) last() int { return len(p.Guide) - 1 }

// tight reports whether the body's heading matters at a point of the guide.
func (p *Planner) tight(i int) bool {
	reach := p.robot.Footprint.Reach()
	return !p.robot.Spins() || p.Clearance[i] < reach+max(Margin, p.body.margin) || p.along[i] < reach && p.body.hemmedIn
}

// leadIn is the room that the body needs to line up with a tight place.
func (p *Planner) leadIn() float64 {
	return 1.5*p.robot.Footprint.Reach() + 0.1 + 2*p.robot.MinTurnRadius
}

// nextTight returns the point from which the next tight place must be driven, or else the guide's end.
func (p *Planner) nextTight(from int) (first int, found bool) {
	for i := from; i <= p.last() && p.along[i] <= p.Within; i++ {
		if p.tight(i) {
			first = i
			for first > from && p.along[i]-p.along[first] < p.leadIn() {
				first--
			}
			return first, true
		}
	}
	return p.last(), false
}

// copyGuide adds the guide's points after one, up to another.
func (p *Planner) copyGuide(after, last int) {
	for i := after + 1; i <= last; i++ {
		p.add(robot.Waypoint{Pose: geom.At(p.Guide[i], p.direction(i)), Clearance: p.Clearance[i]}, i)
	}
}

func (p *Planner) direction(i int) float64 {
	return p.Guide[min(i+1, p.last())].Sub(p.Guide[max(i-1, 0)]).Angle()
}

func (p *Planner) add(w robot.Waypoint, index int) {
	p.route, p.index = append(p.route, w), append(p.index, index)
}

func (p *Planner) truncate(length int) { p.route, p.index = p.route[:length], p.index[:length] }

// driveThrough extends the route through the next tight place, and reports whether that ends it.
func (p *Planner) driveThrough() (done bool, misfit *Misfit) {
	first, searched := len(p.route)-1, false
	from := p.index[first]
	until := p.along[from]
	for i := from; !p.tight(i); i++ {
		until = p.along[i+1]
	}
	for {
		if result := p.pursue(until, true); result != blocked {
			if !searched {
				p.relax(first)
			}
			return result == arrived, nil
		}
		trouble := p.index[len(p.index)-1]
		start := p.backOff(first, trouble)
		until = max(until, p.along[trouble]) + p.robot.Footprint.Reach() + 0.1
		searched = true
		switch p.searchOn(start, until) {
		case blocked:
			return false, &Misfit{At: p.narrowest(trouble)}
		case arrived:
			return true, nil
		case passed:
		}
	}
}

// relax gives a tight place back to the guide if the body passed it with room to spare, since a route that is not
// exact can be driven faster.
func (p *Planner) relax(first int) {
	body := &p.robot.Footprint
	ample := body.HalfWidth() + 0.6*(body.Reach()-body.HalfWidth())
	needed := func(w robot.Waypoint) bool { return w.Clearance < ample || w.Gear != robot.Forward }
	if p.robot.Spins() && !slices.ContainsFunc(p.route[first+1:], needed) {
		from, to := p.index[first], p.index[len(p.index)-1]
		p.truncate(first + 1)
		p.copyGuide(from, to)
	}
}

// backOff returns the waypoint from which to search for a way past a point of the guide.
func (p *Planner) backOff(first, trouble int) int {
	start := len(p.route) - 1
	for start > first && p.along[trouble]-p.along[p.index[start]] < 2*p.leadIn() {
		start--
	}
	return start
}

// narrowest returns the tightest point of the guide that the body may have been held by, with its centre at one.
func (p *Planner) narrowest(trouble int) geom.Vec {
	for trouble < p.last() && p.along[trouble] < p.robot.Footprint.Reach()+p.robot.Footprint.HalfWidth() {
		trouble++ // a place under the robot names nothing
	}
	best := trouble
	for i := trouble; i <= p.last() && p.along[i]-p.along[trouble] < p.leadIn(); i++ {
		if p.Clearance[i] < p.Clearance[best] {
			best = i
		}
	}
	return p.Guide[best]
}

// atGoal reports whether a pose is within a share of the goal's tolerances.
func (p *Planner) atGoal(pose geom.Pose, share float64) bool {
	return pose.Position().Dist(p.Goal.Position()) <= share*p.Tolerance &&
		(!p.HasYaw || math.Abs(geom.Wrap(pose.Yaw-p.Goal.Yaw)) <= share*p.YawTolerance)
}

// beside returns the guide's point that is nearest to a place, going downhill from one that is near.
func (p *Planner) beside(place geom.Vec, i int) int {
	distance := func(i int) float64 {
		offset := p.Guide[i].Sub(place)
		return offset.Dot(offset)
	}
	for i < p.last() && distance(i+1) <= distance(i) {
		i++
	}
	for i > 0 && distance(i-1) < distance(i) {
		i--
	}
	return i
}
