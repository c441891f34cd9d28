package safety

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
)

func TestRoomThatWasOnlyUnheardDoesNotWidenTheMargin(t *testing.T) {
	box, err := geom.Polygon([]geom.Vec{{X: 0.2, Y: 0.2}, {X: -0.2, Y: 0.2}, {X: -0.2, Y: -0.2}, {X: 0.2, Y: -0.2}})
	require.NoError(t, err)
	var clearanceHistory ClearanceHistory
	clearanceHistory.Note(geom.Pose{}, 1)
	clearanceHistory.Note(geom.Pose{}, 0.06)
	require.InDelta(t, 1, clearanceHistory.MarginShare(box, true), 1e-9)

	clearanceHistory.Note(geom.Pose{X: 1}, 1)
	clearanceHistory.Note(geom.Pose{X: 2}, 0.06)
	require.InDelta(t, 1.8, clearanceHistory.MarginShare(box, true), 1e-9, "it has been in the open since")
}
