package localizer

import (
	"modnav/msgs"
	"modnav/pkg/ros/bus"
)

// serveNav2 answers what nav2_simple_commander and Nav2's rviz panel wait for. The localizer is never paused, since
// it would lose a robot that was driven by hand meanwhile.
func (l *localizer) serveNav2() {
	n := l.node
	bus.Serve(n, "reinitialize_global_localization", func(_ *msgs.EmptyRequest, reply func(*msgs.EmptyResponse)) {
		n.Log().Info("dropped the pose, as asked, to search the whole map")
		l.forget()
		reply(&msgs.EmptyResponse{})
	})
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
