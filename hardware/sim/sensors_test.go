package sim

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

var noEcho, tooNear = math.Inf(1), math.Inf(-1)

// wallAt returns a long wall whose near face is at x.
func wallAt(x float64) Obstacle { return Box(geom.Pose{X: x + 0.5}, 1, 100) }

func scanOf(s *Scenario, lidar robots.Lidar) []float64 {
	s.Robot.Lidars = []robots.Lidar{lidar}
	ranges, wide := make([]float32, lidar.Beams), make([]float64, lidar.Beams)
	NewBody(s, 1).Scan(0, ranges)
	for i, r := range ranges {
		wide[i] = float64(r)
	}
	return wide
}

func rangerIn(s *Scenario, yaw float64, change func(*robots.RangerGroup)) *Body {
	s.Robot.Rangers = []robots.RangerGroup{{Kind: robots.Sonar, Poses: []geom.Pose{{Yaw: yaw}}, Cone: 0.4, MinRange: 0.3, MaxRange: 5}}
	if change != nil {
		change(&s.Robot.Rangers[0])
	}
	return NewBody(s, 1)
}

func TestALidarsFirstAndLastBeamsLieOnItsEdges(t *testing.T) {
	lidar := robots.Lidar{Pose: geom.Pose{X: 0.5, Yaw: 0.2}, FOV: 1, Beams: 3, MaxRange: 9}
	want := []float64{2 / math.Cos(0.3), 2 / math.Cos(0.2), 2 / math.Cos(0.7)}
	require.InDeltaSlice(t, want, scanOf(plain(wallAt(2.5)), lidar), 1e-6)

	reversed := []float64{want[2], want[1], want[0]}
	lidar.Clockwise = true
	require.InDeltaSlice(t, reversed, scanOf(plain(wallAt(2.5)), lidar), 1e-6)
	lidar.UpsideDown = true
	require.InDeltaSlice(t, want, scanOf(plain(wallAt(2.5)), lidar), 1e-6)
}

func TestReadingsOutOfRangeAreInfinite(t *testing.T) {
	lidar := robots.Lidar{FOV: 2, Beams: 3, MinRange: 1.5, MaxRange: 1.8}
	require.Equal(t, []float64{noEcho, tooNear, noEcho}, scanOf(plain(wallAt(1)), lidar))
	require.Equal(t, tooNear, rangerIn(plain(wallAt(0.29)), 0, nil).Range(0, 0))
	require.Equal(t, noEcho, rangerIn(plain(wallAt(5.01)), 0, nil).Range(0, 0))
}

func TestARangerReadsTheNearestPointInItsCone(t *testing.T) {
	require.InDelta(t, 2, rangerIn(plain(wallAt(2)), 0.15, nil).Range(0, 0), 1e-9)
	require.InDelta(t, 2/math.Cos(0.4), rangerIn(plain(wallAt(2)), 0.6, nil).Range(0, 0), 1e-9)
	post := Circle(geom.Unit(0.19), 0.005)
	require.InDelta(t, 0.995, rangerIn(plain(wallAt(2), post), 0, nil).Range(0, 0), 1e-9)
	require.InDelta(t, 2, rangerIn(plain(wallAt(2), post), -0.05, nil).Range(0, 0), 1e-9)
}

func TestASlantedWallGivesNoEchoBeyondTheGreatestIncidence(t *testing.T) {
	smooth := func(g *robots.RangerGroup) { g.MaxIncidence = 0.7 }
	require.InDelta(t, 2/math.Cos(0.45), rangerIn(plain(wallAt(2)), 0.65, smooth).Range(0, 0), 1e-9)
	require.Equal(t, noEcho, rangerIn(plain(wallAt(2)), 0.75, smooth).Range(0, 0))
	corner := Box(geom.Pose{X: 2, Yaw: math.Pi / 4}, 1, 1)
	require.InDelta(t, 2-math.Sqrt2/2, rangerIn(plain(corner), 0, smooth).Range(0, 0), 1e-9)
}

func TestOnlySonarSeesGlassAndItIsSolid(t *testing.T) {
	pane := wallAt(1)
	pane.Glass = true
	require.InDelta(t, 1, rangerIn(plain(pane, wallAt(3)), 0, nil).Range(0, 0), 1e-9)
	require.InDelta(t, 3, rangerIn(plain(pane, wallAt(3)), 0, func(g *robots.RangerGroup) { g.Kind = robots.Infrared }).Range(0, 0), 1e-9)
	require.InDelta(t, 3, scanOf(plain(pane, wallAt(3)), robots.Lidar{FOV: 1, Beams: 3, MaxRange: 9})[1], 1e-6)
	require.InDelta(t, 0.8, NewBody(plain(pane), 1).Clearance(9), 1e-9)
}

func TestNoiseAndDropoutAreAsStated(t *testing.T) {
	const readings = 5000
	b := rangerIn(plain(wallAt(2)), 0, func(g *robots.RangerGroup) { g.Noise, g.Dropout = 0.02, 0.1 })
	var echoes []float64
	for range readings {
		if r := b.Range(0, 0); r != noEcho {
			echoes = append(echoes, r)
		}
	}
	require.InEpsilon(t, 0.9*readings, len(echoes), 0.02)
	for _, values := range [][]float64{echoes, scanOf(plain(wallAt(2)), robots.Lidar{FOV: 0.01, Beams: readings, MaxRange: 9, Noise: 0.02})} {
		mean, deviation := stat.MeanStdDev(values, nil)
		require.InDelta(t, 2, mean, 0.001)
		require.InEpsilon(t, 0.02, deviation, 0.05)
	}
}
