package mnn

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
)

// A Quadrant is the part of a View that one module of a Pricer reads.
type Quadrant int

// The quadrants, anticlockwise.
const (
	Ahead Quadrant = iota
	Port
	Astern
	Starboard
	Quadrants = 4
)

// PriceModule is the name of the Pricer's integrating module in a weights file.
const PriceModule = "price"

// Module is the name of the quadrant's module in a weights file.
func (q Quadrant) Module() string {
	return [...]string{"price-north", "price-west", "price-south", "price-east"}[q]
}

// The sectors of each quadrant, as in the paper. Those of the sides run from front to back, so that one is the other's mirror.
var quadrantSectors = [Quadrants][]int{{2, 1, 0, 15, 14}, {3, 4, 5}, {7, 8, 9}, {13, 12, 11}}

// Sectors are those that the quadrant's module reads. They are shared: do not change them.
func (q Quadrant) Sectors() []int { return quadrantSectors[q] }

const (
	contextInputs  = 2
	mostInputs     = 5 + contextInputs
	maxPriceHidden = 6
)

// A View is the surroundings of one place, scaled by the body so that one set of weights serves every robot.
type View struct {
	// Closeness is 1 for an obstacle that touches the rim, and 0 for none in range.
	Closeness [Sectors]float64
	// RangeOnly is 1 for a robot with no lidar, and Momentum is from 0 to 1 as its stopping distance grows.
	RangeOnly, Momentum float64
}

// Mirrored swaps left and right.
func (v View) Mirrored() View {
	slices.Reverse(v.Closeness[1:])
	return v
}

// Input appends what a quadrant's module reads.
func (v *View) Input(input []float64, q Quadrant) []float64 {
	for _, sector := range quadrantSectors[q] {
		input = append(input, v.Closeness[sector])
	}
	return append(input, v.RangeOnly, v.Momentum)
}

// A Pricer is the paper's obstacle-avoidance architecture, put to predicting the share of its time that a robot will lose
// from a place on. Each quadrant's module says how much is lost to that side, and the integrating module how much in all.
type Pricer struct {
	Quadrants   [Quadrants]*Network
	Integrating *Network
}

// Pricer returns the networks that price trajectories.
func (w *Weights) Pricer() *Pricer {
	latest := func(name string) *Network { return cmp.Or(w.Networks[name].Learned, w.Network(name)) }
	p := &Pricer{Integrating: latest(PriceModule)}
	for q := range Quadrant(Quadrants) {
		p.Quadrants[q] = latest(q.Module())
	}
	return p
}

// Taught returns weights in which a Pricer's module has learned a network of its own shape, or forgotten it if that is nil.
func (w *Weights) Taught(name string, learned *Network) *Weights {
	changed, module := *w, *w.Networks[name]
	module.Learned = learned
	changed.Networks = maps.Clone(w.Networks)
	changed.Networks[name] = &module
	return &changed
}

// Losses returns what each quadrant's module says.
func (p *Pricer) Losses(v *View) (losses [Quadrants]float64) {
	var input [mostInputs]float64
	for q, module := range p.Quadrants {
		module.Forward(v.Input(input[:0], Quadrant(q)), losses[q:q+1])
	}
	return losses
}

// Loss is from 0 to 1.
func (p *Pricer) Loss(v *View) float64 {
	var loss [1]float64
	input := p.integratingInput(v)
	p.Integrating.Forward(input[:], loss[:])
	return loss[0]
}

func (p *Pricer) integratingInput(v *View) [Quadrants + contextInputs]float64 {
	const spread = 4 // the modules' outputs are mostly small
	l := p.Losses(v)
	return [...]float64{spread * l[Ahead], spread * l[Port], spread * l[Astern], spread * l[Starboard], v.RangeOnly, v.Momentum}
}

// An Outcome is a view, and the share of its time that the robot then lost to each quadrant.
type Outcome struct {
	View View
	Lost [Quadrants]float64
}

// Total is the share lost in all.
func (o *Outcome) Total() float64 {
	return min(1, o.Lost[Ahead]+o.Lost[Port]+o.Lost[Astern]+o.Lost[Starboard])
}

// Patterns returns what outcomes teach one quadrant's module.
func (q Quadrant) Patterns(outcomes []Outcome) []Pattern {
	patterns := make([]Pattern, len(outcomes))
	for i := range outcomes {
		patterns[i] = Pattern{Input: outcomes[i].View.Input(nil, q), Target: []float64{min(1, outcomes[i].Lost[q])}}
	}
	return patterns
}

// TrainPricer returns a Pricer's networks by name. As in the paper, each module is trained apart, and one network serves
// both sides. Every outcome is also shown mirrored. Nearer is never cheaper, or the robot would steer for whatever
// happened to be in view when it did well.
func TrainPricer(outcomes []Outcome, rng *rand.Rand) map[string]*Trained {
	both := make([]Outcome, 0, 2*len(outcomes))
	for _, o := range outcomes {
		both = append(both, o, Outcome{o.View.Mirrored(), [...]float64{o.Lost[Ahead], o.Lost[Starboard], o.Lost[Astern], o.Lost[Port]}})
	}
	var p Pricer
	networks := map[string]*Trained{}
	for _, q := range [...]Quadrant{Ahead, Port, Astern} {
		networks[q.Module()] = Fit(q.Patterns(both), len(q.Sectors()), maxPriceHidden, rng)
	}
	networks[Starboard.Module()] = networks[Port.Module()]
	for q := range Quadrant(Quadrants) {
		p.Quadrants[q] = &networks[q.Module()].Network
	}
	patterns := make([]Pattern, len(both))
	for i := range both {
		input := p.integratingInput(&both[i].View)
		patterns[i] = Pattern{Input: input[:], Target: []float64{both[i].Total()}}
	}
	networks[PriceModule] = Fit(patterns, Quadrants, maxPriceHidden, rng)
	return networks
}

// PriceModules gives the name and the shape of each of a Pricer's networks. TrainPricer trains them, not Module.Train.
func PriceModules() (modules []Module) {
	for q, sectors := range quadrantSectors {
		modules = append(modules, Module{Name: Quadrant(q).Module(), Inputs: len(sectors) + contextInputs, Outputs: 1})
	}
	return append(modules, Module{Name: PriceModule, Inputs: Quadrants + contextInputs, Outputs: 1})
}
