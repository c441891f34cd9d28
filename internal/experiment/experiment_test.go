package experiment

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"modnav/hardware/sim"
	"modnav/internal/bench"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/pkg/geom"
)

func worlds(t *testing.T, name string, patterns ...string) []scenarios.Entry {
	t.Helper()
	suite, err := scenarios.Finder{Seed: 1}.Suite(name)
	if err == nil {
		suite, err = scenarios.Only(suite, patterns)
	}
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func run(t *testing.T, name string, o bench.Options, patterns ...string) *Table {
	t.Helper()
	o.Seed = 1
	table, err := Of(name).Run(worlds(t, name, patterns...), true, o)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestOnlyTheSupervisorGetsOutOfTheU(t *testing.T) {
	traces := t.TempDir()
	table := run(t, scenarios.Silva2003, bench.Options{Traces: traces}, "000-clutter", "002-u")
	for cell, want := range map[[2]string]int{{"base", "clutter"}: 1, {"base", "u"}: 0, {"supervisor", "u"}: 1, {"memory", "u"}: 1} {
		if got := table.Cell(cell[0], cell[1]).Clean; got != want {
			t.Errorf("%v: %d clean runs, want %d\n%s", cell, got, want, table)
		}
	}
	if table.Reached != 2 || table.GuardShare != 0 {
		t.Errorf("the whole system: %s", table.Summary)
	}
	if _, err := os.Stat(filepath.Join(traces, "single", "002-u.csv")); err != nil {
		t.Error(err)
	}
}

func TestFDESIsCleanAndSmootherThanDES(t *testing.T) {
	table := run(t, scenarios.Huq2006, bench.Options{}, "000-case1", "001-case2", "002-case3")
	for _, kind := range []string{"case1", "case2", "case3"} {
		if table.Cell("fdes", kind).Clean != 1 {
			t.Errorf("fdes failed in %s\n%s", kind, table)
		}
	}
	// Only in Case I does one run settle it: DES may not arrive in II, and in III the two are about equal.
	fuzzy, crisp := table.Cell("fdes", "case1").TurnChange, table.Cell("des", "case1").TurnChange
	if fuzzy >= crisp || table.Cell("unmodulated", "case2").Clean != 0 || table.Cell("pioneer3-fdes", "case1") != nil {
		t.Errorf("got\n%s", table)
	}
}

func TestSweepMovesEachConstantBothWaysFromWhereItWasSet(t *testing.T) {
	suite := worlds(t, scenarios.Huq2006, "000-case1")
	short, err := suite[0].Load()
	if err != nil {
		t.Fatal(err)
	}
	short.Map, short.Goal.Pose = nil, short.Start.Compose(geom.Pose{X: 0.8})
	suite[0].Load = func() (*sim.Scenario, error) { return short, nil }
	options := bench.Options{Job: runner.Job{Options: runner.Options{Constants: []string{"fdes.speed=0.25"}}}}
	s, err := Of(scenarios.Huq2006).Sweep(suite, options)
	if err != nil {
		t.Fatal(err)
	}
	times := map[float64]float64{}
	for _, m := range s.Moves {
		if m.Constant == "fdes.speed" {
			times[m.To] = m.Time
		}
	}
	if !(times[0.2] > s.Unmoved.Time && s.Unmoved.Time > times[0.3] && times[0.3] > 0) || !strings.Contains(s.String(), "fdes.states") {
		t.Errorf("times by speed %v, and %g unmoved\n%s", times, s.Unmoved.Time, s)
	}
}
