package actions

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

var middle = geom.Pose{X: 5, Y: 3}

func TestSpinTurnsTheWayAskedAndAsFar(t *testing.T) {
	for _, robot := range []string{"turtlebot3", "jackal", "pioneer3", "mecanum"} {
		for _, angle := range []float32{1.57, -4, 7, 0.05, 0} {
			t.Run(fmt.Sprint(robot, angle), func(t *testing.T) {
				c := start(t, robot, middle, nil)
				before, _ := c.Body.Odometry()
				news := feedback[msgs.SpinFeedback](c, "spin")
				do[msgs.SpinResult](c, "spin", msgs.SpinGoal{TargetYaw: angle, TimeAllowance: msgs.DurationOf(15)}, succeeded)
				after, _ := c.Body.Odometry()
				require.InDelta(t, 0, geom.Wrap(after.Yaw-before.Yaw-float64(angle)), 0.035)
				require.InDelta(t, angle, c.turned(), 0.4, "truly")
				require.InDelta(t, angle, news.AngularDistanceTraveled, 0.15)
				require.Less(t, c.Body.Pose().Position().Dist(middle.Position()), 0.01)
			})
		}
	}
}

func TestStraightMovesKeepTheirHeadingAndSpeed(t *testing.T) {
	for _, robot := range []string{"turtlebot3", "jackal", "pioneer3", "car", "rough-service", "rough-turtlebot3"} {
		t.Run(robot, func(t *testing.T) {
			c := start(t, robot, middle, nil)
			// These are the defaults of Nav2's client.
			back := msgs.BackUpGoal{Target: msgs.Point{X: 0.15}, Speed: 0.025, TimeAllowance: msgs.DurationOf(10)}
			do[msgs.BackUpResult](c, "backup", back, succeeded)
			require.InDelta(t, middle.X-0.15, c.Body.Pose().X, 0.02)
			for _, command := range c.Commands {
				require.InDelta(t, -0.0125, command.Speed, 0.0126)
			}
			before, _ := c.Body.Odometry()
			do[msgs.DriveOnHeadingResult](c, "drive_on_heading", msgs.DriveOnHeadingGoal{Target: msgs.Point{X: 1}, Speed: 0.2}, succeeded)
			after, _ := c.Body.Odometry()
			require.InDelta(t, 1, after.Position().Dist(before.Position()), 0.02)
			require.InDelta(t, middle.X+0.85, c.Body.Pose().X, 0.1, "truly")
			require.InDelta(t, 0, c.turned(), 0.05)
		})
	}
}

func TestMovesStopShortOfWhatIsInTheWay(t *testing.T) {
	c := start(t, "service", middle, []sim.Obstacle{sim.Circle(geom.Vec{X: 4.2, Y: 3.1}, 0.05), sim.Circle(geom.Vec{X: 6, Y: 2.9}, 0.05)})
	back := do[msgs.BackUpResult](c, "backup", msgs.BackUpGoal{Target: msgs.Point{X: -1}, Speed: 0.3}, aborted)
	require.EqualValues(t, 714, back.ErrorCode)
	require.Contains(t, back.ErrorMsg, "no room")
	on := msgs.DriveOnHeadingGoal{Target: msgs.Point{X: 3}, Speed: 1, DisableCollisionChecks: true}
	require.EqualValues(t, 723, do[msgs.DriveOnHeadingResult](c, "drive_on_heading", on, aborted).ErrorCode)
	require.InDelta(t, middle.Y, c.Body.Pose().Y, 0.03, "it must not swerve")

	c = start(t, "jackal", middle, []sim.Obstacle{sim.Circle(geom.Vec{X: 5, Y: 3.33}, 0.05)})
	require.EqualValues(t, 703, do[msgs.SpinResult](c, "spin", msgs.SpinGoal{TargetYaw: 3}, aborted).ErrorCode)
}

func TestMovesEndOnTimeOrWhenCancelled(t *testing.T) {
	c := start(t, "turtlebot3", middle, nil)
	late := do[msgs.SpinResult](c, "spin", msgs.SpinGoal{TargetYaw: 100, TimeAllowance: msgs.DurationOf(2)}, aborted)
	require.EqualValues(t, 701, late.ErrorCode)
	require.InDelta(t, 2, late.TotalElapsedTime.Seconds(), 0.11)
	answer := send[msgs.BackUpResult](c, "backup", msgs.BackUpGoal{Target: msgs.Point{X: 1}, Speed: 0.1})
	c.Run(3)
	require.Negative(t, c.Speed())
	c.cancel("backup")
	c.Run(0.5)
	require.Equal(t, msgs.StatusCanceled, answer.Status)
	require.Zero(t, c.Speed())
}

