package sim

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
)

func TestWhatIsStagedCountsFromThenAndReplacesTheLast(t *testing.T) {
	s := &Scenario{}
	s.Robot.Footprint = geom.Disc(0.5)
	b := NewBody(s, 1)
	b.AdvanceTo(100)
	post := Circle(geom.Vec{X: 2}, 0.5)
	post.From, post.Until = 1, 3
	leg := &Scenario{
		Obstacles: []Obstacle{post}, Carried: []Carry{{At: 2, To: geom.Pose{X: -1}}},
		Outages: []Outage{{At: 1, Until: 2, Width: 1, Loss: 1}},
	}
	b.Stage(leg)
	for i, want := range []float64{9, 1, 2, 9} {
		b.AdvanceTo(100.5 + float64(i))
		require.InDelta(t, want, b.Clearance(9), 1e-9, i)
		require.Equal(t, i == 1, b.loses(0), i)
	}
	b.Stage(leg)
	b.Stage(&Scenario{})
	b.AdvanceTo(105)
	require.InDelta(t, 9, b.Clearance(9), 1e-9)
}
