package fdes

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// compose is the max-op composition of two matrices.
func compose(a, b *mat.Dense, op func(x, y float64) float64) *mat.Dense {
	rows, inner := a.Dims()
	_, cols := b.Dims()
	out := mat.NewDense(rows, cols, nil)
	out.Apply(func(m, n int, _ float64) (best float64) {
		for j := range inner {
			best = max(best, op(a.At(m, j), b.At(j, n)))
		}
		return best
	}, out)
	return out
}

// adjustedEvent forms B_k = max(p A_k, (1-p) max(I, A_k, A_k^2, ...)) as the equations are written.
func adjustedEvent(states, k int, strength, p float64) *mat.Dense {
	event, power := mat.NewDense(states, states, nil), mat.NewDense(states, states, nil)
	for m := range states {
		event.Set(m, min(max(k, m-1), m+1), strength)
		power.Set(m, m, 1)
	}
	adjusted := mat.NewDense(states, states, nil)
	for range states {
		adjusted.Apply(func(m, n int, v float64) float64 { return max(v, p*event.At(m, n), (1-p)*power.At(m, n)) }, adjusted)
		power = compose(power, event, math.Min)
	}
	return adjusted
}

func TestAdjustedEventsOfTheTestVector(t *testing.T) {
	for k, want := range [][]float64{
		{.2, 0, 0, 0, .2, 0, 0, 0, .2},
		{.2, .32, 0, 0, .32, 0, 0, .32, .2},
		{.2, .48, .12, 0, .2, .48, 0, 0, .48},
	} {
		got := adjustedEvent(3, k, []float64{0, .4, .6}[k], 0.8).RawMatrix().Data
		if !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("B%d = %v, want %v", k+1, got, want)
		}
	}
}

func TestAdvanceMatchesTheMatrices(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 7).Draw(t, "states")
		vector := rapid.SliceOfN(rapid.Float64Range(0, 1), n, n)
		s, events, p := vector.Draw(t, "state"), vector.Draw(t, "events"), rapid.Float64Range(0, 1).Draw(t, "p")

		want := make([]float64, n)
		for k, strength := range events {
			moved := compose(mat.NewDense(1, n, s), adjustedEvent(n, k, strength, p), func(x, y float64) float64 { return x * y })
			for level := range want {
				want[level] = max(want[level], moved.At(0, level))
			}
		}
		if top := slices.Max(want); top < vanishing {
			want = s
		} else {
			floats.Scale(1/top, want)
		}

		got := make(State, n)
		State(s).advance(got, events, p)
		if !floats.EqualApprox(got, want, 1e-9) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestMemberships(t *testing.T) {
	for _, c := range []struct {
		input Input
		value float64
		want  State
	}{
		{Rising("d", 0.3, 0.6), 0.36, State{.6, .4, 0}},
		{Falling("d", 0.3, 0.6), 0.36, State{0, .4, .6}},
		{Rising("d", 0.3, 0.6), math.Inf(1), State{0, 0, 1}},
		{Rising("d", 0.3, 0.6), -4, State{1, 0, 0}},
		{Rising("d", 0.3, 0.6), math.NaN(), State{0, 0, 0}},
		{Rising("five levels", 0, 4), 2.5, State{0, 0, .5, .5, 0}},
	} {
		got := make(State, len(c.want))
		c.input.Memberships(c.value, got)
		if !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%+v at %v: got %v, want %v", c.input, c.value, got, c.want)
		}
	}
}
