package actions

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/action"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/test/rig"
)

// room is 8 m by 6 m, with a cupboard in one corner and a partition that stands out from the lower wall.
func room() *grid.Map {
	return rig.FloorPlan(8, 6, geom.Pose{}, func(x, y float64) bool {
		return rig.Within(x, 0.2, 7.8) && rig.Within(y, 0.2, 5.8) && (x > 1.2 || y < 4.8) && (!rig.Within(x, 3, 3.2) || y > 1.5)
	})
}

// A client asks a robot for actions.
type client struct {
	*rig.Rig
	t    *testing.T
	node bus.Node
	sent uint8
}

func start(t *testing.T, robot string, pose geom.Pose, obstacles []sim.Obstacle, prepare ...func(*rig.Rig)) *client {
	t.Helper()
	r := rig.Start(t, &sim.Scenario{
		Robot: rig.Robot(t, robot), Map: room(), Start: pose, Obstacles: obstacles, Goal: sim.Goal{Tolerance: 0.25},
	}, prepare...)
	r.Run(1)
	return &client{Rig: r, t: t, node: r.Bus.Node("client")}
}

// send returns a place that holds the goal's result once there is one.
func send[Result, Goal any](c *client, name string, goal Goal) *msgs.GetResultResponse[Result] {
	c.t.Helper()
	c.sent++
	id, answer := msgs.UUID{UUID: [16]uint8{c.sent}}, new(msgs.GetResultResponse[Result])
	require.NoError(c.t, inproc.Call(c.Bus, name+"/_action/send_goal", &msgs.SendGoalRequest[Goal]{GoalID: id, Goal: goal},
		func(r *msgs.SendGoalResponse[Goal]) { require.True(c.t, r.Accepted) }))
	require.NoError(c.t, inproc.Call(c.Bus, name+"/_action/get_result", &msgs.GetResultRequest[Result]{GoalID: id},
		func(r *msgs.GetResultResponse[Result]) { bus.Copy(answer, r) }))
	return answer
}

// do runs an action to its end, which must have the given status.
func do[Result, Goal any](c *client, name string, goal Goal, status int8) Result {
	c.t.Helper()
	answer := send[Result](c, name, goal)
	c.Await(120, name+" to end", func() bool { return answer.Status != msgs.StatusUnknown })
	require.Equal(c.t, status, answer.Status, "%+v", answer.Result)
	return answer.Result
}

func feedback[F any](c *client, name string) *F {
	latest := new(F)
	bus.Subscribe(c.node, action.FeedbackTopic[F](name), func(m *msgs.FeedbackMessage[F]) { *latest = m.Feedback })
	return latest
}

func (c *client) cancel(name string) {
	require.NoError(c.t, inproc.Call(c.Bus, name+"/_action/cancel_goal", &msgs.CancelGoalRequest{}, func(*msgs.CancelGoalResponse) {}))
}

// turned is the true turn since the start, with whole ones counted.
func (c *client) turned() (angle float64) {
	for i := 1; i < len(c.Trace); i++ {
		angle += geom.Wrap(c.Trace[i].Pose.Yaw - c.Trace[i-1].Pose.Yaw)
	}
	return angle
}

func onMap(pose geom.Pose) msgs.PoseStamped {
	return msgs.PoseStamped{Header: msgs.Header{FrameID: "map"}, Pose: msgs.PoseOf(pose)}
}

func pathOf(poses ...geom.Pose) (path msgs.Path) {
	for _, pose := range poses {
		path.Poses = append(path.Poses, onMap(pose))
	}
	return path
}

const (
	succeeded = msgs.StatusSucceeded
	aborted   = msgs.StatusAborted
)
