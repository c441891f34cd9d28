package actions

import (
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/ros/explain"
)

// transcript gathers each new sentence, with its numbers left out.
func (c *client) transcript() *[]string {
	said, numbers := &[]string{}, regexp.MustCompile(`-?\d[\d.]*`)
	x := explain.Watch(c.node, explain.Subject{Robot: &c.Config.Robot})
	c.node.Every(0.1, func() { *said = slices.Compact(append(*said, numbers.ReplaceAllString(x.Now().Text, "N"))) })
	return said
}

func TestDockingSaysWhichStepItIsAt(t *testing.T) {
	s := newStation(t, setting{robot: "service", seed: 1, kind: detected(false), gap: 0.02})
	said := s.transcript()
	require.True(t, s.dock(home).Success)
	s.Bus.Run(0.2)
	require.True(t, s.undock().Success)
	s.Bus.Run(0.2)
	require.Subset(t, *said, []string{
		"going to the dock: following the route, N m to go", "looking for the dock", "driving onto the dock", "docked", "leaving the dock", "undocked",
	})
}

func TestAMoveSaysWhatItIsAndWhatStopsIt(t *testing.T) {
	c := start(t, "service", geom.Pose{X: 5, Y: 3}, []sim.Obstacle{sim.Box(geom.Pose{X: 6.5, Y: 3}, 0.2, 1)})
	said := c.transcript()
	do[msgs.DriveOnHeadingResult](c, "drive_on_heading", msgs.DriveOnHeadingGoal{Target: msgs.Point{X: 2}, Speed: 0.4}, aborted)
	do[msgs.SpinResult](c, "spin", msgs.SpinGoal{TargetYaw: 2}, succeeded)
	c.Run(0.2)
	require.Subset(t, *said, []string{
		"driving straight for N m", "waiting: an obstacle close ahead leaves too little room", "turning by N rad", "finished turning by N rad",
	})
}
