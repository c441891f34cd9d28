package faults

import (
	"math"
	"strings"
	"testing"

	"modnav/hardware/sim"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

// A rhythm tells when a node's next message on a topic is due.
type rhythm struct{ latest, period float64 }

func (h *rhythm) of(node, topic string) func(*rig.Rig) {
	return func(r *rig.Rig) {
		r.Bus.AddFilter(func(from string, c topics.Channel, _ any) bool {
			if from == node && c.Name == topic {
				h.latest, h.period = r.Time(), r.Time()-h.latest
			}
			return true
		})
	}
}

func (h *rhythm) due() float64 { return h.latest + h.period }

func TestAKilledStageStopsTheRobotUntilItIsBack(t *testing.T) {
	for node, topic := range map[string]string{
		"fusion": topics.Surroundings.Name, "objective": topics.Directions.Name,
		"obstacle": topics.Avoidance.Name, "coordinator": topics.Command.Name,
	} {
		t.Run(node, func(t *testing.T) {
			onEach(t, everyKind, func(t *testing.T, name string) {
				var h rhythm
				c := newCourse(t, name, h.of(node, topic))
				c.Bus.Kill(node)
				c.Run(briefly)
				first := c.expectStop(h.due(), node)
				c.Restart(node)
				c.awaitFullSpeed()

				c.nearTheWall()
				c.Bus.Kill(node)
				c.Run(briefly)
				due := h.due()
				t.Logf("braking after %.2f s: %s", max(first, c.expectStop(due, node)), c.Driver.Fault)
				c.GiveUp(longestFault, node)
				c.Restart(node)
				c.expectStill(due)
			})
		})
	}
}

func TestAKilledStageIsNamedBeforeThereIsAGoal(t *testing.T) {
	for _, node := range []string{"fusion", "objective", "obstacle"} {
		r := rig.Start(t, &sim.Scenario{Robot: rig.Robot(t, "turtlebot3"), Goal: sim.Goal{Tolerance: 0.3}, TimeLimit: 60})
		r.Reach()
		r.Bus.Kill(node)
		r.Await(0.5, "the driver to name "+node, func() bool { return strings.Contains(r.Driver.Fault, "the "+node+" node is silent") })
		r.Restart(node)
		r.Await(0.5, "the fault to clear", func() bool { return r.Driver.Fault == "" })
	}
}

func TestAKilledLocalizerEndsTheGoal(t *testing.T) {
	var h rhythm
	c := newCourse(t, "turtlebot3", h.of("localizer", topics.TF.Name))
	c.Bus.Kill("localizer")
	c.Run(unlocalised + 0.2)
	t.Log(c.expectSlowStop(h.due(), unlocalised, "localiser"))
	c.Restart("localizer") // the hall looks the same from both ends, and it must not guess
	c.GiveUp(longestFault, "fits more than one place")
	c.expectStill(h.due() + unlocalised)
}

func TestARestartedLocalizerDoesNotTrustTheConfiguredStart(t *testing.T) {
	c := newCourse(t, "turtlebot3")
	c.nearTheWall()
	c.Bus.Kill("localizer")
	c.Run(briefly)
	c.Config.InitialPose = &geom.Pose{}
	c.Restart("localizer")
	restarted := c.Time()
	c.GiveUp(0.2, "initial_pose")
	c.expectStill(restarted + 0.1)

	bus.Advertise(c.Bus.Node("user"), topics.InitialPose).Publish(&msgs.PoseWithCovarianceStamped{
		Header: msgs.Header{FrameID: "map"}, Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(c.Body.Pose())},
	})
	c.Run(1)
	back := sim.Goal{Pose: geom.Pose{X: 0.5}, Tolerance: 0.3}
	c.Send(back)
	c.Arrive(30, back)
}

func TestAKilledMissionTakesItsGoalWithIt(t *testing.T) {
	for _, restarted := range []bool{true, false} {
		onEach(t, everyKind, func(t *testing.T, name string) {
			var h rhythm
			c := newCourse(t, name, h.of("mission", topics.Goal.Name))
			c.nearTheWall()
			c.Bus.Kill("mission")
			c.Run(briefly)
			due := h.due()
			t.Logf("braking after %.2f s: %s", c.expectStop(due, "mission"), c.Driver.Fault)
			if restarted {
				c.Restart("mission")
			} else {
				c.Run(longestFault)
			}
			c.expectStill(due)
		})
	}
}

