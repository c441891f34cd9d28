package mnn

import (
	"hash/fnv"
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
}

// Modules lists every network in a weights file.
func Modules() []Module {
	paper := func(name string, inputs, outputs int, reported float64, patterns func(*rand.Rand) ([]Pattern, []Pattern)) Module {
		return Module{
			Name: name, Inputs: inputs, Outputs: outputs, Patterns: patterns, PaperError: reported,
			TargetError: min(reported, northTarget), MaxHidden: 10, Iterations: paperIterations, Momenta: paperMomenta(),
		}
	}
	return []Module{
		paper(NorthModule, 5, 2, 0.028, northPatterns),
		paper(SideModule, 3, 1, 0.001, sidePatterns),
		paper(IntegratingModule, 5, 3, 0.001, integratingPatterns),
		paper(NavigationModule, 9, 3, 0.002, navigationPatterns),
		paper(SupervisoryModule, 2, 1, 0.002, supervisoryPatterns),
		{
			Name: SingleModule, Inputs: Sectors + 3, Outputs: 3, Patterns: singlePatterns,
			TargetError: singleTarget, MaxHidden: singleMaxHidden, Iterations: paperIterations, Momenta: paperMomenta(),
		},
		steeringModule(),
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
}

// Train grows a network for each momentum, and returns the first of the smallest that met the target error or, if
// none did, the one with the least error. It calls progress, if not nil, once for each momentum.
//
// Its random numbers depend only on seed and the module's name, so one module can be retrained without the others.
func (m Module) Train(seed uint64, progress func()) *Trained {
	training, test := m.Patterns(m.stream(seed, 0))
	var best *Trained
	maxHidden := m.MaxHidden
	for i, momentum := range m.Momenta {
		if maxHidden > 0 {
			l := newLearner(m.Inputs, m.Outputs, momentum, m.stream(seed, i+1))
			mse, iterations := l.grow(training, m.TargetError, maxHidden, m.Iterations)
			if best == nil || mse <= m.TargetError || mse < best.Error {
				best = &Trained{Network: *l.network, Momentum: momentum, Iterations: iterations, Error: mse}
			}
			if mse <= m.TargetError {
				maxHidden = len(best.Hidden) - 1 // only a smaller network can replace it
			}
		}
		if progress != nil {
			progress()
		}
	}
	best.Patterns, best.TestPatterns = len(training), len(test)
	if len(test) > 0 {
		best.TestError = best.MeanSquaredError(test)
	}
	return best
}

func (m Module) stream(seed uint64, index int) *rand.Rand {
	name := fnv.New32a()
	_, _ = name.Write([]byte(m.Name)) // a hash never fails
	return rand.New(rand.NewPCG(seed, uint64(name.Sum32())<<32|uint64(index)))
}
