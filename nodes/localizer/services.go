package localizer

import (
	"modnav/msgs"
	"modnav/pkg/ros/bus"
)

// serveNav2 answers what nav2_simple_commander and Nav2's rviz panel wait for. The localizer is never paused, since
// it would lose a robot that was driven by hand meanwhile.
func serveNav2(n bus.Node) {
	bus.Serve(n, "amcl/get_state", func(_ *msgs.GetStateRequest, reply func(*msgs.GetStateResponse)) {
		reply(&msgs.GetStateResponse{CurrentState: msgs.LifecycleActive})
	})
	const manager = "lifecycle_manager_localization"
	bus.Serve(n, manager+"/is_active", func(_ *msgs.TriggerRequest, reply func(*msgs.TriggerResponse)) {
		reply(&msgs.TriggerResponse{Success: true})
	})
	bus.Serve(n, manager+"/manage_nodes", func(_ *msgs.ManageLifecycleNodesRequest, reply func(*msgs.ManageLifecycleNodesResponse)) {
		reply(&msgs.ManageLifecycleNodesResponse{Success: true})
	})
}
