package gzrun

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/gazebo"
	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

// A script plays Gazebo and the stack: once there is a goal, the robot slides along x at 1 m/s, past a post at 2 m.
type script struct {
	fault               string
	touchAt, loseAt     int // steps after the goal; 0 is never
	silent, stallsAtTwo bool
}

func (c script) play() (result *runner.Result, err error) {
	s := &sim.Scenario{
		Robot: robots.Spec{Robot: robot.Robot{Footprint: geom.Disc(0.2), MaxSpeed: 1}}, Start: geom.Pose{X: 1}, TimeLimit: 10, ReferenceLength: 3,
		Goal: sim.Goal{Pose: geom.Pose{X: 4}, Tolerance: 0.51}, Obstacles: []sim.Obstacle{sim.Circle(geom.Vec{X: 2, Y: 0.5}, 0.1)},
	}
	b := inproc.New(1, nil)
	referee(b.Node("referee"), s, func(r *runner.Result, e error) { result, err = r, e })
	n, going, steps := b.Node("gazebo"), false, 0
	bus.Subscribe(n, topics.GoalPose, func(m *msgs.PoseStamped) { going = m.Pose.Position.X == 3 })
	status, truth, touched := bus.Advertise(n, topics.DriverStatus), bus.Advertise(n, gazebo.Truth), bus.Advertise(n, gazebo.Touched)
	n.Every(0.02, func() {
		status.Publish(&msgs.DriverStatus{Fault: c.fault})
		if going {
			steps++
		}
		if going && steps == c.touchAt {
			touched.Publish(&msgs.Empty{})
		}
		if c.silent || going && steps == c.loseAt || c.stallsAtTwo && steps > 100 {
			return
		}
		m := msgs.Odometry{Header: msgs.HeaderAt(n.Now(), "world")}
		m.Pose.Pose = msgs.PoseOf(geom.Pose{X: 1 + 0.02*float64(steps)})
		truth.Publish(&m)
	})
	b.Run(2 * patience)
	return result, err
}

func TestARunIsTimedAndTracedFromTheGoal(t *testing.T) {
	r, err := script{}.play()
	require.NoError(t, err)
	assert.Equal(t, runner.Reached, r.Outcome)
	assert.Equal(t, 2.5, r.Time)
	assert.Equal(t, 0.5, r.Score)
	assert.InDelta(t, 0.2, r.LeastClearance, 1e-9)
	require.Len(t, r.Trace, 126)
	assert.Equal(t, runner.Sample{Pose: geom.Pose{X: 1}}, r.Trace[0])
}

func TestContactIsGazebosToReport(t *testing.T) {
	r, err := script{touchAt: 10}.play()
	require.NoError(t, err)
	assert.Equal(t, runner.Collided, r.Outcome)
	assert.Equal(t, 0.2, r.Time)
}

func TestABrokenRunIsAnErrorAndNoOutcome(t *testing.T) {
	for want, c := range map[string]script{
		"nothing came from Gazebo":           {silent: true},
		"ready in Gazebo: no scans":          {fault: "no scans"},
		"pose for 0.60 s after the goal was": {loseAt: 30},
		"stood still from 2.00 s":            {stallsAtTwo: true},
	} {
		r, err := c.play()
		assert.Nil(t, r, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestAProgramThatEndsTakesTheOthersWithIt(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell to stand in for the programs")
	}
	for want, failing := range map[string]program{
		`bridge ended early (exit status 3), saying "no display"`: {
			name: "bridge", path: "sh", arguments: []string{"-c", `printf 'hello\n\033[1;31mno display\033[0m\n'; exit 3`}, stop: os.Kill,
		},
		"Gazebo did not start; is it installed?": {name: "Gazebo", path: "./absent"},
	} {
		ctx, end := context.WithCancelCause(t.Context())
		startAll(ctx, end, []program{{name: "patient", path: "sleep", arguments: []string{"1000"}, stop: os.Interrupt}, failing}, t.TempDir(), "A=1")()
		end(errors.New("nothing ended"))
		assert.ErrorContains(t, context.Cause(ctx), want)
	}
}

func TestAMissingBridgeNamesItsPackage(t *testing.T) {
	t.Setenv("AMENT_PREFIX_PATH", t.TempDir())
	t.Setenv("ROS_DISTRO", "jazzy")
	_, err := findBridge()
	assert.ErrorContains(t, err, "install ros-jazzy-ros-gz")
}
