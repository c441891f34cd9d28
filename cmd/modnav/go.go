package main

import (
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"modnav/internal/errand"
	"modnav/internal/rosnode"
)

func goCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "go [PLACE|ROUTE|DOCK]",
		Short: "Send a running robot to a place, round a route or onto a dock, by name",
		Long: `Send a running robot to a place, round a route or onto a dock, by name.

The names are those of the robot's site file, which docs/site.md describes. With no name, it lists them. Ctrl-C stops the
robot. The exit status is 1 unless every stop was reached.`,
		Example: "  modnav go kitchen\n  modnav go patrol --namespace robot2",
	}
	namespace := cmd.Flags().String("namespace", "", "the robot's ROS `namespace`")
	addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		show, erase := progressBar(cmd, "metres")
		say := func(line string) {
			erase()
			cmd.PrintErrln(line)
			show, erase = progressBar(cmd, "metres")
		}
		job := errand.Job{Name: strings.Join(args, " "), Say: say, Progress: func(done, total int) { show(done, total) }}
		result, err := rosnode.RunErrand(ctx, job, *namespace)
		erase()
		if err != nil {
			return err
		}
		if err = printResult(cmd, result); err == nil && !result.Reached {
			return errUnsuccessful
		}
		return err
	}
	return cmd
}
