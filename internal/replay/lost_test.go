package replay

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/pkg/planning/grid"
)

func TestTheResultSaysWhetherALostRobotWasFound(t *testing.T) {
	lopsided := room() // with a block in a corner, which tells it from itself turned about
	for row := range lopsided.Height / 3 {
		for col := range lopsided.Width / 3 {
			lopsided.Cells[(lopsided.Height-1-row)*lopsided.Width+lopsided.Width-1-col] = grid.Occupied
		}
	}
	// The first scans are those of a far smaller room.
	replay := func(shrunk int) *Result {
		lab, _ := labBag(t, errand("turtlebot3", 14, lopsided))
		lab = lab.changing(on("/scan"), func(e *entry) {
			if shrunk--; shrunk >= 0 {
				ranges := e.message.(*msgs.LaserScan).Ranges
				for i := range ranges {
					ranges[i] = 0.8
				}
			}
		})
		return must(Run(lab.save(t), Options{Map: lopsided}))
	}
	found := replay(10)
	require.False(t, found.Lost, found.String())
	require.Regexp(t, `(?s)the robot is lost.*s: the robot is found`, found.String())

	lost := replay(1000)
	require.True(t, lost.Lost, lost.String())
	require.Nil(t, lost.FoundAt)
	require.Regexp(t, `final pose .* a guess`, lost.String())
}
