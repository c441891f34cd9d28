package pioneer_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/pioneer/emulator"
	"modnav/hardware/sim"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// teleoperate starts the named nodes, and returns the stick of a person who sends cmd_vel ten times a second.
func (b *bench) teleoperate(nodes ...string) *geom.Velocity {
	b.startBase()
	b.config.Base, b.config.TeleopTopic = b.base, topics.CmdVel.Name
	for _, name := range nodes {
		require.NoError(b, stack.Start(name, b.bus.Node(name), &b.config))
	}
	stick, out := &geom.Velocity{}, bus.Advertise(b.node, topics.CmdVel)
	b.node.Every(0.1, func() {
		if *stick != (geom.Velocity{}) {
			out.Publish(new(msgs.TwistOf(*stick)))
		}
	})
	b.pass(4)
	return stick
}

// wallAt is so far from the nose of a 3-DX at the origin.
func wallAt(gap float64) sim.Obstacle { return sim.Box(geom.Pose{X: 0.21 + gap + 0.05}, 0.1, 6) }

func TestTeleoperationIsGuardedAndCreepsWithoutFusion(t *testing.T) {
	for top, nodes := range map[float64][]string{0.7: stack.Names, 0.1: {"driver"}} {
		virtually(t, func(b *bench) {
			b.teleoperate(nodes...).Speed = 9
			fastest := 0.0
			for range 250 {
				b.pass(0.1)
				fastest = max(fastest, b.truth().Speed)
			}
			require.InDelta(b, top, fastest, 0.01, nodes)
			require.False(b, b.truth().Touched, nodes)
			require.InDelta(b, 1.9, b.truth().X, 0.1, nodes)
		}, wallAt(2))
	}
}

func TestTeleoperationEndsWithItsCommandsAndGivesWayToAGoal(t *testing.T) {
	virtually(t, func(b *bench) {
		stick := b.teleoperate(stack.Names...)
		for _, last := range []float64{0, math.NaN()} {
			stick.Speed = 0.2
			b.await(2, "motion", func() bool { return b.truth().Wanted.Speed == 0.2 })
			stick.Speed = last
			b.await(0.6, "a stop", func() bool { return b.truth().Wanted == geom.Velocity{} })
		}
		stick.Speed = -0.2
		goal := geom.Pose{X: 2}
		b.send(goal)
		b.checkArrival(goal, 20)
	})
}

func TestAPersonCanBackOffABumperButNotPushOn(t *testing.T) {
	for _, rearSonar := range []uint8{1, 0} {
		virtually(t, func(b *bench) {
			b.robot.With(func(r *emulator.Robot) { r.Config.RearSonar, r.RightAndFront = rearSonar, 1<<3 })
			stick := b.teleoperate(stack.Names...)
			stick.Speed = 0.3
			b.pass(2)
			require.Zero(b, b.truth().X)
			stick.Speed = -0.3
			b.pass(5)
			require.Less(b, b.truth().X, -0.3, "rear sonar %d", rearSonar)
			require.False(b, b.truth().Touched)
			if rearSonar == 0 {
				require.Greater(b, b.truth().X, -0.7, "unseen space is entered only at a creep")
			}
		}, wallAt(0.002))
	}
}

func TestAPersonCanDriveARobotWhoseLocaliserHasDied(t *testing.T) {
	virtually(t, func(b *bench) {
		b.config.MapFrame = "map"
		stick := b.teleoperate("fusion", "driver")
		bus.Advertise(b.node, topics.TF).Publish(&msgs.TFMessage{Transforms: []msgs.TransformStamped{
			{Header: msgs.HeaderAt(b.node.Now(), "map"), ChildFrameID: "odom", Transform: msgs.TransformOf(geom.Pose{})},
		}})
		b.pass(6)
		stick.Speed = 0.3
		b.await(3, "the speed asked for", func() bool { return b.truth().Wanted.Speed == 0.3 })
	})
}
