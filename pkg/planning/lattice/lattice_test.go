package lattice

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
)

type points []geom.Vec

func (p points) Within(into []geom.Vec, centre geom.Vec, radius float64) []geom.Vec {
	for _, point := range p {
		if point.Dist(centre) <= radius {
			into = append(into, point)
		}
	}
	return into
}

// walls returns points along a line through corners, given as x, y, x, y...
func walls(corners ...float64) (line points) {
	for i := 2; i < len(corners); i += 2 {
		from, to := geom.Vec{X: corners[i-2], Y: corners[i-1]}, geom.Vec{X: corners[i], Y: corners[i+1]}
		for share := 0.0; share <= 1; share += 0.02 / from.Dist(to) {
			line = append(line, from.Lerp(to, share))
		}
	}
	return line
}

// cart is 1.2 m long and 0.5 m wide, and turns about a point near its tail.
func cart(change func(*robot.Robot)) *robot.Robot {
	body, _ := geom.Polygon([]geom.Vec{{X: 1, Y: 0.25}, {X: -0.2, Y: 0.25}, {X: -0.2, Y: -0.25}, {X: 1, Y: -0.25}})
	r := &robot.Robot{Footprint: body, MaxSpeed: 1, MaxReverseSpeed: 0.3, MaxTurnRate: 1}
	if change != nil {
		change(r)
	}
	return r
}

func refine(t *testing.T, r *robot.Robot, obstacles points, request Request) ([]robot.Waypoint, *Misfit) {
	t.Helper()
	diagram := voronoi.New(geom.Vec{}, 0.28)
	for _, point := range obstacles {
		diagram.Add(point)
	}
	guide, err := voronoi.NewPlanner(diagram, voronoi.CostModel{Clearance: 1.2}).Plan(voronoi.Request{From: request.From, To: request.Goal.Position()})
	require.NoError(t, err)
	request.Guide, request.Clearance = guide.Points, guide.Clearance
	request.Tolerance, request.YawTolerance, request.Within = 0.2, 0.25, math.Inf(1)
	return New(r, obstacles).Refine(request)
}

// check holds a route to the obvious test: each exact step is one that the base can make, and clears every point.
func check(t *testing.T, r *robot.Robot, obstacles points, route []robot.Waypoint, least float64) {
	t.Helper()
	for i, w := range route[1:] {
		if w.Gear == robot.Free {
			continue
		}
		step := route[i].Inverse().Compose(w.Pose)
		way := step.Position().Unrotate(geom.Unit(step.Yaw / 2))
		require.LessOrEqual(t, math.Abs(step.Yaw)*r.MinTurnRadius, way.Len()+1e-9, "too tight a turn")
		want := map[robot.Gear]geom.Vec{robot.Forward: {X: 1}, robot.Reverse: {X: -1}, robot.Sideways: {Y: math.Copysign(1, way.Y)}}[w.Gear]
		require.Less(t, way.Dist(want.Scale(way.Len())), 1e-6, "step %d is not in its gear", i)
		for _, point := range obstacles {
			require.Greater(t, r.Footprint.Distance(w.Local(point)), least, "at %v", w)
		}
	}
}

func TestTheBodyGetsThrough(t *testing.T) {
	bay := walls(0, 3, 0, 0.34, 2, 0.34, 2, -0.34, 0, -0.34, 0, -3)
	car := func(r *robot.Robot) { r.MinTurnRadius = 0.8 }
	for name, c := range map[string]struct {
		robot     *robot.Robot
		obstacles points
		request   Request
		uses      robot.Gear
	}{
		"a door at an angle":   {cart(nil), append(walls(0, 0.33, 0, 9), walls(0, -0.33, 0, -9)...), Request{From: geom.Pose{X: -0.6, Y: -3, Yaw: 1.57}, Goal: geom.Pose{X: 1.5, Y: 2}}, robot.Forward},
		"out of a dead end":    {cart(nil), bay, Request{From: geom.Pose{X: 0.8}, Goal: geom.Pose{X: -4, Y: 1}}, robot.Reverse},
		"back into a bay":      {cart(nil), bay, Request{From: geom.Pose{X: -4, Y: 1}, Goal: geom.Pose{X: 1.5, Yaw: math.Pi}, HasYaw: true}, robot.Reverse},
		"a car into it":        {cart(car), bay, Request{From: geom.Pose{X: -4, Y: 1}, Goal: geom.Pose{X: 1.5, Yaw: math.Pi}, HasYaw: true}, robot.Reverse},
		"a three-point turn":   {cart(car), append(walls(-6, 1.1, 6, 1.1), walls(-6, -1.1, 6, -1.1)...), Request{Goal: geom.Pose{X: -3}}, robot.Reverse},
		"a side step to park":  {cart(func(r *robot.Robot) { r.MaxSideSpeed = 0.3 }), walls(-0.3, 0.3, -0.3, -0.35, 1.1, -0.35, 1.1, 0.3), Request{From: geom.Pose{X: -3, Y: 1.5}, HasYaw: true}, robot.Sideways},
		"a turn in a wide bay": {cart(nil), walls(-3, 1.2, 1.2, 1.2, 1.2, -0.6, -3, -0.6), Request{Goal: geom.Pose{X: -5}}, robot.Spin},
	} {
		t.Run(name, func(t *testing.T) {
			route, misfit := refine(t, c.robot, c.obstacles, c.request)
			require.Nil(t, misfit)
			check(t, c.robot, c.obstacles, route, Margin-0.005)
			end := route[len(route)-1]
			require.Less(t, end.Position().Dist(c.request.Goal.Position()), 0.15)
			require.True(t, !c.request.HasYaw || math.Abs(geom.Wrap(end.Yaw-c.request.Goal.Yaw)) < 0.18)
			require.True(t, slices.ContainsFunc(route, func(w robot.Waypoint) bool { return w.Gear == c.uses }))
		})
	}
}

