package gzrun

import (
	"errors"
	"fmt"
	"math"

	"modnav/hardware/gazebo"
	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

const (
	// The goal is given once the stack has been ready for this long, so that every topic has found its listeners.
	settling = 1.0
	// By the steady clock, how long Gazebo and the stack may take to start, and the truth may pause.
	patience = 180.0
)

type trial struct {
	node     bus.Node
	scenario *sim.Scenario
	world    *sim.World
	judge    *runner.Judge
	done     func(*runner.Result, error)

	fault      string // what the start waits for
	readyAt    float64
	progressAt float64 // by the steady clock
	heard      bool

	result  *runner.Result // nil before the goal
	began   float64
	touched bool
	over    bool
}

// referee waits for the stack, gives it the scenario's goal, and calls done once with how that ended.
func referee(n bus.Node, s *sim.Scenario, done func(*runner.Result, error)) {
	t := &trial{
		node: n, scenario: s, world: sim.NewWorld(s), judge: runner.NewJudge(n, s, "its wheels slip in Gazebo"), done: done,
		fault: "the driver has not reported", progressAt: n.Steady(),
	}
	bus.Subscribe(n, topics.DriverStatus, func(m *msgs.DriverStatus) { t.fault = m.Fault })
	bus.Subscribe(n, gazebo.Touched, func(*msgs.Empty) { t.touched = true })
	bus.Subscribe(n, gazebo.Truth, t.onTruth)
	n.EverySteady(1, func() {
		switch {
		case n.Steady()-t.progressAt < patience:
		case !t.heard:
			t.end(errors.New("nothing came from Gazebo through the bridge; --keep saves their logs"))
		case t.result == nil:
			t.end(errors.New("the robot did not become ready in Gazebo: " + t.fault))
		default:
			t.end(fmt.Errorf("the world stood still from %.2f s after the goal", t.result.Time))
		}
	})
}

func (t *trial) onTruth(m *msgs.Odometry) {
	now, s := m.Header.Stamp.Seconds(), t.scenario
	if t.over || t.result == nil && !t.begin(now) {
		return
	}
	t.progressAt = t.node.Steady()
	if due := t.result.NextTime(); math.Abs(now-t.began-due) > 0.5/runner.StepsPerSecond {
		t.end(fmt.Errorf("the true pose for %.2f s after the goal was lost; try a lower --real-time-factor", due))
		return
	}
	// Contact is for Gazebo's physics to find. The scenario's geometry only says how near the robot came.
	pose, clearance := m.Pose.Pose.Planar(), 0.0
	if !t.touched {
		clearance = max(math.SmallestNonzeroFloat64, t.world.Clearance(s.Robot.Footprint, pose, now-t.began, t.result.LeastClearance))
	}
	touched := func() string { return t.world.Nearest(s.Robot.Footprint, pose, now-t.began) }
	if t.judge.Step(pose, m.Twist.Twist.Planar(), clearance, touched) {
		t.result.Rate(s.ReferenceLength, s.Robot.MaxSpeed)
		t.end(nil)
	}
}

// begin gives the goal if the stack has settled, and reports whether it did.
func (t *trial) begin(now float64) bool {
	if !t.heard || t.fault != "" {
		t.heard, t.readyAt = true, now
	}
	if now-t.readyAt < settling {
		return false
	}
	s := t.scenario
	t.judge.Send(gazebo.Goal(s))
	t.result, t.began = t.judge.Begin(s.Name, s.Goal, s.TimeLimit), now
	return true
}

func (t *trial) end(err error) {
	if t.over {
		return
	}
	t.over = true
	if err != nil {
		t.result = nil
	}
	t.done(t.result, err)
}
