// Command modnav takes a wheeled robot to a goal: in its simulator, on a recording, or on ROS.
//
// Each subcommand has a file of its own, which turns flags into one call and prints the result. The exit status
// is 0 for success, 1 for a goal not reached, no route or a failed check, and 2 for bad input.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"modnav/internal/version"

	"github.com/spf13/cobra"
)

// commands lists the subcommands in the order that --help shows them.
func commands() []*cobra.Command {
	return []*cobra.Command{
		simCommand(),
		benchCommand(),
		compareCommand(),
		endureCommand(),
		mapCommand(),
		exploreCommand(),
		planCommand(),
		infoCommand(),
		convertCommand(),
		trainCommand(),
		gazeboCommand(),
		replayCommand(),
		checkCommand(),
		nodeCommand(),
		goCommand(),
	}
}

// errUnsuccessful ends a command with status 1, after it has printed its result. Any other error is bad input.
var errUnsuccessful = errors.New("unsuccessful")

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) (status int) {
	log.SetFlags(0)
	log.SetOutput(&onceLog{to: stderr, said: map[string]bool{}})
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.Execute(); {
	case err == nil:
		return 0
	case errors.Is(err, errUnsuccessful):
		return 1
	default:
		fmt.Fprintln(stderr, "modnav:", strings.Join(strings.Fields(err.Error()), " "))
		return 2
	}
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "modnav",
		Short: "Take a wheeled robot to a goal, by sonar or lidar, with or without a map",
		Example: `  modnav sim                       drive a simulated robot past obstacles, and draw the run
  modnav bench traps               run a built-in suite
  modnav info office.yaml          describe a map
  source <(modnav completion bash)`,
		Version:       version.Name(),
		SilenceErrors: true,
		SilenceUsage:  true,

		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return checkOutputs(cmd) },
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(commands()...)
	return root
}

// arguments checks the number of positional arguments, and shows the command's form if it is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}
