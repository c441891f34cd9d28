// Package mnn is the modular neural navigator of Silva and Ribeiro, "Navigating mobile robots with a modular neural
// architecture" (2003): small networks that turn a ring of 16 ranges and the goal's direction into a manoeuvre, the
// supervisor and angular memory that get it out of traps, and the scripted teacher and back-propagation that train it.
//
// A trained Network is read-only, so any number of robots can share it, and running it does not allocate. The same
// seed trains the same weights. Angles are radians, anticlockwise from straight ahead; ranges are metres from the rim.
package mnn

import (
	"math"
	"math/rand/v2"
)

// A Network has one hidden layer of sigmoid units and sigmoid outputs.
//
// Its loops are written out because the layers are too small for matrix calls to pay (see BenchmarkForward), and
// because training magnifies rounding: each product is converted to float64, which forbids the fused multiply-add
// that would make the weights depend on the processor.
type Network struct {
	Hidden     []Unit    `json:"hidden"`
	OutputBias []float64 `json:"output_bias"`
}

// A Unit is a hidden unit with its weights from every input and to every output.
type Unit struct {
	In   []float64 `json:"in"`
	Bias float64   `json:"bias"`
	Out  []float64 `json:"out"`
}

// A Pattern is an input and the output wanted for it. Targets lie in [0, 1] and need not be binary.
type Pattern struct{ Input, Target []float64 }

// Shape returns the number of inputs, hidden units and outputs.
func (n *Network) Shape() (inputs, hidden, outputs int) {
	return len(n.Hidden[0].In), len(n.Hidden), len(n.OutputBias)
}

// Forward writes the network's response to input into output. Both must have the lengths that Shape gives.
func (n *Network) Forward(input, output []float64) { n.forward(input, nil, output) }

// forward also keeps the hidden units' activations, unless hidden is nil.
func (n *Network) forward(input, hidden, output []float64) {
	copy(output, n.OutputBias)
	for j := range n.Hidden {
		unit := &n.Hidden[j]
		sum, in := unit.Bias, unit.In[:len(input)]
		for i, x := range input {
			sum += float64(in[i] * x)
		}
		activation := sigmoid(sum)
		if hidden != nil {
			hidden[j] = activation
		}
		for k, w := range unit.Out {
			output[k] += float64(w * activation)
		}
	}
	for k, sum := range output {
		output[k] = sigmoid(sum)
	}
}

// MeanSquaredError averages over the patterns and the outputs.
func (n *Network) MeanSquaredError(patterns []Pattern) float64 {
	output, sum := make([]float64, len(n.OutputBias)), 0.0
	for _, p := range patterns {
		n.Forward(p.Input, output)
		sum += squaredDistance(output, p.Target)
	}
	return sum / float64(len(patterns)*len(output))
}

func squaredDistance(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64((a[i] - b[i]) * (a[i] - b[i]))
	}
	return sum
}

// randomWeights are uniform in ±0.5.
func randomWeights(rng *rand.Rand, n int) []float64 {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = float64(rng.Float64()) - 0.5
	}
	return weights
}

const (
	sigmoidSpan  = 16 // the table covers ±sigmoidSpan
	sigmoidSteps = 64 // entries to a unit
)

// sigmoidTable is rounded to float32, which also hides the last-bit differences of math.Exp between processors.
var sigmoidTable = func() (table [2*sigmoidSpan*sigmoidSteps + 2]float32) {
	for i := range table {
		table[i] = float32(1 / (1 + math.Exp(sigmoidSpan-float64(i)/sigmoidSteps)))
	}
	return table
}()

// sigmoid is the logistic function to within 4e-6. NaN counts as the lowest input.
func sigmoid(x float64) float64 {
	if !(x > -sigmoidSpan) {
		x = -sigmoidSpan
	} else if x > sigmoidSpan {
		x = sigmoidSpan
	}
	position := float64((x + sigmoidSpan) * sigmoidSteps)
	i := int(position)
	low := float64(sigmoidTable[i])
	return low + float64((position-float64(i))*(float64(sigmoidTable[i+1])-low))
}
