package sim

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

func TestAnOutageSpoilsOnlyItsSectorAndOnlyFromItsTime(t *testing.T) {
	s := &Scenario{Outages: []Outage{{At: 1, Bearing: math.Pi / 2, Width: 1, Loss: 1}}}
	s.Robot.Footprint = geom.Disc(0.2)
	s.Robot.Lidars = []robots.Lidar{{Pose: geom.Pose{Yaw: math.Pi / 2}, FOV: math.Pi, Beams: 3, MaxRange: 5, Rate: 10}}
	s.Robot.Rangers = []robots.RangerGroup{{Kind: robots.Sonar, Poses: []geom.Pose{{}, {Yaw: math.Pi / 2}}, Cone: 0.3, MaxRange: 5, Rate: 10}}
	b := NewBody(s, 1)
	lost := func() (spoilt []bool) {
		beams := make([]float32, 3)
		b.Scan(0, beams)
		for _, r := range []float64{float64(beams[0]), float64(beams[1]), float64(beams[2]), b.Range(0, 0), b.Range(0, 1)} {
			spoilt = append(spoilt, math.IsNaN(r))
		}
		return spoilt
	}
	require.NotContains(t, lost(), true)
	b.AdvanceTo(1)
	require.Equal(t, []bool{false, true, false, false, true}, lost())
}
