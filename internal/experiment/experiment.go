// Package experiment repeats the experiments of the two papers: one suite under each of several variants of a method,
// with the guard off, since it would hide the differences between them.
package experiment

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"modnav/hardware/sim"
	"modnav/internal/bench"
	"modnav/internal/robotfile"
	"modnav/internal/scenarios"
	"modnav/nodes"
	"modnav/pkg/fdes"
	"modnav/pkg/mnn"
)

// A variant is one way of running the suite.
type variant struct {
	name        string
	coordinator fdes.Mode
	constants   []string
	robot       string   // a built-in one in place of the suite's, or empty
	kinds       []string // of world; none means all
}

// An Experiment is a paper's comparison.
type Experiment struct {
	method   nodes.Method
	variants []variant
	proposed string // the variant that the paper argues for
}

// Of returns the experiment that goes with a built-in suite, or nil if there is none.
func Of(suite string) *Experiment {
	switch suite {
	case scenarios.Silva2003:
		e := &Experiment{method: nodes.MNN, proposed: string(mnn.Whole)}
		for _, system := range mnn.SystemNames() {
			e.variants = append(e.variants, variant{name: system, constants: []string{"mnn.system=" + system}})
		}
		return e
	case scenarios.Huq2006:
		e := &Experiment{method: nodes.FDES, proposed: string(fdes.Fuzzy)}
		for _, mode := range fdes.Modes() {
			e.variants = append(e.variants, variant{name: string(mode), coordinator: mode})
		}
		e.variants = append(e.variants,
			// The paper's pure tangent must start to avoid earlier than ours.
			variant{name: "fdes-no-lean", constants: []string{"fdes.lean=0", "fdes.repulsion_range=0.45", "fdes.near=0.3", "fdes.far=0.6"}},
			variant{name: "fdes-fixed-pace", constants: []string{"fdes.least_modulation=1"}, kinds: []string{"oscillating"}})
		for _, mode := range fdes.Modes() {
			e.variants = append(e.variants, variant{name: "pioneer3-" + string(mode), coordinator: mode, robot: "pioneer3"})
		}
		return e
	}
	return nil
}

// Run runs every variant on the suite. If ownRobot, the user has chosen its robot, and no variant replaces it. Each
// variant's traces and pictures go in a folder of its name.
func (e *Experiment) Run(suite []scenarios.Entry, ownRobot bool, o bench.Options) (*Table, error) {
	variants := slices.DeleteFunc(slices.Clone(e.variants), func(v variant) bool { return ownRobot && v.robot != "" })
	summaries, err := e.runAll(variants, suite, o)
	if err != nil {
		return nil, err
	}
	table := &Table{}
	for i, v := range variants {
		if v.name == e.proposed {
			table.Summary = summaries[i]
		}
		table.add(v.name, summaries[i].Results)
	}
	return table, nil
}

func (e *Experiment) runAll(variants []variant, suite []scenarios.Entry, o bench.Options) ([]*bench.Summary, error) {
	if o.Index != "" {
		return nil, errors.New("a report is of one variant, and the experiment has several: choose one with --method")
	}
	suite = slices.Clone(suite)
	for i := range suite {
		suite[i].Load = sync.OnceValues(suite[i].Load)
	}
	before, total := 0, 0
	for _, v := range variants {
		total += len(v.choose(suite))
	}
	var summaries []*bench.Summary
	for _, v := range variants {
		own := o
		own.Method, own.Coordinator, own.Unguarded = e.method, string(v.coordinator), true
		own.Constants = slices.Concat(o.Constants, v.constants)
		own.Traces, own.Plots = within(o.Traces, v.name), within(o.Plots, v.name)
		if o.Progress != nil {
			own.Progress = func(done, _ int) { o.Progress(before+done, total) }
		}
		summary, err := bench.Run(v.choose(suite), own)
		if err != nil {
			return nil, err
		}
		summaries, before = append(summaries, summary), before+summary.Runs
	}
	return summaries, nil
}

// choose returns the variant's share of a suite, with its robot.
func (v variant) choose(suite []scenarios.Entry) (chosen []scenarios.Entry) {
	for _, entry := range suite {
		if len(v.kinds) > 0 && !slices.Contains(v.kinds, kindOf(entry.Name)) {
			continue
		}
		if load := entry.Load; v.robot != "" {
			entry.Load = func() (*sim.Scenario, error) {
				shared, err := load()
				if err != nil {
					return nil, err
				}
				s := *shared
				s.Robot, err = robotfile.BuiltIn(v.robot)
				return &s, err
			}
		}
		chosen = append(chosen, entry)
	}
	return chosen
}

// kindOf drops the number from a scenario's name.
func kindOf(name string) string {
	_, kind, _ := strings.Cut(name, "-")
	return kind
}

func within(dir, name string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, name)
}
