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
	for _, ahead := range contrasts(rng) {
		training = append(training, Pattern{ahead[:], northCode(teachNorth(ahead))})
	}
	return selection{size: 120, testSize: 38, batch: 5, maxHidden: 10}.extend(training, pool, rng)
}

// contrasts returns North quadrants in pairs that differ in one range, which is just too short for an advance in one
// and long enough in the other. From so few patterns a network learns in no other way that any one sensor can stop it.
func contrasts(rng *rand.Rand) (quadrants [][5]float64) {
	const pairs, tooShort, longEnough = 45, 0.04, 0.08
	for pair := range pairs {
		open := [5]float64{1, 1, 1, 1, 1}
		for i := range open {
			least := clearNorth[i] + longEnough
			if most := [3]float64{0, least + 0.15, 1}[rng.IntN(3)]; most > 0 && pair >= len(open) {
				open[i] = between(rng, least, most)
			}
		}
		sector, shut := pair%len(open), open
		open[sector], shut[sector] = clearNorth[sector]+longEnough, clearNorth[sector]-tooShort
		quadrants = append(quadrants, open, shut)
	}
	return quadrants
}

// singlePatterns picks whole rings in the way that northPatterns picks quadrants.
func singlePatterns(rng *rand.Rand) (training, test []Pattern) {
	var pool []Pattern
	rings := wander(rng)
	for _, z := range rings {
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
	for _, ahead := range contrasts(rng) {
		z := rings[rng.IntN(len(rings))]
		z[2], z[1], z[0], z[15], z[14] = ahead[0], ahead[1], ahead[2], ahead[3], ahead[4]
		input := singleInput(&z, North)
		label, _ := Teacher{}.React(z, North)
		training = append(training, Pattern{input[:], compass[label].code[:]})
	}
	return selection{size: singleSize, testSize: 1000, batch: 61, maxHidden: singleMaxHidden}.extend(training, pool, rng)
}

// A selection fills a small training set as a patient teacher would: with batch after batch of the patterns that a
// network trained on the set so far gets wrong, above all those on which it would drive into something.
type selection struct{ size, testSize, batch, maxHidden int }

func (s selection) extend(training, pool []Pattern, rng *rand.Rand) (_, test []Pattern) {
	const momentum, iterations, recklessness = 0.7, 2000, 20
	rng.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	test, pool = pool[:s.testSize], pool[s.testSize:]

	pupil := newLearner(len(pool[0].Input), len(pool[0].Target), momentum, rng)
	for len(pupil.hidden) < s.maxHidden/2 {
		pupil.addUnit()
	}
	output := make([]float64, len(pool[0].Target))
	errs := make([]float64, len(pool))
	for len(training) < s.size {
		pupil.grow(training, northTarget, s.maxHidden, iterations)
		for i, p := range pool {
			pupil.network.Forward(p.Input, output)
			errs[i] = squaredDistance(output, p.Target)
			if advances := slices.Max(output) < 0.5; advances && slices.Max(p.Target) > 0 {
				errs[i] *= recklessness
			}
		}
		for range min(s.batch, s.size-len(training)) {
			i, last := drawInProportion(errs[:len(pool)], rng), len(pool)-1
			training = append(training, pool[i])
			pool[i], errs[i], pool = pool[last], errs[last], pool[:last]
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
		left -= w
		if left < 0 {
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
				if variant == 10 {
					z = [3]float64{z[0] / 4, z[1] / 4, z[2] / 4}
				} else if variant >= 5 {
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
