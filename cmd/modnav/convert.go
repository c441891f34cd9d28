package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"modnav/internal/scenarios"
)

func convertCommand() *cobra.Command {
	var finder scenarios.Finder
	cmd := &cobra.Command{
		Use:   "convert BARN-DIR|BUILT-IN OUT-DIR",
		Short: "Write the BARN Challenge's worlds, or a built-in suite, as scenario files",
		Example: `  modnav convert the-barn-challenge/jackal_helper/worlds/BARN barn
  modnav convert traps my-traps --seed 7`,
		Args:              arguments(2, 2),
		ValidArgsFunction: offer(scenarios.SuiteNames()...),
	}
	cmd.Flags().Uint64Var(&finder.Seed, "seed", 1, "seed of a built-in suite's worlds")
	find := addOnlyFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		suite, err := find(finder, args[0])
		if err != nil {
			return err
		}
		show, erase := progressBar(cmd, "writing")
		err = scenarios.Save(suite, args[1], show)
		erase()
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "wrote %d scenarios into %s\n", len(suite), args[1])
		}
		return err
	}
	return cmd
}
