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

// Write adds the line `stamp x y z qx qy qz qw`.
func (p Pose) Write(w io.Writer) error {
	sin, cos := math.Sincos(p.Pose.Yaw / 2)
	_, err := fmt.Fprintf(w, "%.6f %.4f %.4f 0 0 0 %.7f %.7f\n", p.Stamp, p.Pose.X, p.Pose.Y, sin, cos)
	return err
}

// Save writes a file of poses.
func Save(path string, poses []Pose) error {
	return outfile.Write(path, func(w io.Writer) error {
		for _, p := range poses {
			if err := p.Write(w); err != nil {
				return err
			}
		}
		return nil
	})
}
