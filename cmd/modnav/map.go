package main

import (
	"github.com/spf13/cobra"

	"modnav/internal/mapping"
	"modnav/internal/robotfile"
)

func mapCommand() *cobra.Command {
	var job mapping.Job
	var robotName string
	cmd := &cobra.Command{
		Use:   "map BAG|LOG --out MAP.yaml",
		Short: "Make a map from a bag or a CARMEN log, or bring an old one up to date",
		Example: `  modnav map lab_bag/ --out lab.yaml --plot lab.png
  modnav map intel.clf.gz --out intel.yaml --trajectory intel.tum
  modnav map new_wing/ --update lab.yaml --out lab2.yaml --plot changes.png`,
		Args: arguments(1, 1),
	}
	flags := cmd.Flags()
	flags.StringVar(&job.Out, "out", "", "write the map to this YAML `file`, and a PGM image beside it")
	flags.StringVar(&job.Trajectory, "trajectory", "", "write the robot's pose at each scan to this TUM `file`")
	flags.StringVar(&job.Plot, "plot", "", "draw the map and the path in this PNG `file`")
	flags.StringVar(&job.Update, "update", "", "extend and correct the map in this YAML `file`, which is left as it is")
	flags.BoolVar(&job.Force, "force", false, "replace files that exist")
	flags.StringVar(&robotName, "robot", "", "leave out the echoes from the body of this `robot`: a file, or a built-in name")
	flags.StringVar(&job.Odom, "odom", "", "take the odometry from this `topic`")
	flags.StringSliceVar(&job.Scans, "scan", nil, "take scans from these `topics` only")
	flags.StringSliceVar(&job.Depth, "depth", nil, "map by the 3D lidars' clouds on these `topics` (default in a bag with no scans)")
	addJSONFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if robotName != "" {
			robot, err := robotfile.Find(robotName)
			if err != nil {
				return err
			}
			job.Robot = &robot
		}
		show, erase := progressBar(cmd, "mapping")
		job.Bag, job.Progress = args[0], show
		result, err := mapping.Run(job)
		erase()
		if err != nil {
			return err
		}
		return printResult(cmd, result)
	}
	return cmd
}
