package voronoi

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// posts returns a diagram of scattered posts and short fences, 10 m square, and its sites.
func posts(random *rand.Rand, count int, radius float64) (*Diagram, []geom.Vec) {
	d := New(geom.Vec{}, radius)
	sites := box(geom.Vec{X: -0.2, Y: -0.2}, geom.Vec{X: 10.2, Y: 10.2})
	for i := range count {
		a := geom.Vec{X: random.Float64() * 10, Y: random.Float64() * 10}
		sites = append(sites, fence(a, a.Add(geom.Unit(random.Float64()*7).Scale(float64(i%3)*random.Float64())))...)
	}
	for _, site := range sites {
		d.Add(site)
	}
	return d, sites
}

// fence returns sites along a polyline.
func fence(corners ...geom.Vec) []geom.Vec { return resample(nil, corners) }

func box(a, b geom.Vec) []geom.Vec {
	return fence(a, geom.Vec{X: b.X, Y: a.Y}, b, geom.Vec{X: a.X, Y: b.Y}, a)
}

func diagramOf(radius float64, fences ...[]geom.Vec) *Diagram {
	d := New(geom.Vec{}, radius)
	for _, sites := range fences {
		for _, site := range sites {
			d.Add(site)
		}
	}
	return d
}

func freePlace(d *Diagram, draw func() geom.Vec) geom.Vec {
	for {
		if p := draw(); d.fits(p) {
			return p
		}
	}
}

// slowShortest is Dijkstra's search through many points on every gate, which gives the shortest way on the
// roadmap to within their spacing.
func slowShortest(s *search) float64 {
	const start, goal, pointsPerGate = -1, -2, 6
	d := s.diagram
	g := simple.NewWeightedUndirectedGraph(0, math.Inf(1))
	g.AddNode(simple.Node(start))
	for t := int32(0); int(t) < len(d.from); t += 3 {
		var ids []simple.Node
		var places []geom.Vec
		for id, end := range []terminal{s.goal, s.start} {
			if end.triangle == t/3 {
				ids, places = append(ids, simple.Node(goal+id)), append(places, end.at)
			}
		}
		for e := t; e < t+3; e++ {
			if !d.passable(e) {
				continue
			}
			gate := min(e, d.twin[e])
			a, b := d.place(d.from[gate]), d.place(d.from[next(gate)])
			width := a.Dist(b)
			a, b = a.Lerp(b, s.berth(a, width)/width), b.Lerp(a, s.berth(b, width)/width)
			for i := range int32(pointsPerGate) {
				ids, places = append(ids, simple.Node(gate*pointsPerGate+i)), append(places, a.Lerp(b, float64(i)/(pointsPerGate-1)))
			}
		}
		for i := range ids {
			for j := range i {
				g.SetWeightedEdge(simple.WeightedEdge{F: ids[i], T: ids[j], W: places[i].Dist(places[j])})
			}
		}
	}
	return path.DijkstraFrom(simple.Node(start), g).WeightTo(goal)
}

func TestSearchMatchesDijkstra(t *testing.T) {
	found, shut, ratios := 0, 0, 0.0
	for seed := range 16 {
		random := seeded(seed)
		d, _ := posts(random, 30+6*seed, 0.4)
		draw := func() geom.Vec { return geom.Vec{X: random.Float64() * 10, Y: random.Float64() * 10} }
		s := &NewPlanner(d, CostModel{}).search
		s.begin(geom.At(freePlace(d, draw), 0), freePlace(d, draw))
		last, want := s.cheapest(math.Inf(1)), slowShortest(s)
		if (last == none) != math.IsInf(want, 1) {
			t.Fatalf("seed %d: the search ended at step %d, and Dijkstra's at a length of %v", seed, last, want)
		}
		if last == none {
			shut++
			continue
		}
		got := geom.PathLength(s.path(nil, s.steps[last].funnel, s.goal.at))
		if got > want*1.02 || got < want*0.95 {
			t.Errorf("seed %d: length %v, want %v", seed, got, want)
		}
		found, ratios = found+1, ratios+got/want
	}
	if found < 8 || shut == 0 || ratios > float64(found) {
		t.Errorf("%d found, %d shut, mean ratio %v", found, shut, ratios/float64(found))
	}
}

