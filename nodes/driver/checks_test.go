package driver_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/scenarios"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

// A trial is a rig whose nodes are told of another robot than the one that they drive.
type trial struct {
	*rig.Rig
	diagnosis string // the driver's latest on /diagnostics
}

func start(t *testing.T, s *sim.Scenario, spoil func(truth *robots.Spec), prepare ...func(*rig.Rig)) *trial {
	t.Helper()
	told, x := s.Robot, &trial{}
	s.Robot.Lidars = slices.Clone(told.Lidars)
	spoil(&s.Robot)
	x.Rig = rig.Start(t, s, append(prepare, func(r *rig.Rig) {
		require.NoError(t, r.Describe(&told))
		rig.Watch(r, topics.Diagnostics, func(m *msgs.DiagnosticArray) {
			if m.Status[0].Name == "modnav: driver" {
				x.diagnosis = m.Status[0].Message
			}
		})
	})...)
	return x
}

func (x *trial) driven() (length float64) {
	for i := 1; i < len(x.Trace); i++ {
		length += x.Trace[i].Pose.Position().Dist(x.Trace[i-1].Pose.Position())
	}
	return length
}

func (x *trial) says(t *testing.T, words string) {
	t.Helper()
	assert.Contains(t, x.Driver.Mismatch, words)
	assert.Contains(t, x.diagnosis, words)
	assert.Contains(t, x.Mission.Reason+x.Mission.Warning, words)
	assert.Contains(t, x.Log.String(), words)
}

// hall has its goal 0.6 m short of the far wall.
func hall(t *testing.T, robot string, length float64) *sim.Scenario {
	r := rig.Robot(t, robot)
	wall := length + r.Footprint.Reach() + 0.6
	obstacles := sim.Walls(0.1, geom.Vec{X: -3, Y: 3}, geom.Vec{X: wall, Y: 3}, geom.Vec{X: wall, Y: -3}, geom.Vec{X: -3, Y: -3}, geom.Vec{X: -3, Y: 3})
	obstacles = append(obstacles, sim.Box(geom.Pose{X: 1, Y: 2.4, Yaw: 0.4}, 0.8, 0.5), sim.Box(geom.Pose{X: 3, Y: -2.5}, 0.6, 0.6))
	return &sim.Scenario{Robot: r, Obstacles: obstacles, Goal: sim.Goal{Pose: geom.Pose{X: length, Yaw: 1.5}, HasYaw: true, Tolerance: 0.3}, TimeLimit: 90}
}

func offices(t *testing.T, robot string) *sim.Scenario {
	s, err := scenarios.Finder{Seed: 1, Robot: new(rig.Robot(t, robot))}.Scenario("offices/000")
	require.NoError(t, err)
	return s
}

func TestALidarThatIsMountedWronglyStopsTheRobot(t *testing.T) {
	for _, fault := range []struct {
		yaw        float64
		upsideDown bool
		words      string
	}{{math.Pi / 6, false, "° to the left"}, {math.Pi, false, "turned 1"}, {0, true, "the other way up"}} {
		for _, s := range []*sim.Scenario{hall(t, "rough-jackal", 5), hall(t, "mecanum", 5), offices(t, "rough-service"), offices(t, "rough-turtlebot3")} {
			t.Run(fmt.Sprint(s.Robot.Name, " ", fault.words), func(t *testing.T) {
				x := start(t, s, func(r *robots.Spec) { r.Lidars[0].Pose.Yaw, r.Lidars[0].UpsideDown = fault.yaw, fault.upsideDown })
				x.Send(s.Goal)
				x.GiveUp(60, "lidar_0 is not mounted as tf says")
				x.Run(2.5)
				t.Logf("after %.1f m: %s", x.driven(), x.Mission.Reason)
				x.says(t, fault.words)
				assert.Less(t, x.Body.Velocity().Linear().Len(), 0.01)
				if s.Map != nil || !fault.upsideDown { // which only a turn shows
					assert.Less(t, x.driven(), 3.0)
				}
			})
		}
	}
}

func TestAMendedTransformLetsItDriveAgain(t *testing.T) {
	s, mended := hall(t, "rough-service", 5), false
	s.Robot.Lidars[0].Pose.Yaw = 0.5
	r := rig.Start(t, s, func(r *rig.Rig) {
		rig.Tamper(r, topics.TFStatic, func(m *msgs.TFMessage) bool {
			if !mended {
				m.Transforms[0].Transform = msgs.TransformOf(geom.Pose{})
			}
			return true
		})
	})
	r.Send(s.Goal)
	r.GiveUp(10, "is not mounted")
	r.Send(s.Goal)
	r.GiveUp(1, "is not mounted")

	mended = true
	bus.Advertise(r.Bus.Node("user"), topics.TFStatic).Publish(&msgs.TFMessage{Transforms: []msgs.TransformStamped{{
		Header: msgs.Header{FrameID: sim.BaseFrame}, ChildFrameID: "lidar_0", Transform: msgs.TransformOf(s.Robot.Lidars[0].Pose),
	}}})
	r.Await(2, "the fault to clear", func() bool { return r.Driver.Fault == "" && r.Driver.Mismatch == "" })
}

