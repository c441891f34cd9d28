package actions

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/zoning"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/zone"
	"modnav/test/rig"
)

// The odometry counts from 100 m away, so that its frame cannot pass for the map's.
func TestMovesAndPathsKeepOutOfZones(t *testing.T) {
	area := zone.Area{Outline: []geom.Vec{{X: 6, Y: 2}, {X: 7, Y: 2}, {X: 7, Y: 4}, {X: 6, Y: 4}}}
	c := start(t, "service", middle, nil, func(r *rig.Rig) {
		r.Config.SetZones(zoning.Sources{Areas: []zone.Area{area}})
		shift := func(p *float64) { *p += 100 }
		rig.Tamper(r, topics.Odom, func(m *msgs.Odometry) bool { shift(&m.Pose.Pose.Position.X); return true })
		rig.Tamper(r, topics.TF, func(m *msgs.TFMessage) bool {
			for i := range m.Transforms {
				if m.Transforms[i].Header.FrameID == "odom" {
					shift(&m.Transforms[i].Transform.Translation.X)
				}
			}
			return true
		})
	})
	on := msgs.DriveOnHeadingGoal{Target: msgs.Point{X: 2}, Speed: 0.5}
	require.EqualValues(t, 723, do[msgs.DriveOnHeadingResult](c, "drive_on_heading", on, aborted).ErrorCode)
	require.Greater(t, c.Body.Pose().X, 5.4)
	inside := msgs.ComputePathToPoseGoal{Goal: onMap(geom.Pose{X: 6.5, Y: 3})}
	require.EqualValues(t, 206, do[msgs.ComputePathToPoseResult](c, "compute_path_to_pose", inside, aborted).ErrorCode)
	c.follow(pathOf(middle, geom.Pose{X: 6.5, Y: 3}), aborted)
	for _, sample := range c.Trace {
		require.Greater(t, area.Distance(sample.Pose.Position()), 0.28)
	}
}
