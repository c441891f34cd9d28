package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"modnav/internal/plan"
	"modnav/pkg/geom"
)

func planCommand() *cobra.Command {
	var job plan.Job
	var from, to []float64
	cmd := &cobra.Command{
		Use:   "plan MAP --from=X,Y --to=X,Y --radius R",
		Short: "Find a route across a map",
		Example: `  modnav plan office.yaml --from=1,2 --to=14.5,-3 --radius 0.22 --plot route.png
  modnav plan office.yaml --from=1,2 --to=14.5,-3 --radius 0.22 --json`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			job.Map = args[0]
			if job.From, err = position("from", from); err != nil {
				return err
			}
			if job.To, err = position("to", to); err != nil {
				return err
			}
			if !cmd.Flags().Changed("radius") {
				return errors.New("--radius is missing: give the robot's radius in metres, as in --radius 0.22")
			}
			result, err := plan.Run(job)
			if err != nil {
				return err
			}
			if err := printResult(cmd, result); err != nil || result.Found {
				return err
			}
			return errUnsuccessful
		},
	}
	cmd.Flags().Float64SliceVar(&from, "from", nil, "the start, as `X,Y` in metres in the map's frame")
	cmd.Flags().Float64SliceVar(&to, "to", nil, "the goal, as `X,Y`")
	cmd.Flags().Float64Var(&job.Radius, "radius", 0, "the robot's radius `R`, in metres")
	cmd.Flags().StringVar(&job.Plot, "plot", "", "draw the map, the roadmap and the route in `F.png`")
	cmd.Flag("from").DefValue, cmd.Flag("to").DefValue = "", "" // not "[]"
	addJSONFlag(cmd)
	return cmd
}

// position reads a flag of the form X,Y.
func position(flag string, values []float64) (geom.Vec, error) {
	if len(values) != 2 || !geom.Finite(values...) {
		return geom.Vec{}, fmt.Errorf("--%s needs two numbers, as in --%s=1.5,-2", flag, flag)
	}
	return geom.Vec{X: values[0], Y: values[1]}, nil
}
