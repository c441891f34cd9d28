package main

import (
	"os"

	"github.com/spf13/cobra"

	"modnav/internal/train"
	"modnav/pkg/mnn"
)

func trainCommand() *cobra.Command {
	var options train.Options
	var out string
	cmd := &cobra.Command{
		Use:     "train",
		Short:   "Train the neural networks from the scripted teacher",
		Example: "  modnav train\n  modnav train --out pkg/mnn/weights.json",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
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
			return printResult(cmd, train.Describe(weights))
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the weights to this `file`")
	cmd.Flags().Uint64Var(&options.Seed, "seed", mnn.DefaultSeed, "seed of the patterns and the starting weights")
	cmd.Flags().StringSliceVar(&options.Only, "only", nil, "train just these `modules`, and keep the embedded weights of the rest")
	addJSONFlag(cmd)
	return cmd
}
