package locator

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/localization/scantest"
	"modnav/pkg/planning/grid"
)

// Tests on a moving robot are in test/localization.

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

func TestAMapWithNothingToMatchNeverLocates(t *testing.T) {
	scan := scanAt(scantest.Corridor(8, 3), geom.Pose{X: 2, Y: 2})
	for _, m := range []*grid.Map{grid.New(1, 1, 0.05, geom.Pose{}), grid.New(99, 99, 0.05, geom.Pose{}), scantest.Solid(2, 2).Map} {
		l := New(m)
		l.Add(scan, geom.Pose{})
		require.Equal(t, Unmatched, l.State())
	}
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