// The guard would refuse the first step, and the same route would be planned again.
func TestARouteClosesNoFurtherOnAPointThatIsAlreadyTooNear(t *testing.T) {
	const gap = 0.024
	obstacles := points{{X: 0.05, Y: -0.25 - gap}}
	car := cart(func(r *robot.Robot) { r.MinTurnRadius = 0.8 })
	planner := New(car, obstacles)
	planner.body.clearanceHistory.Note(geom.Pose{X: -5}, 1) // it has driven here, so it is held to the whole margin
	guide := walls(0, 0, 0.5, 0, 3, -1)
	request := Request{Guide: guide, Clearance: make([]float64, len(guide)), Within: math.Inf(1), Tolerance: 0.2}
	request.Goal = geom.At(guide[len(guide)-1], 0)
	route, misfit := planner.Refine(request)
	require.Nil(t, misfit)
	check(t, car, obstacles, route, gap-1e-6)
}

func TestARouteInTheOpenIsLeftAsItIs(t *testing.T) {
	route, misfit := refine(t, cart(nil), walls(2, 3, 4, 3), Request{From: geom.Pose{Yaw: 3}, Goal: geom.Pose{X: 6}})
	require.Nil(t, misfit)
	require.False(t, slices.ContainsFunc(route, func(w robot.Waypoint) bool { return w.Gear != robot.Free }))
}

func TestABendThatIsTooTightIsNamed(t *testing.T) {
	bend := append(walls(-1, -0.33, -1, 0.33, 2.67, 0.33, 2.67, 4, 3.33, 4), walls(-1, -0.33, 3.33, -0.33, 3.33, 4)...)
	_, misfit := refine(t, cart(nil), bend, Request{Goal: geom.Pose{X: 3, Y: 2.5}})
	require.NotNil(t, misfit)
	require.Less(t, misfit.At.Dist(geom.Vec{X: 3}), 1.5)
}

func TestABlindRearDoesNotBackIntoTheUnseen(t *testing.T) {
	deadEnd := walls(-3, 0.34, 1.3, 0.34, 1.3, -0.34, -3, -0.34)
	_, misfit := refine(t, cart(nil), deadEnd, Request{Goal: geom.Pose{X: -5}, Unseen: walls(-0.3, -0.3, -0.3, 0.3)})
	require.NotNil(t, misfit)
}

func TestOnlySettingOffMayCreepIntoTheUnseen(t *testing.T) {
	b := newBody(cart(nil).Footprint, points{})
	for _, x := range []float64{0, 5} { // put down, and later
		from, to := geom.Pose{X: x}, geom.Pose{X: x - 0.09}
		b.begin(from, walls(x-0.21, -0.1, x-0.21, 0.1))
		_, barred := b.intoUnseen(from, to, robot.Reverse)
		require.Equal(t, x > 0, barred || b.gapIn(to, robot.Reverse) < Margin, "at %g m", x)
	}
}

func TestABlindRearKeepsItsMarginFromASideThatItHasNotSeen(t *testing.T) {
	b := newBody(cart(nil).Footprint, points{})
	b.begin(geom.Pose{}, nil)
	side, there := b.shape.HalfWidth()+0.02, geom.Pose{X: 5}
	b.begin(there, walls(4, side, 6, side))
	require.Less(t, b.gapIn(there, robot.Reverse), Margin)
	require.Greater(t, b.gapIn(there, robot.Forward), Margin, "going forwards it will see that side")
}
