package runner

import (
	"math"
	"testing"

	"modnav/msgs"
	"modnav/pkg/geom"
)

func TestMeasuresOfAKnownRun(t *testing.T) {
	var g gauge
	// The second touch comes before the robot has parted from the first.
	for i, clearance := range []float64{1, 0, 0.04, 0, 0.06, 0, 1.3, 0.8} {
		g.sample(geom.Pose{Yaw: geom.Wrap(3 + 0.5*float64(i%2))}, clearance)
	}
	for i, rate := range []float64{0.2, -0.01, 0.2, -0.2, 0.2} {
		g.decision(&msgs.Decision{
			Header: msgs.HeaderAt(0.5*float64(i), ""), Velocity: geom.Velocity{TurnRate: rate},
			Observability: 0.5, Controllability: 1 / float64(1+i%2), Clearance: float64(i % 2),
		})
	}
	got := g.measures(7)
	if want := 6.0 * StepsPerSecond / 7; math.Abs(got.Wobble-want) > 1e-9 {
		t.Errorf("the wobble is %g, want %g", got.Wobble, want)
	}
	if math.Abs(got.MeanClearance-0.4)+math.Abs(got.TurnChange-0.61)+math.Abs(got.MeanRadius-2) > 1e-9 ||
		got.Contacts != 2 || got.Reversals != 2 || got.ConfidenceNear != 0.5 || got.ConfidenceClear != 0.25 {
		t.Errorf("got %#v", got)
	}
}

func TestTwoDecisionsInOneInstantDoNotInflateTheChangeOfTurn(t *testing.T) {
	var g gauge
	for i, time := range []float64{0, 1, 1 + 1e-9, 2} {
		g.decision(&msgs.Decision{Header: msgs.HeaderAt(time, ""), Velocity: geom.Velocity{TurnRate: 0.1 * float64(i)}})
	}
	if got := g.measures(1).TurnChange; math.Abs(got-0.15) > 1e-9 {
		t.Errorf("got %g rad/s², want 0.15", got)
	}
}
