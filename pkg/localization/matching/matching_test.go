package matching_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	. "modnav/pkg/localization/matching"
	"modnav/pkg/localization/scantest"
)

func outline(f *scantest.Floor, pose geom.Pose) []Point {
	return Outline(nil, f.Echoes(pose), geom.Vec{})
}

func surfaceAt(f *scantest.Floor, pose geom.Pose) *Surface {
	s := &Surface{}
	s.Add(outline(f, pose), pose)
	return s
}

func TestRefineFindsThePoseOnAScanAndOnAMap(t *testing.T) {
	f := scantest.Offices(20, 20, 1)
	truth := geom.Pose{X: 7.4, Y: 7.7, Yaw: 2}
	for name, s := range map[string]*Surface{"scan": surfaceAt(f, geom.Pose{X: 7.2, Y: 7.5}), "map": SurfaceOf(f.Map)} {
		m := s.Refine(outline(f, truth), Estimate{Pose: Vector{0.15, -0.1, 0.05}.Added(truth), Covariance: Deviations(0.2, 0.2, 0.1)})
		assert.Less(t, m.Pose.Position().Dist(truth.Position()), 0.01, name)
		assert.InDelta(t, truth.Yaw, m.Pose.Yaw, 0.004, name)
		assert.Greater(t, m.Fit, 0.7, name)
		assert.Less(t, m.Covariance.Spread(), 0.02, name)
	}
}

func TestACorridorIsBlindAlongItself(t *testing.T) {
	f := scantest.Corridor(100, 2)
	f.Noise = 0.02
	truth := geom.Pose{X: 50.3, Y: 1.5, Yaw: 0.3}
	prior := Estimate{Pose: Vector{0.1, 0.1, 0}.Added(truth), Covariance: Deviations(0.2, 0.2, 0.1)}
	for range 10 {
		m := surfaceAt(f, geom.Pose{X: 50, Y: 1.5}).Refine(outline(f, truth), prior)
		assert.InDelta(t, truth.Y, m.Pose.Y, 0.01)
		assert.Less(t, math.Sqrt(m.Covariance[1][1]), 0.01)
		assert.Greater(t, math.Sqrt(m.Covariance[0][0]), 0.06)
		assert.InDelta(t, prior.Pose.X, m.Pose.X, 0.06)
	}
}

func TestNothingToMatchLeavesThePrior(t *testing.T) {
	prior := Estimate{Pose: geom.Pose{X: 1, Yaw: 1}, Covariance: Deviations(0.2, 0.2, 0.1)}
	points := outline(scantest.Corridor(10, 2), geom.Pose{X: 5, Y: 1.5})
	m := new(Surface).Refine(points, prior)
	assert.InDelta(t, 0, prior.Disagreement(m.Estimate), 1e-12)
	assert.InDelta(t, 0.2, m.Covariance.Spread(), 1e-9)
	assert.Empty(t, NewIndex(nil).Search(points, Everywhere(0.5, 0.9, 3)))
}

func TestRefineAllocatesNothing(t *testing.T) {
	f, pose := scantest.Offices(20, 20, 1), geom.Pose{X: 7.4, Y: 7.7}
	s, points := surfaceAt(f, pose), outline(f, pose)
	assert.Zero(t, testing.AllocsPerRun(3, func() { s.Refine(points, Estimate{Pose: pose, Covariance: Deviations(1, 1, 1)}) }))
}

func TestNearestAgreesWithTryingEveryPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() Point {
		return Point{At: geom.Vec{X: random.NormFloat64(), Y: 8 * random.NormFloat64()}, Normal: geom.Unit(random.Float64() * 7)}
	}
	var s Surface
	for range 5000 {
		s.Add([]Point{draw()}, geom.Pose{})
	}
	for range 300 {
		p, want := draw(), Reach
		for _, other := range s.Points() {
			if other.Normal.Dot(p.Normal) > 0.7 {
				want = min(want, other.At.Dist(p.At))
			}
		}
		got, found := s.Nearest(p, Reach)
		require.Equal(t, want < Reach, found)
		if found {
			require.InDelta(t, want, got.At.Dist(p.At), 1e-12)
		}
	}
}

func TestSearchFindsThePoseAnywhere(t *testing.T) {
	f := scantest.Offices(30, 30, 1)
	index := NewIndex(SurfaceOf(f.Map).Points())
	index.Confine(f.Map)
	for _, truth := range []geom.Pose{{X: 7.4, Y: 7.7, Yaw: 2}, {X: 22.5, Y: 2.5, Yaw: -3.1}, {X: 12.5, Y: 27.5}} {
		peaks := index.Search(outline(f, truth), Everywhere(0.5, 0.9, 4))
		require.NotEmpty(t, peaks)
		assert.True(t, SamePlace(peaks[0].Pose, truth), "%v for %v", peaks, truth)
		away := Query{Centre: Vector{2, 0, 0}.Added(truth), Radius: 1, Turn: 0.3, Least: 0.9, Most: 1}
		assert.Empty(t, index.Search(outline(f, truth), away))
	}
}

