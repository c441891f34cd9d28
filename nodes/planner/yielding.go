package planner

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/planning/routing"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
)

// Two that meet in one lane each wait for a time that grows with how far they would have to back out. The one with the
// shorter way goes first, and the other, who then gets on, need not. Nothing is said between them.
const (
	// The least wait, in seconds. Then, in units of slowness, what each metre adds and the most that a lot does, to settle a tie.
	leastStandoff, standoffByDistance, standoffLot = 0.8, 0.4, 2.5
	// personStandoff is the longest that someone on legs is first kept waiting.
	personStandoff = 2.5
	// meetingRange is how far along its way someone can hold the robot up, and headway the distance that ends a standoff.
	meetingRange, headway = 3.5, 0.3
	// A robot backs out this often for one hold-up, and not again for someone who has not stirred since.
	mostYields = 4
	// Someone who draws away at this speed is making way already.
	leaving = 0.1
	// laybyReach is how near to a lay-by counts as in it.
	laybyReach = 0.2
)

// A standoff is a meeting in a place that is too narrow to pass.
type standoff struct {
	since     float64 // when the robot last got on
	remaining float64 // its distance from the end of the contested way then
	yields    int

	yielding    bool
	layby       geom.Vec
	from, place geom.Vec // where it stood, and where they did
	until       float64  // when it tries again, unless they are still coming
	deadline    float64  // and when in any case
}

// yields leads the robot out of the way of someone who cannot pass it, and reports whether it is doing so.
func (p *node) yields(pose geom.Pose) bool {
	s, now := &p.standoff, p.Now()
	if !s.yielding && !p.beginsToYield(pose.Position()) {
		return false
	}
	r := &p.settings.Robot
	parked := pose.Position().Dist(s.layby) < laybyReach
	coming := slices.ContainsFunc(p.movers, func(m tracking.Mover) bool {
		offset := pose.Position().Sub(m.Position)
		return !m.Standing && m.Velocity.Dot(offset) > 0 && offset.Len() < meetingRange+s.place.Dist(pose.Position())
	})
	if !parked {
		s.until = now + leastStandoff + slowness(r) + (s.place.Dist(s.layby))/r.MaxSpeed/2
	} else if coming {
		s.until = max(s.until, now+leastStandoff)
	}
	// Of two that begin at once, the later has hardly moved when it sees the other go.
	unmoved := pose.Position().Dist(s.from) < headway
	forestalled := unmoved && slices.ContainsFunc(p.movers, func(m tracking.Mover) bool {
		return m.Position.Dist(s.place) < personReach && drawsAway(&m, s.from)
	})
	if forestalled || now > min(s.until, s.deadline) {
		s.yielding = false
		s.since = now
		s.remaining = math.Inf(1)
		if unmoved { // it has made no way, so that try does not count
			s.yields--
		}
		p.rechecks.Publish(&msgs.Recheck{Doubt: true}) // where they stood may be out of sight
		return false
	}
	p.refuse(msgs.CauseYielding, s.place)
	if !parked {
		route, err := p.world.plan(voronoi.Request{From: pose, To: s.layby, Tolerance: laybyReach / 2})
		if err != nil {
			s.deadline = now
			return true
		}
		p.answer(p.refiner.approach(route))
	}
	return true
}

func (p *node) beginsToYield(position geom.Vec) bool {
	s := &p.standoff
	now := p.Now()
	r := &p.settings.Robot
	other, met := p.meeting(position)
	if !met {
		s.since, s.remaining = now, math.Inf(1)
		return false
	}
	if remaining := p.waitState.remaining(position); remaining < s.remaining-headway {
		s.since, s.remaining = now, remaining
	}
	if drawsAway(&other, position) {
		s.since = now
	}
	if s.place.Dist(other.Position) > meetingRange {
		s.yields = 0
	}
	if now-s.since < leastStandoff || s.yields >= mostYields || s.yields > 0 && s.place.Dist(other.Position) < headway/2 {
		return false
	}
	layby, distance, found := routing.Layby(p.world.diagram, r, position, other.Position, other.Radius)
	_, lot := math.Modf(1e4 * math.Abs(s.remaining)) // the last digits of a measurement, which no two robots share
	wait := leastStandoff + (standoffByDistance*distance+standoffLot*lot)*slowness(r)
	if other.Legs && s.yields == 0 { // a person draws no lots
		wait = min(wait, personStandoff)
	}
	if !found || now-s.since < wait {
		return false
	}
	s.yielding = true
	s.yields++
	s.layby = layby
	s.place = other.Position
	s.from = position
	s.until = math.Inf(1)
	s.deadline = now + 2*(distance+meetingRange)/r.MaxSpeed + p.settings.Patience/3
	return true
}

func drawsAway(m *tracking.Mover, from geom.Vec) bool {
	offset := m.Position.Sub(from)
	return m.Velocity.Dot(offset) > leaving*offset.Len()
}

// slowness is about how long a robot takes to be seen leaving: to turn round, and to drive its own length.
func slowness(r *robot.Robot) float64 {
	return math.Pi/r.MaxTurnRate + 2*r.Footprint.Reach()/r.MaxSpeed
}

// meeting returns the first mover on the robot's way, if the two have no room to pass between there and here.
func (p *node) meeting(position geom.Vec) (other tracking.Mover, met bool) {
	const passingRoom = 0.2
	reach, way := p.settings.Robot.Footprint.Reach(), p.waitState.ahead(position)
	_, _, girth := p.settings.Robot.Footprint.Capsule()
	way = way[:min(len(way), int(meetingRange/voronoi.Spacing))]
	inWay := func(m *tracking.Mover) bool {
		i := slices.IndexFunc(way, func(point geom.Vec) bool { return m.Position.Dist(point) < m.Radius+reach })
		return p.narrows(way[:i+1], m, 2*(girth+m.Radius)+passingRoom)
	}
	for _, m := range p.movers {
		if inWay(&m) {
			return m, true
		}
	}
	// A robot that was already waiting when it came into sight has never been seen to move.
	other = tracking.Mover{Position: p.route.Place, Radius: reach}
	shut := p.route.Cause == msgs.CauseShut || p.route.Cause == msgs.CauseDoor
	return other, shut && p.world.standsFree(other.Position, map[geom.Vec]bool{}) && inWay(&other)
}

// narrows reports whether the walls to the left and the right of a way are anywhere less than a width apart.
func (p *node) narrows(way []geom.Vec, other *tracking.Mover, width float64) bool {
	for i := 1; i < len(way); i += 2 {
		left, right := width, width
		p.world.sites = p.world.diagram.Within(p.world.sites[:0], way[i], width)
		for _, site := range p.world.sites {
			offset := site.Sub(way[i])
			switch {
			case other.Position.Dist(site) < 1.5*other.Radius:
			case slices.ContainsFunc(p.movers, func(m tracking.Mover) bool { return m.Position.Dist(site) < 1.5*m.Radius }):
			case way[i].Sub(way[i-1]).Cross(offset) > 0:
				left = min(left, offset.Len())
			default:
				right = min(right, offset.Len())
			}
		}
		if left+right < width {
			return true
		}
	}
	return false
}
