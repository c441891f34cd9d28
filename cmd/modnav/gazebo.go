package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"modnav/hardware/gazebo"
	"modnav/hardware/sim"
	"modnav/internal/bench"
	"modnav/internal/gzrun"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
)

func gazeboCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "gazebo write|bench",
		Short:   "Put a scenario into Gazebo Harmonic, or run a suite there",
		Example: "  modnav gazebo write demo world\n  modnav gazebo bench examples",
		Args:    arguments(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(gazeboWriteCommand(), gazeboBenchCommand())
	return cmd
}

// addSomeRunFlags is addRunFlags for just those that mean something in Gazebo.
func addSomeRunFlags(cmd *cobra.Command, job *runner.Job, names ...string) func() (scenarios.Finder, error) {
	all := &cobra.Command{}
	makeFinder := addRunFlags(all, job)
	for _, name := range names {
		cmd.Flags().AddFlag(all.Flag(name))
	}
	return makeFinder
}

func addGazeboFlags(cmd *cobra.Command, o *gazebo.Options, realTimeFactor float64) {
	cmd.Flags().Float64Var(&o.RealTimeFactor, "real-time-factor", realTimeFactor, "run the world at most this `multiple` of real time")
	cmd.Flags().IntVar(&o.Wheels, "wheels", 0, "2 driven wheels, or 4 that skid (default 4 for a rectangle about its turning centre, else 2)")
}

func gazeboWriteCommand() *cobra.Command {
	var options gazebo.Options
	cmd := &cobra.Command{
		Use:     "write SCENARIO DIR",
		Short:   "Write a Gazebo world, its robot's model and the ros_gz_bridge configuration",
		Example: "  modnav gazebo write demo world && gz sim -r world/world.sdf",
		Args:    arguments(2, 2),
	}
	makeFinder := addSomeRunFlags(cmd, &runner.Job{}, "robot", "seed")
	addGazeboFlags(cmd, &options, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		finder, err := makeFinder()
		if err != nil {
			return err
		}
		scenario, err := finder.Scenario(args[0])
		if err != nil {
			return err
		}
		if err := gazebo.Write(args[1], scenario, options); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote %s, with %s, %s and meshes beside it\n",
			filepath.Join(args[1], gazebo.WorldFile), gazebo.RobotFile, gazebo.BridgeFile)
		return err
	}
	return cmd
}

func gazeboBenchCommand() *cobra.Command {
	var options bench.Options
	var world gzrun.Options
	cmd := &cobra.Command{
		Use:   "bench DIR|BUILT-IN",
		Short: "Run a suite in Gazebo over ROS 2, and sum up the results",
		Long: `Run a suite in Gazebo over ROS 2, and sum up the results as modnav bench does.

It needs gz, ros_gz_bridge and a modnav built for ROS 2. Poses and contacts are Gazebo's own.`,
		Example: "  modnav gazebo bench examples --traces traces",
		Args:    arguments(1, 1),
	}
	makeFinder := addSomeRunFlags(cmd, &options.Job, "robot", "seed", "method", "coordinator", "json")
	addGazeboFlags(cmd, &world.Options, 0.5)
	cmd.Flags().StringVar(&options.Traces, "traces", "", "write Gazebo's true poses to NAME.csv in this `folder`")
	cmd.Flags().StringVar(&world.Keep, "keep", "", "keep each run's world and logs in this `folder`")
	cmd.Flags().IntVarP(&options.Jobs, "jobs", "j", 1, "run this many at once; each needs two cores")
	runSuite := suiteRunner(cmd, &options, makeFinder)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := world.Validate(); err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		options.Elsewhere = func(s *sim.Scenario, o runner.Options) (*runner.Result, error) { return world.Run(ctx, s, o) }
		return runSuite(cmd, args)
	}
	return cmd
}
