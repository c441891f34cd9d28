package planner

import (
	"errors"
	"fmt"
	"slices"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/routing"
	"modnav/pkg/planning/voronoi"
)

// sentences say a cause for display. Each takes the place.
var sentences = map[uint8]string{
	msgs.CauseInsideWall: "the robot seems to be inside an obstacle, in unknown space or off the map, at %s: " +
		"check its pose",
	msgs.CauseWrongPose: "no passage leads from %s, where by its pose the robot overlaps a wall of the map: " +
		"check its localisation",
	msgs.CauseGoalOnWall: "the goal at %s is inside an obstacle, too near one, in unknown space or off the map",
	msgs.CauseTooFar:     "the goal at %s is too far beyond the map's edge, or over 10 km away",
	msgs.CauseNoPassage:  "no passage on the map is wide enough for the robot, which can come no nearer than %s",
	msgs.CauseNoFit:      "no passage fits the robot's body: it cannot get past %s",
	msgs.CauseCramped:    "no passage fits the robot's body: what it senses at %s leaves too little room",
	msgs.CauseShut:       "no passage is open: something sensed, such as a wall or a shut door, is in the way at %s",
	msgs.CauseDoor:       "no passage is open: the door at %s is shut",
	msgs.CausePerson:     "no passage is open: someone stands in the way at %s",
	msgs.CauseYielding:   "making way for someone at %s, where two cannot pass",
	msgs.CauseGoalInZone: "the goal at %s is in a keep-out zone, or too near one",
	msgs.CauseZonesInWay: "keep-out zones shut every way to the goal: the robot can come no nearer than %s",
	msgs.CauseInZone:     "the robot is in a keep-out zone, and leaves it by the shortest way, to %s",
	msgs.CauseShutInZone: "the robot is in a keep-out zone at %s, and no way out is open",
	msgs.CauseMismatch: "no passage is open at %s, and little of what the robot senses fits the map: " +
		"check its localisation",
}

// refuse answers with no route, for a cause that has a place.
func (p *node) refuse(cause uint8, place geom.Vec) {
	const samePlace = 0.3 // so that the sentence does not change with every scan
	r := &p.route
	if r.Cause != cause || r.Place.Dist(place) > samePlace {
		r.Place, r.Reason = place, fmt.Sprintf(sentences[cause], msgs.PlaceName(place))
	}
	p.refuseWith(cause, r.Reason)
}

func (p *node) refuseWith(cause uint8, reason string) {
	r := &p.route
	r.Found = false
	r.Cause = cause
	r.Reason = reason
	r.SetWaypoints(nil)
	r.Subgoals = r.Subgoals[:0]
}

// refuseMisfit answers for a place that the body cannot pass. That is waited for, unless only the map or a zone is to blame.
func (p *node) refuseMisfit(place geom.Vec) {
	switch unsensed := p.world.blocker(place) == place; {
	case unsensed && p.world.byZone(place):
		p.refuse(msgs.CauseZonesInWay, place)
	case unsensed && p.world.walls != nil:
		p.refuse(msgs.CauseNoFit, place)
	default:
		p.refuse(msgs.CauseCramped, place)
	}
}

// explain answers a request that has just failed. What the map alone rules out is refused, and the rest is waited for.
func (p *node) explain(request voronoi.Request, failure error) {
	from, w := request.From.Position(), p.world
	request.Present = nil
	onMap, err := p.staticPlanner.plan(w, nil, request)
	if err == nil && len(w.fence.sites) > 0 {
		if onMap, err = p.fenced.plan(w, w.fence.sites, request); err != nil {
			p.refuseForZones(request)
			return
		}
	}
	switch {
	case err == nil:
		p.await(request, failure, onMap.Points)
	case errors.Is(err, voronoi.ErrStartBlocked):
		p.refuse(msgs.CauseInsideWall, from)
	case errors.Is(err, voronoi.ErrTooFar), p.settings.SLAM && w.walls.At(w.walls.Cell(request.To)) == grid.Unknown:
		p.refuse(msgs.CauseTooFar, request.To)
	case p.settings.SLAM: // that map is itself only what was sensed
		p.await(request, failure, nil)
	case errors.Is(err, voronoi.ErrGoalBlocked):
		p.refuse(msgs.CauseGoalOnWall, request.To)
	case w.overlapsWall(from):
		p.refuse(msgs.CauseWrongPose, from)
	default:
		p.refuse(msgs.CauseNoPassage, p.staticPlanner.nearest(w, nil, request))
	}
}

// staticPlanner plans as if nothing had been sensed. Its roadmap is built only once a plan has failed.
type staticPlanner struct {
	walls   *grid.Map
	fence   int // the version
	planner *voronoi.Planner
	open    voronoi.Route
}

// plan is always given the world's fence, or never.
func (b *staticPlanner) plan(w *world, fence []geom.Vec, request voronoi.Request) (*voronoi.Route, error) {
	if w.walls == nil && len(fence) == 0 {
		if request.From.Position().Dist(request.To) > voronoi.FarthestGoal {
			return nil, voronoi.ErrTooFar
		}
		return &b.open, nil
	}
	if len(w.fence.sites) == 0 && !slices.ContainsFunc(w.cells, func(c cell) bool { return c.isSite }) {
		return w.planner.Plan(request)
	}
	if b.planner == nil || b.walls != w.walls || b.fence != w.fence.version {
		diagram, err := emptyDiagram(w, request.From.Position())
		if err != nil {
			return nil, err
		}
		for _, site := range fence {
			diagram.Add(site)
		}
		b.walls = w.walls
		b.fence = w.fence.version
		b.planner = voronoi.NewPlanner(diagram, routing.CostModel(w.robot, w.rangeOnly))
	}
	return b.planner.Plan(request)
}

// emptyDiagram has only the world's map or, with none, is of an open plane about a place.
func emptyDiagram(w *world, about geom.Vec) (*voronoi.Diagram, error) {
	if w.walls == nil {
		return voronoi.New(about, routing.LeastClearance(w.robot)), nil
	}
	return voronoi.OfMap(w.walls, routing.LeastClearance(w.robot))
}

// nearest returns how near to a goal the robot can come.
func (b *staticPlanner) nearest(w *world, fence []geom.Vec, request voronoi.Request) geom.Vec {
	request.Tolerance = request.From.Position().Dist(request.To)
	route, err := b.plan(w, fence, request)
	if err != nil {
		return request.From.Position()
	}
	return route.Points[len(route.Points)-1]
}

// atOdds reports whether most of what has been sensed round the robot matches no wall of its map.
func (w *world) atOdds() bool {
	const within, least, mostly = 4.0, 100, 0.7
	near, strange := 0.0, 0.0
	for i := range w.cells {
		if c := &w.cells[i]; !c.Vague && c.Point.Dist(w.position) < within {
			near++
			if c.isSite {
				strange++
			}
		}
	}
	return w.walls != nil && near >= least && strange > mostly*near
}
