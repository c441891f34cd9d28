package mission_test

import (
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

func TestNoArrivalIsClaimedWhileTheLocaliserDoubtsThePlace(t *testing.T) {
	r := newRig(t)
	statuses := bus.Advertise(r.node, topics.LocalizerStatus)
	r.bus.Run(1)
	statuses.Publish(&msgs.LocalizerStatus{Reason: "it was carried"})
	r.send(poseIn("odom", 2, 0))
	r.expect(1, msgs.MissionActive, "")
	r.expect(2, msgs.MissionGaveUp, "cannot tell whether it is at the goal: it was carried")
	r.send(poseIn("odom", 0, 0))
	r.bus.Run(1)
	statuses.Publish(&msgs.LocalizerStatus{})
	r.expect(2, msgs.MissionReached, "")
}
