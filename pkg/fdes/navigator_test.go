package fdes

import (
	"math"
	"slices"
	"testing"
)

// ringWith returns 16 ranges, with an echo in one sector.
func ringWith(sector int, z float64) []float64 {
	ranges := slices.Repeat([]float64{math.Inf(1)}, 16)
	ranges[sector] = z
	return ranges
}

func navigator(t testing.TB, mode Mode, tuning Tuning) *Navigator {
	t.Helper()
	n, err := NewNavigator(mode, tuning)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestVectorFromRanges(t *testing.T) {
	tuning := DefaultTuning()
	tuning.RepulsionRange, tuning.Lean, tuning.Near, tuning.Far = 0.45, 0, 0.3, 0.6
	// An obstacle at 55° has the vector's tangent of -35°. It is 45° off this heading, where the vector's heading is 0.
	const heading = 10 * degree
	c := navigator(t, Fuzzy, tuning).Step(heading, ringWith(2, 0.36), Subgoal{-10 * degree, 0.7}, Subgoal{20 * degree, 1})
	expect(t, "weights", weights(c.Decision), .1186, .8244, .8824)
	const off, share = -20.293 - 10, .9297 * .9
	expect(t, "tangent, heading, speed, turn rate and period",
		[]float64{c.Proposals[avoidObstacle].Heading / degree, c.Heading / degree, c.Velocity.Speed, c.Velocity.TurnRate, c.Period},
		-35, -20.293, 0.18*(1+off/180)*share, off*degree*share, 0.1*share)
}

func TestAvoidObstacleFollowsTheWallAndLeansAway(t *testing.T) {
	tuning := DefaultTuning()
	lean := tuning.Lean / 2
	for sector, want := range map[int]float64{4: -lean, 12: lean, 2: -45*degree - lean, 14: 45*degree + lean} {
		c := navigator(t, Fuzzy, tuning).Step(0, ringWith(sector, tuning.RepulsionRange/2), Subgoal{0, 1}, Subgoal{0, 2})
		expect(t, "tangent", []float64{c.Proposals[avoidObstacle].Heading}, want)
	}
}

func TestAGoalThatLeadsAwayReleasesTheRobotFromAWall(t *testing.T) {
	for goal, follows := range map[float64]bool{80 * degree: true, -80 * degree: false} {
		n, c := navigator(t, Fuzzy, DefaultTuning()), Command{}
		for range 10 {
			c = n.Step(0, ringWith(4, 0.25), Subgoal{goal, 2}, Subgoal{goal, 2})
		}
		if (c.Winner == avoidObstacle) != follows {
			t.Errorf("wall on the left, goal at %.0f°: behaviour %d wins", goal/degree, c.Winner)
		}
	}
}

func TestOnlyTheFuzzyModeModulatesThePace(t *testing.T) {
	tuning := DefaultTuning()
	for _, mode := range Modes() {
		c := navigator(t, mode, tuning).Step(0, ringWith(0, math.Inf(1)), Subgoal{}, Subgoal{})
		if slowed := c.Velocity.Speed < tuning.Speed && c.Period < tuning.Period; slowed != (mode == Fuzzy) || !c.Proposals[avoidObstacle].Absent {
			t.Errorf("%s in the open: %+v", mode, c)
		}
	}
}

func TestNavigatorDoesNotAllocate(t *testing.T) {
	n, ranges := navigator(t, Fuzzy, DefaultTuning()), ringWith(2, 0.2)
	if allocations := testing.AllocsPerRun(100, func() { n.Step(0, ranges, Subgoal{0, 1}, Subgoal{1, 2}) }); allocations > 0 {
		t.Errorf("a cycle allocates %g times", allocations)
	}
}

func BenchmarkNavigatorCycle(b *testing.B) {
	n, ranges := navigator(b, Fuzzy, DefaultTuning()), ringWith(2, 0.2)
	b.ReportAllocs()
	for b.Loop() {
		n.Step(0, ranges, Subgoal{0, 1}, Subgoal{1, 2})
	}
}
