package locator

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/localization/scantest"
	"modnav/pkg/planning/grid"
)

// Tests with the node and the simulator are in test/localization.

func scanAt(f *scantest.Floor, pose geom.Pose) *Scan {
	s := &Scan{}
	s.Add(f.Echoes(pose), geom.Vec{})
	return s
}

func requireAt(t testing.TB, l *Locator, truth geom.Pose) {
	t.Helper()
	require.Equal(t, Located, l.State())
	require.Less(t, l.Estimate().Pose.Position().Dist(truth.Position()), 0.05)
}

func TestWallsThatWereSavedAsUnknownStillServe(t *testing.T) {
	f, truth := scantest.Offices(15, 10, 1), geom.Pose{X: 7.4, Y: 2.6, Yaw: 2}
	scan := scanAt(f, truth)
	for i, cell := range f.Cells {
		if cell != grid.Free {
			f.Cells[i] = grid.Unknown
		}
	}
	l := New(f.Map)
	l.Add(scan, geom.Pose{})
	requireAt(t, l, truth)
}

func TestACoveredLidarLosesThePoseOnlyUntilItIsUncovered(t *testing.T) {
	f, truth := scantest.Corridor(8, 3), geom.Pose{X: 2, Y: 2}
	l := New(f.Map)
	l.Suggest(matching.Estimate{Pose: truth}, geom.Pose{})
	l.Add(scanAt(f, truth), geom.Pose{})
	l.Add(&Scan{}, geom.Pose{})
	require.NotEqual(t, Located, l.State())
	require.True(t, l.Changed(scanAt(f, truth)))
	l.Add(scanAt(f, truth), geom.Pose{})
	requireAt(t, l, truth)
}

func TestWallsThatGoOutOfRangeDoNotLoseThePose(t *testing.T) {
	f, truth := scantest.Corridor(8, 3), geom.Pose{X: 4, Y: 1.5}
	l := New(f.Map)
	l.Suggest(matching.Estimate{Pose: truth}, geom.Pose{})
	l.Add(scanAt(f, truth), geom.Pose{})
	f.Range = 1.1
	l.Add(scanAt(f, truth), geom.Pose{})
	requireAt(t, l, truth)
}

func TestAMapWithNothingToMatchNeverLocates(t *testing.T) {
	scan := scanAt(scantest.Corridor(8, 3), geom.Pose{X: 2, Y: 2})
	for _, m := range []*grid.Map{grid.New(1, 1, 0.05, geom.Pose{}), grid.New(99, 99, 0.05, geom.Pose{}), scantest.Solid(2, 2).Map} {
		l := New(m)
		l.Add(scan, geom.Pose{})
		require.Equal(t, Unmatched, l.State())
	}
}

// roughCorridor has a doorway every 21 m, and bumps of one cell on its walls, which differ with the seed.
func roughCorridor(seed uint64) *scantest.Floor {
	f := scantest.Corridor(80, 2.5)
	f.Range = 6
	random := rand.New(rand.NewPCG(seed, 0))
	for range 200 {
		f.Fill(80*random.Float64(), 0.5, 0.1, 0.05, grid.Occupied)
		f.Fill(80*random.Float64(), 2.95, 0.1, 0.05, grid.Occupied)
	}
	for x := 22.0; x < 80; x += 21 {
		f.Fill(x, 3, 1, 0.25, grid.Free)
	}
	return f
}

func TestRoughWallsDoNotMakeASlidingPoseSure(t *testing.T) {
	const seeds, steps, step, wheelScale = 5, 680, 0.1, 0.94
	var sum, covered float64
	for seed := range uint64(seeds) {
		world := roughCorridor(1 + seed)
		l := New(roughCorridor(1 + seeds + seed).Map)
		truth := geom.Pose{X: 2, Y: 1.7}
		l.Suggest(matching.Estimate{Pose: truth}, geom.Pose{})
		for i := range steps {
			l.Add(scanAt(world, truth), geom.Pose{X: wheelScale * step * float64(i)})
			require.Equal(t, Located, l.State())
			estimate := l.Estimate()
			miss := estimate.Pose.Position().Dist(truth.Position())
			sum += miss
			if miss < 2*estimate.Covariance.Spread() {
				covered++
			}
			truth.X += step
		}
	}
	require.Greater(t, covered/(seeds*steps), 0.85, "the share of errors that are within the stated one")
	require.Less(t, sum/(seeds*steps), 0.1, "the mean error")
}

// BenchmarkFirstSearch is on 100 x 100 m of like rooms, and includes making the map ready.
func BenchmarkFirstSearch(b *testing.B) {
	f, truth := scantest.Offices(100, 100, 1), geom.Pose{X: 62.4, Y: 37.6, Yaw: 1}
	scan := scanAt(f, truth)
	for b.Loop() {
		l := New(f.Map)
		l.Add(scan, geom.Pose{})
		require.Less(b, l.Estimate().Pose.Position().Dist(truth.Position()), 0.05)
	}
}
