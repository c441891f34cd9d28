package main

import (
	"strings"

	"github.com/spf13/cobra"

	"modnav/hardware/robots"
	"modnav/internal/runner"
	"modnav/nodes"
	"modnav/pkg/fdes"
	"modnav/pkg/robot"
)

// addRunFlags adds the flags of every command that simulates. The function that it returns loads the robot that
// replaces the scenario's own, or returns nil if none was asked for.
func addRunFlags(cmd *cobra.Command, job *runner.Job) (substitute func() (*robot.Robot, error)) {
	flags := cmd.Flags()
	name := flags.String("robot", "", "drive this `robot`: a file, or one of "+strings.Join(robots.Names(), ", "))
	flags.StringVar((*string)(&job.Method), "method", string(nodes.Full), "navigate by this `method`: full, mnn or fdes")
	flags.StringVar(&job.Coordinator, "coordinator", string(fdes.Fuzzy), "blend behaviours in this `mode`: fdes, des, arbitration or unmodulated")
	flags.StringVar((*string)(&job.Without), "without", "", "leave a `part` out of full: network, avoidance or planner")
	flags.Uint64Var(&job.Seed, "seed", 1, "seed of all noise and drift")
	flags.Float64Var(&job.MaxIncidence, "max-incidence", 0, "sonars get no echo from a surface slanted more than this, in `radians`")
	addJSONFlag(cmd)
	return func() (*robot.Robot, error) {
		if *name == "" {
			return nil, nil
		}
		r, err := robots.Load(*name)
		return &r, err
	}
}
