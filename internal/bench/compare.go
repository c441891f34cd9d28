package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"modnav/internal/runner"
	"modnav/pkg/geom"
)

// Comparison sets two results of the same runs side by side. Its intervals are paired, at 95%.
type Comparison struct {
	Runs int `json:"runs"`
	// Mended counts the runs that failed only before, and Broken those that failed only after.
	Mended int `json:"mended"`
	Broken int `json:"broken"`

	// These two change by a number of runs.
	Failures Change `json:"failures"`
	Contacts Change `json:"contacts"`
	// These two change by a share of what they were. They are of the runs that reached the goal both times, and nil if
	// there are too few to tell.
	MeanTime     *Change `json:"mean_time"`
	MedianWobble *Change `json:"median_wobble"`
}

// Change is what became of one measure. Low and High bound By.
type Change struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	By     float64 `json:"by"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// ReadResults returns the runs in a file of one or more summaries, as `bench --json >> FILE` leaves them.
func ReadResults(path string) ([]*runner.Result, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var results []*runner.Result
	for decoder := json.NewDecoder(file); ; {
		var summary Summary
		err := decoder.Decode(&summary)
		switch {
		case errors.Is(err, io.EOF) && len(results) > 0:
			return results, nil
		case err != nil && !errors.Is(err, io.EOF):
			return nil, fmt.Errorf("%s is not the output of `modnav bench --json`: %w", path, err)
		case len(summary.Results) == 0 || slices.Contains(summary.Results, nil):
			return nil, fmt.Errorf("%s lacks a suite's results: write it with `modnav bench --json`", path)
		}
		results = append(results, summary.Results...)
	}
}

// Compare pairs runs in their order. They must be of the same scenarios.
func Compare(before, after []*runner.Result) (*Comparison, error) {
	if len(before) != len(after) {
		return nil, fmt.Errorf("cannot pair %d runs with %d: run the same suites both times", len(before), len(after))
	}
	var failed, collided tally
	var times, wobbles pairs
	for i, b := range before {
		a := after[i]
		if a.Name != b.Name {
			return nil, fmt.Errorf("cannot pair %s with %s: run the same suites both times, in the same order", b.Name, a.Name)
		}
		failed.add(b.Outcome != runner.Reached, a.Outcome != runner.Reached)
		collided.add(b.Outcome == runner.Collided, a.Outcome == runner.Collided)
		if b.Outcome == runner.Reached && a.Outcome == runner.Reached {
			times = append(times, pair{b.Time, a.Time})
			wobbles = append(wobbles, pair{b.Wobble, a.Wobble})
		}
	}
	return &Comparison{
		Runs: len(before), Mended: failed.onlyBefore, Broken: failed.onlyAfter, Failures: failed.change(), Contacts: collided.change(),
		MeanTime: times.change(mean), MedianWobble: wobbles.change(geom.Median),
	}, nil
}

// A tally counts the runs in which something happened.
type tally struct{ runs, both, onlyBefore, onlyAfter int }

func (t *tally) add(before, after bool) {
	t.runs++
	switch {
	case before && after:
		t.both++
	case before:
		t.onlyBefore++
	case after:
		t.onlyAfter++
	}
}

// change has Agresti and Min's interval for matched proportions. It adds half a run to each of the four cases, so that
// a few runs that all agree do not prove a tie.
func (t *tally) change() Change {
	const z = 1.96
	runs := float64(t.runs) + 2
	fell := float64(t.onlyBefore) + 0.5
	rose := float64(t.onlyAfter) + 0.5
	by, scale := rose-fell, float64(t.runs)/runs
	spread := z * math.Sqrt(fell+rose-by*by/runs)
	return Change{
		Before: float64(t.both + t.onlyBefore), After: float64(t.both + t.onlyAfter),
		By: by, Low: scale * (by - spread), High: scale * (by + spread),
	}
}

type (
	pair  struct{ before, after float64 }
	pairs []pair
)

// change has the percentile bootstrap's interval. The draws are seeded, so the same files give the same answer.
func (p pairs) change(statistic func([]float64) float64) *Change {
	const fewest, resamples = 5, 2000
	if len(p) < fewest {
		return nil
	}
	before, after := make([]float64, len(p)), make([]float64, len(p))
	measure := func(pick func(int) int) Change {
		for i := range p {
			picked := p[pick(i)]
			before[i], after[i] = picked.before, picked.after
		}
		c := Change{Before: statistic(before), After: statistic(after)}
		c.By = c.After/c.Before - 1
		return c
	}
	random, changes := rand.New(rand.NewPCG(1, 1)), make([]float64, resamples)
	for i := range changes {
		resample := measure(func(int) int { return random.IntN(len(p)) })
		if resample.Before == 0 || resample.After == 0 {
			return nil // as in a file from before the measure was taken
		}
		changes[i] = resample.By
	}
	slices.Sort(changes)
	c := measure(func(i int) int { return i })
	c.Low = stat.Quantile(0.025, stat.Empirical, changes, nil)
	c.High = stat.Quantile(0.975, stat.Empirical, changes, nil)
	return &c
}

func mean(values []float64) float64 { return stat.Mean(values, nil) }

func (c *Comparison) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d pairs of runs: %d failed only before, and %d only after", c.Runs, c.Mended, c.Broken)
	fmt.Fprintf(&text, "\n  %-15s%8s%8s   change (95%% interval)", "", "before", "after")
	count := func(name string, m Change) {
		fmt.Fprintf(&text, "\n  %-15s%8.0f%8.0f   %+.0f (%+.1f to %+.1f)", name, m.Before, m.After, m.By, m.Low, m.High)
	}
	share := func(name string, m *Change) {
		if m == nil {
			fmt.Fprintf(&text, "\n  %-15sn/a: too few runs reached the goal both times, and have it", name)
			return
		}
		fmt.Fprintf(&text, "\n  %-15s%8.2f%8.2f   %+.1f%% (%+.1f%% to %+.1f%%)", name, m.Before, m.After, 100*m.By, 100*m.Low, 100*m.High)
	}
	count("failures", c.Failures)
	count("contacts", c.Contacts)
	share("mean time", c.MeanTime)
	share("median wobble", c.MedianWobble)
	return text.String()
}