// leastAlong returns the least of a measure along a route, between its points too.
func leastAlong(points []geom.Vec, measure func(geom.Vec) float64) float64 {
	least := math.Inf(1)
	for i := 1; i < len(points); i++ {
		for share := 0.0; share <= 1; share += 0.25 {
			least = min(least, measure(points[i-1].Lerp(points[i], share)))
		}
	}
	return least
}

func TestRoutesKeepTheRadiusFromEveryCell(t *testing.T) {
	found := 0
	for seed := range 60 {
		random := seeded(seed)
		m, radius := rooms(random, []float64{0.05, 0.1}[seed%2]), 0.15+0.35*random.Float64()
		d := mustDiagram(t, m, radius)
		planner := NewPlanner(d, CostModel{Clearance: radius + 0.5*random.Float64()})
		draw := func() geom.Vec { return anywhereOn(m, random) }
		for trial := range 25 {
			from, to := freePlace(d, draw), freePlace(d, draw)
			route, err := planner.Plan(Request{From: geom.At(from, 0), To: to})
			if errors.Is(err, ErrNoWay) {
				continue
			}
			if err != nil {
				t.Fatal(err)
			}
			found++
			points := route.Points
			if least := leastAlong(points, func(p geom.Vec) float64 { return m.Clearance(p, radius) }); !(least >= radius) {
				t.Errorf("seed %d, trial %d: clearance %.3f for radius %.3f", seed, trial, least, radius)
			}
			if points[0] != from || points[len(points)-1] != to {
				t.Errorf("seed %d, trial %d: the route runs from %v to %v", seed, trial, points[0], points[len(points)-1])
			}
			for i := 2; i < len(points); i++ {
				a, b := points[i-1].Sub(points[i-2]), points[i].Sub(points[i-1])
				if turn := math.Abs(geom.Wrap(b.Angle() - a.Angle())); turn > 1.2 || b.Len() > 2*Spacing {
					t.Errorf("seed %d, trial %d, point %d of %d: a turn of %.2f and a step of %.2f", seed, trial, i, len(points), turn, b.Len())
					break
				}
			}
		}
	}
	if found < 1000 {
		t.Errorf("only %d routes were found", found)
	}
}

// slowConnected floods the points of a fine lattice that have the given clearance.
func slowConnected(m *grid.Map, from, to geom.Vec, clearance float64) bool {
	const step = 0.025
	seen, pending := map[[2]int]bool{{}: true}, [][2]int{{}}
	for ; len(pending) > 0; pending = pending[1:] {
		at := pending[0]
		p := from.Add(geom.Vec{X: float64(at[0]), Y: float64(at[1])}.Scale(step))
		if m.Clearance(p, clearance) < clearance {
			continue
		}
		if p.Dist(to) < step {
			return true
		}
		for _, n := range [][2]int{{at[0] + 1, at[1]}, {at[0] - 1, at[1]}, {at[0], at[1] + 1}, {at[0], at[1] - 1}} {
			if !seen[n] {
				seen[n], pending = true, append(pending, n)
			}
		}
	}
	return false
}

func TestNoWayIsReportedOnlyWhenThereIsNone(t *testing.T) {
	const radius = 0.5
	for seed, refused := 0, 0; refused < 12; seed++ {
		random := seeded(seed)
		m := rooms(random, 0.1)
		d := mustDiagram(t, m, radius)
		draw := func() geom.Vec { return anywhereOn(m, random) }
		from, to := freePlace(d, draw), freePlace(d, draw)
		if _, err := NewPlanner(d, CostModel{}).Plan(Request{From: geom.At(from, 0), To: to}); err != nil {
			if refused++; slowConnected(m, from, to, radius+0.01) {
				t.Errorf("seed %d: %v, but a flood gets there", seed, err)
			}
		}
	}
}

