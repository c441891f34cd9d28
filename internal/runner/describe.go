package runner

import (
	"fmt"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/pkg/ros/tf"
)

// Describe gives the nodes another robot's limits, and tf its lidars' mounts, while the body stays as it is. It is for
// Prepare.
func (s *Session) Describe(told *robots.Spec) error {
	if have := len(s.Scenario.Robot.Lidars); len(told.Lidars) > 0 && len(told.Lidars) != have {
		return fmt.Errorf("%s has %d lidars, and the simulated robot has %d", told.Name, len(told.Lidars), have)
	}
	s.Config.Robot = told.Robot
	for i, lidar := range told.Lidars {
		mount := msgs.MountOf(lidar.Pose, lidar.UpsideDown)
		mount.Translation.Z = lidar.Z
		s.Bus.AddFilter(tf.Remount(sim.BaseFrame, fmt.Sprintf("lidar_%d", i), mount))
	}
	return nil
}
