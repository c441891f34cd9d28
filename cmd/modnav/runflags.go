package main

import (
	"strings"

	"github.com/spf13/cobra"

	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/nodes"
	"modnav/pkg/fdes"
)

// addRunFlags adds the flags of every command that simulates. Once they are parsed, the function that it returns
// gives the finder that they ask for.
func addRunFlags(cmd *cobra.Command, job *runner.Job) (finder func() (scenarios.Finder, error)) {
	flags := cmd.Flags()
	name := flags.String("robot", "", "drive this `robot`: a file, or one of "+strings.Join(robotfile.Names(), ", "))
	flags.StringVar((*string)(&job.Method), "method", string(nodes.Full), "navigate by this `method`: full, mnn or fdes")
	flags.StringVar(&job.Coordinator, "coordinator", string(fdes.Fuzzy), "blend behaviours in this `mode`: "+strings.Join(nodes.Coordinators(nodes.Full), ", "))
	flags.StringVar((*string)(&job.Without), "without", "",
		"leave a `part` out of full: avoidance, planner, or the network that --weights adds")
	flags.StringVar(&job.Weights, "weights", "", "run the networks in this `file` from modnav train; under full, \"embedded\" adds the built-in ones")
	flags.StringArrayVar(&job.Constants, "set", nil, "change a constant of mnn or fdes, as `NAME=VALUE`; an unknown name lists them")
	flags.BoolVar(&job.Unguarded, "unguarded", false, "switch the guard off, and count contacts while the run goes on")
	flags.Uint64Var(&job.Seed, "seed", 1, "seed of all noise and drift, and of a built-in suite's worlds")
	flags.Float64Var(&job.MaxIncidence, "max-incidence", 0, "sonars get no echo from a surface slanted more than this, in `radians`")
	addJSONFlag(cmd)
	for flag, words := range map[string][]string{
		"robot": robotfile.Names(), "method": names(nodes.Full, nodes.MNN, nodes.FDES), "coordinator": nodes.Coordinators(nodes.Full),
		"without": names(nodes.WithoutNetwork, nodes.WithoutAvoidance, nodes.WithoutPlanner),
	} {
		_ = cmd.RegisterFlagCompletionFunc(flag, offer(words...)) // fails only for a flag that is not there
	}
	return func() (scenarios.Finder, error) {
		if err := job.Validate(); err != nil {
			return scenarios.Finder{}, err
		}
		return finderOf(*name, job.Seed)
	}
}

// addLearnFlag is for the commands that drive one robot at a time.
func addLearnFlag(cmd *cobra.Command, job *runner.Job) {
	cmd.Flags().StringVar(&job.Learn, "learn", "", "learn from mistakes between goals, and keep the weights in this `file`")
}

// finderOf takes an empty name for each scenario's own robot.
func finderOf(robot string, seed uint64) (scenarios.Finder, error) {
	if robot == "" {
		return scenarios.Finder{Seed: seed}, nil
	}
	r, err := robotfile.Find(robot)
	return scenarios.Finder{Seed: seed, Robot: &r}, err
}

// addOnlyFlag returns a function that finds as much of a suite as --only asks for.
func addOnlyFlag(cmd *cobra.Command) (find func(scenarios.Finder, string) ([]scenarios.Entry, error)) {
	only := cmd.Flags().StringSlice("only", nil, "take just the scenarios whose names match one of these `patterns`")
	return func(finder scenarios.Finder, name string) ([]scenarios.Entry, error) {
		suite, err := finder.Suite(name)
		if err != nil {
			return nil, err
		}
		return scenarios.Only(suite, *only)
	}
}

// offer completes with words, and with files if none of them fits.
func offer(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveDefault)
}

func names[Name ~string](values ...Name) (words []string) {
	for _, value := range values {
		words = append(words, string(value))
	}
	return words
}
