package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"modnav/internal/check"
	"modnav/internal/robotfile"
)

func checkCommand() *cobra.Command {
	var job check.Job
	var robotName string
	cmd := &cobra.Command{
		Use:     "check BAG|LOG --robot ROBOT",
		Short:   "Measure a robot from a minute of driving, and say where its file or tf is wrong",
		Example: `  modnav check drive/ --robot my-robot.yaml    # after: ros2 bag record -o drive /cmd_vel /odom /scan /tf /tf_static`,
		Args:    arguments(1, 1),
	}
	flags := cmd.Flags()
	flags.StringVar(&robotName, "robot", "", "the `robot` to hold the bag against: a file, or one of "+strings.Join(robotfile.Names(), ", "))
	flags.StringVar(&job.Commands, "cmd-vel", "", "take the commands from this `topic`")
	flags.StringVar(&job.Odom, "odom", "", "take the odometry from this `topic`")
	flags.StringSliceVar(&job.Scans, "scan", nil, "take scans from these `topics` only")
	flags.StringSliceVar(&job.Ranges, "range", nil, "take sonar and infrared from these `topics` only")
	flags.StringSliceVar(&job.Depth, "depth", nil, "take depth images and point clouds from these `topics` only, or with --depth= from none")
	addJSONFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if robotName == "" {
			return errors.New("--robot is needed: give the robot file to hold the bag against")
		}
		robot, err := robotfile.Find(robotName)
		if err != nil {
			return err
		}
		show, erase := progressBar(cmd, "checking")
		job.Bag = args[0]
		job.Robot = &robot
		job.Progress = show
		result, err := check.Run(job)
		erase()
		if err != nil {
			return err
		}
		return printVerdict(cmd, result, result.Failed())
	}
	return cmd
}
