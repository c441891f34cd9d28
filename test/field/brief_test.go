package field

import (
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

// The goal begins and ends between two looks of the driver's watchdog.
func TestFieldReport02AGoalThatLastsOneCommandEndsWithZero(t *testing.T) {
	r := rig.Start(t, trip(rig.Robot(t, "jackal"), vec(7, 0), room(-1, -2, 8, 2)...))
	user := r.Bus.Node("user")
	r.Run(1)
	r.Bus.Run(0.01)
	r.Send(r.Scenario.Goal)
	bus.Advertise(user, topics.Command).Publish(&msgs.Command{Header: msgs.HeaderAt(user.Now(), ""), Velocity: geom.Velocity{Speed: 0.1}})
	r.Bus.Run(0)
	if r.Commands[len(r.Commands)-1].Speed == 0 {
		t.Fatal("the command did not reach the base")
	}
	bus.Advertise(user, topics.CancelGoal).Publish(&msgs.Empty{})
	r.Run(0.1)
	if last := r.Commands[len(r.Commands)-1]; last.Velocity != (geom.Velocity{}) {
		t.Errorf("the base is left with %v", last.Velocity)
	}
}
