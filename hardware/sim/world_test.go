package sim

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// jumble returns a turned map with scattered cells, boxes and circles. It also returns all of them as plain shapes.
func jumble(random *rand.Rand) (s *Scenario, shapes []Obstacle) {
	spot := func() geom.Pose {
		return geom.Pose{X: 8*random.Float64() - 4, Y: 8*random.Float64() - 4, Yaw: 7 * random.Float64()}
	}
	s = plain()
	for range 6 {
		s.Obstacles = append(s.Obstacles, Circle(spot().Position(), 0.05+random.Float64()/3), Box(spot(), 0.1+2*random.Float64(), 0.2))
	}
	shapes = append(shapes, s.Obstacles...)
	s.Map, s.Start = grid.New(12, 9, 0.3, spot()), spot()
	for range 16 {
		col, row := random.IntN(12), random.IntN(9)
		s.Map.Cells[row*12+col] = []grid.Occupancy{grid.Occupied, grid.Unknown, 30}[random.IntN(3)]
		shapes = append(shapes, Box(geom.At(s.Map.Centre(col, row), s.Map.Origin.Yaw), 0.3, 0.3))
	}
	return s, shapes
}

func distanceTo(shapes []Obstacle, p geom.Vec) float64 {
	least := math.Inf(1)
	for i := range shapes {
		least = min(least, shapes[i].Shape.Distance(p.Sub(shapes[i].Position(0))))
	}
	return least
}

// march finds a range the slow way, by stepping along the ray as far as is known to be clear.
func march(shapes []Obstacle, from geom.Vec, angle, limit float64) float64 {
	for along, ray := 0.0, geom.Unit(angle); along < limit; {
		step := distanceTo(shapes, from.Add(ray.Scale(along)))
		if step < 1e-8 {
			return along
		}
		along += step
	}
	return limit
}

func forClearStarts(count int, check func(s *Scenario, shapes []Obstacle)) {
	for random := rand.New(rand.NewPCG(1, 2)); count > 0; {
		if s, shapes := jumble(random); distanceTo(shapes, s.Start.Position()) > 0.01 {
			check(s, shapes)
			count--
		}
	}
}

func TestScansAgreeWithMarchingAlongEachRay(t *testing.T) {
	forClearStarts(30, func(s *Scenario, shapes []Obstacle) {
		for _, fov := range []float64{1, 4.7, 2 * math.Pi} {
			for i, got := range scanOf(s, robots.Lidar{FOV: fov, Beams: 61, MaxRange: 6}) {
				require.InDelta(t, march(shapes, s.Start.Position(), s.Start.Yaw+fov*(float64(i)/60-0.5), 6), min(got, 6), 1e-4)
			}
		}
	})
}

func TestConesAgreeWithManyRays(t *testing.T) {
	forClearStarts(40, func(s *Scenario, shapes []Obstacle) {
		want := 5.0
		for i := range 201 {
			want = march(shapes, s.Start.Position(), s.Start.Yaw-0.2+0.002*float64(i), want)
		}
		got := min(5, rangerIn(s, 0, func(g *robots.RangerGroup) { g.MinRange = 0 }).Range(0, 0))
		require.LessOrEqual(t, got, want+1e-6)
		require.InDelta(t, want, got, 0.02) // a corner may fall between two rays
	})
}

func TestClearanceAgreesWithPointsOnTheRim(t *testing.T) {
	long := Box(geom.Pose{X: 0.1}, 0.9, 0.3).Shape
	contacts := 0
	forClearStarts(200, func(s *Scenario, shapes []Obstacle) {
		disc := max(0, distanceTo(shapes, s.Start.Position())-0.2)
		require.InDelta(t, disc, NewBody(s, 1).Clearance(99), 1e-9)
		require.Equal(t, disc > 0, s.StartIsClear())

		want, corners := math.Inf(1), long.Corners()
		for i, corner := range corners {
			for j := range 100 {
				want = min(want, distanceTo(shapes, s.Start.Apply(corner.Lerp(corners[(i+1)%4], float64(j)/100))))
			}
		}
		for _, o := range shapes {
			if o.Shape.Corners() == nil && long.Distance(s.Start.Local(o.Position(0))) < 0 {
				want = 0 // a small circle, wholly inside
			}
		}
		s.Robot.Footprint = long
		require.InDelta(t, max(0, want), NewBody(s, 1).Clearance(99), 0.005)
		if want <= 0 {
			contacts++
		}
	})
	require.Greater(t, contacts, 10)
}

func TestMoversGoBackAndForth(t *testing.T) {
	o := Obstacle{Shape: geom.Disc(0.3), Speed: 2, Path: []geom.Vec{{}, {X: 4}, {X: 4, Y: 2}}}
	for time, want := range map[float64]geom.Vec{0: {}, 1: {X: 2}, 2.5: {X: 4, Y: 1}, 3: {X: 4, Y: 2}, 4.5: {X: 3}, 6: {}, 7: {X: 2}} {
		require.InDelta(t, 0, o.Position(time).Dist(want), 1e-12, "at %g s", time)
	}
	o.Once, o.From = true, 10
	require.Equal(t, geom.Vec{X: 2}, o.Position(11))
	require.Equal(t, geom.Vec{X: 4, Y: 2}, o.Position(99))
}

func TestAMovingBoxIsSeenAndHitsAStandingRobot(t *testing.T) {
	box := Box(geom.Pose{}, 1, 1)
	box.Path, box.Speed = []geom.Vec{{X: 3}, {X: -3}}, 1
	b := rangerIn(plain(box), 0, nil)
	b.AdvanceTo(1)
	require.InDelta(t, 1.5, b.Range(0, 0), 1e-9)
	require.InDelta(t, 1.3, b.Clearance(9), 1e-9)
	for _, time := range []float64{2.31, 3} { // on its rim, and wholly inside
		b.AdvanceTo(time)
		require.Zero(t, b.Clearance(9))
	}
}

func TestAnObjectIsThereOnlyInItsTime(t *testing.T) {
	door := wallAt(1)
	door.From, door.Until = 2, 4
	b := rangerIn(plain(door, wallAt(3)), 0, nil)
	for i, want := range []float64{3, 3, 1, 1, 3} {
		b.AdvanceTo(float64(i))
		require.InDelta(t, want, b.Range(0, 0), 1e-9)
		require.InDelta(t, want-0.2, b.Clearance(9), 1e-9)
	}
}
