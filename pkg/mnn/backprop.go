package mnn

import (
	"math/rand/v2"
	"slices"
)

const (
	startRate = 0.2
	// Dynamic node creation (Ash 1989) adds a unit when the error fell by less than growthTrigger over the last
	// growthWindow iterations, as a share of what it was when the last unit was added.
	growthWindow  = 500
	growthTrigger = 0.01
	// flatSpot is added to the output sigmoids' slope where targets are binary, or an output that is saturated and
	// wrong would never recover. Without it the navigation module stalls at six times the paper's error.
	flatSpot = 0.05
	// errorPeriod is how many iterations pass between measurements of the error.
	errorPeriod = 20
	// negligible steps are flushed to zero before they decay into subnormal numbers, which are slow.
	negligible = 1e-100
)

// rate is the paper's schedule, counted from the last new unit.
func rate(iteration int) float64 {
	r := startRate
	for _, halving := range [...]int{3000, 7000, 10000, 31000} {
		if iteration >= halving {
			r /= 2
		}
	}
	return r
}

// A learner trains one network by back-propagation with momentum.
type learner struct {
	network  *Network
	steps    Network // the last change of each weight
	momentum float64
	rng      *rand.Rand
	binary   bool // every target is 0 or 1
	rising   int  // so many of the first inputs may only raise the outputs

	inputs         int
	hidden, deltas []float64 // scratch
}

// newLearner starts a network with one hidden unit.
func newLearner(inputs, outputs int, momentum float64, rng *rand.Rand) *learner {
	l := &learner{
		network: &Network{OutputBias: randomWeights(rng, outputs)}, steps: Network{OutputBias: make([]float64, outputs)},
		momentum: momentum, rng: rng, inputs: inputs, deltas: make([]float64, outputs),
	}
	l.addUnit()
	return l
}

func (l *learner) addUnit() {
	outputs := len(l.deltas)
	l.network.Hidden = append(l.network.Hidden,
		Unit{In: randomWeights(l.rng, l.inputs), Bias: randomWeights(l.rng, 1)[0], Out: randomWeights(l.rng, outputs)})
	l.steps.Hidden = append(l.steps.Hidden, Unit{In: make([]float64, l.inputs), Out: make([]float64, outputs)})
	l.hidden = append(l.hidden, 0)
}

// grow trains, adding hidden units as progress stalls, until the error is at most target, training stalls with
// maxHidden units, or the iterations are spent. It returns the error and the iterations used.
func (l *learner) grow(patterns []Pattern, target float64, maxHidden, iterations int) (mse float64, used int) {
	patterns = slices.Clone(patterns)
	l.binary = !slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Target[0] != 0 && p.Target[0] != 1 })
	mse = l.network.MeanSquaredError(patterns)
	atLastUnit, atLastWindow, age := mse, mse, 0
	for mse > target && used < iterations {
		for range errorPeriod {
			l.iterate(patterns, rate(age))
			age++
			used++
		}
		mse = l.network.MeanSquaredError(patterns)
		if age%growthWindow != 0 || mse <= target {
			continue
		}
		if (atLastWindow-mse)/atLastUnit < growthTrigger {
			if len(l.hidden) >= maxHidden || used >= iterations {
				break
			}
			l.addUnit()
			atLastUnit, age = mse, 0
		}
		atLastWindow = mse
	}
	return mse, used
}

// iterate makes one shuffled pass, with an update for each pattern.
func (l *learner) iterate(patterns []Pattern, rate float64) {
	l.rng.Shuffle(len(patterns), func(i, j int) { patterns[i], patterns[j] = patterns[j], patterns[i] })
	for i := range patterns {
		l.learn(&patterns[i], rate)
	}
	for _, unit := range l.steps.Hidden {
		for i, step := range unit.In {
			if -negligible < step && step < negligible {
				unit.In[i] = 0
			}
		}
	}
}

func (l *learner) learn(p *Pattern, rate float64) {
	deltas, momentum := l.deltas, l.momentum
	l.network.forward(p.Input, l.hidden, deltas)
	for k, output := range deltas {
		miss := rate * (p.Target[k] - output)
		deltas[k] = float64(miss * output * (1 - output))
		if l.binary {
			deltas[k] += float64(miss * flatSpot)
		}
	}
	nudge(l.network.OutputBias, l.steps.OutputBias, deltas, 1, momentum)
	for j, activation := range l.hidden {
		unit, step := &l.network.Hidden[j], &l.steps.Hidden[j]
		blame := 0.0
		for k, w := range unit.Out {
			blame += float64(w * deltas[k])
		}
		blame = float64(blame * activation * (1 - activation))
		nudge(unit.Out, step.Out, deltas, activation, momentum)
		nudge(unit.In, step.In, p.Input, blame, momentum)
		step.Bias = blame + float64(momentum*step.Bias)
		unit.Bias += step.Bias
		if l.rising > 0 {
			dropNegative(unit.In[:l.rising])
			dropNegative(unit.Out)
		}
	}
}

func dropNegative(weights []float64) {
	for i, weight := range weights {
		if weight < 0 {
			weights[i] = 0
		}
	}
}

// nudge moves each weight by its signal times scale, plus momentum times its last step.
func nudge(weights, steps, signals []float64, scale, momentum float64) {
	weights, steps = weights[:len(signals)], steps[:len(signals)]
	for i, signal := range signals {
		step := float64(signal*scale) + float64(momentum*steps[i])
		steps[i] = step
		weights[i] += step
	}
}
