package mnn

import (
	"cmp"
	"hash/fnv"
	"maps"
	"math/rand/v2"
)

// DefaultSeed trains the embedded weights.
const DefaultSeed = 1

// The names of the modules in a weights file.
const (
	NorthModule       = "north"
	SideModule        = "side"
	IntegratingModule = "integrating"
	NavigationModule  = "navigation"
	SupervisoryModule = "supervisory"
	SingleModule      = "single"
)

const paperIterations = 40000

// A Module says how to train one network.
type Module struct {
	Name            string
	Inputs, Outputs int
	// Patterns returns the training set, and a test set that training never sees, which may be empty.
	Patterns func(rng *rand.Rand) (training, test []Pattern)
	// Training stops at TargetError, on a stall with MaxHidden units, or after Iterations passes over the patterns.
	TargetError float64
	MaxHidden   int
	Iterations  int
	// Momenta are tried in turn, each on a new network.
	Momenta []float64
	// PaperError is the mean squared error that the paper reports, or 0 for a module that it does not have.
	PaperError float64
	// Driver, if set, returns what a candidate network is driven in before it is accepted. It reads the networks
	// of this module and of those in Needs.
	Driver func(*Weights) Reflex
	Needs  []string
}

// Modules lists every network in a weights file.
func Modules() []Module {
	paper := func(name string, inputs, outputs int, reported float64, patterns func(*rand.Rand) ([]Pattern, []Pattern)) Module {
		return Module{
			Name: name, Inputs: inputs, Outputs: outputs, Patterns: patterns, PaperError: reported,
			TargetError: min(reported, northTarget), MaxHidden: 10, Iterations: paperIterations, Momenta: paperMomenta(),
		}
	}
	north := paper(NorthModule, 5, 2, 0.028, northPatterns)
	north.Needs = []string{SideModule, IntegratingModule, SupervisoryModule}
	north.Driver = func(w *Weights) Reflex { return apprentice{w.avoider()} }
	navigation := paper(NavigationModule, 9, 3, 0.002, navigationPatterns)
	navigation.Needs = append([]string{NorthModule}, north.Needs...)
	navigation.Driver = func(w *Weights) Reflex { return w.Modular() }
	return []Module{
		north,
		paper(SideModule, 3, 1, 0.001, sidePatterns),
		paper(IntegratingModule, 5, 3, 0.001, integratingPatterns),
		navigation,
		paper(SupervisoryModule, 2, 1, 0.002, supervisoryPatterns),
		{
			Name: SingleModule, Inputs: Sectors + 3, Outputs: 3, Patterns: singlePatterns,
			TargetError: singleTarget, MaxHidden: singleMaxHidden, Iterations: paperIterations, Momenta: paperMomenta(),
			Needs: []string{SupervisoryModule}, Driver: func(w *Weights) Reflex { return w.Single() },
		},
	}
}

// paperMomenta is the paper's sweep in steps of 0.05, less 1, which never damps.
func paperMomenta() []float64 {
	momenta := make([]float64, 20)
	for i := range momenta {
		momenta[i] = float64(i) / 20
	}
	return momenta
}

// Trained is a network with the record of its training.
type Trained struct {
	Network
	Momentum   float64 `json:"momentum"`
	Iterations int     `json:"iterations"`
	// Error is the mean squared error over the training Patterns, and TestError over the TestPatterns.
	Patterns     int     `json:"patterns"`
	Error        float64 `json:"error"`
	TestPatterns int     `json:"test_patterns"`
	TestError    float64 `json:"test_error"`
	// Trial is how it drove, if its module has a Driver.
	Trial Trial `json:"trial,omitzero"`
	// Learned is what a robot has made of the network since, from its own mistakes. Only a Pricer runs it.
	Learned *Network `json:"learned,omitempty"`
}

// Accepts reports whether a network met the target error and, if it was driven, passed its trial.
func (m Module) Accepts(t *Trained) bool {
	return t.Error <= m.TargetError && (m.Driver == nil || t.Trial.Passed())
}

// Train grows a network for each momentum, and returns the first of the smallest that it Accepts or, failing that,
// the one that drove best, or had the least error. Others holds the networks that the module Needs. Train calls
// progress once for each momentum.
//
// Its random numbers depend only on seed and the module's name, so one module can be retrained without the others.
func (m Module) Train(seed uint64, others map[string]*Trained, progress func()) *Trained {
	training, test := m.Patterns(m.stream(seed, 0))
	team := &Weights{Networks: map[string]*Trained{}}
	maps.Copy(team.Networks, others)
	var best *Trained
	maxHidden := m.MaxHidden
	for i, momentum := range m.Momenta {
		if maxHidden > 0 {
			l := newLearner(m.Inputs, m.Outputs, momentum, m.stream(seed, i+1))
			t := &Trained{Momentum: momentum}
			t.Error, t.Iterations = l.grow(training, m.TargetError, maxHidden, m.Iterations)
			t.Network = *l.network
			settled := best != nil && m.Accepts(best)
			if m.Driver != nil && (t.Error <= m.TargetError || !settled) {
				team.Networks[m.Name] = t
				t.Trial = Drive(m.Driver(team), team.Network(SupervisoryModule), seed)
			}
			if m.Accepts(t) {
				best, maxHidden = t, len(t.Hidden)-1 // only a smaller network can replace it
			} else if best == nil || !settled && t.outdoes(best) {
				best = t
			}
		}
		progress()
	}
	best.Patterns, best.TestPatterns = len(training), len(test)
	if len(test) > 0 {
		best.TestError = best.MeanSquaredError(test)
	}
	return best
}

func (t *Trained) outdoes(other *Trained) bool {
	return cmp.Or(cmp.Compare(t.Trial.faults(), other.Trial.faults()), cmp.Compare(t.Error, other.Error)) < 0
}

func (m Module) stream(seed uint64, index int) *rand.Rand {
	name := fnv.New32a()
	_, _ = name.Write([]byte(m.Name)) // a hash never fails
	return rand.New(rand.NewPCG(seed, uint64(name.Sum32())<<32|uint64(index)))
}
