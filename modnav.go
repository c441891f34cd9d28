// Package modnav runs the whole navigator on a simulated robot, from a Go program of your own, which may add behaviours
// to it. The same scenario, options and behaviours give the same run. docs/extending.md has an example.
package modnav

import (
	"cmp"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/pkg/control/behavior"
	"modnav/pkg/ros/explain"
)

// Load returns a scenario by what `modnav sim` calls it: a file, a built-in one such as "demo", or one of a suite such
// as "people/003". The seed draws the worlds of the suites.
func Load(name string, seed uint64) (*sim.Scenario, error) {
	return scenarios.Finder{Seed: seed}.Scenario(name)
}

// Options say how a scenario is run.
type Options struct {
	// Behaviours join modnav's own, above them and in rising priority. Of several robots, only the first has them.
	Behaviours []behavior.Behaviour
	// Seed is that of the sensors' noise, and of all else that is random in the run.
	Seed uint64
	// Report, Plot and Trace are files to write, as by the flags of `modnav sim`, or empty.
	Report, Plot, Trace string
}

// Score is how a run went by the simulator's truth. It has all that `modnav sim --json` prints, and the true path in Trace.
type Score = runner.Result

// Result is the account of a run. Arrived says whether it succeeded.
type Result struct {
	Score
	// Said is what the robot said that it was doing, each time that this changed. How the run ended is in Verdict.
	Said []Sentence `json:"-"`
}

// Sentence is an explanation, from a time on.
type Sentence struct {
	Time float64
	explain.Explanation
}

// Run drives to the scenario's goal, in virtual time. A failure to arrive is a result, not an error.
func Run(scenario *sim.Scenario, o Options) (*Result, error) {
	var result Result
	var fault error
	job := runner.Job{Report: o.Report, Plot: o.Plot, Trace: o.Trace}
	job.Seed = o.Seed
	job.Prepare = func(s *runner.Session) error {
		for _, b := range o.Behaviours {
			s.Config.Behaviours = append(s.Config.Behaviours, checked{b, &fault})
		}
		s.Narrate(func(time float64, e explain.Explanation) { result.Said = append(result.Said, Sentence{time, e}) })
		return nil
	}
	score, err := job.Do(scenario)
	if err = cmp.Or(fault, err); err != nil {
		return nil, err
	}
	result.Score = *score
	return &result, nil
}
