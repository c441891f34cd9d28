package mcl

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Tests on a moving robot are in test/localization.

// corridor is 20 m long and 2 m wide, between walls at y = 0.5 and y = 2.5 of its own frame.
func corridor(origin geom.Pose) *grid.Map {
	m := grid.New(400, 60, 0.05, origin)
	for i := range m.Cells {
		if row := i / m.Width; row < 10 || row >= 50 {
			m.Cells[i] = grid.Occupied
		}
	}
	return m
}

func inCorridor(origin geom.Pose, y float64, spread Spread) *Filter {
	f := New(corridor(origin), 0.04, rand.New(rand.NewPCG(1, 2)))
	f.Reset(origin.Compose(geom.Pose{X: 10, Y: y}), spread, geom.Pose{})
	return f
}

func TestACorridorFixesOnlyThePositionAcrossIt(t *testing.T) {
	for _, yaw := range []float64{0, 1, math.Pi, -2} {
		origin := geom.Pose{X: 3, Y: -7, Yaw: yaw}
		f := inCorridor(origin, 1.7, Spread{Position: 0.3, Heading: 0.1})
		for i := range 24 {
			f.AddEcho(geom.Pose{}, Echo{Mount: geom.Pose{Yaw: math.Pi * (0.5 + float64(i))}, Cone: 0.5, Range: 1})
		}
		c := f.Covariance()
		deviation := func(u geom.Vec) float64 { return math.Sqrt(u.X*u.X*c[0][0] + 2*u.X*u.Y*c[0][1] + u.Y*u.Y*c[1][1]) }
		pose, along, across := origin.Inverse().Compose(f.Correction()), deviation(geom.Unit(yaw)), deviation(geom.Unit(yaw+math.Pi/2))
		if math.Abs(pose.Y-1.5) > 0.02 || along < 0.2 || across > 0.04 {
			t.Errorf("origin yaw %g: at %.3f, with deviations of %.3f m along and %.3f m across", yaw, pose, along, across)
		}
	}
}

func TestAPoseThatHasLeaptIsSuspectUntilItHasFittedForSomeWay(t *testing.T) {
	f := inCorridor(geom.Pose{}, 0, Spread{})
	f.Reset(geom.Pose{X: 4, Y: 1}, Spread{}, geom.Pose{})
	drive := func(from, to float64) {
		for x := from; x < to; x += 0.05 { // truly at y = 2
			f.AddEcho(geom.Pose{X: x}, Echo{Mount: geom.Pose{Yaw: math.Pi / 2}, Cone: 0.5, Range: 0.5})
			f.AddEcho(geom.Pose{X: x}, Echo{Mount: geom.Pose{Yaw: -math.Pi / 2}, Cone: 0.5, Range: 1.5})
		}
	}
	drive(0, 2.5)
	if y := f.Correction().Apply(geom.Vec{X: 2.5}).Y; math.Abs(y-2) > 0.1 || !f.Suspect() {
		t.Fatalf("after 2.5 m it is at y = %.2f, and suspect is %v", y, f.Suspect())
	}
	if drive(2.5, 12); f.Suspect() {
		t.Error("it is still suspect after 12 m")
	}
}

func TestAPoseThatWasInTroubleIsSuspectUntilTheMapExplainsItsEchoes(t *testing.T) {
	f, x := inCorridor(geom.Pose{}, 1.5, Spread{}), 0.0
	f.Reset(geom.Pose{X: 1, Y: 1.5}, Spread{}, geom.Pose{})
	drive := func(metres, toWalls float64) {
		for end := x + metres; x < end; x += 0.02 {
			f.AddEcho(geom.Pose{X: x}, Echo{Mount: geom.Pose{Yaw: math.Pi / 2}, Cone: 0.5, Range: toWalls})
			f.AddEcho(geom.Pose{X: x}, Echo{Mount: geom.Pose{Yaw: -math.Pi / 2}, Cone: 0.5, Range: toWalls})
		}
	}
	if drive(2, 0.4); f.Suspect() {
		t.Fatal("things that are not on the map make it suspect")
	}
	drive(0.7, 8)
	if drive(3, 0.4); !f.Suspect() {
		t.Fatal("after echoes from behind the walls, things that are not on the map clear it")
	}
	if drive(11, 1); f.Suspect() {
		t.Error("the walls do not clear it")
	}
}

func TestOnlyAnEchoFromBehindAWallIsContrary(t *testing.T) {
	for r, want := range map[float64]agreement{1: {explained: 1}, 0.4: {}, 1.6: {contrary: 1}} {
		f := inCorridor(geom.Pose{}, 1.5, Spread{})
		f.AddEcho(geom.Pose{}, Echo{Mount: geom.Pose{Yaw: math.Pi / 2}, Cone: 0.5, Range: r})
		if got := f.echoes.judge(f.Correction()); got != want {
			t.Errorf("an echo at %g m from a wall at 1 m: got %+v, want %+v", r, got, want)
		}
	}
}

func TestUselessReadingsLeaveThePoseAlone(t *testing.T) {
	f := inCorridor(geom.Pose{}, 1.5, Spread{})
	for _, r := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, 100} {
		f.AddEcho(geom.Pose{}, Echo{Range: r})
		if pose := f.Correction(); !(pose.Position().Dist(geom.Vec{X: 10, Y: 1.5}) < 0.02) {
			t.Fatalf("after ranges of %g it is at %.3f", r, pose)
		}
	}
}

func TestASectorHoldsWhatALookAtEveryCornerFinds(t *testing.T) {
	random, m := rand.New(rand.NewPCG(1, 2)), grid.New(60, 40, 0.05, geom.Pose{})
	for range 100 {
		m.Cells[random.IntN(len(m.Cells))] = grid.Occupied
	}
	s := newSurface(m)
	for range 50 {
		apex := geom.Pose{X: 5*random.Float64() - 1, Y: 4*random.Float64() - 1, Yaw: 7 * random.Float64()}
		region := sector{apex: apex, radius: 3 * random.Float64(), halfAngle: 4 * random.Float64()}
		var want []geom.Vec
		for i, distance := range s.distance {
			point := geom.Vec{X: float64(i % s.width), Y: float64(i / s.width)}.Scale(s.spacing)
			if v := apex.Local(point); distance == 0 && v.Len() <= region.radius && math.Abs(v.Angle()) <= region.halfAngle {
				want = append(want, point)
			}
		}
		if got := s.appendWithin(nil, region); !slices.Equal(got, want) {
			t.Fatalf("%.2f: got %d points, want %d", region, len(got), len(want))
		}
	}
}

func BenchmarkEcho(b *testing.B) {
	f := inCorridor(geom.Pose{}, 1.5, Spread{})
	for i := 0; b.Loop(); i++ {
		f.AddEcho(geom.Pose{X: 0.1 * float64(i/16%2)}, Echo{Mount: geom.Pose{Yaw: math.Pi / 2}, Cone: 0.5, Range: 1})
	}
}