func TestASlowBaseIsAllowedForAndStillArrives(t *testing.T) {
	for _, fault := range []struct {
		name, words string
		spoil       func(*robots.Spec)
	}{
		{"a third of the braking", "max_acceleration", func(r *robots.Spec) { r.MaxAcceleration /= 3 }},
		{"a fifth of the braking", "max_acceleration", func(r *robots.Spec) { r.MaxAcceleration /= 5 }},
		{"a long delay", "command_delay", func(r *robots.Spec) { r.CommandDelay += 0.3 }},
	} {
		for _, robot := range []string{"rough-jackal", "rough-service", "rough-pioneer3", "car"} {
			t.Run(robot+" with "+fault.name, func(t *testing.T) {
				s := hall(t, robot, 5)
				s.Goal.HasYaw = robot != "car"
				x := start(t, s, fault.spoil)
				x.Send(s.Goal)
				x.Await(10, "the limits to be lowered", func() bool { return x.Driver.Limits != msgs.Limits{} })
				assert.Less(t, x.driven(), 2.0)
				found := x.driven()
				x.Arrive(s.TimeLimit, s.Goal)
				t.Logf("after %.1f m, and arrived in %.1f s: %s", found, x.Time(), x.Driver.Mismatch)
				x.says(t, fault.words)
				assert.Equal(t, 1, strings.Count(x.Log.String(), `msg="the base `), "it is logged once")
				limited := x.Driver.Limits.Lowered(x.Config.Robot)
				assert.InEpsilon(t, s.Robot.StoppingDistance(limited.MaxSpeed), limited.StoppingDistance(limited.MaxSpeed), 0.25)
			})
		}
	}
}

// The controller is out of the way, so this is the guard's own doing.
func TestTheGuardBrakesAWeakBaseInTime(t *testing.T) {
	s := hall(t, "rough-jackal", 6)
	s.Goal.X, s.Goal.Y = -2, 0 // never reached
	x := start(t, s, func(r *robots.Spec) { r.MaxAcceleration /= 3 }, func(r *rig.Rig) {
		rig.Tamper(r, topics.Command, func(m *msgs.Command) bool {
			m.Velocity = geom.Velocity{Speed: 2}
			return true
		})
	})
	x.Send(s.Goal)
	x.Run(12)
	assert.Less(t, x.Body.Clearance(1), 0.3, "it drove up to the wall")
}

func TestMishapsAreNotTakenForMistakes(t *testing.T) {
	for name, mishap := range map[string]func(r *rig.Rig, during func() bool){
		"the motors are off": func(r *rig.Rig, during func() bool) {
			rig.Tamper(r, topics.CmdVel, func(m *msgs.Twist) bool {
				if during() {
					*m = msgs.Twist{}
				}
				return true
			})
		},
		"the commands are lost": func(r *rig.Rig, during func() bool) {
			rig.Tamper(r, topics.CmdVel, func(*msgs.Twist) bool { return !during() || math.Mod(r.Time(), 1) > 0.3 })
		},
		"the wheels slip": func(r *rig.Rig, during func() bool) {
			var slipped, last geom.Pose
			rig.Tamper(r, topics.TF, func(m *msgs.TFMessage) bool {
				if link := &m.Transforms[0]; link.ChildFrameID == sim.BaseFrame {
					pose, _ := r.Body.Odometry()
					step := last.Inverse().Compose(pose)
					if during() {
						step = geom.At(step.Position().Scale(1.6), 1.6*step.Yaw)
					}
					last, slipped = pose, slipped.Compose(step)
					link.Transform = msgs.TransformOf(slipped)
				}
				return true
			})
		},
		"it is carried": func(r *rig.Rig, _ func() bool) {
			r.Scenario.Carried = []sim.Carry{{At: 3, To: geom.Pose{X: 1, Y: 1, Yaw: 2}}}
			r.Body = sim.NewBody(r.Scenario, 1)
		},
	} {
		for _, robot := range []string{"rough-service", "rough-turtlebot3"} {
			t.Run(robot+" when "+name, func(t *testing.T) {
				s := hall(t, robot, 8)
				x := start(t, s, func(*robots.Spec) {}, func(r *rig.Rig) {
					mishap(r, func() bool { return r.Time() > 2 && r.Time() < 5 })
					rig.Watch(r, topics.DriverStatus, func(m *msgs.DriverStatus) { require.Empty(t, m.Mismatch) })
				})
				x.Send(s.Goal)
				x.RunUntil(15, x.Ended)
				assert.Greater(t, x.driven(), 2.0)
			})
		}
	}
}
