package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWrapLandsInTheHalfOpenCircle(t *testing.T) {
	for angle, want := range map[float64]float64{0: 0, math.Pi: -math.Pi, -math.Pi: -math.Pi, 7: 7 - 2*math.Pi, -4: 2*math.Pi - 4} {
		if got := Wrap(angle); math.Abs(got-want) > 1e-12 {
			t.Errorf("Wrap(%v) = %v, want %v", angle, got, want)
		}
	}
}

func TestPosesComposeAndInvert(t *testing.T) {
	p := Pose{X: 1, Y: 2, Yaw: math.Pi / 2}
	if got := p.Apply(Vec{X: 3}); got.Dist(Vec{X: 1, Y: 5}) > 1e-12 {
		t.Errorf("3 m ahead of %v is %v, want (1, 5)", p, got)
	}
	if got := p.Compose(p.Inverse()); got.Position().Len()+math.Abs(got.Yaw) > 1e-12 {
		t.Errorf("a pose and its inverse make %v", got)
	}
}

func TestAdvanceFollowsTheArc(t *testing.T) {
	got := Pose{}.Advance(Velocity{Speed: 1, TurnRate: 1}, math.Pi/2)
	if got.Position().Dist(Vec{X: 1, Y: 1}) > 1e-12 || math.Abs(got.Yaw-math.Pi/2) > 1e-12 {
		t.Errorf("a quarter of the unit circle ends at %v", got)
	}
}

func TestAdvanceSidewaysIsAdvanceWithTheHeadingTurned(t *testing.T) {
	start := Pose{X: 1, Y: 2, Yaw: 0.3}
	for _, turn := range []float64{0, 0.8, -2} {
		got := start.Advance(Velocity{Speed: 0.3, Side: 0.4, TurnRate: turn}, 1.5)
		slant := Pose{Yaw: math.Atan2(0.4, 0.3)}
		want := start.Compose(slant).Advance(Velocity{Speed: 0.5, TurnRate: turn}, 1.5).Compose(slant.Inverse())
		if got.Position().Dist(want.Position())+math.Abs(got.Yaw-want.Yaw) > 1e-12 {
			t.Errorf("turning at %g ends at %v, want %v", turn, got, want)
		}
	}
}

func TestPolygonRefusesWhatIsNotConvex(t *testing.T) {
	for name, corners := range map[string][]Vec{
		"none":    nil,
		"line":    {{0, 0}, {1, 0}, {2, 0}},
		"dent":    {{0, 0}, {2, 0}, {1, 0.5}, {1, 2}},
		"bow tie": {{0, 0}, {2, 2}, {2, 0}, {0, 1}},
		"NaN":     {{0, 0}, {1, 0}, {math.NaN(), 1}},
	} {
		if _, err := Polygon(corners); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestFootprintDistanceMatchesSamplingTheOutline(t *testing.T) {
	corners := []Vec{{0.2, -0.1}, {0.1, -0.2}, {-0.3, -0.2}, {-0.3, 0.2}, {0.2, 0.2}} // clockwise
	f, err := Polygon(corners)
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		p, want := Vec{X: rng.Float64() - 0.5, Y: rng.Float64() - 0.5}, math.Inf(1)
		for i, corner := range corners {
			for share := 0.0; share <= 1; share += 0.001 {
				want = min(want, p.Dist(corner.Lerp(corners[(i+1)%len(corners)], share)))
			}
		}
		if p.X > -0.3 && p.X < 0.2 && math.Abs(p.Y) < 0.2 && p.X-p.Y < 0.3 {
			want = -want
		}
		if got := f.Distance(p); math.Abs(got-want) > 1e-3 {
			t.Fatalf("Distance(%v) = %v, want %v", p, got, want)
		}
	}
	if f.HalfWidth() != 0.2 || math.Abs(f.Reach()-math.Hypot(0.3, 0.2)) > 1e-12 {
		t.Errorf("half width %v and reach %v", f.HalfWidth(), f.Reach())
	}
}
