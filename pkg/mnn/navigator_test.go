package mnn

import (
	"math"
	"math/rand/v2"
	"testing"

	"modnav/pkg/geom"
)

// cupOf is 2.4 m wide, has its bottom at the origin, and opens towards -x.
func cupOf(depth float64) (p trainingWorld) {
	outline := []geom.Vec{
		{X: -depth, Y: 1.2}, {Y: 1.2}, {Y: -1.2}, {X: -depth, Y: -1.2}, {X: -depth, Y: -1.4}, {X: 0.2, Y: -1.4}, {X: 0.2, Y: 1.4}, {X: -depth, Y: 1.4},
	}
	for i, corner := range outline {
		p = append(p, [2]geom.Vec{corner, outline[(i+1)%len(outline)]})
	}
	return p
}

func system(s System) *Navigator {
	c := DefaultConstants()
	c.System = s
	return NewNavigator(Embedded(), c)
}

func TestEachPartGetsOutOfADeeperCup(t *testing.T) {
	for _, c := range []struct {
		system  System
		depth   float64
		escapes bool
	}{{Base, 2, false}, {Supervised, 2, true}, {Supervised, 20, false}, {Whole, 20, true}} {
		cup, n, rng := cupOf(c.depth), system(c.system), rand.New(rand.NewPCG(1, 1))
		pose, goal := geom.Pose{X: -1}, geom.Vec{X: 3}
		for range 3000 {
			if pose.Position().Dist(goal) < 0.3 {
				break
			}
			m := n.Decide(cup.sense(pose, rng), pose, goal, false)
			if pose = pose.Compose(geom.Pose{X: teacherStride * binary(m.Turn == 0), Yaw: m.Turn}); cup.clearance(pose.Position()) <= 0 {
				t.Fatalf("%+v: contact at %v", c, pose)
			}
		}
		if (pose.Position().Dist(goal) < 0.3) != c.escapes {
			t.Errorf("%+v: ended at %v", c, pose)
		}
	}
}

func open() (z Ring) {
	for i := range z {
		z[i] = 1
	}
	return z
}

func TestInTheOpenItTurnsToTheGoalAndAdvances(t *testing.T) {
	for d := range directions {
		n, goal := system(Whole), geom.Unit(d.Angle()).Scale(5)
		first := n.Decide(open(), geom.Pose{}, goal, false)
		second := n.Decide(open(), geom.Pose{Yaw: first.Turn}, goal, false)
		if first != (Manoeuvre{Turn: d.Angle()}) || second != (Manoeuvre{}) {
			t.Errorf("a goal to the %v: %+v, then %+v", d, first, second)
		}
	}
}

func TestABlockedAdvanceTurnsToTheRoomierSide(t *testing.T) {
	z := open()
	z[2] = 0.7
	if m := system(Whole).Decide(z, geom.Pose{}, geom.Vec{X: 5}, true); m != (Manoeuvre{Turn: -math.Pi / 4, Avoiding: true}) {
		t.Errorf("got %+v", m)
	}
}

func TestMemoryTakesAnotherWayUntilItForgets(t *testing.T) {
	c := DefaultConstants()
	s := NewSupervisor(Embedded().Network(SupervisoryModule), c)
	for i, want := range []struct {
		wall   Side
		budget int
	}{{Left, 1}, {Right, 2}, {Left, 3}, {Right, 4}} {
		if s.Enter(geom.Vec{X: 0.1 * float64(i)}, 1); s.Wall() != want.wall || s.budget != want.budget*c.ContourBudget {
			t.Errorf("visit %d: wall %v for %d decisions, want %+v", i, s.Wall(), s.budget, want)
		}
	}
	for i := range c.MemorySize {
		s.Enter(geom.Vec{Y: 5 * float64(i+1)}, 1)
	}
	if s.Enter(geom.Vec{}, 1); s.Wall() != Left || s.budget != c.ContourBudget {
		t.Errorf("after the buffer has gone round: wall %v for %d decisions", s.Wall(), s.budget)
	}
}

func TestAContourEndsOnlyNearerAndInTheOpen(t *testing.T) {
	s := NewSupervisor(Embedded().Network(SupervisoryModule), DefaultConstants())
	s.Track(5, true)
	s.Enter(geom.Vec{}, 1)
	for _, step := range []struct {
		distance   float64
		open, ends bool
	}{{6, true, false}, {5, true, false}, {4, false, false}, {4, true, true}} {
		if s.Track(step.distance, step.open); (s.Wall() == 0) != step.ends {
			t.Errorf("%+v: wall %v", step, s.Wall())
		}
	}
}

func TestDecideDoesNotAllocate(t *testing.T) {
	z := cupOf(2).sense(geom.Pose{X: -0.5}, rand.New(rand.NewPCG(1, 1)))
	for _, name := range SystemNames() {
		n := system(System(name))
		if allocations := testing.AllocsPerRun(1000, func() { n.Decide(z, geom.Pose{}, geom.Vec{X: 5}, false) }); allocations > 0 {
			t.Errorf("%s allocates %g times", name, allocations)
		}
	}
}

func BenchmarkDecide(b *testing.B) {
	z := cupOf(2).sense(geom.Pose{X: -0.5}, rand.New(rand.NewPCG(1, 1)))
	for _, s := range []System{Whole, Monolithic} {
		b.Run(string(s), func(b *testing.B) {
			n := system(s)
			b.ReportAllocs()
			for b.Loop() {
				n.Decide(z, geom.Pose{}, geom.Vec{X: 5}, false)
			}
		})
	}
}
