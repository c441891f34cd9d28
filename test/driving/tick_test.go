package driving

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/test/rig"
)

func TestEveryScanOfASlowLidarGetsAPictureAtOnce(t *testing.T) {
	scenario := amongPosts(t, "turtlebot3")
	scenario.Robot.Lidars[0].Rate = 4.7 // its scans fall at every phase of fusion's timer
	r := rig.Start(t, scenario)
	r.Run(0.5)
	var scans []float64
	pictured := map[float64]bool{}
	rig.Watch(r, topics.Scan, func(*msgs.LaserScan) { scans = append(scans, r.Time()) })
	rig.Watch(r, topics.Surroundings, func(*msgs.Surroundings) { pictured[r.Time()] = true })
	r.Run(5)
	require.NotEmpty(t, scans)
	for _, at := range scans {
		require.True(t, pictured[at], "the scan at %.3f s had to wait", at)
	}
}
