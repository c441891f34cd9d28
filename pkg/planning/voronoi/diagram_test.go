package voronoi

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 7)) }

// slowInCircle is the textbook determinant in numbers of any size.
func slowInCircle(a, b, c, p point) bool {
	sum := new(big.Int)
	for _, t := range [][3]point{{a, b, c}, {b, c, a}, {c, a, b}} {
		sum.Add(sum, new(big.Int).Mul(big.NewInt(squaredSpan(t[0], p)), big.NewInt(orient(p, t[1], t[2]))))
	}
	return sum.Sign() > 0
}

func TestInCircleIsExactOnNearTies(t *testing.T) {
	random := seeded(1)
	for range 5000 {
		x, y := random.Int32N(frameReach), random.Int32N(frameReach)
		a, b, c := point{x, y}, point{-y, x}, point{-x, -y}
		// A step along the tangent changes the distance from the centre by far less than floats can tell.
		for _, p := range []point{{y, -x}, {y + 1, -x}, {y - 1, -x}, {x, -y}} {
			if got, want := inCircle(a, b, c, p), slowInCircle(a, b, c, p); got != want {
				t.Fatalf("%v in the circle of %v, %v, %v: got %v, want %v", p, a, b, c, got, want)
			}
		}
		r := frameReach - x%1000
		if !inCircle(point{r, 1}, point{-1, r}, point{-r, -1}, point{0, -r}) || inCircle(point{r, 0}, point{0, r}, point{-r, 0}, point{1, -r}) {
			t.Fatalf("radius %d: a difference of one square millimetre was lost", r)
		}
	}
}

// checkDelaunay compares every triangle with every site.
func checkDelaunay(t *testing.T, d *Diagram, sites []geom.Vec) {
	t.Helper()
	distinct := map[point]bool{}
	for _, site := range sites {
		distinct[d.snap(site)] = true
	}
	triangles := 0
	for e := range int32(len(d.from)) {
		if d.from[e] == none {
			continue
		}
		if o := d.twin[e]; o != none && (d.twin[o] != e || d.from[o] != d.from[next(e)]) {
			t.Fatalf("half-edges %d and %d do not match", e, o)
		}
		if s := d.from[e]; d.from[d.sites[s].edge] != s || s >= frameSites && !distinct[d.tail(e)] {
			t.Fatalf("site %d is lost, or should be gone", s)
		}
		if e%3 != 0 {
			continue
		}
		triangles++
		a, b, c := d.tail(e), d.tail(e+1), d.tail(e+2)
		if orient(a, b, c) <= 0 {
			t.Fatalf("triangle %v, %v, %v is flat or inside out", a, b, c)
		}
		for p := range distinct {
			if inCircle(a, b, c, p) {
				t.Fatalf("%v is in the circle of %v, %v, %v", p, a, b, c)
			}
		}
	}
	if siteCount(d) != len(distinct) || triangles != 2*len(distinct)+2 {
		t.Fatalf("%d sites and %d triangles for %d points", siteCount(d), triangles, len(distinct))
	}
}

func slowClearance(sites []geom.Vec, p geom.Vec) float64 {
	least := math.Inf(1)
	for _, site := range sites {
		least = min(least, site.Dist(p))
	}
	return least
}

