package train

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"text/tabwriter"

	"modnav/hardware/robots"
	"modnav/internal/replay"
	"modnav/msgs"
	"modnav/pkg/learning"
	"modnav/pkg/mnn"
	"modnav/pkg/robot"
)

// PriceRounds of the courses train the embedded weights.
const PriceRounds = 8

// A PriceReport describes new networks for pricing trajectories.
type PriceReport struct {
	Modules []Row `json:"modules"`
	// Accepted is true if they passed the driving trial. Otherwise Fault says how they failed it.
	Accepted bool     `json:"accepted"`
	Fault    string   `json:"fault,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// Price trains the networks that price trajectories, on what came of driving rounds of the courses. The rest of the
// weights are the embedded ones.
func Price(seed uint64, rounds int, progress func(done, total int)) (*mnn.Weights, *PriceReport, error) {
	const alike = 3 // of so many cases in a row, one is enough
	all, err := worlds(seed, rounds)
	if err != nil {
		return nil, nil, err
	}
	done := 0
	diaries, err := explore(all, seed, func() {
		done++
		progress(done, len(all))
	})
	if err != nil {
		return nil, nil, err
	}
	var outcomes []mnn.Outcome
	for i := range diaries {
		cases := diaries[i].Cases()
		for j := 0; j < len(cases); j += alike {
			outcomes = append(outcomes, cases[j].Outcome)
		}
	}
	weights := &mnn.Weights{Version: mnn.WeightsVersion, Seed: seed, Networks: maps.Clone(mnn.Embedded().Networks)}
	maps.Copy(weights.Networks, mnn.TrainPricer(outcomes, rand.New(rand.NewPCG(seed, 0))))
	var names []string
	for _, m := range mnn.PriceModules() {
		names = append(names, m.Name)
	}
	var fault error
	for _, world := range all[:courses[0].worlds] {
		fault = cmp.Or(fault, learning.Trial(weights.Pricer(), &world.Robot.Robot, world.Robot.RangeOnly()))
	}
	return weights, describePrice(weights, names, fault), nil
}

// Teach has the embedded networks learn from a person's driving in bags. The robot may be nil, as for a replay.
func Teach(bags []string, spec *robots.Spec, seed uint64, progress func(done, total int)) (*mnn.Weights, *PriceReport, error) {
	var example learning.Example
	var body robot.Robot
	var rangeOnly bool
	var notes []string
	for _, path := range bags {
		result, err := replay.Run(path, replay.Options{Robot: spec, Progress: progress, Watch: func(r *robot.Robot, s *msgs.Surroundings) {
			body, rangeOnly = *r, s.RangeOnly()
			example.Note(r, s.Pose, s.Velocity, s.Points, rangeOnly)
		}})
		if err != nil {
			return nil, nil, err
		}
		for _, note := range result.Notes {
			notes = append(notes, path+": "+note)
		}
	}
	weights, names, err := example.Teach(mnn.Embedded(), seed)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", strings.Join(bags, ", "), err)
	}
	report := describePrice(weights, names, learning.Trial(weights.Pricer(), &body, rangeOnly))
	report.Notes = notes
	return weights, report, nil
}

func describePrice(w *mnn.Weights, names []string, fault error) *PriceReport {
	report := &PriceReport{Accepted: fault == nil}
	if fault != nil {
		report.Fault = fault.Error()
	}
	for _, name := range names {
		report.Modules = append(report.Modules, rowOf(name, w.Networks[name]))
	}
	return report
}

func (r *PriceReport) String() string {
	var text strings.Builder
	for _, note := range r.Notes {
		fmt.Fprintln(&text, note)
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "module\ttopology\tpatterns\terror\ttest error")
	for _, m := range r.Modules {
		fmt.Fprintf(table, "%s\t%d-%d-%d\t%d\t%.5f\t%.5f\n", m.Name, m.Inputs, m.Hidden, m.Outputs, m.Patterns, m.Error, m.TestError)
	}
	_ = table.Flush() // a strings.Builder never fails
	if !r.Accepted {
		return text.String() + "These weights are not accepted, and are not written: in the driving trial, " + r.Fault + "."
	}
	return text.String() + "These weights passed the driving trial, and are accepted."
}
