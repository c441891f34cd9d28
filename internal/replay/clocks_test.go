package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/pkg/geom"
)

// stampedAhead shifts each scan's stamp by a lead, which may depend on the seconds since the bag began.
func stampedAhead(lab *transcript, lead func(seconds float64) float64) *transcript {
	began := lab.entries[0].time
	return lab.changing(on("/scan"), func(e *entry) {
		header := &e.message.(*msgs.LaserScan).Header
		header.Stamp = msgs.TimeAt(header.Stamp.Seconds() + lead(e.time-began))
	})
}

// lastPose replays a bag on the room's map, and returns the last line of its trajectory.
func lastPose(t *testing.T, lab *transcript) (stamp float64, at geom.Vec) {
	path := filepath.Join(t.TempDir(), "poses.tum")
	must(Run(lab.save(t), Options{Map: room(), Start: &geom.Pose{}, Trajectory: path}))
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n")
	must(fmt.Sscan(lines[len(lines)-1], &stamp, &at.X, &at.Y))
	return stamp, at
}

func TestATrajectoryHasThePoseFromWhichAScanWasMade(t *testing.T) {
	const lead = 0.3
	lab, _ := labBag(t, errand("jackal", 3, room()))
	stamp, at := lastPose(t, lab)
	shiftedStamp, shiftedAt := lastPose(t, stampedAhead(lab, func(float64) float64 { return lead }))
	require.InDelta(t, stamp+lead, shiftedStamp, 1e-3, "a pose is written under its scan's own stamp")
	require.Less(t, shiftedAt.Dist(at), 0.05)
}

func TestAClockThatDriftsIsWarnedOfOnce(t *testing.T) {
	lab, _ := labBag(t, errand("turtlebot3", 8, room()))
	drifting := stampedAhead(lab, func(seconds float64) float64 { return 0.2 + 0.04*seconds })
	r := must(Run(drifting.save(t), Options{}))
	require.Len(t, r.Warnings, 1)
	require.Contains(t, r.Warnings[0].Text, "ahead of this computer's clock")
	require.Equal(t, 1, r.Warnings[0].Count)
}
