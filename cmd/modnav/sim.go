package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"modnav/hardware/sim"
	"modnav/internal/runner"
)

func simCommand() *cobra.Command {
	var job runner.Job
	cmd := &cobra.Command{
		Use:   "sim SCENARIO",
		Short: "Drive a simulated robot to its goal",
		Args:  arguments(1, 1),
	}
	substitute := addRunFlags(cmd, &job)
	cmd.Flags().StringVar(&job.Trace, "trace", "", "write the true path to this CSV `file`")
	cmd.Flags().StringVar(&job.Plot, "plot", "", "draw the run in this PNG `file`")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "show what the nodes log")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := substitute()
		if err != nil {
			return err
		}
		scenario, err := sim.Load(args[0], r)
		if err != nil {
			return err
		}
		if *verbose {
			job.Log = slog.NewTextHandler(cmd.ErrOrStderr(), nil)
		}
		result, err := job.Do(scenario)
		if err != nil {
			return err
		}
		if err = printResult(cmd, result); err == nil && result.Outcome != runner.Reached {
			return errUnsuccessful
		}
		return err
	}
	return cmd
}
