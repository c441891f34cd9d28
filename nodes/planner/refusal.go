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
	msgs.CauseShut:       "no passage is open: a shut door, or something else that no map shows, is in the way at %s",
	msgs.CausePerson:     "no passage is open: someone stands in the way at %s",
	msgs.CauseYielding:   "making way for someone at %s, where two cannot pass",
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
	r.Found, r.Cause, r.Reason = false, cause, reason
	r.SetWaypoints(nil)
	r.Subgoals = r.Subgoals[:0]
}

// refuseMisfit answers for a place that the body cannot pass. That is waited for, unless only the map is to blame.
func (p *node) refuseMisfit(place geom.Vec) {
	if p.world.blocker(place) == place && p.world.walls != nil {
		p.refuse(msgs.CauseNoFit, place)
	} else {
		p.refuse(msgs.CauseCramped, place)
	}
}

// explain answers a request that has just failed. What the map alone rules out is refused, and the rest is waited for.
func (p *node) explain(request voronoi.Request, failure error) {
	from, w := request.From.Position(), p.world
	request.Present = nil
	onMap, err := p.bare.plan(w, request)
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
		request.Tolerance = from.Dist(request.To)
		nearest, err := p.bare.plan(w, request)
		if err == nil {
			from = nearest.Points[len(nearest.Points)-1]
		}
		p.refuse(msgs.CauseNoPassage, from)
	}
}

// bare plans as if nothing had been sensed. Its roadmap is built only once a plan has failed.
type bare struct {
	walls   *grid.Map
	planner *voronoi.Planner
	open    voronoi.Route
}

func (b *bare) plan(w *world, request voronoi.Request) (*voronoi.Route, error) {
	if w.walls == nil {
		if request.From.Position().Dist(request.To) > voronoi.FarthestGoal {
			return nil, voronoi.ErrTooFar
		}
		return &b.open, nil
	}
	if !slices.ContainsFunc(w.cells, func(c cell) bool { return c.isSite }) {
		return w.planner.Plan(request)
	}
	if b.walls != w.walls {
		diagram, err := voronoi.OfMap(w.walls, routing.LeastClearance(w.robot))
		if err != nil {
			return nil, err
		}
		b.walls, b.planner = w.walls, voronoi.NewPlanner(diagram, routing.CostModel(w.robot, w.rangeOnly))
	}
	return b.planner.Plan(request)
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
