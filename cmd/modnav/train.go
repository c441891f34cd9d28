package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"modnav/internal/train"
	"modnav/internal/weightfile"
	"modnav/pkg/mnn"
)

// training is what the flags of train ask for.
type training struct {
	train.Options
	out, undo, robot string
	bags             []string
}

func trainCommand() *cobra.Command {
	var t training
	cmd := &cobra.Command{
		Use:   "train",
		Short: "Train the neural networks, or teach them from a bag",
		Long: `Train the neural networks, and accept them by driving them.

With no flags, those of the method mnn learn from the scripted teacher, and the default seed gives the embedded weights.
--only price trains those that price trajectories under the method full, by driving generated worlds. --from has them
keep to where a person drove. Each takes a few minutes at most. The exit status is 1 if the weights are not accepted.`,
		Example: `  modnav train --seed 2 --out mine.json
  modnav sim traps/002 --method mnn --weights mine.json
  modnav train --from teleop.mcap --robot my-robot.yaml --out taught.json
  modnav train --undo learned.json`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if t.undo != "" {
				return t.takeBack(cmd)
			}
			return t.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&t.out, "out", "", "write the weights to this `file`")
	flags.Uint64Var(&t.Seed, "seed", mnn.DefaultSeed, "seed of the patterns and the starting weights")
	flags.StringSliceVar(&t.Only, "only", nil, "train just these `modules`, and keep the embedded weights of the rest")
	flags.StringArrayVar(&t.bags, "from", nil, "learn from a person's driving in this `bag`; may be given more than once")
	flags.StringVar(&t.robot, "robot", "", "the `robot` in the bags, if modnav did not record them")
	flags.StringVar(&t.undo, "undo", "", "take back the lessons in this `file` of --learn: all, or those of the modules in --only")
	cmd.MarkFlagsMutuallyExclusive("from", "only")
	cmd.MarkFlagsMutuallyExclusive("from", "undo")
	cmd.MarkFlagsMutuallyExclusive("out", "undo")
	addJSONFlag(cmd)
	return cmd
}

func (t *training) run(cmd *cobra.Command) error {
	if err := t.check(); err != nil {
		return err
	}
	show, erase := progressBar(cmd, "training")
	t.Progress = show
	weights, report, accepted, err := t.train()
	erase()
	if err == nil && weights != nil && t.out != "" {
		err = weightfile.Save(t.out, weights)
	}
	if err != nil {
		return err
	}
	if err = printResult(cmd, report); err == nil && !accepted {
		return errUnsuccessful
	}
	return err
}

func (t *training) check() error {
	// A path that cannot be written should not cost the whole training.
	if _, err := os.Stat(filepath.Dir(t.out)); err != nil {
		return fmt.Errorf("cannot write %s: %w", t.out, err)
	}
	out, _ := os.Stat(t.out) // nil is the same as no file
	for _, path := range t.bags {
		if bag, _ := os.Stat(path); os.SameFile(bag, out) {
			return fmt.Errorf("writing %s would destroy the bag; give another name", t.out)
		}
	}
	switch {
	case t.robot != "" && len(t.bags) == 0:
		return errors.New("--robot says whose bag --from is, and needs it")
	case slices.Contains(t.Only, mnn.PriceModule) && len(t.Only) > 1:
		return fmt.Errorf("%s is trained apart from the other modules: give it alone", mnn.PriceModule)
	}
	return nil
}

// train returns no weights if they would drive the default method badly.
func (t *training) train() (weights *mnn.Weights, report fmt.Stringer, accepted bool, err error) {
	finder, err := finderOf(t.robot, t.Seed)
	if err != nil {
		return nil, nil, false, err
	}
	var priced *train.PriceReport
	switch {
	case len(t.bags) > 0:
		weights, priced, err = train.Teach(t.bags, finder.Robot, t.Seed, t.Progress)
	case slices.Contains(t.Only, mnn.PriceModule):
		weights, priced, err = train.Price(t.Seed, train.PriceRounds, t.Progress)
	default:
		if weights, err = train.Run(t.Options); err != nil {
			return nil, nil, false, err
		}
		described := train.Describe(weights)
		return weights, described, described.Accepted, nil
	}
	if err != nil || !priced.Accepted {
		return nil, priced, false, err
	}
	return weights, priced, true, nil
}

type undone struct {
	Modules []string `json:"undone"`
}

func (u undone) String() string {
	if len(u.Modules) == 0 {
		return "The file holds no lessons."
	}
	return "Took back the lessons of " + strings.Join(u.Modules, ", ") + "."
}

func (t *training) takeBack(cmd *cobra.Command) error {
	modules, err := weightfile.Undo(t.undo, t.Only)
	if err != nil {
		return err
	}
	return printResult(cmd, undone{modules})
}
