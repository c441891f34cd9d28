package mission

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/localization/matching"
	"modnav/pkg/ros/bus"
)

// amclWait is for how long the robot must have been located, with nothing on amcl_pose, before there is taken to be no AMCL.
const amclWait = 3.0

// An amclStandIn answers what nav2_simple_commander asks of AMCL, where something else locates the robot. AMCL speaks on
// amcl_pose whenever it first publishes its transform, so a real one is heard before the stand-in begins.
type amclStandIn struct {
	located float64 // for how long
	poses   bus.Publisher[msgs.PoseWithCovarianceStamped]
	said    msgs.PoseWithCovarianceStamped
}

func (m *mission) watchForAMCL() {
	s := &m.amclStandIn
	if !m.settings.NoLocalizer || m.localised || s.poses.Outlet != nil || !m.locate() {
		return
	}
	s.located += period
	if s.located < amclWait {
		return
	}
	if !m.settings.Mapping {
		bus.Serve(m.node, "amcl/get_state", m.getState)
	}
	s.poses = bus.Advertise(m.node, topics.AMCLPose)
}

// answerForAMCL gives the pose to a client that sends one until it is answered.
func (m *mission) answerForAMCL(*msgs.PoseWithCovarianceStamped) {
	if s := &m.amclStandIn; s.poses.Outlet != nil && !m.localised && m.locate() {
		s.said.Header = msgs.HeaderAt(m.node.Now(), m.settings.MapFrame)
		s.said.Pose = msgs.EstimateOf(m.pose, matching.Matrix{})
		s.poses.Publish(&s.said)
	}
}
