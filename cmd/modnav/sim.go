package main

import (
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"modnav/hardware/robots"
	"modnav/internal/liveview"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/internal/zoning"
	"modnav/pkg/ros/explain"
)

const demoPicture = "modnav-demo.png"

func simCommand() *cobra.Command {
	var job runner.Job
	cmd := &cobra.Command{
		Use:   "sim [SCENARIO]",
		Short: "Drive a simulated robot to its goal",
		Long: `Drive a simulated robot to its goal.

SCENARIO is a scenario file, a built-in scenario (` + strings.Join(scenarios.ExampleNames(), ", ") + `), or one run of a built-in suite,
such as traps/005. With none, the demo is run, and drawn in ` + demoPicture + `.

With --serve it runs in real time on the live page, and then takes your goals until Ctrl-C.`,
		Example: `  modnav sim
  modnav sim walkers --serve localhost:8800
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
	page := liveview.Options{
		NoSite:    "no site file was named at the start; start with --site FILE, which need not exist yet",
		NoSaveMap: "no file was named for the map at the start; start with --save-map FILE",
	}
	cmd.Flags().StringVar(&page.Address, "serve", "", "run in real time, with the live page at `HOST:PORT`")
	cmd.Flags().StringVar(&page.SaveMap, "save-map", "", "with --serve, let the page save the robot's map as this YAML `file`")
	told := cmd.Flags().String("told", "", "describe the robot to the nodes and in tf by this `file`, to see what a mistake in it does")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "show what the nodes log, and what the robot says that it is doing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		finder, err := makeFinder()
		if err != nil {
			return err
		}
		served := cmd.Flags().Changed("serve")
		if page.SaveMap != "" && !served {
			return errors.New("--save-map is for the live page; give --serve too, or use modnav explore")
		}
		if len(args) == 0 {
			args = []string{scenarios.Default}
			if !cmd.Flags().Changed("plot") && !served {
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
		if served {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			page.Site = cmp.Or(files.Site, scenario.SiteFile, liveview.SiteForNewMap(page.SaveMap))
			if _, err := os.Lstat(files.Site); errors.Is(err, fs.ErrNotExist) && files.Site != "" {
				cmd.PrintErrln(files.Site, "is not there yet; it is made when something is drawn")
				files.Site = ""
			}
			job.Elsewhere = runner.Serving{Context: ctx, Page: page, Say: func(line string) { cmd.PrintErrln(line) }}.Run
		}
		if _, job.Zones, err = files.Load("", scenario.Map); err != nil {
			return err
		}
		if *told != "" {
			job.Told = &robots.Spec{}
			if *job.Told, err = robotfile.Find(*told); err != nil {
				return err
			}
		}
		if *verbose {
			job.Log = slog.NewTextHandler(cmd.ErrOrStderr(), nil)
			job.Prepare = logSentences
		}
		result, err := job.Do(scenario)
		if err != nil {
			return err
		}
		return printVerdict(cmd, result, result.Outcome != runner.Reached && !served)
	}
	return cmd
}

func logSentences(s *runner.Session) error {
	log := s.Bus.Node("robot").Log()
	s.Narrate(func(_ float64, e explain.Explanation) { log.Info(e.Text) })
	return nil
}