func TestWithThePlannerKilledTheNetworkCarriesOn(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, name string) {
		r := rig.Robot(t, name)
		// The post comes once the planner is dead, so that no old route leads round it.
		post := sim.Circle(geom.Vec{X: 1.5 + 3*r.MaxSpeed, Y: 0.1}, 0.2)
		post.From = 1.2
		goal := sim.Goal{Pose: geom.Pose{X: post.Path[0].X + 2}, Tolerance: 0.3}
		c := course{rig.Start(t, &sim.Scenario{Robot: r, Goal: goal, TimeLimit: 60, Obstacles: []sim.Obstacle{post}}), t}
		c.Send(goal)
		c.Run(1)
		if c.Mission.Warning != "" {
			t.Errorf("with the planner alive, the mission warns %q", c.Mission.Warning)
		}
		c.Bus.Kill("planner")
		c.Await(2, "a warning", func() bool { return strings.Contains(c.Mission.Warning, "planner") })
		c.finish()
		c.expectLogged("the planner is silent")
	})
}

func TestARestartedDriverBeginsWithZero(t *testing.T) {
	c := newCourse(t, "jackal", func(r *rig.Rig) { r.Body.Robot.CommandTimeout = 0.5 })
	c.nearTheWall()
	c.Bus.Kill("driver")
	c.Run(2)
	before := len(c.Commands)
	c.Restart("driver")
	c.finish()
	if first := c.Commands[before].Velocity; first != (geom.Velocity{}) {
		t.Errorf("the first command is %v", first)
	}
}

// SIGINT and SIGTERM both reach the nodes as a shutdown.
func TestAShutdownStopsTheBase(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, name string) {
		c := newCourse(t, name)
		c.nearTheWall()
		due := c.Time()
		c.Bus.Shutdown()
		for _, node := range stack.Names {
			c.Bus.Kill(node)
		}
		c.GiveUp(0, "shutting down")
		c.expectStill(due)
		t.Logf("braking after %.2f s", c.brakingDelay(due))
	})
}

func TestATimeJumpStopsTheRobotForAMoment(t *testing.T) {
	for name, jump := range map[string]float64{"back an hour": -3600, "back a second": -1, "on a second": 1, "on an hour": 3600} {
		t.Run(name, func(t *testing.T) {
			onEach(t, everyKind, func(t *testing.T, name string) {
				c := newCourse(t, name)
				c.nearTheWall()
				due := c.Time()
				c.Bus.Jump(jump)
				c.Run(0.2)
				t.Logf("braking after %.2f s: %s", c.expectStop(due, "the clock has jumped"), c.Driver.Fault)
				c.finish()
				c.expectLogged("the clock has jumped")
			})
		})
	}
}

// A stalling node is one whose /clock can stop, as when a simulator's bridge dies.
type stalling struct {
	bus.Node
	at *float64
}

func (s stalling) Now() float64 { return min(s.Node.Now(), *s.at) }

func TestAStalledClockDoesNotFreezeTheWatchdog(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, name string) {
		c, stalledAt := newCourse(t, name), math.Inf(1)
		c.Bus.Kill("driver")
		if err := stack.Start("driver", stalling{c.Bus.Node("driver"), &stalledAt}, &c.Config); err != nil {
			t.Fatal(err)
		}
		c.nearTheWall()
		due := c.Time()
		stalledAt = c.Bus.Now()
		c.Run(2)
		t.Logf("braking after %.2f s: %s", c.expectStop(due, "the clock has stopped"), c.Driver.Fault)
		stalledAt = math.Inf(1)
		c.finish()
	})
}

func TestOneDeadSonarSlowsOnlyMotionTowardsIt(t *testing.T) {
	for _, test := range []struct {
		robot, frame string
		ahead        bool
	}{{"pioneer3", "sonar_3", true}, {"pioneer3", "sonar_11", false}, {"nomad200", "sonar_0", true}, {"nomad200", "sonar_8", false}} {
		t.Run(test.robot+"/"+test.frame, func(t *testing.T) {
			t.Parallel()
			c, dead := newCourse(t, test.robot), true
			rig.Tamper(c.Rig, topics.Ranges, func(m *msgs.Range) bool { return !dead || m.Header.FrameID != test.frame })
			c.Run(1.5)
			if share := c.Speed() / c.Body.Robot.MaxSpeed; test.ahead && (share > 0.55 || share < 0.1) || !test.ahead && share < 0.8 {
				t.Errorf("drives on at %.0f%% of full speed", 100*share)
			}
			if !strings.Contains(c.Driver.Warning, test.frame+" has fallen silent") || c.Driver.Fault != "" {
				t.Errorf("the driver says %+v", c.Driver)
			}
			dead = false
			c.awaitFullSpeed()
			dead = true
			c.finish()
			c.expectLogged(test.frame)
		})
	}
}
