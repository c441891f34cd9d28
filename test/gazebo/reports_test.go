// Package gazebo_test holds the stack to the habits of Gazebo's sensors, with no Gazebo. test_gazebo.py uses the real one.
package gazebo_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

func load(t *testing.T, name string) *sim.Scenario {
	t.Helper()
	s, err := scenarios.Finder{}.Scenario(name)
	require.NoError(t, err)
	return s
}

func TestFieldReport27AScopedFrameIsNamedWithTheKnownOnes(t *testing.T) {
	const scoped = "diff_drive/lidar_link/gpu_lidar"
	result, err := runner.Run(load(t, "demo"), runner.Options{Prepare: func(s *runner.Session) error {
		n, renamed := s.Bus.Node("bridge"), topics.Scan.Named("lidar")
		s.Config.ScanTopics = []string{renamed.Name}
		out := bus.Advertise(n, renamed)
		bus.Subscribe(n, topics.Scan, func(m *msgs.LaserScan) {
			scan := *m
			scan.Header.FrameID = scoped
			out.Publish(&scan)
		})
		return nil
	}})
	require.NoError(t, err)
	assert.Equal(t, runner.GaveUp, result.Outcome)
	assert.Zero(t, result.Length)
	assert.Contains(t, result.Reason, scoped)
	assert.Contains(t, result.Reason, "base_link, lidar_0, map, odom")
}

// A slow simulation has brief faults, and a goal may come during one.
func TestARobotThatStoodIdleIsNotCalledBlocked(t *testing.T) {
	scenario := load(t, "demo")
	s, err := runner.Start(scenario, runner.Options{})
	require.NoError(t, err)
	defer s.Close()
	late := s.Bus.Now() + 3.1
	s.Bus.AddFilter(func(_ string, c topics.Channel, _ any) bool { return c.Name != topics.Scan.Name || s.Bus.Now() > late })
	s.Bus.AddFilter(func(_ string, _ topics.Channel, message any) bool {
		if status, ok := message.(*msgs.DriverStatus); ok {
			assert.False(t, status.Blocked)
		}
		return true
	})
	s.Bus.Run(3)
	assert.Positive(t, s.Drive(scenario.Goal, 1).Length)
}
