package faults

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/test/rig"
)

const (
	// promptly bounds the time from when data was due until the wheels begin to brake, and finally until they are
	// told to stand. Only a late stream of the base takes longer over the second.
	promptly, finally = 0.3, 1.0
	// The odometry carries the pose on for this long without the map's transform.
	unlocalised  = 3.15
	longestFault = 5.0
	briefly      = 1.3
)

// A course is a hall whose far wall stands just behind the goal, long enough to reach full speed twice.
type course struct {
	*rig.Rig
	t *testing.T
}

// Of the robots, jackal is the fastest, turtlebot3 has the slowest lidar and drives on a map, and pioneer3 has the
// slowest sonars and the longest delay.
func newCourse(t *testing.T, name string, prepare ...func(*rig.Rig)) course {
	t.Helper()
	const halfWidth = 2
	r := rig.Robot(t, name)
	goal := 1 + r.MaxSpeed*(5+4*r.MaxSpeed/r.MaxAcceleration)
	wall := goal + r.Footprint.Reach() + 0.5
	scenario := &sim.Scenario{Robot: r, Goal: sim.Goal{Pose: geom.Pose{X: goal}, Tolerance: 0.3}, TimeLimit: 30}
	if name == "turtlebot3" {
		scenario.Map = grid.New(int((wall+1)/0.05), 2*halfWidth/0.05, 0.05, geom.Pose{X: -1, Y: -halfWidth})
		m := scenario.Map
		for i := range m.Cells {
			if col, row := i%m.Width, i/m.Width; min(col, row, m.Width-1-col, m.Height-1-row) == 0 {
				m.Cells[i] = grid.Occupied
			}
		}
	} else {
		scenario.Obstacles = sim.Walls(0.1, geom.Vec{X: -1, Y: halfWidth}, geom.Vec{X: wall, Y: halfWidth}, geom.Vec{X: wall, Y: -halfWidth}, geom.Vec{X: -1, Y: -halfWidth})
	}
	c := course{rig.Start(t, scenario, prepare...), t}
	c.Run(1)
	c.Send(scenario.Goal)
	c.awaitFullSpeed()
	return c
}

func (c course) atFullSpeed() bool { return c.Speed() > 0.95*c.Body.Robot.MaxSpeed }

func (c course) awaitFullSpeed() {
	c.t.Helper()
	c.Await(3, "full speed", c.atFullSpeed)
}

// nearTheWall waits until the robot, still at full speed, is about a second from having to brake.
func (c course) nearTheWall() {
	c.t.Helper()
	r := &c.Body.Robot
	c.Await(10, "full speed near the wall", func() bool {
		return c.atFullSpeed() && c.Scenario.Goal.X-c.Body.Pose().X < r.StoppingDistance(r.MaxSpeed)+1.5*r.MaxSpeed
	})
}

// brakingDelay is the time from due until the base acted on the first of the zeros that it has had since.
func (c course) brakingDelay(due float64) float64 {
	first := math.Inf(1)
	for i := len(c.Commands) - 1; i >= 0 && c.Commands[i].Velocity == (geom.Velocity{}); i-- {
		first = c.Commands[i].Time
	}
	return first + c.Body.Robot.CommandDelay - due
}

// expectStop checks that the robot is being stopped, since promptly after due, and that the driver says why.
func (c course) expectStop(due float64, cause string) float64 {
	c.t.Helper()
	delay := c.brakingDelay(due)
	if delay < 0 || delay > promptly {
		c.t.Fatalf("braking began %.3f s after the data was due", delay)
	}
	if !strings.Contains(c.Driver.Fault, cause) {
		c.t.Fatalf("the driver says %q, want %q", c.Driver.Fault, cause)
	}
	return delay
}

// expectSlowStop is expectStop for a stream that is waited for: the robot slows promptly, and is stopped within a time.
func (c course) expectSlowStop(due, within float64, cause string) string {
	c.t.Helper()
	r := &c.Body.Robot
	i := slices.IndexFunc(c.Commands, func(c rig.Command) bool { return c.Time > due && c.Speed < 0.99*r.MaxSpeed })
	if i < 0 {
		c.t.Fatal("the robot drives on at full speed")
	}
	slowed, stopped := c.Commands[i].Time+r.CommandDelay-due, c.brakingDelay(due)
	if slowed > promptly || stopped < 0 || stopped > within || !strings.Contains(c.Driver.Fault, cause) {
		c.t.Fatalf("slowed after %.3f s and stopped after %.3f s, saying %q; want %q", slowed, stopped, c.Driver.Fault, cause)
	}
	return fmt.Sprintf("slowing after %.2f s, and stopping after %.2f s: %s", slowed, stopped, c.Driver.Fault)
}

func (c course) expectLogged(words string) {
	c.t.Helper()
	if !strings.Contains(c.Log.String(), words) {
		c.t.Errorf("no node has logged %q", words)
	}
}

// expectStill checks that nothing but zeros has reached the base since a time, and that those have ceased.
func (c course) expectStill(since float64) {
	c.t.Helper()
	c.Run(1.5)
	if c.brakingDelay(since) > promptly || c.Speed() != 0 {
		c.t.Error("the robot has set off again")
	}
	if c.Time()-c.Commands[len(c.Commands)-1].Time < 0.5 {
		c.t.Error("the driver still holds cmd_vel")
	}
}

func (c course) finish() {
	c.t.Helper()
	c.Arrive(c.Scenario.TimeLimit, c.Scenario.Goal)
}

func onEach(t *testing.T, robots []string, test func(t *testing.T, name string)) {
	t.Helper()
	for _, name := range robots {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

var (
	lidars    = []string{"jackal", "turtlebot3"}
	sonars    = []string{"pioneer3", "nomad200"}
	everyKind = []string{"jackal", "turtlebot3", "pioneer3"}
)

// The other tests mean something only if the robot does not stop by itself, and the wall is there to be hit.
func TestTheCourseIsDangerous(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, name string) {
		c := newCourse(t, name)
		c.nearTheWall()
		began := c.Time()
		c.Run(0.8)
		for _, command := range c.Commands {
			if command.Time > began && command.Speed == 0 {
				t.Fatal("stopped with no fault")
			}
		}
		if c.Mission.State != msgs.MissionActive || strings.Contains(c.Log.String(), "WARN") {
			t.Error("complained with no fault")
		}
		c.Bus.Kill("driver")
		for end := c.Time() + longestFault; c.Body.Clearance(1) > 0; c.Bus.Run(0.02) {
			if c.Time() > end {
				t.Fatal("with no driver, the robot still missed the wall")
			}
		}
	})
}
