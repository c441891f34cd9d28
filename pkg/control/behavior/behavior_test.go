package behavior

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/robot"
)

var quick = &robot.Robot{Footprint: geom.Disc(0.3), MaxSpeed: 2, MaxReverseSpeed: 0.5, MaxTurnRate: 3, MaxAcceleration: 3, MaxTurnAcceleration: 6}

func mover(x, y, vx, vy float64) []tracking.Mover {
	return []tracking.Mover{{Position: geom.Vec{X: x, Y: y}, Velocity: geom.Vec{X: vx, Y: vy}, Radius: 0.3}}
}

func wallAt(y float64) (points []geom.Vec) {
	for x := -1.0; x < 5; x += 0.05 {
		points = append(points, geom.Vec{X: x, Y: y})
	}
	return points
}

// cruising is a robot at full speed along x.
func cruising(breadth trajectory.Breadth, points []geom.Vec, movers []tracking.Mover) *Scene {
	s := trajectory.Situation{
		Path: trajectory.NewPath(quick), Planned: true, Breadth: breadth, Points: points, Start: motion.State{Velocity: geom.Velocity{Speed: 2}},
	}
	s.Path.Set([]robot.Waypoint{{Clearance: 1}, {Pose: geom.Pose{X: 10}, Clearance: 1}})
	return sceneOf(&s, movers)
}

func sceneOf(s *trajectory.Situation, movers []tracking.Mover) *Scene {
	scene := &Scene{Robot: quick, Set: &trajectory.Set{}, Points: s.Points, Movers: movers, Arrived: s.Arrived, Validity: 1}
	trajectory.NewSampler(quick).Sample(s, scene.Set)
	return scene
}

// cheapest weighs every behaviour alike.
func cheapest(s *Scene) *trajectory.Trajectory {
	prices := make([]float64, len(s.Set.Trajectories))
	for _, b := range []Behaviour{Progress{}, Clearance{}, &GiveWay{}} {
		var o Opinion
		b.Price(s, &o)
		for i, price := range o.Prices {
			prices[i] += price
		}
	}
	return &s.Set.Trajectories[slices.Index(prices, slices.Min(prices))]
}

func TestStandingCostsTheTimeThatIsLost(t *testing.T) {
	var o Opinion
	Progress{}.Price(cruising(trajectory.Narrow, nil, nil), &o)
	const braking = 2.0 / 3 / 2 // its first moments still gain ground
	require.Zero(t, o.Prices[0])
	require.InDelta(t, trajectory.Duration(quick)-braking, o.Prices[1], 0.05)
}

func TestWithNothingInTheWayTheRouteIsCheapest(t *testing.T) {
	for name, movers := range map[string][]tracking.Mover{
		"alone": nil, "far off": mover(3, 6, 0, -1), "behind": mover(-2, 0, 1, 0), "has passed": mover(3, 1.5, 0, 1),
	} {
		require.Zero(t, cheapest(cruising(trajectory.Widest, nil, movers)).Manoeuvre.Until, name)
	}
}

func TestTheRobotKeepsAwayFromAWall(t *testing.T) {
	for _, side := range []float64{1, -1} {
		require.Negative(t, side*cheapest(cruising(trajectory.Narrow, wallAt(0.4*side), nil)).Manoeuvre.Shift)
		require.Less(t, side*cheapest(cruising(trajectory.Widest, wallAt(0.6*side), mover(4, 0, -1, 0))).Manoeuvre.Heading, -0.1)
	}
}

func TestANarrowDoorIsCheaperThanStanding(t *testing.T) {
	require.Zero(t, cheapest(cruising(trajectory.Narrow, append(wallAt(0.31), wallAt(-0.31)...), nil)).Manoeuvre.Until)
}

func TestTheRobotStepsAsideEvenAtItsGoal(t *testing.T) {
	winner := cheapest(sceneOf(&trajectory.Situation{Arrived: true, Breadth: trajectory.Widest}, mover(0, 1.8, 0, -1)))
	require.Greater(t, math.Abs(float64(winner.Samples[trajectory.Steps-1].X)), 0.5)
}
