package lattice

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/internal/frontier"
	"modnav/pkg/robot"
)

const (
	mostExpansions = 12_000
	// greed overweights the way that is left, so that a good route is found long before the best would be.
	greed = 3.0
	// A step moves the body's farthest point by a power of two times finest.
	finest, levels = 0.005, 6
	widestTurn     = 0.4
	shotPeriod     = 12 // expansions between tries at pursuit, where the search makes no headway
)

// Costs are in metres of driving forwards in the open.
const (
	gearChangeCost = 0.4
	steerCost      = 0.03
	reverseCost    = 1.6  // for each metre, as is a side step's
	waryCost       = 20.0 // for each metre of backing where someone could be
	spinCost       = 0.8  // for each metre that the farthest point moves
	closeCost      = 2.5  // for each metre with no room to spare
	closeGap       = 0.14
	crowdCost      = 0.05 // for each expansion in the neighbourhood
	unseenCost     = 25.0 // for each metre of depth
)

// A move is one motion primitive, by the signs of its velocity.
type move struct {
	gear              robot.Gear
	ahead, side, turn float64
}

var moves = [...]move{
	{robot.Forward, 1, 0, 0}, {robot.Forward, 1, 0, 1}, {robot.Forward, 1, 0, -1},
	{robot.Reverse, -1, 0, 0}, {robot.Reverse, -1, 0, 1}, {robot.Reverse, -1, 0, -1},
	{robot.Spin, 0, 0, 1}, {robot.Spin, 0, 0, -1},
	{robot.Sideways, 0, 1, 0}, {robot.Sideways, 0, -1, 0},
}

type state struct {
	pose      geom.Pose
	cost, gap float64
	motion    geom.Velocity // from the parent, in one unit of time
	parent    int32
	crowd     int32 // of expanded states in its neighbourhood, when it was queued
	index     int32 // of the guide's point beside it
	move      int8
	level     int8 // of the step that led here
}

type stateKey struct {
	col, row   int32
	yaw, level int16
}

type search struct {
	states []state
	open   frontier.Queue
	closed map[stateKey]struct{}
	crowds map[stateKey]int32
	chain  []int32
	saved  []robot.Waypoint
	beside []int
	target int // the guide's point to get past
}

// searchOn replaces the route after one of its waypoints with one that gets a distance along the guide, or to the goal.
// If it finds none it leaves the route as it was or, with only rangers, as far on as it got: the tips of their arcs
// stand in the way only until the robot comes up to them.
func (p *Planner) searchOn(start int, until float64) outcome {
	s := &p.search
	s.saved = append(s.saved[:0], p.route[start+1:]...)
	s.beside = append(s.beside[:0], p.index[start+1:]...)
	s.target, _ = slices.BinarySearch(p.along, until)
	s.target = min(s.target, p.last())
	clear(s.closed)
	clear(s.crowds)
	from := p.route[start]
	s.states = append(s.states[:0], state{pose: from.Pose, parent: -1, index: int32(p.index[start]), move: -1})
	s.open = s.open[:0]
	s.open.Push(0, 0)
	least, farthest := math.Inf(1), int32(0)
	for expansions := 0; len(s.open) > 0 && expansions < mostExpansions; {
		id := s.open.Pop()
		if p.putOff(id) || !p.admit(id) {
			continue
		}
		expansions++
		p.effort++
		s.crowds[p.neighbourhood(s.states[id].pose)]++
		here := &s.states[id]
		if p.atGoal(here.pose, p.shareAfter(expansions)) {
			p.trace(start, id)
			return arrived
		}
		if here.index > s.states[farthest].index {
			farthest = id
		}
		if left := p.estimate(here); id > 0 && (left < least-stride || expansions%shotPeriod == 0) {
			least = min(least, left)
			p.trace(start, id)
			if result := p.pursue(until, false); result != blocked {
				return result
			}
		}
		p.expand(id)
	}
	p.truncate(start + 1)
	p.route, p.index = append(p.route, s.saved...), append(p.index, s.beside...)
	if p.body.rangeOnly && int(s.states[farthest].index) > p.index[len(p.index)-1] {
		p.trace(start, farthest)
	}
	return blocked
}

// shareAfter is the share of the goal's tolerances that will do. A goal that is hard to reach gets more of them.
func (p *Planner) shareAfter(expansions int) float64 {
	return min(2*goalShare, goalShare*(1+4*float64(expansions)/mostExpansions))
}

// putOff returns a state to the queue, at a higher cost, if many like it have been expanded since it was queued. Such
// soft duplicate detection (Du, Kim, Salzman and Likhachev 2019) keeps the search from filling a pocket in fine steps.
func (p *Planner) putOff(id int32) bool {
	s := &p.search
	here := &s.states[id]
	crowd := s.crowds[p.neighbourhood(here.pose)]
	if crowd <= here.crowd+here.crowd/2+1 {
		return false
	}
	here.crowd = crowd
	s.open.Push(here.cost+greed*p.estimate(here)+crowdCost*float64(crowd), id)
	return true
}

func (p *Planner) neighbourhood(pose geom.Pose) stateKey {
	const turn = 0.2
	return p.keyOf(pose, turn*p.robot.Footprint.Reach(), turn, 0)
}

func (p *Planner) keyOf(pose geom.Pose, size, turn float64, level int8) stateKey {
	cell := pose.Position().Sub(p.From.Position()).Scale(1 / size)
	return stateKey{
		col: int32(math.Floor(cell.X)), row: int32(math.Floor(cell.Y)),
		yaw: int16(math.Round(geom.Wrap(pose.Yaw-p.search.states[0].pose.Yaw) / turn)), level: int16(level),
	}
}

