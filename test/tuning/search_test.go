package tuning

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/nodes"
	"modnav/pkg/geom"
)

var (
	coordinator = flag.String("coordinator", "", "search for the constants of this one: fdes or fixed")
	rounds      = flag.Int("rounds", 3, "of the search")
	firstSeed   = flag.Uint64("seed", 31, "of the first round's worlds")
)

// worlds are those of one round. Clutter at speed and the crowd are among them, since one set of constants serves all.
var worlds = []struct {
	suite, robot string
	count        int
}{
	{"people", "rough-service", 50}, {"traps", "rough-nomad200", 24}, {"offices", "rough-pioneer3", 10},
	{"bodies", "", 16}, {"thicket", "", 30}, {"crowd", "", 20},
}

// A knob is one constant, how far it is moved either way, and its bounds.
type knob struct {
	value           *float64
	step, low, high float64
}

func knobsOf(m *nodes.Modulation) []knob {
	knobs := []knob{
		{&m.Obstacle, 0.35, 0.2, 4}, {&m.GiveWay, 0.3, 0.2, 4}, {&m.Steering, 0.15, 0.2, 1},
		{&m.ForManoeuvres, 0.15, -0.15, 1}, {&m.ForSharpTurns, 0.35, 0, 1}, {&m.Period, 0.08, 0, 0.3},
	}
	if *coordinator == nodes.Fixed {
		return knobs
	}
	return append(knobs, knob{&m.Swing, 0.3, 0, 1.5}, knob{&m.ForObstacles, 0.3, 0, 2}, knob{&m.ForPeople, 0.2, 0, 1})
}

// moved returns the constants with each knob turned by a number of its steps.
func moved(m nodes.Modulation, steps []float64, sign float64) nodes.Modulation {
	for i, k := range knobsOf(&m) {
		*k.value = geom.Clamp(*k.value+sign*steps[i]*k.step, k.low, k.high)
	}
	return m
}

// regret is how much worse one run was than another in the same world. A unit is 3% of time or 20% of wobble.
func regret(a, b *runner.Result) float64 {
	loss := map[runner.Outcome]float64{runner.Collided: 20, runner.GaveUp: 10, runner.Timeout: 10}
	if a.Outcome != runner.Reached || b.Outcome != runner.Reached {
		return loss[a.Outcome] - loss[b.Outcome]
	}
	const straight = 0.05 // a wobble that is as good as none
	return math.Log(a.Time/b.Time)/0.03 + math.Log((a.Wobble+straight)/(b.Wobble+straight))/0.2
}

// TestSearch descends by simultaneous perturbation (Spall 1992). Each world is driven twice, with every constant moved
// a step one way at random and then the other way. A constant then moves by as much as its slope stands out of the noise.
func TestSearch(t *testing.T) {
	if *coordinator == "" {
		t.Skip("give -coordinator to search")
	}
	best := nodes.ModulationOf(*coordinator)
	t.Logf("from %.2f", best)
	for round := range uint64(*rounds) {
		seed := *firstSeed + round
		random, slopes := rand.New(rand.NewPCG(seed, 0)), make([][]float64, len(knobsOf(&best)))
		steps := make([]float64, len(slopes))
		for _, entry := range draw(t, seed) {
			for i := range steps {
				steps[i] = float64(2*random.IntN(2) - 1)
			}
			worse := regret(drive(t, entry, seed, moved(best, steps, 1)), drive(t, entry, seed, moved(best, steps, -1)))
			for i, step := range steps {
				slopes[i] = append(slopes[i], worse*step)
			}
		}
		for i, samples := range slopes {
			mean, deviation := stat.MeanStdDev(samples, nil)
			score := mean / stat.StdErr(deviation, float64(len(samples)))
			steps[i] = score * math.Abs(score) / (2 + score*score)
		}
		best = moved(best, steps, -1)
		t.Logf("seed %d: %.2f", seed, best)
	}
}

func draw(t *testing.T, seed uint64) (entries []scenarios.Entry) {
	for _, w := range worlds {
		finder := scenarios.Finder{Seed: seed}
		if w.robot != "" {
			r, err := robotfile.BuiltIn(w.robot)
			require.NoError(t, err)
			finder.Robot = &r
		}
		suite, err := finder.Suite(w.suite)
		require.NoError(t, err)
		entries = append(entries, suite[:w.count]...)
	}
	return entries
}

func drive(t *testing.T, entry scenarios.Entry, seed uint64, m nodes.Modulation) *runner.Result {
	scenario, err := entry.Load()
	require.NoError(t, err)
	result, err := runner.Run(scenario, runner.Options{Coordinator: *coordinator, Seed: seed, Prepare: func(s *runner.Session) error {
		s.Config.Modulation = &m
		return nil
	}})
	require.NoError(t, err)
	return result
}
