package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"modnav/internal/endure"
	"modnav/internal/mapfile"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
)

func endureCommand() *cobra.Command {
	var job runner.Job
	var options endure.Options
	cmd := &cobra.Command{
		Use:   "endure [MAP]",
		Short: "Drive a simulated robot to random goals on a map, for kilometres",
		Long: `Drive a simulated robot to random goals on a map, for kilometres.

The robot is a turtlebot3 unless --robot says otherwise. With no MAP, it drives in a built-in office. The exit status
is 1 after any contact, or if less than 99.5% of the goals were reached.`,
		Example: "  modnav endure\n  modnav endure hospital.yaml --km 100 --robot jackal",
		Args:    arguments(0, 1),
	}
	makeFinder := addRunFlags(cmd, &job)
	cmd.Flags().Float64Var(&options.Kilometres, "km", 1, "drive this many `kilometres`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		finder, err := makeFinder()
		if err != nil {
			return err
		}
		office, err := scenarios.Finder{Seed: job.Seed}.Scenario("offices/000")
		if err != nil {
			return err
		}
		options.Options, options.Robot, options.Map = job.Options, job.Adapt(*cmp.Or(finder.Robot, &office.Robot)), office.Map
		if len(args) > 0 {
			if options.Map, err = mapfile.Load(args[0]); err != nil {
				return err
			}
		}
		show, erase := progressBar(cmd, "metres")
		options.Progress = show
		report, err := endure.Run(options)
		erase()
		if err != nil {
			return err
		}
		if err = printResult(cmd, report); err == nil && !report.Passed {
			return errUnsuccessful
		}
		return err
	}
	return cmd
}
