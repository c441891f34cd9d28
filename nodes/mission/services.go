package mission

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

// serveNav2 answers what nav2_simple_commander and Nav2's rviz panel wait for, under the names of Nav2's nodes.
func (m *mission) serveNav2() {
	m.serveNavigation()
	m.serveFollowPath()
	m.serveMoves()
	m.serveTeleop()
	m.serveDocking()
	m.refuseTheRest()
	bus.Serve(m.node, "bt_navigator/get_state", m.getState)
	if m.settings.NoLocalizer {
		bus.Subscribe(m.node, topics.InitialPose, m.answerForAMCL)
	}
	if m.settings.Mapping { // our mapper stands in for whichever of these a script waits for
		bus.Serve(m.node, "amcl/get_state", m.getState)
		bus.Serve(m.node, "slam_toolbox/get_state", m.getState)
	}
	bus.Serve(m.node, "lifecycle_manager_navigation/is_active", func(_ *msgs.TriggerRequest, reply func(*msgs.TriggerResponse)) {
		reply(&msgs.TriggerResponse{Success: !m.paused})
	})
	bus.Serve(m.node, "lifecycle_manager_navigation/manage_nodes", m.manage)
	for _, name := range []string{"local_costmap/clear_entirely_local_costmap", "global_costmap/clear_entirely_global_costmap"} {
		bus.Serve(m.node, name, func(_ *msgs.ClearEntireCostmapRequest, reply func(*msgs.ClearEntireCostmapResponse)) {
			m.rechecks.Publish(&msgs.Recheck{Doubt: true})
			reply(&msgs.ClearEntireCostmapResponse{Success: true})
		})
	}
}

func (m *mission) getState(_ *msgs.GetStateRequest, reply func(*msgs.GetStateResponse)) {
	state := msgs.LifecycleActive
	if m.paused {
		state = msgs.LifecycleInactive
	}
	reply(&msgs.GetStateResponse{CurrentState: state})
}

func (m *mission) manage(r *msgs.ManageLifecycleNodesRequest, reply func(*msgs.ManageLifecycleNodesResponse)) {
	known := true
	switch r.Command {
	case msgs.ManageStartup, msgs.ManageResume:
		m.paused = false
	case msgs.ManagePause, msgs.ManageReset, msgs.ManageShutdown, msgs.ManageCleanup:
		m.paused = true
		m.node.Log().Warn(pausedReason)
		m.end(outcome{cause: interrupted, reason: "navigation was paused"})
	case msgs.ManageConfigure:
	default:
		known = false
	}
	reply(&msgs.ManageLifecycleNodesResponse{Success: known})
}

const pausedReason = "navigation is paused: send STARTUP or RESUME to lifecycle_manager_navigation/manage_nodes"

func (m *mission) accepting() bool {
	if m.paused {
		m.node.Log().Warn("refused a goal: " + pausedReason)
	}
	return !m.paused
}
