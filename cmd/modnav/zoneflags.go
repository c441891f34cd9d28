package main

import (
	"github.com/spf13/cobra"

	"modnav/internal/zoning"
)

// addZoneFlags adds the flags that say where a robot may not go.
func addZoneFlags(cmd *cobra.Command, files *zoning.Files) {
	cmd.Flags().StringVar(&files.Site, "site", "", "take places and zones from this site `file`; docs/site.md describes it")
	cmd.Flags().StringVar(&files.KeepOutMask, "keep-out", "", "keep out of the black cells of this `MASK.yaml`")
}

// addSpeedMaskFlag is for commands that drive.
func addSpeedMaskFlag(cmd *cobra.Command, files *zoning.Files) {
	cmd.Flags().StringVar(&files.SpeedMask, "speed-mask", "", "go slower on the grey cells of this `MASK.yaml`: a value of 70 leaves 30% of the top speed")
}
