package scan

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
)

const degree = math.Pi / 180

var (
	body     = geom.Disc(0.25)
	allRound = Geometry{Bearing: -math.Pi, Step: degree, MinRange: 0.1, MaxRange: 8}
	nan, inf = float32(math.NaN()), float32(math.Inf(1))
)

// steady is the odometry of a robot that passes the origin at time zero.
type steady geom.Velocity

func (s steady) PoseAt(time float64) geom.Pose { return geom.Pose{}.Advance(geom.Velocity(s), time) }

func circular(r float32) []float32 { return slices.Repeat([]float32{r}, 360) }

func with(ranges []float32, first int, values ...float32) []float32 {
	copy(ranges[first:], values)
	return ranges
}

// conditioned returns the last of several scans by a robot at rest.
func conditioned(scans ...[]float32) *Conditioner {
	c := NewConditioner(body)
	for _, ranges := range scans {
		c.Add(&Reading{Geometry: allRound, Ranges: ranges}, steady{})
	}
	return c
}

func TestNoReturnIsSilenceHoweverItIsSpelt(t *testing.T) {
	for _, spelling := range []float32{0, nan, inf, 8, 65.533, 0.007} {
		c := conditioned(with(circular(3), 150, slices.Repeat([]float32{spelling}, 60)...))
		require.Equal(t, Silence, c.Rays[180].Evidence, spelling)
		require.True(t, c.Shows(geom.Vec{X: 5}, 0), spelling)
		require.False(t, c.Shows(geom.Vec{Y: 5}, 0), spelling)
	}
}

func TestAHoleInAWallOpensNothingBehindIt(t *testing.T) {
	holed := with(circular(1), 176, 0, 0, 0, 0, 0, 0, 0, 0, 0)
	c := conditioned(holed, holed)
	require.True(t, c.Shows(geom.Vec{X: 0.9}, 0))
	require.False(t, c.Shows(geom.Vec{X: 1.1}, 0))
}

func TestLosingEveryEchoAtOnceIsBlindness(t *testing.T) {
	for _, spelling := range []float32{0, nan, inf} {
		require.True(t, conditioned(circular(3), circular(spelling), circular(spelling)).Blind)
		require.False(t, conditioned(circular(3), circular(spelling), circular(3)).Blind)
		require.False(t, conditioned(circular(7.9), circular(spelling)).Blind, "the walls have gone out of range")
	}
}

func TestTheRobotsOwnPostsAreNoObstacles(t *testing.T) {
	random, c := rand.New(rand.NewPCG(1, 2)), NewConditioner(body)
	for range 500 {
		ranges := circular(3)
		with(ranges, 177, 0.225, 0.225, 0.225, 0.225, 0.225, 0.225) // just inside the rim
		for i := range ranges {
			ranges[i] += 0.01 * float32(random.NormFloat64())
		}
		ranges[176] = 0.3 + 2.5*random.Float32() // half on the post
		c.Add(&Reading{Geometry: allRound, Ranges: ranges}, steady{})
		require.Empty(t, c.Surface(nil, 2.7, nil))
		require.True(t, c.Shows(geom.Vec{X: 0.28}, 0))
	}
	require.InDelta(t, 0.01, c.Noise, 0.002)
}

func TestOnlyAThinShadowIsOpen(t *testing.T) {
	require.True(t, conditioned(with(circular(3), 178, 0.2, 0.2, 0.2, 0.2, 0.2)).Shows(geom.Vec{X: 2.9}, 0))
	require.False(t, conditioned(with(circular(3), 135, circular(0.2)[:90]...)).Shows(geom.Vec{X: 0.5}, 0))
}

func TestALoneEchoNeedsASecondWitness(t *testing.T) {
	clean, leg := circular(3), with(circular(3), 180, 1)
	for name, c := range map[string]struct {
		scans [][]float32
		solid bool
	}{
		"once":                  {[][]float32{clean, leg}, false},
		"at two ranges":         {[][]float32{with(circular(3), 180, 2), leg}, false},
		"twice":                 {[][]float32{leg, leg}, true},
		"between the beams too": {[][]float32{leg, clean, clean, leg}, true},
		"on two beams":          {[][]float32{with(circular(3), 180, 1, 1.01)}, true},
	} {
		require.Equal(t, c.solid, len(conditioned(c.scans...).Surface(nil, 2, nil)) > 0, name)
	}
}

