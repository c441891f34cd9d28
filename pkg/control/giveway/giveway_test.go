package giveway

import (
	"math"
	"math/rand/v2"
	"testing"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
)

// cruising is a Jackal at full speed along x.
func cruising(movers ...tracking.Mover) *Situation {
	return &Situation{Robot: motion.State{Velocity: geom.Velocity{Speed: 2}}, Distance: 2.5, Remaining: 10, Pace: 2, Movers: movers}
}

func mover(x, y, vx, vy float64) tracking.Mover {
	return tracking.Mover{Position: geom.Vec{X: x, Y: y}, Velocity: geom.Vec{X: vx, Y: vy}, Radius: 0.3}
}

func TestIsSilentWithNobodyInTheWay(t *testing.T) {
	for name, s := range map[string]*Situation{
		"alone":       cruising(),
		"far off":     cruising(mover(3, 6, 0, -1)),
		"behind":      cruising(mover(-2, 0, 1, 0)),
		"has passed":  cruising(mover(3, 1.5, 0, 1)),
		"by its goal": {Arrived: true, Movers: []tracking.Mover{mover(-1, 1.2, 1, 0)}},
	} {
		if advice := New(jackal()).Advise(s); advice != (Advice{}) {
			t.Errorf("%s: got %.2f", name, advice)
		}
	}
}

func TestDodgesAwayFromAWall(t *testing.T) {
	for _, side := range []float64{1, -1} {
		s := cruising(mover(4, 0, -1, 0))
		for x := -1.0; x < 4; x += 0.05 {
			s.Points = append(s.Points, geom.Vec{X: x, Y: 0.6 * side})
		}
		if advice := New(jackal()).Advise(s); advice.Urgency < 1 || advice.Heading*side > -0.1 {
			t.Errorf("with a wall at y = %g: got %.2f", 0.6*side, advice)
		}
	}
}

func TestStepsAsideEvenAtItsGoal(t *testing.T) {
	advice := New(jackal()).Advise(&Situation{Arrived: true, Movers: []tracking.Mover{mover(0, 1.8, 0, -1)}})
	if advice.Urgency < 1 || advice.Pace == 0 || math.Abs(math.Cos(advice.Heading)) < 0.5 {
		t.Errorf("got %.2f", advice)
	}
}

func TestCrossesCrowdsThatAHeedlessRobotDoesNot(t *testing.T) {
	const halls = 20
	var contacts [2]int
	for seed := range uint64(halls) {
		walkers := crowd(rand.New(rand.NewPCG(seed, 0)), 10)
		for i, heedless := range []bool{false, true} {
			seconds, gap := hall{robot: jackal(), walkers: walkers, halfWidth: 5, heedless: heedless}.cross()
			if gap <= 0 {
				contacts[i]++
			} else if seconds > 40 {
				t.Errorf("hall %d took %.0f s", seed, seconds)
			}
		}
	}
	if contacts[0] > 0 || contacts[1] < halls/2 {
		t.Errorf("in %d halls, %d contacts, and %d when heedless", halls, contacts[0], contacts[1])
	}
}

func busy() *Situation {
	s := cruising()
	for _, w := range crowd(rand.New(rand.NewPCG(1, 0)), 14) {
		s.Movers = append(s.Movers, tracking.Mover{Position: w.at(0), Velocity: w.at(1).Sub(w.at(0)), Radius: w.radius})
	}
	s.Movers[0] = mover(3, 0, -1, 0)
	return s
}

func TestDoesNotAllocate(t *testing.T) {
	s, b := busy(), New(jackal())
	if n := testing.AllocsPerRun(10, func() { b.Advise(s) }); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

func BenchmarkAdviseAmongFourteen(b *testing.B) {
	s, behaviour := busy(), New(jackal())
	for b.Loop() {
		behaviour.Advise(s)
	}
}
