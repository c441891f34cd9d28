package main

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"modnav/internal/rosnode"
)

func nodeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "node NAME...|all [--ros-args ...]",
		Short: "Run nodes on ROS, in one process",
		Long: "Run nodes on ROS, in one process, until Ctrl-C. The nodes are " + strings.Join(rosnode.Names(), ", ") +
			".\nThe launch files call this command; docs/interfaces.md lists the parameters.",
		Example: `  modnav node all --ros-args -p robot:=turtlebot3 -p map:=lab.yaml
  modnav node driver --ros-args -r __ns:=/robot2 --params-file robot2.yaml`,
		ValidArgs:             append(rosnode.Names(), rosnode.All),
		DisableFlagParsing:    true, // everything from --ros-args on is for ROS
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			own := args
			if i := slices.Index(args, "--ros-args"); i >= 0 {
				own = args[:i]
			}
			flags := cmd.Flags()
			if err := flags.Parse(own); err != nil {
				return errors.New(err.Error() + "; arguments for ROS go after --ros-args")
			}
			if help, _ := flags.GetBool("help"); help {
				return cmd.Help()
			}
			if err := arguments(1, len(own))(cmd, flags.Args()); err != nil {
				return err
			}
			// A closed terminal must stop the robot too.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			return rosnode.RunROS2(ctx, flags.Args(), args[len(own):])
		},
	}
}
