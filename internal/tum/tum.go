// Package tum writes trajectories in the format of the TUM RGB-D benchmark, which evo and its like read.
package tum

import (
	"fmt"
	"io"
	"math"

	"modnav/internal/outfile"
	"modnav/pkg/geom"
)

// Pose is the base's pose at a stamp.
type Pose struct {
	Stamp float64
	Pose  geom.Pose
}

// Save writes a line of `stamp x y z qx qy qz qw` for each pose.
func Save(path string, poses []Pose) error {
	return outfile.Write(path, func(w io.Writer) error {
		for _, p := range poses {
			sin, cos := math.Sincos(p.Pose.Yaw / 2)
			if _, err := fmt.Fprintf(w, "%.6f %.4f %.4f 0 0 0 %.7f %.7f\n", p.Stamp, p.Pose.X, p.Pose.Y, sin, cos); err != nil {
				return err
			}
		}
		return nil
	})
}
