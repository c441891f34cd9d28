package mnn

import (
	"math/rand/v2"
	"slices"
)

// Outcomes are many and noisy, so they get few passes, and some are held back to tell learning from noise.
const (
	fitUpdates  = 1_500_000 // after each new unit
	fitMomentum = 0.5
	heldBack    = 5 // one pattern in so many
	// A unit is kept if it takes this share off the error of the patterns that were held back.
	leastGain = 0.002
)

// Fit grows a network for noisy patterns, one hidden unit at a time. It returns it at the last size that helped on the
// last fifth of the patterns, which it does not train on.
// Its outputs never fall as one of the first rising inputs grows.
func Fit(patterns []Pattern, rising, maxHidden int, rng *rand.Rand) *Trained {
	cut := len(patterns) - len(patterns)/heldBack
	training, test := slices.Clone(patterns[:cut]), patterns[cut:]
	l := newLearner(len(patterns[0].Input), len(patterns[0].Target), fitMomentum, rng)
	l.rising = rising
	best := &Trained{Momentum: fitMomentum, Patterns: len(training), TestPatterns: len(test)}
	for passes := 0; ; l.addUnit() {
		passes += l.anneal(training, fitUpdates)
		if testError := l.network.MeanSquaredError(test); best.Hidden == nil || testError < (1-leastGain)*best.TestError {
			best.Network = *l.network.Clone()
			best.TestError = testError
			best.Iterations = passes
		}
		if len(l.hidden) == maxHidden {
			break
		}
	}
	best.Error = best.MeanSquaredError(training)
	return best
}

// Refit returns a copy of a network that has been trained on patterns for so many updates.
func Refit(n *Network, patterns []Pattern, updates int, rng *rand.Rand) *Network {
	inputs, hidden, outputs := n.Shape()
	l := newLearner(inputs, outputs, fitMomentum, rng)
	for range hidden - 1 {
		l.addUnit()
	}
	l.network = n.Clone()
	l.anneal(slices.Clone(patterns), updates)
	return l.network
}

// anneal trains at a rate that is halved in steps, and returns the number of passes.
func (l *learner) anneal(patterns []Pattern, updates int) int {
	const halvings = 6
	passes := max(1, updates/halvings/len(patterns))
	for step := range halvings {
		for range passes {
			l.iterate(patterns, 2*startRate/float64(int(1)<<step))
		}
	}
	return halvings * passes
}

// Clone returns a network that shares nothing with n.
func (n *Network) Clone() *Network {
	c := &Network{Hidden: slices.Clone(n.Hidden), OutputBias: slices.Clone(n.OutputBias)}
	for j, unit := range n.Hidden {
		c.Hidden[j].In, c.Hidden[j].Out = slices.Clone(unit.In), slices.Clone(unit.Out)
	}
	return c
}

// Confine moves each weight to within a bound of that in a network of the same shape.
func (n *Network) Confine(anchor *Network, bound float64) {
	near := func(weight, to float64) float64 { return min(max(weight, to-bound), to+bound) }
	confine := func(weights, anchors []float64) {
		for i := range weights {
			weights[i] = near(weights[i], anchors[i])
		}
	}
	confine(n.OutputBias, anchor.OutputBias)
	for j := range n.Hidden {
		unit, fixed := &n.Hidden[j], &anchor.Hidden[j]
		confine(unit.In, fixed.In)
		confine(unit.Out, fixed.Out)
		unit.Bias = near(unit.Bias, fixed.Bias)
	}
}
