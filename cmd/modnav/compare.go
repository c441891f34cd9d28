package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"modnav/internal/bench"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare BEFORE.json AFTER.json",
		Short: "Compare two results of bench run by run, with confidence intervals",
		Long: `Compare two results of bench run by run, with confidence intervals.

Each file holds the output of bench --json, or of several one after another. Give both the same suites and seeds, in the same order.`,
		Example: `  modnav bench rough --coordinator des --json > des.json
  modnav bench rough --json > fdes.json
  modnav compare des.json fdes.json`,
		Args: arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			before, errBefore := bench.ReadResults(args[0])
			after, errAfter := bench.ReadResults(args[1])
			if err := cmp.Or(errBefore, errAfter); err != nil {
				return err
			}
			comparison, err := bench.Compare(before, after)
			if err != nil {
				return err
			}
			return printResult(cmd, comparison)
		},
	}
	addJSONFlag(cmd)
	return cmd
}
