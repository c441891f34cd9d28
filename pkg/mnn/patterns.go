package mnn

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// labelMargin is the shift of a range that must not change a pattern's label.
	labelMargin = 0.03
	// northTarget is stricter than the error that the paper reports for North, which leaves some patterns wrong.
	northTarget = 0.01

	// The single network gets as many patterns and hidden units as the four that it replaces, and the error
	// that the last of them must reach.
	singleSize      = 120 + 30 + 32 + 396
	singleMaxHidden = 40
	singleTarget    = 0.002
)

// steady reports whether label keeps its value when any one of the ranges moves by labelMargin.
func steady(ranges []float64, label func() Direction) bool {
	want, same := label(), true
	for i, z := range ranges {
		for _, shift := range [2]float64{-labelMargin, labelMargin} {
			ranges[i] = z + shift
			same = same && label() == want
		}
		ranges[i] = z
	}
	return same
}

// northPatterns returns the paper's 120 and 38.
func northPatterns(rng *rand.Rand) (training, test []Pattern) {
	var pool []Pattern
	for _, z := range wander(rng) {
		ahead := z.ahead()
		if label := func() Direction { return teachNorth(ahead) }; steady(ahead[:], label) {
			pool = append(pool, Pattern{ahead[:], northCode(label())})
		}
	}
	return selection{size: 120, testSize: 38, perClass: 10, batch: 10, target: northTarget, maxHidden: 10}.from(pool, rng)
}

// singlePatterns picks whole rings in the way that northPatterns picks quadrants.
func singlePatterns(rng *rand.Rand) (training, test []Pattern) {
	var pool []Pattern
	for _, z := range wander(rng) {
		// As in driving, half the goals are straight ahead.
		for _, goal := range [2]Direction{North, Direction(1 + rng.IntN(int(directions)-1))} {
			label := func() Direction {
				navigation, _ := Teacher{}.React(z, goal)
				return navigation
			}
			if input := singleInput(&z, goal); steady(z[:], label) {
				pool = append(pool, Pattern{input[:], compass[label()].code[:]})
			}
		}
	}
	return selection{size: singleSize, testSize: 1000, perClass: 18, batch: 47, target: northTarget, maxHidden: singleMaxHidden}.from(pool, rng)
}

// A selection builds a small training set as a patient teacher would: a few patterns of each class, and then batch
// after batch of those that a network trained on the set so far gets wrong.
type selection struct {
	size, testSize, perClass, batch int
	target                          float64
	maxHidden                       int
}

func (s selection) from(pool []Pattern, rng *rand.Rand) (training, test []Pattern) {
	rng.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	test, pool = pool[:s.testSize], pool[s.testSize:]

	var rest []Pattern
	taken := map[[3]float64]int{}
	for _, p := range pool {
		var class [3]float64
		copy(class[:], p.Target)
		if taken[class]++; taken[class] <= s.perClass {
			training = append(training, p)
		} else {
			rest = append(rest, p)
		}
	}

	const momentum, iterations = 0.7, 3000
	pupil := newLearner(len(pool[0].Input), len(pool[0].Target), momentum, rng)
	output, errs := make([]float64, len(pool[0].Target)), make([]float64, len(rest))
	for len(training) < s.size {
		pupil.grow(training, s.target, s.maxHidden, iterations)
		for i, p := range rest {
			pupil.network.Forward(p.Input, output)
			errs[i] = squaredDistance(output, p.Target)
		}
		for range min(s.batch, s.size-len(training)) {
			i := drawInProportion(errs[:len(rest)], rng)
			training = append(training, rest[i])
			last := len(rest) - 1
			rest[i], errs[i], rest = rest[last], errs[last], rest[:last]
		}
	}
	return training, test
}

// drawInProportion returns an index with a chance in proportion to its weight.
func drawInProportion(weights []float64, rng *rand.Rand) int {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	left := between(rng, 0, total)
	for i, w := range weights {
		if left -= w; left < 0 {
			return i
		}
	}
	return len(weights) - 1
}

func binary(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

// sidePatterns returns the paper's 30, half of them blocked.
func sidePatterns(rng *rand.Rand) (training, test []Pattern) {
	for i := range 30 {
		var z [3]float64
		for j := range z {
			z[j] = between(rng, clearSide+labelMargin, 1)
		}
		if i%2 == 0 {
			z[i%3] = between(rng, 0, clearSide-labelMargin)
		}
		training = append(training, Pattern{z[:], []float64{binary(teachSide(z))}})
	}
	return training, nil
}

// integratingPatterns returns all 32 binary inputs.
func integratingPatterns(*rand.Rand) (training, test []Pattern) {
	for _, north := range [4]Direction{North, NorthWest, NorthEast, elsewhere} {
		for bits := range 8 {
			blocked := [3]bool{bits&1 != 0, bits&2 != 0, bits&4 != 0}
			input := slices.Concat(northCode(north), []float64{binary(blocked[0]), binary(blocked[1]), binary(blocked[2])})
			training = append(training, Pattern{input, compass[teachIntegrating(north, blocked)].code[:]})
		}
	}
	return training, nil
}

// navigationPatterns returns the paper's 396: for each pair of codes, five open ways to the goal and six blocked.
func navigationPatterns(rng *rand.Rand) (training, test []Pattern) {
	const margin = 0.1
	for avoidance := range directions {
		for goal := range directions {
			for variant := range 11 {
				low := clearToGoal + margin
				switch {
				case variant == 0:
					low = 1
				case variant >= 8:
					low = 0
				}
				z := [3]float64{between(rng, low, 1), between(rng, low, 1), between(rng, low, 1)}
				if variant >= 5 {
					z[variant%3] = between(rng, 0, clearToGoal-margin)
				}
				input := navigationInput(avoidance.Code(), goal, z)
				training = append(training, Pattern{input[:], compass[teachNavigation(avoidance, goal, z)].code[:]})
			}
		}
	}
	return training, nil
}

// supervisoryPatterns returns the paper's 80 and 25.
func supervisoryPatterns(rng *rand.Rand) (training, test []Pattern) {
	for len(training) < 80+25 {
		agreement, cyclicity := between(rng, 0, 1), between(rng, 0, 1)
		if margin := contourMargin(agreement, cyclicity); math.Abs(margin) > 0.05 {
			training = append(training, Pattern{[]float64{agreement, cyclicity}, []float64{binary(margin > 0)}})
		}
	}
	return training[:80], training[80:]
}
