package gazebo

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/ros/tf"
)

func TestMountsAreThoseOfTheBuiltInSimulator(t *testing.T) {
	s := &sim.Scenario{Robot: builtIn(t, "nomad200")}
	s.Robot.Lidars = builtIn(t, "jackal").Lidars
	s.Robot.Lidars[0].UpsideDown, s.Robot.Lidars[0].Pose.Yaw = true, 1
	theirs, ours := inproc.New(1, nil), inproc.New(1, nil)
	want, got := tf.Listen(theirs.Node("test")), tf.Listen(ours.Node("test"))
	sim.Start(theirs.Node("base"), sim.NewBody(s, 1))
	Start(ours.Node("gazebo"), s)
	theirs.Run(0)
	ours.Run(0)
	require.Len(t, sensorsOf(&s.Robot), 33)
	for _, sensor := range sensorsOf(&s.Robot) {
		a, _, okA := want.Lookup(sim.BaseFrame, sensor.Frame, 0)
		b, _, okB := got.Lookup(sim.BaseFrame, sensor.Frame, 0)
		require.True(t, okA && okB, sensor.Frame)
		assert.Equal(t, a.Planar(), b.Planar(), sensor.Frame)
		assert.Equal(t, a.Shadow(geom.Unit(1)), b.Shadow(geom.Unit(1)), sensor.Frame)
	}
}

func TestAMoverWaitsForTheGoalAndThenKeepsToItsPath(t *testing.T) {
	const goalAt, step, delay = 3.0, 0.005, 0.02
	walker := sim.Obstacle{Shape: geom.Disc(0.3), Path: []geom.Vec{{X: 1}, {X: 3}, {X: 3, Y: 1}}, Speed: 1, From: 1, Until: 30}
	s := &sim.Scenario{Obstacles: []sim.Obstacle{sim.Circle(geom.Vec{}, 1), walker}}
	m, b := moversOf(s)[0], inproc.New(1, nil)
	Start(b.Node("gazebo"), s)
	world, at := b.Node("world"), m.At(0)
	var v msgs.Vector3
	bus.Subscribe(world, m.commands(), func(c *msgs.Twist) {
		wanted := c.Linear
		world.AfterWork(delay, func() { v = wanted })
	})
	poses, goals := bus.Advertise(world, moverPoses), bus.Advertise(world, topics.Goal)
	for i := range int(35 / step) {
		now := float64(i)*step - goalAt
		if i%10 == 0 {
			seen := msgs.Odometry{Header: msgs.HeaderAt(b.Now(), "world"), ChildFrameID: m.Name}
			seen.Pose.Pose.Position = at
			goals.Publish(&msgs.Goal{Active: now >= 0})
			poses.Publish(&seen)
		}
		require.Less(t, walker.Position(now).Dist(geom.Vec{X: at.X, Y: at.Y}), 0.05, "at %g s", now)
		if walker.Exists(now-0.2) == walker.Exists(now+moverPeriod) {
			require.Equal(t, walker.Exists(now), at.Z+lowWall > beamHeight, "at %g s", now)
		}
		b.Run(step)
		at = msgs.Point{X: at.X + v.X*step, Y: at.Y + v.Y*step, Z: at.Z + v.Z*step}
	}
}

func TestWithoutAMapTheGoalIsSeenFromTheStart(t *testing.T) {
	s := &sim.Scenario{Start: geom.Pose{X: 1, Y: 2, Yaw: math.Pi / 2}, Goal: sim.Goal{Pose: geom.Pose{X: 0, Y: 5}, HasYaw: true}}
	goal, frame := Goal(s)
	assert.Equal(t, "odom", frame)
	assert.InDeltaSlice(t, []float64{3, 1, -math.Pi / 2}, []float64{goal.X, goal.Y, goal.Yaw}, 1e-9)

	s.Map = &grid.Map{}
	goal, frame = Goal(s)
	assert.Equal(t, "map", frame)
	assert.Equal(t, s.Goal, goal)
}
