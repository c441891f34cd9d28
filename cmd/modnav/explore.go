package main

import (
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"modnav/internal/mapping"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/scenariofile"
	"modnav/internal/scenarios"
	"modnav/nodes"
)

func exploreCommand() *cobra.Command {
	var job mapping.Expedition
	cmd := &cobra.Command{
		Use:   "explore SCENARIO --out MAP.yaml",
		Short: "Have a simulated robot map its floor by itself, and come back",
		Long: `Have a simulated robot map its floor by itself, and come back.

SCENARIO is as for sim. Its goal and its time limit are ignored, and the robot is not given its map. The new map is
in the scenario's frame.`,
		Example: `  modnav explore offices/000 --out office.yaml --plot office.png
  modnav explore lab.yaml --robot my-robot.yaml --out lab-map.yaml`,
		Args:              arguments(1, 1),
		ValidArgsFunction: offer(scenarios.ExampleNames()...),
	}
	flags := cmd.Flags()
	flags.StringVar(&job.Out, "out", "", "write the map to this YAML `file`, and a PGM image beside it")
	flags.StringVar(&job.Plot, "plot", "", "draw the map and the true path in this PNG `file`")
	flags.BoolVar(&job.Force, "force", false, "replace files that exist")
	flags.Float64Var(&job.Radius, "radius", nodes.UsualExploreRadius, "go no farther from the start than this, in `metres`")
	flags.Uint64Var(&job.Seed, "seed", 1, "seed of all noise and drift, and of a built-in suite's worlds")
	robotName := flags.String("robot", "", "drive this `robot`: a file, or one of "+strings.Join(robotfile.Names(), ", "))
	verbose := flags.BoolP("verbose", "v", false, "show what the nodes log")
	addJSONFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		finder, err := finderOf(*robotName, job.Seed)
		if err != nil {
			return err
		}
		job.Scenario, err = finder.Scenario(args[0])
		if err != nil {
			return err
		}
		job.Inputs = append(scenariofile.Inputs(args[0]), *robotName)
		show, erase := progressBar(cmd, "exploring, in m²")
		if *verbose {
			job.Log = slog.NewTextHandler(cmd.ErrOrStderr(), nil)
		} else {
			job.Progress = show
		}
		result, err := mapping.Explore(job)
		erase()
		if err != nil {
			return err
		}
		return printVerdict(cmd, result, result.Outcome != runner.Reached)
	}
	return cmd
}
