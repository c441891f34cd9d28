package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"modnav/internal/endure"
	"modnav/internal/mapfile"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/internal/sitefile"
	"modnav/internal/zoning"
)

func endureCommand() *cobra.Command {
	var job runner.Job
	var options endure.Options
	var files zoning.Files
	cmd := &cobra.Command{
		Use:   "endure [MAP]",
		Short: "Drive a simulated robot to random goals on a map, for kilometres",
		Long: `Drive a simulated robot to random goals on a map, for kilometres.

The robot is a turtlebot3 unless --robot says otherwise. With no MAP, it drives in a built-in office. The zones of
the site file beside the map are obeyed, and judged. The exit status is 1 after any contact or broken zone, or if
less than 99.5% of the goals were reached.`,
		Example: "  modnav endure\n  modnav endure hospital.yaml --km 100 --robot jackal\n  modnav endure lab.yaml --route patrol --km 10",
		Args:    arguments(0, 1),
	}
	makeFinder := addRunFlags(cmd, &job)
	addLearnFlag(cmd, &job)
	cmd.Flags().Float64Var(&options.Kilometres, "km", 1, "drive this many `kilometres`")
	addZoneFlags(cmd, &files)
	addSpeedMaskFlag(cmd, &files)
	routeName := cmd.Flags().String("route", "", "patrol the site's route of this `name`, in place of random goals")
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
		var mapPath string
		if len(args) > 0 {
			mapPath = args[0]
			if options.Map, err = mapfile.Load(mapPath); err != nil {
				return err
			}
		}
		site, zones, err := files.Load(mapPath, options.Map)
		if err != nil {
			return err
		}
		route, found := site.Route(*routeName)
		if found {
			options.Patrol = route.Stops
		} else if *routeName != "" {
			return fmt.Errorf("the site has no route %q; %s", *routeName, sitefile.Advice(*routeName, site.Names()))
		}
		options.Zones = zones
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
