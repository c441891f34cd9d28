package mission_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

func withoutOurLocalizer(s *nodes.Settings) { s.NoLocalizer = true }

func (r *rig) amclAnswers() bool {
	return inproc.Call(r.bus, "amcl/get_state", &msgs.GetStateRequest{}, func(*msgs.GetStateResponse) {}) == nil
}

func TestFieldReport22AnotherLocaliserEndsTheWaitForAMCL(t *testing.T) {
	r := newRig(t, withoutOurLocalizer)
	var heard []msgs.PoseWithCovarianceStamped
	bus.Subscribe(r.node, topics.AMCLPose, func(p *msgs.PoseWithCovarianceStamped) { heard = append(heard, *p) })
	r.bus.Run(4)
	require.True(t, r.amclAnswers())
	bus.Advertise(r.node, topics.InitialPose).Publish(&msgs.PoseWithCovarianceStamped{})
	r.bus.Run(1)
	require.Len(t, heard, 1)
	require.InDelta(t, odomInMap.X, heard[0].Pose.Pose.Position.X, 1e-9)
	require.Negative(t, r.status.PoseError, "it is still unknown")
}

func TestARealAMCLIsLeftToAnswer(t *testing.T) {
	r := newRig(t, withoutOurLocalizer)
	frames := r.frames
	r.frames = nil
	r.bus.Run(60) // while it waits for a first pose
	require.False(t, r.amclAnswers())
	r.frames = frames
	r.bus.Run(1)
	bus.Advertise(r.node, topics.AMCLPose).Publish(&msgs.PoseWithCovarianceStamped{})
	r.bus.Run(60)
	require.False(t, r.amclAnswers())
}