func TestSearchReturnsBothPosesInASymmetricRoom(t *testing.T) {
	f := scantest.Corridor(8, 4)
	peaks := NewIndex(SurfaceOf(f.Map).Points()).Search(outline(f, geom.Pose{X: 2, Y: 2, Yaw: 0.5}), Everywhere(0.5, 0.9, 5))
	require.Len(t, peaks, 2)
	assert.InDelta(t, math.Pi, math.Abs(geom.Wrap(peaks[0].Pose.Yaw-peaks[1].Pose.Yaw)), 0.1)
}

func TestWheelsAreMeasuredAndOverruled(t *testing.T) {
	f := scantest.Offices(30, 10, 1)
	s := SurfaceOf(f.Map)
	var wheels Wheels
	truth, step := geom.Pose{X: 1.5, Y: 2.5}, geom.Pose{X: 0.1}
	at, reported := Estimate{Pose: truth}, geom.Pose{X: 0.11, Yaw: 0.004}
	for i := range 250 {
		truth = truth.Compose(step)
		odometry := reported
		switch i {
		case 100:
			odometry = geom.Pose{X: 3, Y: -2, Yaw: 1}
		case 150:
			odometry.X = -odometry.X
		}
		at = wheels.Follow(s, outline(f, truth), at, odometry).Estimate
		require.Less(t, at.Pose.Position().Dist(truth.Position()), 0.05, "step %d", i)
	}
	learnt := wheels.Predict(reported)
	assert.InDelta(t, step.X, learnt.Pose.X, 0.002)
	assert.InDelta(t, 0, learnt.Pose.Yaw, 0.001)
	assert.Less(t, learnt.Covariance.Spread(), new(Wheels).Predict(reported).Covariance.Spread()*0.7)
}

func TestTheScaleOfTurningIsMeasured(t *testing.T) {
	f := scantest.Offices(10, 10, 1)
	s, truth := SurfaceOf(f.Map), geom.Pose{X: 2.5, Y: 2.5}
	var wheels Wheels
	at := Estimate{Pose: truth}
	for range 100 {
		truth.Yaw += 0.1
		at = wheels.Follow(s, outline(f, truth), at, geom.Pose{Yaw: 0.105}).Estimate
	}
	assert.InDelta(t, -1, wheels.Predict(geom.Pose{Yaw: -1.05}).Pose.Yaw, 0.01)
}

func TestAChanceFitOfANewViewDoesNotOverruleTheWheels(t *testing.T) {
	f, truth := scantest.Offices(20, 20, 1), geom.Pose{X: 7.4, Y: 7.7}
	s := surfaceAt(f, truth)
	var wheels Wheels
	for range 10 {
		wheels.Follow(s, outline(f, truth), Estimate{Pose: truth}, geom.Pose{})
	}
	points := Sample(nil, outline(f, geom.At(truth.Position(), 0.36)), 25)
	for i := range 75 { // of things that the surface does not have
		points = append(points, Point{At: geom.Vec{X: 40, Y: Spacing * float64(i)}, Normal: geom.Vec{X: -1}})
	}
	assert.InDelta(t, 0, wheels.Follow(s, points, Estimate{Pose: truth}, geom.Pose{}).Pose.Yaw, 0.1)
}

func TestEstimatesCompose(t *testing.T) {
	turned := Estimate{Pose: geom.Pose{X: 1, Yaw: math.Pi / 2}, Covariance: Deviations(0, 0, 0.1)}
	ahead := turned.Compose(Estimate{Pose: geom.Pose{X: 10}, Covariance: Deviations(0.3, 0, 0)})
	assert.InDelta(t, 1, ahead.Covariance[0][0], 1e-9)
	assert.InDelta(t, 0.09, ahead.Covariance[1][1], 1e-9)
	for i, row := range ahead.Inverse().Inverse().Covariance {
		assert.InDeltaSlice(t, ahead.Covariance[i][:], row[:], 1e-9)
	}
}

func BenchmarkRefine(b *testing.B) {
	f, truth := scantest.Offices(20, 20, 1), geom.Pose{X: 7.4, Y: 7.7, Yaw: 2}
	s, points := SurfaceOf(f.Map), outline(f, truth)
	for b.Loop() {
		s.Refine(points, Estimate{Pose: Vector{0.03, 0.02, 0.01}.Added(truth), Covariance: Deviations(0.03, 0.03, 0.02)})
	}
}

func BenchmarkSearchAHectare(b *testing.B) {
	f := scantest.Offices(100, 100, 1)
	index := NewIndex(SurfaceOf(f.Map).Points())
	index.Confine(f.Map)
	points := outline(f, geom.Pose{X: 57.4, Y: 37.7, Yaw: 2})
	for b.Loop() {
		index.Search(points, Everywhere(0.6, 0.9, 8))
	}
}
