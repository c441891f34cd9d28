package mnn

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFitGrowsUnitsForABumpUnlessItMayOnlyRise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	patterns := make([]Pattern, 2000)
	for i := range patterns {
		x := random.Float64()
		patterns[i] = Pattern{Input: []float64{x}, Target: []float64{0.1 + 2.8*x*(1-x) + 0.1*(random.Float64()-0.5)}}
	}
	bump := Fit(patterns, 0, 2, random)
	require.Len(t, bump.Hidden, 2)
	require.Less(t, bump.TestError, 0.003)

	rising, output, last := Fit(patterns, 1, 2, random), []float64{0}, 0.0
	for x := 0.0; x < 1; x += 0.05 {
		rising.Forward([]float64{x}, output)
		require.GreaterOrEqual(t, output[0], last)
		last = output[0]
	}
}

func TestADamagedPricerIsRefused(t *testing.T) {
	for want, damage := range map[string]func(*Weights){
		"networks.price-east: missing": func(w *Weights) { delete(w.Networks, Starboard.Module()) },
		"has learned 0 hidden units":   func(w *Weights) { w.Networks[Port.Module()].Learned = &Network{} },
		"has a weight beyond":          func(w *Weights) { w.Networks[Port.Module()].Learned.Hidden[0].Bias = 1e9 },
	} {
		w := Embedded().Taught(Port.Module(), Embedded().Network(Port.Module()).Clone())
		damage(w)
		data, err := w.Encode()
		require.NoError(t, err)
		_, err = decodeWeights(bytes.NewReader(data))
		require.ErrorContains(t, err, want)
	}
}
