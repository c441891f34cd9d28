package faults

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/msgs/topics"
	"modnav/test/rig"
)

// A short gap in a stream lowers the speed, and is no fault.
func TestLatenessDoesNotHaltTheRobot(t *testing.T) {
	fromBase := func(from string, _ topics.Channel) bool { return from == "base" }
	for name, gap := range map[string]struct {
		robots  []string
		seconds float64
		lost    func(from string, c topics.Channel) bool
	}{
		"a scan is lost":      {turtlebot, 0.2, func(_ string, c topics.Channel) bool { return c.Name == topics.Scan.Name }},
		"nothing from a base": {everyKind, 0.3, fromBase},
		"the link stalls": {everyKind, 0.3, func(from string, c topics.Channel) bool {
			return fromBase(from, c) || c.Name == topics.CmdVel.Name
		}},
		"SLAM redraws its map": {turtlebot, 1.5, func(from string, c topics.Channel) bool {
			return from == "localizer" && c.Name == topics.TF.Name
		}},
	} {
		t.Run(name, func(t *testing.T) {
			onEach(t, gap.robots, func(t *testing.T, name string) {
				c := newCourse(t, name)
				began, sent := c.Time(), len(c.Commands)
				c.Bus.AddFilter(func(from string, channel topics.Channel, _ any) bool {
					return c.Time() > began+gap.seconds || !gap.lost(from, channel)
				})
				c.Run(gap.seconds + 0.5)
				least := math.Inf(1)
				for _, command := range c.Commands[sent:] {
					least = min(least, command.Speed/c.Body.Robot.MaxSpeed)
				}
				require.Greater(t, least, 0.3)
				require.NotContains(t, c.Log.String(), "cannot move")
				c.finish()
			})
		})
	}
}

// Each time that the link stalls the base drives on unwatched, so the guard must leave room for that.
func TestTheGuardHoldsOverALinkThatKeepsStalling(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, name string) {
		attackWhateverTheCommands(t, rig.Robot(t, name), func(r *rig.Rig) {
			r.Bus.AddFilter(func(from string, c topics.Channel, _ any) bool {
				stalled := math.Mod(r.Time(), 1.7) > 1.4
				return !stalled || from != "base" && c.Name != topics.CmdVel.Name
			})
		})
	})
}
