package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"modnav/internal/train"
	"modnav/pkg/mnn"
)

func trainCommand() *cobra.Command {
	var options train.Options
	var out string
	cmd := &cobra.Command{
		Use:   "train",
		Short: "Train the neural networks from the scripted teacher",
		Long: `Train the neural networks from the scripted teacher, and accept them by driving them.

It takes a few minutes. The default seed gives the embedded weights. The exit status is 1 if the weights are not accepted.`,
		Example: `  modnav train --seed 2 --out mine.json
  modnav sim traps/002 --method mnn --weights mine.json`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A path that cannot be written should not cost the whole training.
			if _, err := os.Stat(filepath.Dir(out)); err != nil {
				return fmt.Errorf("cannot write %s: %w", out, err)
			}
			show, erase := progressBar(cmd, "training")
			options.Progress = show
			weights, err := train.Run(options)
			erase()
			if err != nil {
				return err
			}
			if out != "" {
				data, err := weights.Encode()
				if err != nil {
					return err
				}
				if err := os.WriteFile(out, data, 0o644); err != nil {
					return err
				}
			}
			report := train.Describe(weights)
			if err = printResult(cmd, report); err == nil && !report.Accepted {
				return errUnsuccessful
			}
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the weights to this `file`")
	cmd.Flags().Uint64Var(&options.Seed, "seed", mnn.DefaultSeed, "seed of the patterns and the starting weights")
	cmd.Flags().StringSliceVar(&options.Only, "only", nil, "train just these `modules`, and keep the embedded weights of the rest")
	addJSONFlag(cmd)
	return cmd
}
