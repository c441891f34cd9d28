package bench

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/runner"
	"modnav/internal/testkit"
	"modnav/pkg/geom"
)

func reachedIn(time, wobble float64) *runner.Result {
	return &runner.Result{Outcome: runner.Reached, Time: time, Measures: runner.Measures{Wobble: wobble}}
}

func TestPairingFindsASmallChangeAmongUnlikeRuns(t *testing.T) {
	var before, after []*runner.Result
	for i := range 20 {
		size := float64(1 + i*i)
		before, after = append(before, reachedIn(size, size)), append(after, reachedIn(1.01*size, size/2))
	}
	for range 8 {
		before, after = append(before, &runner.Result{Outcome: runner.Timeout, Time: 1000}), append(after, reachedIn(1, 1))
	}
	before, after = append(before, reachedIn(1, 1)), append(after, &runner.Result{Outcome: runner.Collided})

	c, err := Compare(before, after)
	require.NoError(t, err)
	require.Equal(t, []int{29, 8, 1}, []int{c.Runs, c.Mended, c.Broken})
	values := func(m Change) []float64 { return []float64{m.Before, m.After, m.By, m.Low, m.High} }
	require.InDeltaSlice(t, []float64{8, 1, -7, -11.87, -1.23}, values(c.Failures), 0.01)
	require.Equal(t, []float64{0, 1, 1}, values(c.Contacts)[:3])
	require.Negative(t, c.Contacts.Low)
	require.InDeltaSlice(t, []float64{124.5, 125.745, 0.01, 0.01, 0.01}, values(*c.MeanTime), 1e-9)
	require.InDeltaSlice(t, []float64{91.5, 45.75, -0.5, -0.5, -0.5}, values(*c.MedianWobble), 1e-9)
}

func TestTheIntervalOfATieUsuallyHoldsZero(t *testing.T) {
	random, held := rand.New(rand.NewPCG(2, 2)), 0
	for range 100 {
		times := make(pairs, 40)
		for i := range times {
			times[i] = pair{10 + random.NormFloat64(), 10 + random.NormFloat64()}
		}
		if c := times.change(mean); c.Low < 0 && c.High > 0 {
			held++
		}
	}
	require.InDelta(t, 94, held, 5)
}

func TestAMeasureThatOneSideLacksIsNotCompared(t *testing.T) {
	require.Nil(t, pairs{{1, 2}}.change(mean))
	require.Nil(t, pairs{{0, 2}, {0, 2}, {0, 2}, {0, 2}, {0, 2}}.change(geom.Median))
}

// Whatever results are accepted can be compared, and printed as JSON.
func FuzzResults(f *testing.F) {
	f.Add(`{"results": [` + strings.Repeat(`{"name": "a", "outcome": "reached", "time": 2, "wobble": 1},`, 5) + `{"outcome": "collided"}]}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		results, err := ReadResults(testkit.Write(t, dir, "results.json", text))
		if err != nil {
			return
		}
		comparison, err := Compare(results, results)
		require.NoError(t, err)
		_, err = json.Marshal(comparison)
		require.NoError(t, err)
	})
}