func TestDiagramStaysExactAsSitesComeAndGo(t *testing.T) {
	for name, draw := range map[string]func(*rand.Rand) geom.Vec{
		"scattered": func(r *rand.Rand) geom.Vec { return geom.Vec{X: r.Float64() * 20, Y: r.Float64() * 20} },
		"lattice":   func(r *rand.Rand) geom.Vec { return geom.Vec{X: float64(r.IntN(7)), Y: float64(r.IntN(7))} },
		"line":      func(r *rand.Rand) geom.Vec { return geom.Vec{X: 1, Y: 1}.Scale(float64(r.IntN(30))) },
		"wheel": func(r *rand.Rand) geom.Vec {
			return geom.Unit(float64(r.IntN(40)) * math.Pi / 20).Scale(float64(min(r.IntN(8), 1)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			random := seeded(2)
			d := New(geom.Vec{}, 0.2)
			var sites []geom.Vec
			for step := range 1500 {
				if growing := step%300 < 130; len(sites) == 0 || random.IntN(4) > 0 == growing {
					sites = append(sites, draw(random))
					d.Add(sites[len(sites)-1])
				} else {
					i := random.IntN(len(sites))
					if !d.Remove(sites[i]) {
						t.Fatalf("step %d: %v was not found", step, sites[i])
					}
					sites = slices.Delete(sites, i, i+1)
				}
				checkDelaunay(t, d, sites)
				probe := geom.Vec{X: random.Float64()*30 - 5, Y: random.Float64()*30 - 5}
				if got, want := d.Clearance(probe), slowClearance(sites, probe); got != want && !(math.Abs(got-want) < 2*millimetre) {
					t.Fatalf("step %d: clearance at %v is %v, want %v", step, probe, got, want)
				}
			}
		})
	}
}

func TestSitesThatCannotBePlacedAreIgnored(t *testing.T) {
	d := New(geom.Vec{}, 0.2)
	for _, site := range []geom.Vec{{X: math.NaN()}, {Y: math.Inf(1)}, {X: 2 * Extent}} {
		if d.Add(site); siteCount(d) != 0 || d.Remove(site) {
			t.Errorf("%v became a site", site)
		}
	}
	if d.Remove(geom.Vec{X: 1}) {
		t.Error("removed a site that was never added")
	}
}

// rooms returns a rotated map, 10 m square, of random walls, discs and specks.
func rooms(random *rand.Rand, resolution float64) *grid.Map {
	side := int(10 / resolution)
	m := grid.New(side, side, resolution, geom.Pose{X: 3, Y: -2, Yaw: random.Float64() * 6})
	for shape := range 30 {
		a := geom.Vec{X: random.Float64() * 10, Y: random.Float64() * 10}
		b, thickness := a, []float64{0.04, 0.4 * random.Float64(), 0.06}[shape%3]
		if shape%3 == 2 {
			b = a.Add(geom.Unit(random.Float64() * 7).Scale(4 * random.Float64()))
		}
		for i := range m.Cells {
			centre := geom.Vec{X: float64(i%side) + 0.5, Y: float64(i/side) + 0.5}.Scale(resolution)
			if centre.Dist(centre.NearestOnSegment(a, b)) < thickness {
				m.Cells[i] = []grid.Occupancy{grid.Occupied, grid.Unknown}[shape%2]
			}
		}
	}
	return m
}

func anywhereOn(m *grid.Map, random *rand.Rand) geom.Vec {
	return m.Origin.Apply(geom.Vec{X: random.Float64() * float64(m.Width), Y: random.Float64() * float64(m.Height)}.Scale(m.Resolution))
}

func mustDiagram(tb testing.TB, m *grid.Map, radius float64) *Diagram {
	tb.Helper()
	d, err := OfMap(m, radius)
	if err != nil {
		tb.Fatal(err)
	}
	return d
}

func TestOutlineGivesTheClearanceOfTheCells(t *testing.T) {
	const radius = 0.22
	for seed, resolution := range []float64{0.03, 0.05, 0.1, 0.5} {
		random := seeded(seed)
		m := rooms(random, resolution)
		d := mustDiagram(t, m, radius)
		for range 1000 {
			p := anywhereOn(m, random)
			want := m.Clearance(p, 1)
			if want == 0 || want == 1 {
				continue
			}
			if got := d.Clearance(p); got < want-2*millimetre || want > radius && got > math.Hypot(want, radius/2)+2*millimetre {
				t.Fatalf("cells of %v m: clearance at %v is %v, want %v", resolution, p, got, want)
			}
		}
	}
}

func TestRoadmapIsEquidistantFromTwoObstacles(t *testing.T) {
	random := seeded(3)
	d := New(geom.Vec{}, 0.3)
	var sites []geom.Vec
	for range 200 {
		sites = append(sites, geom.Vec{X: float64(random.IntN(10000)), Y: float64(random.IntN(10000))}.Scale(millimetre))
		d.Add(sites[len(sites)-1])
	}
	ends := d.Roadmap(nil, 5)
	if len(ends) < 400 {
		t.Fatalf("only %d ends", len(ends))
	}
	for i := 0; i < len(ends); i += 2 {
		p := ends[i].Lerp(ends[i+1], 0.01+0.98*random.Float64())
		slices.SortFunc(sites, func(a, b geom.Vec) int { return int(math.Copysign(1, a.Dist(p)-b.Dist(p))) })
		if math.Abs(sites[0].Dist(p)-sites[1].Dist(p)) > 1e-6 || sites[0].Dist(sites[1]) < 0.6-1e-9 {
			t.Fatalf("%v is not midway between two sites that the disc passes: %v and %v are nearest", p, sites[0], sites[1])
		}
	}
}

func TestMapsBeyondTheLimitsAreRefused(t *testing.T) {
	if _, err := OfMap(grid.New(10, 10, 1e6, geom.Pose{}), 0.2); err == nil {
		t.Error("a map 10,000 km across was accepted")
	}
	if _, ok := outline(rooms(seeded(1), 0.1), 0.2, 0.05, 100); ok {
		t.Error("an outline outgrew its limit")
	}
}

func siteCount(d *Diagram) int { return len(d.sites) - len(d.spareSites) - frameSites }