// admit closes a state, and reports whether it is new and the body fits there. Most are never popped, so only now are
// they checked.
func (p *Planner) admit(id int32) bool {
	s := &p.search
	here := &s.states[id]
	length, turn := p.stepOf(here.level)
	key := p.keyOf(here.pose, length/1.5, turn, here.level)
	if _, seen := s.closed[key]; seen {
		return false
	}
	if id == 0 {
		here.gap = p.body.gap(here.pose)
	} else {
		gear := moves[here.move].gear
		here.gap = p.body.gapIn(here.pose, gear)
		deeper, barred := p.body.intoUnseen(s.states[here.parent].pose, here.pose, gear)
		if here.gap < p.body.margin || barred {
			return false
		}
		here.cost += unseenCost * deeper
	}
	s.closed[key] = struct{}{}
	return true
}

// stepOf returns the length and the turn of the steps at a level.
func (p *Planner) stepOf(level int8) (length, turn float64) {
	size := finest * float64(int(1)<<level)
	length = max(min(stride, p.Tolerance), size)
	turn = min(widestTurn, size/p.robot.Footprint.Reach())
	return length, min(turn, length*p.sharpestBend())
}

func (p *Planner) expand(id int32) {
	s, r := &p.search, p.robot
	here := s.states[id]
	room := min(1.5*(here.gap-p.body.margin), max(p.Tolerance*goalShare, here.pose.Position().Dist(p.Goal.Position())/2))
	if s.states[0].gap-p.body.margin > 8*finest { // only a start with no room to spare needs the finest steps
		room = max(room, 4*finest)
	}
	level := int8(geom.Clamp(math.Log2(max(room, finest)/finest), 0, levels))
	length, turn := p.stepOf(level)
	for i, m := range moves {
		if m.gear == robot.Reverse && r.MaxReverseSpeed == 0 || m.gear == robot.Spin && !r.Spins() || m.gear == robot.Sideways && r.MaxSideSpeed == 0 {
			continue
		}
		if m.gear == robot.Reverse && len(p.Unseen) > 0 && length > 0.8*r.Footprint.Reach() {
			continue // it could leap the edge of the unseen
		}
		next := state{parent: id, move: int8(i), level: level}
		next.motion = geom.Velocity{Speed: m.ahead * length, Side: m.side * length / 2, TurnRate: m.turn * turn}
		next.pose = here.pose.Advance(next.motion, 1)
		next.index = int32(p.beside(next.pose.Position(), int(here.index)))
		if p.Guide[next.index].Dist(next.pose.Position()) > 1+2*p.leadIn() {
			continue
		}
		next.cost = here.cost + p.costOf(next.motion)*p.closeFactor(here.gap) + changeCost(here.move, m)
		s.states = append(s.states, next)
		s.open.Push(next.cost+greed*p.estimate(&next), int32(len(s.states)-1))
	}
}

// closeFactor is what a metre costs with a gap beside the body.
func (p *Planner) closeFactor(gap float64) float64 {
	closeness := geom.Clamp(1-(gap-p.body.margin)/closeGap, 0, 1)
	return 1 + closeCost*closeness*closeness
}

func (p *Planner) costOf(motion geom.Velocity) float64 {
	backing := reverseCost
	if p.Wary {
		backing = waryCost
	}
	travel := max(motion.Speed, -backing*motion.Speed) + reverseCost*math.Abs(motion.Side)
	return max(travel, spinCost*p.robot.Footprint.Reach()*math.Abs(motion.TurnRate))
}

func changeCost(before int8, m move) float64 {
	switch {
	case before < 0:
		return 0
	case moves[before].gear != m.gear, m.ahead == 0 && moves[before] != m:
		return gearChangeCost
	default:
		return steerCost * math.Abs(moves[before].turn-m.turn)
	}
}

// estimate is the cost that is left: along the guide to the target, and to turn the body as it must lie there.
func (p *Planner) estimate(s *state) float64 {
	target := p.search.target
	ahead := min(int(s.index)+3, p.last())
	left := p.Guide[ahead].Dist(s.pose.Position())*p.closeFactor(p.Clearance[ahead]-p.robot.Footprint.HalfWidth()) + p.costTo[target] - p.costTo[ahead]
	lever := max(spinCost*p.robot.Footprint.Reach(), p.robot.MinTurnRadius)
	if target == p.last() && p.HasYaw {
		return left + lever*math.Abs(geom.Wrap(s.pose.Yaw-p.Goal.Yaw))
	}
	// Either end may lead.
	return left + lever/2*math.Abs(geom.Wrap(2*(s.pose.Yaw-p.direction(ahead))))/2
}

// trace makes the way to a state the route after one of its waypoints.
func (p *Planner) trace(start int, id int32) {
	s := &p.search
	s.chain = s.chain[:0]
	for ; id > 0; id = s.states[id].parent {
		s.chain = append(s.chain, id)
	}
	p.truncate(start + 1)
	for _, id := range slices.Backward(s.chain) {
		to := &s.states[id]
		from := &s.states[to.parent]
		pieces := math.Ceil(to.pose.Position().Dist(from.pose.Position())/stride - 0.01)
		for piece := 1.0; piece <= max(pieces, 1); piece++ {
			share := piece / max(pieces, 1)
			p.add(robot.Waypoint{
				Pose: from.pose.Advance(to.motion, share), Gear: moves[to.move].gear,
				Clearance: min(from.gap, to.gap) + p.robot.Footprint.HalfWidth(),
			}, int(to.index))
		}
	}
}
