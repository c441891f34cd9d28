package voronoi

import (
	"errors"
	"math"
	"slices"

	"modnav/pkg/geom"
)

// The reasons for which there may be no route.
var (
	ErrStartBlocked = errors.New("the start is inside an obstacle, in unknown space or off the map")
	ErrGoalBlocked  = errors.New("the goal is inside an obstacle, too near one, in unknown space or off the map")
	ErrNoWay        = errors.New("no passage between the start and the goal is wide enough for the robot")
	ErrTooFar       = errors.New("the start or the goal is over 10 km away")
)

const (
	// FarthestGoal bounds the number of points in a route.
	FarthestGoal = 10_000.0
	// deepestStart is how far inside one of the map's walls a start may seem to be.
	deepestStart = 0.3
	// To replace the present way, another must be cheaper by both this many metres and this share.
	loyalty, loyaltyShare = 0.2, 0.03
)

// CostModel is what makes one route better than another. Costs are in metres of extra driving.
type CostModel struct {
	// Clearance is kept between the route and every site wherever there is room.
	Clearance float64
	// ClearanceCost, if set, is the cost of a door, or of each metre of a passage, that leaves less than Clearance.
	ClearanceCost func(clearance float64) float64
	// Squareness, from 0 to 1, is how squarely a route makes for a narrow place, as a long body must.
	Squareness float64
	// Turn is the cost of setting off about a radian away from the present heading.
	Turn float64
}

// Request asks for a route.
type Request struct {
	From geom.Pose
	To   geom.Vec
	// Tolerance is how far from To the route may end, if To itself cannot be reached.
	Tolerance float64
	// Present is what is left of the route being driven, if any. Its way round the obstacles is kept unless
	// that is shut or another is clearly cheaper.
	Present []geom.Vec
}

// Route is a smooth line from the start to the goal.
type Route struct {
	Points    []geom.Vec // about Spacing apart
	Clearance []float64  // from each point to the nearest site
}

// Planner finds routes on a diagram, which may change between them. Once warm, it does not allocate.
type Planner struct {
	search search
	band   band

	last  int32 // step of the latest way
	gates []int32
	path  []geom.Vec
	route Route
}

// NewPlanner returns a planner for the diagram's disc.
func NewPlanner(d *Diagram, cost CostModel) *Planner {
	cost.Clearance = max(cost.Clearance, d.radius)
	return &Planner{search: search{diagram: d, model: cost}, band: band{diagram: d, preferred: cost.Clearance, easing: max(easing, cost.Squareness)}}
}

// Plan returns a route, which is valid until the next call, or one of this package's errors. It finds one
// whenever the disc can get from the start to the goal. The route keeps at least the disc's radius from every
// site, except while it leaves a start that does not.
func (p *Planner) Plan(r Request) (*Route, error) {
	d := p.search.diagram
	from := r.From.Position()
	if !d.covers(from) || !d.covers(r.To) || from.Dist(r.To) > FarthestGoal {
		return nil, ErrTooFar
	}
	start, ok := nearestWhere(from, deepestStart+d.slack, d.outsideWalls)
	if !ok {
		return nil, ErrStartBlocked
	}
	if err := p.findWay(geom.At(start, r.From.Yaw), r); err != nil {
		return nil, err
	}

	s, route := &p.search, &p.route
	p.path = s.path(p.path[:0], s.steps[p.last].funnel, s.goal.at)
	route.Points = route.Points[:0]
	if start != from {
		route.Points = append(route.Points, from)
	}
	route.Points = append(route.Points, p.band.tighten(p.path, s.start, s.goal)...)
	route.Clearance = slices.Grow(route.Clearance[:0], len(route.Points))[:len(route.Points)]
	site := d.siteNear(d.snap(from))
	for i, point := range route.Points {
		site, route.Clearance[i] = d.nearest(point, site)
	}
	return route, nil
}

// findWay sets last to the way to the goal, or to the nearest place within its tolerance that can be reached.
func (p *Planner) findWay(start geom.Pose, r Request) error {
	end, ok := nearestWhere(r.To, r.Tolerance, p.search.diagram.fits)
	if !ok {
		return ErrGoalBlocked
	}
	p.last = p.wayTo(start, end, r.Present)
	if p.last != none {
		return nil
	}
	end, ok = nearestWhere(r.To, r.Tolerance, p.Reached)
	if !ok {
		return ErrNoWay
	}
	p.last = p.wayTo(start, end, r.Present)
	return nil
}

// Reached reports whether the disc can get to a place. It holds only after a plan that failed with ErrNoWay, whose search
// has crossed every gate that can be reached.
func (p *Planner) Reached(place geom.Vec) bool {
	s, d := &p.search, p.search.diagram
	t := d.locate(d.snap(place)) / 3
	entered := t == s.start.triangle || s.crossed.has(3*t) || s.crossed.has(3*t+1) || s.crossed.has(3*t+2)
	return entered && d.fits(place)
}

func (p *Planner) wayTo(start geom.Pose, end geom.Vec, present []geom.Vec) int32 {
	s := &p.search
	s.begin(start, end)
	if len(present) > 0 {
		if kept := s.follow(present, &p.gates); kept != none {
			if better := s.cheapest(s.cost(kept)*(1-loyaltyShare) - loyalty); better != none {
				return better
			}
			return kept
		}
	}
	return s.cheapest(math.Inf(1))
}

// Vertices appends the Voronoi vertices along the way of the route that Plan has just returned, in order.
// The diagram must not have changed since.
func (p *Planner) Vertices(vertices []Vertex) []Vertex {
	first := len(vertices)
	for i := p.last; i != none; i = p.search.steps[i].parent {
		vertices = append(vertices, p.search.diagram.vertex(p.search.steps[i].gate))
	}
	slices.Reverse(vertices[first:])
	return vertices
}

// outsideWalls reports whether a point is on the free side of the map's outline.
func (d *Diagram) outsideWalls(p geom.Vec) bool {
	margin := d.slack + millimetre
	return d.walls == nil || d.walls.Clearance(p, margin) == margin
}

// fits reports whether the disc can stand at a point.
func (d *Diagram) fits(p geom.Vec) bool {
	return d.covers(p) && d.Clearance(p) >= d.disc && (d.walls == nil || d.walls.Clearance(p, d.disc) == d.disc)
}

// nearestWhere returns the centre if it is good, and otherwise a good point on the smallest ring that has one.
func nearestWhere(centre geom.Vec, within float64, good func(geom.Vec) bool) (geom.Vec, bool) {
	const finest, growth, mostRings = 0.02, 0.08, 80
	if good(centre) {
		return centre, true
	}
	for ring, radius := 0, 0.0; ring < mostRings && radius < within; ring++ {
		step := max(finest, growth*radius)
		radius = min(radius+step, within)
		count := 4 * math.Ceil(math.Pi/2*radius/step)
		for i := 0.0; i < count; i++ {
			if p := centre.Add(geom.Unit(2 * math.Pi * i / count).Scale(radius)); good(p) {
				return p, true
			}
		}
	}
	return centre, false
}