// Between processes the two come by topics of their own, in either order.
func TestAGoalMayOvertakeItsCourse(t *testing.T) {
	var held *msgs.Route
	c := start(t, "turtlebot3", middle, nil, func(r *rig.Rig) {
		rig.Tamper(r, topics.Course, func(m *msgs.Route) bool {
			first := held == nil
			if first {
				held = new(*m)
			}
			return !first
		})
	})
	answer := send[msgs.SpinResult](c, "spin", msgs.SpinGoal{TargetYaw: 9})
	c.Run(0.15)
	bus.Advertise(c.node, topics.Course).Publish(held)
	c.Run(10)
	require.Equal(t, succeeded, answer.Status, answer.Result.ErrorMsg)
}

func TestALostRobotCanStillSpin(t *testing.T) {
	c := start(t, "turtlebot3", middle, nil)
	bus.Advertise(c.node, topics.LocalizerStatus).Publish(&msgs.LocalizerStatus{Lost: true, Reason: "the robot is lost"})
	c.Run(0.1)
	require.EqualValues(t, 102, c.follow(pathOf(middle, left), aborted).ErrorCode)
	do[msgs.SpinResult](c, "spin", msgs.SpinGoal{TargetYaw: 1}, succeeded)
}

func TestTeleopMayBeStamped(t *testing.T) {
	c := start(t, "mecanum", middle, nil, func(r *rig.Rig) { r.Config.StampedTeleop = true })
	send[msgs.AssistedTeleopResult](c, "assisted_teleop", msgs.AssistedTeleopGoal{})
	bus.Advertise(c.node, topics.TeleopStamped).Publish(&msgs.TwistStamped{Twist: msgs.TwistOf(geom.Velocity{Side: 0.2})})
	c.Run(2)
	require.InDelta(t, middle.Y+0.1, c.Body.Pose().Y, 0.03)
}

func TestMovesThatMakeNoSenseAreRefused(t *testing.T) {
	c, nan := start(t, "car", middle, nil), math.NaN()
	for words, goal := range map[string]msgs.DriveOnHeadingGoal{
		"y and z":         {Target: msgs.Point{X: 1, Y: 1}, Speed: 0.1},
		"different signs": {Target: msgs.Point{X: 1}, Speed: -0.1},
		"speed is 0 ":     {Target: msgs.Point{X: 1}},
		"speed is NaN":    {Target: msgs.Point{X: 1}, Speed: float32(nan)},
		"NaN m away":      {Target: msgs.Point{X: nan}, Speed: 0.1},
	} {
		result := do[msgs.DriveOnHeadingResult](c, "drive_on_heading", goal, aborted)
		require.Contains(t, result.ErrorMsg, words)
		require.EqualValues(t, 724, result.ErrorCode)
	}
	require.Contains(t, do[msgs.SpinResult](c, "spin", msgs.SpinGoal{TargetYaw: 1}, aborted).ErrorMsg, "min_turn_radius")
	require.Equal(t, middle, c.Body.Pose())

	c = start(t, "turtlebot3", middle, nil, func(r *rig.Rig) { r.Config.Method = nodes.MNN })
	require.Contains(t, do[msgs.SpinResult](c, "spin", msgs.SpinGoal{TargetYaw: 1}, aborted).ErrorMsg, "use the method full")
	require.Contains(t, do[msgs.SmoothPathResult](c, "smooth_path", msgs.SmoothPathGoal{}, aborted).ErrorMsg, "use the method full")
}

func TestTeleopIsObeyedShortOfAWallAndOnlyWhileItLasts(t *testing.T) {
	c := start(t, "service", middle, nil)
	joystick := bus.Advertise(c.node, topics.Teleop)
	push := func(v geom.Velocity, seconds int) {
		for range 10 * seconds {
			joystick.Publish(new(msgs.TwistOf(v)))
			c.Run(0.1)
		}
	}
	push(geom.Velocity{Speed: 0.5}, 1)
	require.Equal(t, middle, c.Body.Pose(), "before the action")
	answer := send[msgs.AssistedTeleopResult](c, "assisted_teleop", msgs.AssistedTeleopGoal{})
	push(geom.Velocity{Speed: 0.5}, 1)
	require.InDelta(t, 0.5, c.Speed(), 0.01)
	c.Run(1.5)
	require.Zero(t, c.Speed(), "with the joystick silent")
	push(geom.Velocity{Speed: 5}, 30)
	require.InDelta(t, 0.05, c.Body.Clearance(1), 0.04)
	push(geom.Velocity{TurnRate: math.NaN()}, 1)
	push(geom.Velocity{TurnRate: 0.5}, 2)
	require.InDelta(t, 0.9, c.turned(), 0.15)
	bus.Advertise(c.node, topics.PreemptTeleop).Publish(&msgs.Empty{})
	c.Run(0.1)
	require.Equal(t, succeeded, answer.Status)
	timed := msgs.AssistedTeleopGoal{TimeAllowance: msgs.DurationOf(1)}
	require.EqualValues(t, 731, do[msgs.AssistedTeleopResult](c, "assisted_teleop", timed, aborted).ErrorCode)
}
