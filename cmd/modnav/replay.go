package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"modnav/hardware/robots"
	"modnav/internal/mapfile"
	"modnav/internal/replay"
	"modnav/internal/robotfile"
	"modnav/pkg/geom"
)

func replayCommand() *cobra.Command {
	var o replay.Options
	var robotName, mapFile string
	var start, goal []float64
	cmd := &cobra.Command{
		Use:   "replay BAG|LOG",
		Short: "Feed a bag to the nodes, or check that they still decide as recorded",
		Example: `  modnav replay lab_bag/ --robot turtlebot3 --goal=3,1 --report why.html
  modnav replay lab.bag --map office.yaml --start=1,2,0
  modnav replay intel.clf.gz --map intel.yaml --trajectory poses.tum
  modnav replay run.mcap --check`,
		Args: arguments(1, 1),
	}
	flags := cmd.Flags()
	flags.StringVar(&robotName, "robot", "", "the `robot`: a file, or one of "+strings.Join(robotfile.Names(), ", ")+" (default a recording's own, else "+replay.DefaultRobot+")")
	flags.StringVar(&mapFile, "map", "", "localise on the map in this YAML `file`")
	flags.Float64SliceVar(&start, "start", nil, "where on the map the robot begins, as `X,Y,YAW` (default: search the map)")
	flags.StringVar(&o.Trajectory, "trajectory", "", "write the pose believed at each scan to this TUM `file`")
	flags.Float64SliceVar(&goal, "goal", nil, "show what would be commanded to reach `X,Y`")
	flags.BoolVar(&o.Check, "check", false, "recompute a recording's decisions, and exit with 1 if they differ")
	flags.StringVar(&o.Odom, "odom", "", "take the odometry from this `topic`")
	flags.StringSliceVar(&o.Scans, "scan", nil, "take scans from these `topics` only")
	flags.StringSliceVar(&o.Ranges, "range", nil, "take sonar and infrared from these `topics` only")
	flags.StringSliceVar(&o.Depth, "depth", nil, "take depth images and point clouds from these `topics` only, or with --depth= from none")
	cmd.Flag("start").DefValue, cmd.Flag("goal").DefValue = "", "" // not "[]"
	addEvidenceFlags(cmd, &o.Record, &o.Report)
	addJSONFlag(cmd)

	read := func() (err error) {
		if flags.Changed("start") {
			if len(start) != 3 || !geom.Finite(start...) {
				return errors.New("--start needs three numbers, as in --start=1.5,-2,3.14")
			}
			if err := geom.CheckRadians(start[2]); err != nil {
				return fmt.Errorf("the heading of --start %w", err)
			}
			o.Start = &geom.Pose{X: start[0], Y: start[1], Yaw: start[2]}
		}
		if flags.Changed("goal") {
			o.Goal = &geom.Vec{}
			*o.Goal, err = position("goal", goal)
		}
		if err == nil && robotName != "" {
			o.Robot = &robots.Spec{}
			*o.Robot, err = robotfile.Find(robotName)
		}
		if err == nil && mapFile != "" {
			o.Map, err = mapfile.Load(mapFile)
		}
		return err
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := read(); err != nil {
			return err
		}
		show, erase := progressBar(cmd, "replaying")
		o.Progress = show
		result, err := replay.Run(args[0], o)
		erase()
		if err != nil {
			return err
		}
		return printVerdict(cmd, result, result.Failed())
	}
	return cmd
}

func addEvidenceFlags(cmd *cobra.Command, record, report *string) {
	cmd.Flags().StringVar(record, "record", "", "record the run in this MCAP `file`")
	cmd.Flags().StringVar(report, "report", "", "show what the robot did, and why, in this HTML `file`")
}
