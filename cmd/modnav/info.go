package main

import (
	"github.com/spf13/cobra"

	"modnav/internal/info"
)

func infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "info MAP|BAG",
		Short:   "Describe a map or a bag",
		Example: "  modnav info office.yaml\n  modnav info rosbag2_2026_03_01/ --json",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			description, err := info.Describe(args[0])
			if err != nil {
				return err
			}
			return printResult(cmd, description)
		},
	}
	addJSONFlag(cmd)
	return cmd
}
