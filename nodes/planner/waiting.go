package planner

import (
	"errors"
	"math"
	"slices"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/planning/routing"
	"modnav/pkg/planning/voronoi"
)

const (
	// A mover within personReach of a shut place is taken to be what shuts it.
	personReach = 1.0
	// shortDetour is the extra driving, in seconds, that is not worth stopping for.
	shortDetour = 4.0
	// forPerson is the share of the patience for which waiting for someone may be preferred to another way.
	forPerson = 0.5
	// inFront is the bearing within which any robot is taken to see.
	inFront = math.Pi / 3
)

// A waitState is what the planner remembers in order to wait well.
type waitState struct {
	way []geom.Vec // the latest route that reached the goal

	held      bool // the robot has been held up, and has not moved on since
	heldSince float64
	heldAt    geom.Vec
	seenOff   bool
}

// ahead returns what is left of the way from the robot's place on it.
func (w *waitState) ahead(position geom.Vec) []geom.Vec {
	nearest := 0
	for i, point := range w.way {
		if point.Dist(position) < w.way[nearest].Dist(position) {
			nearest = i
		}
	}
	return w.way[nearest:]
}

func (w *waitState) remaining(position geom.Vec) float64 {
	ahead := w.ahead(position)
	return position.Dist(ahead[0]) + geom.PathLength(ahead)
}

// follow notes a route that reaches the goal.
func (w *waitState) follow(route []geom.Vec) {
	w.way = append(w.way[:0], route...)
	w.held = w.held && route[0].Dist(w.heldAt) < nodes.MovedOn
}

// hold returns for how long the robot has been held up.
func (w *waitState) hold(now float64, position geom.Vec) float64 {
	if !w.held {
		w.held, w.heldSince = true, now
	}
	w.heldAt = position
	return now - w.heldSince
}

// personAt reports whether a mover is at a place on the map.
func (p *node) personAt(place geom.Vec) bool {
	return slices.ContainsFunc(p.movers, func(m tracking.Mover) bool { return m.Position.Dist(place) < personReach })
}

// expectsPerson reports whether it is too soon to leave someone who is in the way, for a way that was shut before.
func (p *node) expectsPerson() bool {
	return p.route.Cause == msgs.CausePerson && !p.waitState.seenOff && p.Now()-p.waitState.heldSince < p.settings.Patience*forPerson
}

// seesOff reports, once, that someone who was waited for has gone. What is left of them on the grid may be out of
// sight, so it is doubted before the robot settles for another way.
func (p *node) seesOff() bool {
	gone := p.route.Cause == msgs.CausePerson && !p.personAt(p.route.Place)
	first := gone && !p.waitState.seenOff
	p.waitState.seenOff = gone
	if first {
		p.rechecks.Publish(&msgs.Recheck{Doubt: true})
	}
	return first
}

// waitsForPerson declines a detour round someone who has stopped in the way, who will probably move on. Waiting for as
// long as the detour would add never costs over twice what the best choice would have.
func (p *node) waitsForPerson(request voronoi.Request, detour []geom.Vec) bool {
	if len(p.movers) == 0 || len(p.waitState.way) == 0 {
		return false
	}
	from, way := detour[0], p.waitState.way
	i := slices.IndexFunc(way, func(point geom.Vec) bool { return p.personAt(point) && !p.world.fits(point) })
	if i < 0 {
		return false
	}
	extra := (geom.PathLength(detour) - geom.PathLength(way) + way[0].Dist(from)) / p.settings.Robot.MaxSpeed
	if extra < shortDetour || p.waitState.hold(p.Now(), from) >= min(extra, p.settings.Patience*forPerson) {
		return false
	}
	p.refuse(msgs.CausePerson, p.world.blocker(way[i]))
	p.comeToSee(request, way[i])
	return true
}

// await names what shuts the way that the robot was taking, or else the map's, and leads it to where it can see that.
func (p *node) await(request voronoi.Request, failure error, onMap []geom.Vec) {
	w, from := p.world, request.From.Position()
	p.waitState.hold(p.Now(), from)
	if len(p.waitState.way) == 0 {
		p.waitState.way = append(p.waitState.way, onMap...)
	}
	shut := request.To
	if errors.Is(failure, voronoi.ErrNoWay) {
		shut = w.shutAt(from, p.waitState.way, request.To)
	}
	place := w.blocker(shut)
	switch {
	case p.personAt(place):
		p.refuse(msgs.CausePerson, place)
	case w.atOdds():
		p.refuse(msgs.CauseMismatch, place)
	case !p.settings.SLAM && w.shutDoor(place):
		p.refuse(msgs.CauseDoor, place)
	default:
		p.refuse(msgs.CauseShut, place)
	}
	p.comeToSee(request, shut)
}

// comeToSee leads the robot to where it would see a way open again.
func (p *node) comeToSee(request voronoi.Request, shut geom.Vec) {
	w := p.world
	if w.inView(request.From, w.blocker(shut)) {
		return
	}
	request.To, request.Tolerance = shut, w.inSight()
	approach, err := w.plan(request)
	if err == nil && geom.PathLength(approach.Points) > w.robot.Footprint.Reach() {
		p.answer(p.refiner.approach(approach))
	}
}

func (w *world) fits(place geom.Vec) bool {
	return w.diagram.Clearance(place) >= routing.LeastClearance(w.robot)
}

// shutAt returns the first tight place on a way beyond the last that the failed search reached. What the robot could
// drive round is so passed over. With no way it takes the straight line.
func (w *world) shutAt(from geom.Vec, way []geom.Vec, goal geom.Vec) geom.Vec {
	count := len(way)
	point := func(i int) geom.Vec { return way[i] }
	if count == 0 {
		count = 1 + int(from.Dist(goal)/voronoi.Spacing)
		point = func(i int) geom.Vec { return from.Lerp(goal, float64(i+1)/float64(count)) }
	}
	i := count - 1
	for i > 0 && !w.planner.Reached(point(i-1)) {
		i--
	}
	for i+1 < count && (w.fits(point(i)) || w.diagram.Clearance(point(i+1)) < w.diagram.Clearance(point(i))) {
		i++
	}
	return point(i)
}

// blocker returns the sensed point that is nearest to a place, or the place itself if none is close.
func (w *world) blocker(place geom.Vec) geom.Vec {
	nearest, least := place, 1+routing.LeastClearance(w.robot)
	for i := range w.cells {
		if c := &w.cells[i]; c.isSite && c.at.Dist(place) < least {
			nearest, least = c.at, c.at.Dist(place)
		}
	}
	return nearest
}

// inView reports whether the robot would see something at a place go: it is near, ahead, and behind nothing else.
func (w *world) inView(pose geom.Pose, place geom.Vec) bool {
	from := pose.Position()
	distance := from.Dist(place)
	if distance > w.inSight() || math.Abs(pose.Local(place).Angle()) > inFront {
		return false
	}
	// Sites are up to the least clearance apart along a wall, so a line that crosses one comes within half of that.
	gap := routing.LeastClearance(w.robot) / 2
	for along := 0.0; along < distance-4*gap; along += gap / 2 {
		if w.diagram.Clearance(from.Lerp(place, along/distance)) < gap {
			return false
		}
	}
	return true
}
