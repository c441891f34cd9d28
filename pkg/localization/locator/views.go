package locator

import (
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

const (
	viewStride = 0.6
	mostViews  = 24
	// Points further away than this would make the search's steps of heading too fine.
	farthest = 25.0
)

// views are what the robot has seen while its pose has been in doubt, oldest first.
type views []view

type view struct {
	Scan
	pose geom.Pose // by lidar odometry
}

// add keeps the newest scan, and older ones at intervals.
func (v *views) add(s *Scan, pose geom.Pose) {
	all := *v
	if n := len(all); n >= 2 && stride(all[n-2].pose.Inverse().Compose(all[n-1].pose)) < viewStride {
		all = all[:n-1]
	}
	all = append(all, view{Scan{slices.Clone(s.points), slices.Clone(s.from)}, pose})
	*v = all[max(0, len(all)-mostViews):]
}

// merged returns the views as one scan from a pose. A surface that was seen many times counts once.
func (v views) merged(at geom.Pose) *Scan {
	var all Scan
	var seen matching.Surface
	for _, old := range slices.Backward(v) {
		pose, first := at.Inverse().Compose(old.pose), len(all.points)
		heading := geom.Unit(pose.Yaw)
		for i, local := range old.points {
			p := local.Placed(pose.Position(), heading)
			if _, known := seen.Nearest(p, matching.Spacing); !known && p.At.Len() < farthest {
				all.points = append(all.points, p)
				all.from = append(all.from, pose.Apply(old.from[i]))
			}
		}
		seen.Add(all.points[first:], geom.Pose{})
	}
	return &all
}
