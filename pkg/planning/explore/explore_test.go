package explore_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/planning/explore"
	"modnav/pkg/planning/grid"
)

var (
	body  = geom.Disc(0.25)
	start = geom.Vec{X: 2, Y: 2}
)

// paint fills a box, given in metres.
func paint(m *grid.Map, left, bottom, right, top float64, value grid.Occupancy) {
	cells := func(x float64) int { return int(math.Round(x / m.Resolution)) }
	for row := cells(bottom); row < cells(top); row++ {
		for col := cells(left); col < cells(right); col++ {
			m.Cells[row*m.Width+col] = value
		}
	}
}

// hall is walled all round, and known.
func hall(length, width float64) *grid.Map {
	m := grid.New(int(length*20), int(width*20), 0.05, geom.Pose{})
	paint(m, 0, 0, length, width, grid.Occupied)
	paint(m, 0.1, 0.1, length-0.1, width-0.1, grid.Free)
	return m
}

// divided is a hall with a wall at x = 5, whose door leads to a room that is unknown from x = 8 on.
func divided(door float64) *grid.Map {
	m := hall(10, 4)
	paint(m, 5, 0, 5.1, 3-door, grid.Occupied)
	paint(m, 5, 3, 5.1, 4, grid.Occupied)
	paint(m, 8, 0, 10, 4, grid.Unknown)
	return m
}

func end(t *explore.Trip) geom.Vec { return t.Path[len(t.Path)-1] }

func TestAClosedFloorHasNoFrontier(t *testing.T) {
	m := hall(10, 4)
	paint(m, 6, 2, 6.05, 2.05, grid.Unknown) // a speck
	paint(m, 3, 0, 4, 0.1, grid.Free)
	paint(m, 3, 0.1, 4, 0.15, grid.Occupied) // a wall with stray free cells behind it
	trip, limits := explore.New(body, start, 50).Next(m, start)
	require.Nil(t, trip)
	require.Zero(t, limits)
}

func TestTheTripGoesThroughTheDoorAndFacesTheUnknown(t *testing.T) {
	for _, origin := range []geom.Pose{{}, {X: -30, Y: 7, Yaw: 2}} {
		m := divided(0.8)
		m.Origin = origin
		from := origin.Apply(start)
		trip, _ := explore.New(body, from, 50).Next(m, from)
		require.NotNil(t, trip)
		require.InDelta(t, 8, origin.Local(end(trip)).X, 0.1)
		require.InDelta(t, 0, geom.Wrap(trip.Heading-origin.Yaw), 0.3)
		for _, p := range trip.Path[:len(trip.Path)-10] {
			require.Greater(t, m.Clearance(p, 1), body.Reach())
		}
		require.True(t, trip.Open(m))
		paint(m, 8, 0.1, 9, 3.9, grid.Free)
		require.False(t, trip.Open(m))
	}
}

func TestTheNearestFrontierIsByDrivingAndNotByAir(t *testing.T) {
	m := hall(10, 4)
	paint(m, 0, 2.6, 9, 2.7, grid.Occupied)
	paint(m, 1.5, 3.2, 2.5, 3.9, grid.Unknown)
	paint(m, 6, 0.1, 7, 1, grid.Unknown)
	trip, _ := explore.New(body, start, 50).Next(m, start)
	require.Less(t, end(trip).Dist(geom.Vec{X: 6, Y: 1}), 0.8)
}

func TestADoorThatIsTooNarrowIsUsedOnlyIfTheRobotHasBeenThroughIt(t *testing.T) {
	m, e := divided(0.45), explore.New(body, start, 50)
	trip, _ := e.Next(m, start)
	require.Nil(t, trip)
	beyond := geom.Vec{X: 6, Y: 2.8}
	require.Nil(t, e.Way(m, beyond, start))
	for x := 4.0; x < 6; x += 0.02 {
		e.Follow(geom.Vec{X: x, Y: 2.8})
	}
	require.InDelta(t, 4.3, geom.PathLength(e.Way(m, beyond, start)), 0.3)
}

// The map never changes here, as with glass, a sliver behind a cupboard, or a lidar that cannot see a place.
func TestItEndsWhateverBecomesOfItsTrips(t *testing.T) {
	for name, c := range map[string]struct {
		report func(*explore.Explorer, *explore.Trip)
		tries  int
	}{
		"arrived":   {(*explore.Explorer).Arrived, 1},
		"failed":    {(*explore.Explorer).Failed, 2},
		"abandoned": {func(*explore.Explorer, *explore.Trip) {}, 4},
	} {
		m, e := hall(6, 4), explore.New(body, start, 50)
		paint(m, 4.1, 2.1, 4.3, 2.3, grid.Unknown)
		tries := 0
		for trip, _ := e.Next(m, start); trip != nil && tries < 10; trip, _ = e.Next(m, start) {
			c.report(e, trip)
			tries++
		}
		require.Equal(t, c.tries, tries, name)
	}
}

func TestAFailedFrontierWaitsForTheOthers(t *testing.T) {
	m, e := hall(10, 4), explore.New(body, start, 50)
	paint(m, 3.1, 2.1, 3.3, 2.3, grid.Unknown)
	paint(m, 8.1, 2.1, 8.3, 2.3, grid.Unknown)
	near, _ := e.Next(m, start)
	e.Failed(near)
	far, _ := e.Next(m, start)
	e.Arrived(far)
	again, _ := e.Next(m, start)
	require.InDelta(t, 8.2, end(far).X, 0.3)
	require.Equal(t, near.Frontier, again.Frontier)
}

func TestLimitsAreKeptAndNamed(t *testing.T) {
	trip, limits := explore.New(body, start, 4).Next(divided(0.8), start)
	require.Nil(t, trip)
	require.Equal(t, explore.Limits{Radius: true}, limits)

	field := hall(26, 26)
	paint(field, 12.5, 12.5, 13.5, 13.5, grid.Unknown)
	trip, limits = explore.New(body, start, 50).Next(field, start)
	require.Nil(t, trip)
	require.Equal(t, explore.Limits{OpenSpace: true}, limits)
}

func TestARobotOffItsMapGetsAnAnswer(t *testing.T) {
	far := geom.Vec{X: -500, Y: 900}
	trip, _ := explore.New(body, far, 50).Next(divided(0.8), far)
	require.Nil(t, trip)
}

// BenchmarkNext is for a map of 50 by 20 m, with the frontier near by and at the far end.
func BenchmarkNext(b *testing.B) {
	for name, x := range map[string]float64{"near": 5, "far": 48} {
		m := hall(50, 20)
		paint(m, x, 1, x+1, 3, grid.Unknown)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				explore.New(body, start, 60).Next(m, start)
			}
		})
	}
}
