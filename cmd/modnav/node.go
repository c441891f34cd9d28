package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"modnav/internal/rosnode"
	"modnav/pkg/ros/bus/live"
)

func nodeCommand() *cobra.Command {
	var onROS1, show bool
	command := &cobra.Command{
		Use:   "node NAME...|all [--ros1] [--ros-args ...]",
		Short: "Run nodes on ROS, in one process",
		Long: "Run nodes on ROS, in one process, until Ctrl-C. The nodes are " + strings.Join(rosnode.Names(), ", ") +
			".\nThe launch files call this command; docs/interfaces.md lists the parameters.",
		Example: `  modnav node all --ros-args -p robot:=turtlebot3 -p map:=lab.yaml
  modnav node driver --ros-args -r __ns:=/robot2 --params-file robot2.yaml
  modnav node all --ros1 _robot:=pioneer3 _port:=/dev/ttyUSB0 scan:=front/scan`,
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
			run := rosnode.RunROS2
			names := flags.Args()
			forROS := args[len(own):]
			if onROS1 {
				if len(forROS) > 0 {
					return errors.New("--ros-args is for ROS 2; with --ros1, write _NAME:=VALUE for a parameter and FROM:=TO to remap")
				}
				run = rosnode.RunROS1
				names, forROS = splitROS1(names)
			}
			if err := arguments(1, len(own))(cmd, names); err != nil {
				return err
			}
			if show {
				return showParameters(cmd, names, forROS, onROS1)
			}
			// A closed terminal must stop the robot too.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			// Launch restarts a process unless it ends with the status for bad input, which is also Go's for a crash.
			debug.SetTraceback("crash")
			err := run(ctx, names, forROS)
			if errors.Is(err, live.ErrPanic) {
				cmd.PrintErrln(err)
				return errUnsuccessful
			}
			return err
		},
	}
	command.Flags().BoolVar(&onROS1, "ros1", false, "join a ROS 1 graph; see docs/ros1.md")
	command.Flags().BoolVar(&show, "show-parameters", false, "run nothing, and print as JSON what one node, such as /robot2/driver, would be given")
	return command
}

func showParameters(cmd *cobra.Command, names, forROS []string, onROS1 bool) error {
	if len(names) > 1 || names[0] == rosnode.All || onROS1 {
		return errors.New("--show-parameters takes the name of one ROS 2 node")
	}
	values, err := rosnode.Parameters(names[0], forROS)
	if err != nil {
		return err
	}
	return json.NewEncoder(cmd.OutOrStdout()).Encode(values)
}

// splitROS1 picks out ROS 1's arguments, which may stand anywhere.
func splitROS1(args []string) (own, forROS []string) {
	for _, arg := range args {
		if strings.Contains(arg, ":=") {
			forROS = append(forROS, arg)
		} else {
			own = append(own, arg)
		}
	}
	return own, forROS
}
