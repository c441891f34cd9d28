package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"modnav/internal/bench"
	"modnav/internal/experiment"
	"modnav/internal/scenarios"
)

func benchCommand() *cobra.Command {
	var options bench.Options
	cmd := &cobra.Command{
		Use:   "bench DIR|BUILT-IN",
		Short: "Run a suite of scenarios, and sum up the results",
		Long: `Run a suite of scenarios, and sum up the results.

The suite is every *.yaml in a folder, a folder of the BARN Challenge's *.world files, or a built-in one:
` + strings.Join(scenarios.SuiteNames(), ", ") + `. The exit status is 0 if every scenario ran, whether or not it reached its goal.

Unless --method is given, silva2003 and huq2006 repeat their papers' experiments: each variant of the method, unguarded.`,
		Example: `  modnav bench crowd
  modnav bench traps --only '*-hook' --seed 2 --plots pictures
  modnav bench my-scenarios --robot pioneer3 --traces traces --json`,
		Args:              arguments(1, 1),
		ValidArgsFunction: offer(scenarios.SuiteNames()...),
	}
	makeFinder := addRunFlags(cmd, &options.Job)
	cmd.Flags().StringVar(&options.Traces, "traces", "", "write NAME.csv for each run into this `folder`")
	cmd.Flags().StringVar(&options.Plots, "plots", "", "draw NAME.png for each run in this `folder`")
	cmd.Flags().StringVar(&options.Index, "report", "", "list the runs, failures first, in this HTML `file`; their pages go in a folder beside it")
	cmd.Flags().IntVarP(&options.Jobs, "jobs", "j", 0, "run this many at once (default one for each core)")
	cmd.Flags().Bool("sweep", false, "with a paper's suite: move each constant of its method down and up by a fifth")
	cmd.RunE = suiteRunner(cmd, &options, makeFinder)
	return cmd
}

// suiteRunner adds --only, and returns what runs the suite that the command's argument names.
func suiteRunner(cmd *cobra.Command, options *bench.Options, makeFinder func() (scenarios.Finder, error)) func(*cobra.Command, []string) error {
	find := addOnlyFlag(cmd)
	return func(cmd *cobra.Command, args []string) error {
		finder, err := makeFinder()
		if err != nil {
			return err
		}
		suite, err := find(finder, args[0])
		if err != nil {
			return err
		}
		show, erase := progressBar(cmd, "running")
		options.Progress, options.Title = show, args[0]
		summary, err := compareOrRun(cmd, args[0], suite, *options)
		erase()
		if err != nil {
			return err
		}
		return printResult(cmd, summary)
	}
}

// compareOrRun runs a paper's experiment on its suite, unless the flags choose one method.
func compareOrRun(cmd *cobra.Command, name string, suite []scenarios.Entry, options bench.Options) (fmt.Stringer, error) {
	flags := cmd.Flags()
	sweep, noExperiments := flags.GetBool("sweep") // only bench has the flag
	switch paper := experiment.Of(name); {
	case (paper == nil || flags.Changed("method")) && sweep:
		return nil, errors.New("--sweep needs the suite silva2003 or huq2006, and no --method")
	case paper == nil || flags.Changed("method") || noExperiments != nil:
		return bench.Run(suite, options)
	case flags.Changed("coordinator"):
		return nil, fmt.Errorf("%s compares its own variants: to run just one coordinator, give --method too", name)
	case sweep:
		return paper.Sweep(suite, options)
	default:
		return paper.Run(suite, flags.Changed("robot"), options)
	}
}