func vec(x, y float64) geom.Vec { return geom.Vec{X: x, Y: y} }

func mustPlan(t *testing.T, p *Planner, r Request) *Route {
	t.Helper()
	route, err := p.Plan(r)
	if err != nil {
		t.Fatal(err)
	}
	return route
}

func middle(route *Route) geom.Vec { return route.Points[len(route.Points)/2] }

func TestOpenSpaceIsCrossedInAStraightLine(t *testing.T) {
	for name, d := range map[string]*Diagram{"plane": diagramOf(0.2), "hall": diagramOf(0.2, box(vec(-2, -2), vec(30, 20)))} {
		for _, to := range []geom.Vec{vec(25, 1), vec(0.03, 0), {}} {
			route := mustPlan(t, NewPlanner(d, CostModel{Clearance: 0.6}), Request{To: to})
			if length := geom.PathLength(route.Points); math.Abs(length-to.Len()) > 1e-6 || len(route.Clearance) != len(route.Points) {
				t.Errorf("%s: %v m to %v", name, length, to)
			}
		}
	}
}

func TestThePreferredClearanceIsKeptOrElseTheCentreLine(t *testing.T) {
	for _, width := range []float64{0.5, 0.8, 3} {
		// A corridor with a right-angled bend, whose inner corner is at the origin.
		d := diagramOf(0.22, fence(vec(-6, 0), vec(0, 0), vec(0, 6), vec(width, 6), vec(width, -width), vec(-6, -width), vec(-6, 0)))
		route := mustPlan(t, NewPlanner(d, CostModel{Clearance: 0.6}), Request{From: geom.Pose{X: -4, Y: -width / 2}, To: vec(width/2, 4)})
		want := min(0.6, width/2)
		if least := slices.Min(route.Clearance); least < want-0.025 || least > want+0.01 {
			t.Errorf("corridor of %v m: least clearance %.3f, want %.3f", width, least, want)
		}
	}
}

func TestTheWayRoundFollowsTheTaste(t *testing.T) {
	// A wall across the way, a little longer on the right, with a tight door in the middle.
	d := diagramOf(0.22, fence(vec(3, 2), vec(3, 0.25)), fence(vec(3, -0.25), vec(3, -2.1)))
	dear := func(clearance float64) float64 { return 20 * (0.5 - clearance) }
	rightWay := fence(vec(0, 0), vec(3, -2.6), vec(6, 0))
	for _, c := range []struct {
		name    string
		cost    CostModel
		yaw     float64
		present []geom.Vec
		wantY   float64
	}{
		{name: "the door is shortest", cost: CostModel{Clearance: 0.5}},
		{name: "the door is dear", cost: CostModel{Clearance: 0.5, ClearanceCost: dear}, wantY: 2.5},
		{name: "facing right", cost: CostModel{Clearance: 0.5, ClearanceCost: dear, Turn: 1}, yaw: -1, wantY: -2.6},
		{name: "the present way is nearly as good", cost: CostModel{Clearance: 0.5, ClearanceCost: dear}, present: rightWay, wantY: -2.6},
		{name: "the present way is clearly worse", cost: CostModel{Clearance: 0.5}, present: rightWay},
		{name: "the present way is shut", cost: CostModel{Clearance: 0.5, ClearanceCost: dear}, present: []geom.Vec{vec(3, -1)}, wantY: 2.5},
	} {
		route := mustPlan(t, NewPlanner(d, c.cost), Request{From: geom.Pose{Yaw: c.yaw}, To: vec(6, 0), Present: c.present})
		if y := middle(route).Y; math.Abs(y-c.wantY) > 0.1 {
			t.Errorf("%s: passes the wall at y = %.2f, want %v", c.name, y, c.wantY)
		}
	}
}

