package main

import (
	"github.com/spf13/cobra"

	"modnav/internal/bench"
	"modnav/internal/scenarios"
)

func benchCommand() *cobra.Command {
	var options bench.Options
	cmd := &cobra.Command{
		Use:   "bench DIR",
		Short: "Run a suite of scenarios, and sum up the results",
		Args:  arguments(1, 1),
	}
	substitute := addRunFlags(cmd, &options.Job)
	cmd.Flags().StringVar(&options.Traces, "traces", "", "write NAME.csv for each run into this `folder`")
	cmd.Flags().StringVar(&options.Plots, "plots", "", "draw NAME.png for each run in this `folder`")
	cmd.Flags().IntVarP(&options.Jobs, "jobs", "j", 0, "run this many at once (default one for each core)")
	only := cmd.Flags().StringSlice("only", nil, "run just the scenarios whose names match one of these `patterns`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := substitute()
		if err != nil {
			return err
		}
		suite, err := scenarios.Suite(args[0], r)
		if err != nil {
			return err
		}
		if suite, err = scenarios.Only(suite, *only); err != nil {
			return err
		}
		show, erase := progressBar(cmd, "running")
		options.Progress = show
		summary, err := bench.Run(suite, options)
		erase()
		if err != nil {
			return err
		}
		return printResult(cmd, summary)
	}
	return cmd
}
