package mnn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// byMatrices is the textbook form of Forward. The function that it returns reuses its result.
func byMatrices(n *Network) func(input []float64) []float64 {
	inputs, hidden, outputs := n.Shape()
	first, second, bias := mat.NewDense(hidden, inputs, nil), mat.NewDense(outputs, hidden, nil), make([]float64, hidden)
	for j, unit := range n.Hidden {
		first.SetRow(j, unit.In)
		second.SetCol(j, unit.Out)
		bias[j] = unit.Bias
	}
	x, h, y := mat.NewVecDense(inputs, nil), mat.NewVecDense(hidden, nil), mat.NewVecDense(outputs, nil)
	layer := func(to *mat.VecDense, weights *mat.Dense, from *mat.VecDense, bias []float64) {
		to.MulVec(weights, from)
		for i, b := range bias {
			to.SetVec(i, logistic(to.AtVec(i)+b))
		}
	}
	return func(input []float64) []float64 {
		copy(x.RawVector().Data, input)
		layer(h, first, x, bias)
		layer(y, second, h, n.OutputBias)
		return y.RawVector().Data
	}
}

func TestForwardMatchesTheMatrices(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, m := range Modules() {
		network, got := Embedded().Network(m.Name), make([]float64, m.Outputs)
		slow := byMatrices(network)
		for range 100 {
			input := randomWeights(rng, m.Inputs)
			floats.AddConst(0.5, input)
			if network.Forward(input, got); !floats.EqualApprox(got, slow(input), 1e-3) {
				t.Fatalf("%s(%v) = %v, want %v", m.Name, input, got, slow(input))
			}
		}
	}
}

func TestSigmoid(t *testing.T) {
	for x := -20.0; x < 20; x += 0.0037 {
		if math.Abs(sigmoid(x)-logistic(x)) > 4e-6 {
			t.Fatalf("sigmoid(%g) = %g, want %g", x, sigmoid(x), logistic(x))
		}
	}
	expectNear(t, "the ends and NaN", []float64{sigmoid(math.Inf(1)), sigmoid(math.Inf(-1)), sigmoid(math.NaN())}, 1, 0, 0)
}

func expectNear(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-5) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestAStepFollowsTheGradient(t *testing.T) {
	const rate, h = 0.2, 1e-5
	l := newLearner(3, 2, 0, rand.New(rand.NewPCG(1, 1)))
	l.addUnit()
	p, n := Pattern{[]float64{0.2, 0.9, 0.5}, []float64{0.8, 0.3}}, l.network
	weights := []*float64{&n.OutputBias[1], &n.Hidden[0].Bias, &n.Hidden[1].In[2], &n.Hidden[1].Out[0]}
	var got, want []float64
	for _, w := range weights {
		halfSquaredError := func(shift float64) float64 {
			*w += shift
			defer func() { *w -= shift }()
			return squaredDistance(byMatrices(n)(p.Input), p.Target) / 2
		}
		want = append(want, *w-rate*(halfSquaredError(h)-halfSquaredError(-h))/(2*h))
	}
	l.learn(&p, rate)
	for _, w := range weights {
		got = append(got, *w)
	}
	expectNear(t, "weights after a step", got, want...)
}

func TestRateSchedule(t *testing.T) {
	expectNear(t, "rates", []float64{rate(2999), rate(3000), rate(7000), rate(10_000), rate(31_000)}, 0.2, 0.1, 0.05, 0.025, 0.0125)
}

func TestUnitsAreAddedUntilXORIsLearnt(t *testing.T) {
	var xor []Pattern
	for _, x := range [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}} {
		xor = append(xor, Pattern{x, []float64{binary(x[0] != x[1])}})
	}
	for maxHidden, learns := range map[int]bool{1: false, 10: true} {
		l := newLearner(2, 1, 0.5, rand.New(rand.NewPCG(1, 1)))
		if mse, _ := l.grow(xor, 0.001, maxHidden, paperIterations); (mse <= 0.001) != learns || len(l.hidden) > min(maxHidden, 4) {
			t.Errorf("with up to %d units: error %g with %d", maxHidden, mse, len(l.hidden))
		}
	}
}

func BenchmarkForward(b *testing.B) {
	network, input, output := Embedded().Network(NavigationModule), slices.Repeat([]float64{0.5}, 9), make([]float64, 3)
	slow := byMatrices(network)
	b.Run("loops", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			network.Forward(input, output)
		}
	})
	b.Run("matrices", func(b *testing.B) {
		for b.Loop() {
			slow(input)
		}
	})
}