func TestRoutesFollowRepairs(t *testing.T) {
	d := diagramOf(0.22, box(vec(-1, -1), vec(7, 1)))
	planner, request, barrier := NewPlanner(d, CostModel{}), Request{To: vec(6, 0)}, fence(vec(3, -1), vec(3, 1))
	for _, site := range barrier {
		d.Add(site)
	}
	if _, err := planner.Plan(request); !errors.Is(err, ErrNoWay) {
		t.Fatalf("through a barrier: %v", err)
	}
	for _, site := range barrier[2:7] {
		d.Remove(site)
	}
	if y := middle(mustPlan(t, planner, request)).Y; y < -0.7 || y > -0.5 {
		t.Errorf("passes the barrier at y = %v, which is not its gap", y)
	}
}

func TestAGoalOutOfReachGivesTheNearestPlaceWithinTolerance(t *testing.T) {
	planner := NewPlanner(diagramOf(0.22, box(vec(-1, -1), vec(3, 1))), CostModel{Clearance: 0.5})
	for _, c := range []struct {
		x, tolerance float64
		want         error
	}{
		{2.9, 0.3, nil},
		{2.9, 0.05, ErrGoalBlocked},
		{3.1, 0.5, nil}, // there is room behind the wall, and that is nearer
		{3.5, 0.5, ErrNoWay},
		{1e7, 0.5, ErrTooFar},
		{math.NaN(), 0.5, ErrTooFar},
	} {
		route, err := planner.Plan(Request{To: vec(c.x, 0), Tolerance: c.tolerance})
		if !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v", c, err)
		} else if err == nil && route.Points[len(route.Points)-1].Dist(vec(2.77, 0)) > 0.15 {
			t.Errorf("%+v: ends at %v", c, route.Points[len(route.Points)-1])
		}
	}
}

func TestACrampedStartGetsOutWithoutCrossingAWall(t *testing.T) {
	const radius = 0.22
	found, tried := 0, 0
	for seed := range 30 {
		random := seeded(seed)
		m := rooms(random, 0.05)
		d := mustDiagram(t, m, radius)
		planner := NewPlanner(d, CostModel{Clearance: 0.5})
		draw := func() geom.Vec { return anywhereOn(m, random) }
		for range 200 {
			from := draw()
			atStart := m.Clearance(from, radius)
			if atStart < 0.06 || atStart == radius {
				continue
			}
			tried++
			route, err := planner.Plan(Request{From: geom.At(from, 0), To: freePlace(d, draw)})
			if err != nil {
				continue
			}
			found++
			clearance := func(p geom.Vec) float64 { return m.Clearance(p, radius) }
			if near, far := leastAlong(route.Points, clearance), leastAlong(route.Points[min(12, len(route.Points)):], clearance); near < atStart/2 || far < radius {
				t.Errorf("seed %d, from %v with %.3f: clearance %.3f at first and %.3f later", seed, from, atStart, near, far)
			}
		}
	}
	if found < tried*9/10 {
		t.Errorf("%d of %d starts got out", found, tried)
	}
}

func TestAWarmPlannerDoesNotAllocate(t *testing.T) {
	random := seeded(4)
	d, sites := posts(random, 30, 0.2)
	planner := NewPlanner(d, CostModel{Clearance: 0.6})
	request := Request{From: geom.Pose{X: 0.3, Y: 0.3}, To: vec(9.7, 9.7), Tolerance: 0.5}
	request.Present = slices.Clone(mustPlan(t, planner, request).Points)
	if n := testing.AllocsPerRun(10, func() {
		for _, site := range sites[450:500] {
			d.Remove(site)
			d.Add(site)
		}
		mustPlan(t, planner, request)
	}); n > 0 {
		t.Errorf("%v allocations a plan", n)
	}
}