func TestAWallAtAGrazingAngleIsKept(t *testing.T) {
	ranges := circular(inf)
	for i := 184; i < 270; i++ {
		ranges[i] = float32(0.3 / math.Sin(float64(i-180)*degree))
	}
	for _, ray := range conditioned(ranges).Rays[184:270] {
		require.Equal(t, Echo, ray.Evidence)
	}
}

func TestASweepIsPlacedWhereTheRobotWas(t *testing.T) {
	const wall = 2.0 // along y
	robot := steady{Speed: 1, TurnRate: 1.8}
	reading := Reading{Geometry: allRound, Time: -0.1, BeamTime: 0.2 / 360, Ranges: circular(inf)}
	for i := range reading.Ranges {
		at := robot.PoseAt(reading.Time + reading.BeamTime*float64(i))
		if towards := math.Cos(at.Yaw + reading.Bearing + degree*float64(i)); towards > 0.5 {
			reading.Ranges[i] = float32((wall - at.X) / towards)
		}
	}
	c := NewConditioner(body)
	c.Add(&reading, robot)
	require.Greater(t, len(c.Echoes(nil)), 100)
	for i, ray := range c.Rays {
		if ray.Evidence == Echo {
			require.InDelta(t, wall, ray.End().X, 0.002)
			found, distance := c.Fan.Locate(ray.End())
			require.InDelta(t, i, found, 0.3)
			require.InDelta(t, ray.Range, distance, 0.005)
		}
	}
}

func TestASpanThatShrinksToItsEchoesIsStillAllRound(t *testing.T) {
	c := conditioned(circular(3))
	trimmed := Reading{Geometry: allRound, Ranges: circular(3)[:300]}
	trimmed.Bearing += 30 * degree
	for range 2 {
		c.Add(&trimmed, steady{})
	}
	require.Len(t, c.Rays, 360)
	require.True(t, c.Shows(geom.Vec{X: -5}, 0))
	require.InDelta(t, 3, c.Rays[180].End().X, 1e-9)
}

func FuzzSweep(f *testing.F) {
	f.Add([]byte{0, 255, 20, 21, 3, 254, 90}, 0.1, 0.001, 30.0)
	f.Fuzz(func(t *testing.T, data []byte, step, beamTime, turnRate float64) {
		if len(data) < 4 || !(math.Abs(step) > 1e-9 && math.Abs(step) < 10 && math.Abs(beamTime) < 1 && math.Abs(turnRate) < 50) {
			t.Skip("refused before it is conditioned")
		}
		c, reading := NewConditioner(body), Reading{Geometry: allRound, BeamTime: beamTime}
		reading.Step = step
		for _, b := range data {
			reading.Ranges = append(reading.Ranges, []float32{float32(b) / 20, nan, -inf}[max(0, int(b)-253)])
		}
		for trim := range 3 {
			reading.Ranges, reading.Bearing = reading.Ranges[min(trim, 1):], reading.Bearing+step
			c.Add(&reading, steady{Speed: 1, TurnRate: turnRate})
			c.Shows(geom.Vec{X: 1}, 0)
			for _, ray := range c.Rays {
				require.True(t, ray.Evidence <= Inferred && geom.Finite(ray.End().X, ray.End().Y), ray)
			}
		}
	})
}

func BenchmarkASweepOf360Beams(b *testing.B) {
	c, reading := NewConditioner(body), Reading{Geometry: allRound, BeamTime: 0.1 / 360, Ranges: with(circular(3), 90, 0, 0, 0.2, 0.2, 1)}
	var odometry Odometry = steady{Speed: 1, TurnRate: 1}
	for b.Loop() {
		c.Add(&reading, odometry)
	}
}

func TestASectorBehindThatHasNeverHadAnEchoIsNotTakenForOpen(t *testing.T) {
	blank := slices.Repeat([]float32{nan}, 40)
	cropped := with(with(circular(3), 0, blank...), 320, blank...)
	c := conditioned(cropped, cropped)
	require.False(t, c.Shows(geom.Vec{X: -1}, 0))
	require.False(t, c.Faces(math.Pi, 0.1))
	require.True(t, c.Faces(math.Pi/2, 0.1))

	c = conditioned(circular(3), cropped, cropped)
	require.True(t, c.Shows(geom.Vec{X: -1}, 0), "it has had echoes there, so that is an opening")
	require.True(t, c.Faces(math.Pi, 0.1))

	require.True(t, conditioned(circular(nan)).Shows(geom.Vec{X: -1}, 0), "in the open no beam has one")
}
