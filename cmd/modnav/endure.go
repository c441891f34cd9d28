package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"modnav/hardware/sim"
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
the site file beside the map are obeyed, and judged. The exit status is 1 after any contact at fault, false arrival
or broken zone, or if less than 99.5% of the goals were reached.

The same flags give the same run. To look at a leg that failed, add --goal with its number, and -v or --plot.`,
		Example: `  modnav endure
  modnav endure hospital.yaml --km 100 --mixed
  modnav endure --robot rough-car --troubles all --mapping --goal 12 --plot leg.png
  modnav endure lab.yaml --route patrol --km 10`,
		Args: arguments(0, 1),
	}
	makeFinder := addRunFlags(cmd, &job)
	addLearnFlag(cmd, &job)
	cmd.Flags().Float64Var(&options.Kilometres, "km", 1, "drive this many `kilometres`")
	addZoneFlags(cmd, &files)
	addSpeedMaskFlag(cmd, &files)
	routeName := cmd.Flags().String("route", "", "patrol the site's route of this `name`, in place of random goals")
	flags := cmd.Flags()
	flags.BoolVar(&options.Mapping, "mapping", false, "give the robot no map, so that it makes its own")
	flags.StringSliceVar(&options.Troubles, "troubles", nil, "add these `troubles` to some legs: "+strings.Join(endure.Troubles, ", ")+", or all")
	mixed := flags.Bool("mixed", false, "share the distance among rough robots of every kind, with a map and mapping, with all troubles")
	flags.IntVar(&options.LastGoal, "goal", 0, "stop after the goal of this `number`, however far that is")
	flags.StringVar(&job.Plot, "plot", "", "draw the last leg in this PNG `file`")
	flags.StringVar(&options.Keep, "keep", "", "write each leg that fails into this `folder`, as a scenario file")
	verbose := flags.BoolP("verbose", "v", false, "show what the nodes log")
	for _, name := range []string{"robot", "max-incidence", "learn", "mapping", "troubles", "goal", "plot"} {
		cmd.MarkFlagsMutuallyExclusive("mixed", name)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		finder, err := makeFinder()
		if err != nil {
			return err
		}
		office, err := scenarios.Finder{Seed: job.Seed}.Scenario("offices/000")
		if err != nil {
			return err
		}
		options.Robot = job.Adapt(*cmp.Or(finder.Robot, &office.Robot))
		options.Map = office.Map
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
		if slices.Contains(options.Troubles, "all") {
			options.Troubles = endure.Troubles
		}
		job.Zones = zones
		if *verbose {
			job.Log = slog.NewTextHandler(cmd.ErrOrStderr(), nil)
		}
		show, erase := progressBar(cmd, "driven")
		options.Options, options.Progress = job.Options, show
		report, passed, err := runEndurance(job, options, *mixed)
		erase()
		if err != nil {
			return err
		}
		return printVerdict(cmd, report, !passed)
	}
	return cmd
}

func runEndurance(job runner.Job, options endure.Options, mixed bool) (account fmt.Stringer, passed bool, err error) {
	if mixed {
		report, err := endure.RunMixed(options)
		return report, err == nil && report.Passed, err
	}
	// The job draws the last leg as it would a scenario.
	job.Elsewhere = func(_ *sim.Scenario, o runner.Options) (*runner.Result, error) {
		options.Options = o
		report, err := endure.Run(options)
		if err != nil {
			return nil, err
		}
		account, passed = report, report.Passed
		return report.Last, nil
	}
	_, err = job.Do(&sim.Scenario{})
	return account, passed, err
}
