package mapper_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes/mapper"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus/inproc"
	"modnav/test/rig"
)

func begin(t *testing.T, robot string, saving mapper.Saving) *rig.Alone {
	a := rig.NewAlone(t, robot)
	require.NoError(t, mapper.Start(a.Node("mapper"), &a.Settings, saving))
	a.Embody(&sim.Scenario{Robot: rig.Robot(t, robot), Obstacles: append(rig.Enclosure(-1.5, -1.5, 2.5, 2), sim.Circle(geom.Vec{X: 1, Y: 1}, 0.2))})
	return a
}

func requireRoom(t *testing.T, m *grid.Map) {
	t.Helper()
	require.Equal(t, grid.Free, m.At(m.Cell(geom.Vec{X: 1.5})))
	require.Equal(t, grid.Unknown, m.At(m.Cell(geom.Vec{X: 1, Y: 1})), "inside the post")
	x := 1.5
	for m.At(m.Cell(geom.Vec{X: x})) == grid.Free {
		x += 0.01
	}
	require.Equal(t, grid.Occupied, m.At(m.Cell(geom.Vec{X: x})))
	require.InDelta(t, 2.45, x, 0.07)
}

func TestTheMapShowsTheRoom(t *testing.T) {
	a := begin(t, "turtlebot3", mapper.Saving{})
	maps := rig.Hear(a, topics.Map)
	a.Drive(geom.Velocity{Speed: 0.2}, 3)
	m, err := maps.Latest.Map()
	require.NoError(t, err)
	requireRoom(t, m)
}

func TestWheelsThatOverstateAreCorrected(t *testing.T) {
	a := begin(t, "turtlebot3", mapper.Saving{})
	a.AddFilter(func(from string, _ topics.Channel, message any) bool {
		switch m := message.(type) {
		case *msgs.Odometry:
			m.Pose.Pose.Position.X *= 1.15
		case *msgs.TFMessage:
			if first := &m.Transforms[0]; from == "base" && first.ChildFrameID == sim.BaseFrame {
				first.Transform.Translation.X *= 1.15
			}
		}
		return true
	})
	a.Drive(geom.Velocity{Speed: 0.2}, 8)
	a.Drive(geom.Velocity{}, 1.5)
	pose, located := a.OnMap()
	require.True(t, located)
	require.Greater(t, a.Body.Pose().X, 1.4)
	require.InDelta(t, a.Body.Pose().X, pose.X, 0.05)
}

func TestSonarHasTheTransformAndNoMap(t *testing.T) {
	a := begin(t, "pioneer3", mapper.Saving{})
	maps := rig.Hear(a, topics.Map)
	a.Drive(geom.Velocity{Speed: 0.3}, 2)
	pose, located := a.OnMap()
	odometry, _ := a.Body.Odometry()
	require.True(t, located)
	require.InDelta(t, odometry.X, pose.X, 0.01)
	require.Zero(t, maps.Count)
}

func TestItStandsBackForAnotherLocaliser(t *testing.T) {
	a := begin(t, "turtlebot3", mapper.Saving{})
	a.Run(0.5)
	rig.Say(a, topics.TF, msgs.TFMessage{Transforms: []msgs.TransformStamped{
		{Header: msgs.HeaderAt(a.Now()+1, "map"), ChildFrameID: "odom", Transform: msgs.TransformOf(geom.Pose{})},
	}})
	a.Run(0.2)
	a.AddFilter(func(from string, c topics.Channel, _ any) bool {
		require.NotEqual(t, "mapper", from, "it published on %s", c.Name)
		return true
	})
	a.Run(1)
	require.Contains(t, a.Log.String(), "someone else publishes")
}

func TestTheMapIsSavedWhenAskedAndAtTheEnd(t *testing.T) {
	var saved []string
	keep := func(name string, m *grid.Map) (string, error) {
		requireRoom(t, m)
		saved = append(saved, name)
		return name, nil
	}
	a := begin(t, "turtlebot3", mapper.Saving{
		Save: func(name, format string, m *grid.Map) (string, error) {
			if name == "full" {
				return "", errors.New("the disk is full")
			}
			return keep(name+"."+format, m)
		},
		AtEnd: func(m *grid.Map) (string, error) { return keep("end", m) },
	})
	ask := func(name string) (done bool) {
		request := &msgs.SaveMapRequest{MapURL: name}
		require.NoError(t, inproc.Call(a.Bus, "map_saver/save_map", request, func(r *msgs.SaveMapResponse) { done = r.Result }))
		return done
	}
	require.False(t, ask("early"), "there is no map yet")
	a.Drive(geom.Velocity{Speed: 0.2}, 3)
	require.True(t, ask("file://lab"))
	require.False(t, ask(""))
	require.False(t, ask("full"))
	require.Contains(t, a.Log.String(), "the disk is full")
	a.Shutdown()
	require.Equal(t, []string{"lab.pgm", "end"}, saved)
}
