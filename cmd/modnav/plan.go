package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"modnav/internal/plan"
	"modnav/internal/robotfile"
	"modnav/pkg/geom"
)

func planCommand() *cobra.Command {
	var job plan.Job
	var from, to []string
	var robotName string
	cmd := &cobra.Command{
		Use:   "plan MAP --from=X,Y[,YAW] --to=X,Y[,YAW] --robot R|--radius R",
		Short: "Find a route across a map, for a robot's body or for a disc",
		Example: `  modnav plan office.yaml --from=1,2,0 --to=14.5,-3,1.57 --robot car --plot route.png
  modnav plan office.yaml --from=1,2 --to=14.5,-3 --radius 0.22 --json
  modnav plan office.yaml --from=lobby --to=kitchen --robot jackal --keep-out mask.yaml`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			job.Map = args[0]
			if job.From, err = place("from", from); err != nil {
				return err
			}
			if job.To, err = place("to", to); err != nil {
				return err
			}
			switch disc := cmd.Flags().Changed("radius"); {
			case disc && robotName != "":
				return errors.New("--robot has a size of its own: leave --radius out")
			case robotName != "":
				spec, err := robotfile.Find(robotName)
				if err != nil {
					return err
				}
				job.Robot = &spec
			case !disc:
				return errors.New("--robot or --radius is missing: give one, as in --robot jackal or --radius 0.22")
			}
			result, err := plan.Run(job)
			if err != nil {
				return err
			}
			return printVerdict(cmd, result, !result.Found)
		},
	}
	cmd.Flags().StringSliceVar(&from, "from", nil, "the start, as `X,Y[,YAW]` in metres and radians in the map's frame, or a place of the site")
	cmd.Flags().StringSliceVar(&to, "to", nil, "the goal, as `X,Y[,YAW]` or a place")
	cmd.Flags().StringVar(&robotName, "robot", "",
		"plan for the body of this `robot`: a file, or one of "+strings.Join(robotfile.Names(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("robot", offer(robotfile.Names()...)) // fails only for a flag that is not there
	cmd.Flags().Float64Var(&job.Radius, "radius", 0, "plan for a disc of radius `R`, in metres")
	cmd.Flags().StringVar(&job.Plot, "plot", "", "draw the map, the roadmap and the route in `F.png`")
	cmd.Flag("from").DefValue, cmd.Flag("to").DefValue = "", "" // not "[]"
	addZoneFlags(cmd, &job.Files)
	addJSONFlag(cmd)
	return cmd
}

// place reads a flag of the form X,Y or X,Y,YAW, or a name.
func place(flag string, words []string) (plan.Place, error) {
	values := make([]float64, len(words))
	for i, word := range words {
		var err error
		if values[i], err = strconv.ParseFloat(strings.TrimSpace(word), 64); err == nil {
			continue
		}
		if len(words) == 1 {
			return plan.Place{Name: word}, nil
		}
		values[i] = math.NaN()
	}
	if len(values) < 2 || len(values) > 3 || !geom.Finite(values...) {
		return plan.Place{}, fmt.Errorf("--%s needs two numbers, or three with a heading, as in --%s=1.5,-2", flag, flag)
	}
	p := plan.Place{Pose: geom.Pose{X: values[0], Y: values[1]}, HasYaw: len(values) == 3}
	if p.HasYaw {
		p.Yaw = geom.Wrap(values[2])
		if err := geom.CheckRadians(values[2]); err != nil {
			return p, fmt.Errorf("the heading of --%s %w", flag, err)
		}
	}
	return p, nil
}

// position reads a flag of the form X,Y.
func position(flag string, values []float64) (geom.Vec, error) {
	if len(values) != 2 || !geom.Finite(values...) {
		return geom.Vec{}, fmt.Errorf("--%s needs two numbers, as in --%s=1.5,-2", flag, flag)
	}
	return geom.Vec{X: values[0], Y: values[1]}, nil
}
