// Package rig runs the whole stack on a simulated robot in virtual time, for tests that interfere with it or look
// closely at what it does. Any contact fails the test.
package rig

import (
	"log/slog"
	"math"
	"strings"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

const (
	step = 0.02
	// The clock starts as a real one would, so that nothing can depend on its being near zero.
	epoch = 1.7e9
)

// T is what a rig needs of a test, or of one case of a property test.
type T interface {
	Helper()
	Cleanup(func())
	Failed() bool
	Fatal(args ...any)
	Fatalf(format string, args ...any)
	Logf(format string, args ...any)
}

// Rig is a session, with all that has happened in it. Times are the body's, which never jump.
type Rig struct {
	*runner.Session
	Trace    runner.Trace
	Commands []Command // as the base received them
	Driver   msgs.DriverStatus
	Mission  msgs.MissionStatus
	Log      strings.Builder

	t     T
	probe bus.Node
	goals bus.Publisher[msgs.PoseStamped]
}

// Command is one message on cmd_vel.
type Command struct {
	Time float64
	geom.Velocity
}

// Robot returns a built-in robot, on a base that obeys its last command for ever.
func Robot(t T, name string) robots.Spec {
	t.Helper()
	r, err := robotfile.BuiltIn(name)
	if err != nil {
		t.Fatal(err)
	}
	r.CommandTimeout = 0
	return r
}

// Start returns a rig with no goal yet. Each prepare is called before any node starts.
func Start(t T, scenario *sim.Scenario, prepare ...func(*Rig)) *Rig {
	t.Helper()
	return StartSeeded(t, scenario, 1, prepare...)
}

// StartSeeded is Start with other random numbers.
func StartSeeded(t T, scenario *sim.Scenario, seed uint64, prepare ...func(*Rig)) *Rig {
	t.Helper()
	r := &Rig{t: t}
	_, err := runner.Start(scenario, runner.Options{Seed: seed, Log: slog.NewTextHandler(&r.Log, nil), Prepare: func(s *runner.Session) error {
		r.Session = s
		r.Bus.Jump(epoch)
		r.listen()
		for _, f := range prepare {
			f(r)
		}
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("at %.2f s the robot is at %.2f, and the nodes have said:\n%s", r.Time(), r.Body.Pose(), &r.Log)
		}
	})
	return r
}

func (r *Rig) listen() {
	r.probe = r.Bus.Node("probe")
	r.goals = bus.Advertise(r.probe, topics.GoalPose)
	bus.Subscribe(r.probe, topics.CmdVel, func(m *msgs.Twist) { r.Commands = append(r.Commands, Command{r.Time(), m.Planar()}) })
	bus.Subscribe(r.probe, topics.DriverStatus, func(m *msgs.DriverStatus) { r.Driver = *m })
	bus.Subscribe(r.probe, topics.MissionStatus, func(m *msgs.MissionStatus) { r.Mission = *m })
}

// Time is how long the rig has run.
func (r *Rig) Time() float64 { return r.probe.Steady() }

// Speed is the true one.
func (r *Rig) Speed() float64 { return r.Body.Velocity().Speed }

// Send asks for a goal.
func (r *Rig) Send(goal sim.Goal) {
	m := msgs.PoseStamped{Header: msgs.HeaderAt(r.Bus.Now(), r.Config.MapFrame), Pose: msgs.PoseOf(goal.Pose)}
	if !goal.HasYaw {
		m.Pose.Orientation = msgs.Quaternion{}
	}
	r.goals.Publish(&m)
	r.Bus.Run(0)
}

// Run lets time pass.
func (r *Rig) Run(seconds float64) {
	r.t.Helper()
	r.RunUntil(seconds, func() bool { return false })
}

// RunUntil lets time pass until done is true, and reports whether that came within the limit.
func (r *Rig) RunUntil(limit float64, done func() bool) bool {
	r.t.Helper()
	for range int(math.Round(limit / step)) {
		if done() {
			return true
		}
		r.Bus.Run(step)
		r.Body.AdvanceTo(r.Time())
		r.Trace = append(r.Trace, runner.Sample{Time: r.Time(), Pose: r.Body.Pose(), Velocity: r.Body.Velocity()})
		if r.Body.Clearance(0.01) <= 0 {
			r.t.Fatalf("contact at %.2f m/s", r.Speed())
		}
	}
	return done()
}

// Await is RunUntil for what must happen.
func (r *Rig) Await(limit float64, what string, done func() bool) {
	r.t.Helper()
	if !r.RunUntil(limit, done) {
		r.t.Fatalf("waited %g s in vain for %s", limit, what)
	}
}

// Ended reports whether the mission is done with its goal, one way or another.
func (r *Rig) Ended() bool { return r.Mission.State != msgs.MissionActive }

// Arrive waits for the mission to report success, and checks that against the truth. With no map and no lidar, the goal
// drifts with the odometry.
func (r *Rig) Arrive(limit float64, goal sim.Goal) {
	r.t.Helper()
	r.Await(limit, "the goal to end", r.Ended)
	pose := r.Body.Pose()
	if r.Config.Map == nil && len(r.Scenario.Robot.Lidars) == 0 {
		pose, _ = r.Body.Odometry()
	}
	if off := pose.Position().Dist(goal.Position()); r.Mission.State != msgs.MissionReached || off > goal.Tolerance {
		r.t.Fatalf("ended %.2f m from the goal, in state %d: %s", off, r.Mission.State, r.Mission.Reason)
	}
}

// Reach sends the scenario's goal, and expects to arrive within its time limit.
func (r *Rig) Reach() {
	r.t.Helper()
	r.Send(r.Scenario.Goal)
	r.Arrive(r.Scenario.TimeLimit, r.Scenario.Goal)
}

// GiveUp waits for the mission to give up, with a reason that holds the given words.
func (r *Rig) GiveUp(limit float64, words string) {
	r.t.Helper()
	r.Await(limit, "the goal to end", r.Ended)
	if r.Mission.State != msgs.MissionGaveUp || !strings.Contains(r.Mission.Reason, words) {
		r.t.Fatalf("ended in state %d with %q; want it to give up, saying %q", r.Mission.State, r.Mission.Reason, words)
	}
}

// Restart starts a node that was killed.
func (r *Rig) Restart(name string) {
	r.t.Helper()
	if err := stack.Start(name, r.Bus.Node(name), &r.Config); err != nil {
		r.t.Fatal(err)
	}
}

// Tamper lets change alter each message of a topic on its way, or drop it by returning false.
func Tamper[M any](r *Rig, topic topics.Topic[M], change func(*M) bool) {
	r.Bus.AddFilter(func(_ string, c topics.Channel, message any) bool {
		m, ok := message.(*M)
		return !ok || c.Name != topic.Name || change(m)
	})
}

// Watch shows look each message of a topic.
func Watch[M any](r *Rig, topic topics.Topic[M], look func(*M)) { bus.Subscribe(r.probe, topic, look) }
