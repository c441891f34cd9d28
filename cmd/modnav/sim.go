package main

import (
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/internal/zoning"
)

const demoPicture = "modnav-demo.png"

func simCommand() *cobra.Command {
	var job runner.Job
	cmd := &cobra.Command{
		Use:   "sim [SCENARIO]",
		Short: "Drive a simulated robot to its goal",
		Long: `Drive a simulated robot to its goal.

SCENARIO is a scenario file, a built-in scenario (` + strings.Join(scenarios.ExampleNames(), ", ") + `), or one run of a built-in suite,
such as traps/005. With none, the demo is run, and drawn in ` + demoPicture + `.`,
		Example: `  modnav sim
  modnav sim sonar --plot sonar.png
  modnav sim traps/005 --seed 2 --method mnn
  modnav sim lab.yaml --robot my-robot.yaml --trace lab.csv`,
		Args:              arguments(0, 1),
		ValidArgsFunction: offer(scenarios.ExampleNames()...),
	}
	var files zoning.Files
	addZoneFlags(cmd, &files)
	addSpeedMaskFlag(cmd, &files)
	makeFinder := addRunFlags(cmd, &job)
	addLearnFlag(cmd, &job)
	cmd.Flags().StringVar(&job.Trace, "trace", "", "write the true path to this CSV `file`")
	cmd.Flags().StringVar(&job.Plot, "plot", "", "draw the run in this PNG `file`")
	addEvidenceFlags(cmd, &job.Record, &job.Report)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "show what the nodes log")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		finder, err := makeFinder()
		if err != nil {
			return err
		}
		if len(args) == 0 {
			args = []string{scenarios.Default}
			if !cmd.Flags().Changed("plot") {
				job.Plot = demoPicture
			}
			if err := checkOutputs(cmd); err != nil {
				return err
			}
		}
		scenario, err := finder.Scenario(args[0])
		if err != nil {
			return err
		}
		if files.Site != "" {
			scenario.SiteFile = "" // the one that is named takes its place
		}
		if _, job.Zones, err = files.Load("", scenario.Map); err != nil {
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
