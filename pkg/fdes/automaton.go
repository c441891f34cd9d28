package fdes

import "slices"

const (
	tie       = 1e-9  // possibilities this close are equal
	vanishing = 1e-12 // a state whose largest element is smaller carries no information
)

// A State holds one possibility in [0, 1] for each level of activity, lowest first.
type State []float64

// Level returns the most possible level. Ties go to the higher one.
func (s State) Level() int {
	top := slices.Max(s)
	level := len(s) - 1
	for level > 0 && s[level] < top-tie {
		level--
	}
	return level
}

// Weight defuzzifies the state: 0 is surely the lowest level and 1 surely the highest.
func (s State) Weight() float64 {
	var moment, mass float64
	for level, possibility := range s {
		moment += float64(level) * possibility
		mass += possibility
	}
	return moment / mass / float64(len(s)-1)
}

// advance writes to next the state that follows s when event k has strength events[k] and is observed with
// possibility p. Event k moves the automaton one level towards level k.
//
// This is max over k of s ∘ max(p·A_k, (1-p)·closure(A_k)), normalised. Each A_k has a single value and one
// successor a row, so the matrices need not be formed: a seen event takes one step, and an unseen one any
// number of steps, or none.
func (s State) advance(next, events State, p float64) {
	for level, possibility := range s {
		next[level] = possibility * (1 - p)
	}
	for target, strength := range events {
		for from, possibility := range s {
			flow := possibility * strength
			to := towards(from, target)
			next[to] = max(next[to], flow*p, flow*(1-p))
			for to != target {
				to = towards(to, target)
				next[to] = max(next[to], flow*(1-p))
			}
		}
	}
	top := slices.Max(next)
	if top < vanishing {
		copy(next, s)
		return
	}
	for level := range next {
		next[level] /= top
	}
}

func towards(from, target int) int {
	switch {
	case from < target:
		return from + 1
	case from > target:
		return from - 1
	}
	return from
}

// observability is 1 less the worst inconsistency between two levels that s holds possible at once. Neighbouring
// membership functions cross at one half, and that overlap multiplies up over distant levels.
func (s State) observability() float64 {
	worst := 0.0
	for low := range s {
		overlap := 1.0
		for high := low + 1; high < len(s); high++ {
			overlap /= 2
			inconsistency := (1 - overlap) * float64(high-low) / float64(len(s)-1)
			worst = max(worst, s[low]*inconsistency*s[high])
		}
	}
	return 1 - worst
}

// controllability is 1 less the possibility that the change from s to next skipped a level.
func (s State) controllability(next State) float64 {
	worst := 0.0
	for low := range s {
		for high := low + 2; high < len(s); high++ {
			worst = max(worst, s[low]*next[high], s[high]*next[low])
		}
	}
	return 1 - worst
}

// sharpen leaves a 1 at the most possible level and 0 elsewhere.
func (s State) sharpen() {
	level := s.Level()
	clear(s)
	s[level] = 1
}
