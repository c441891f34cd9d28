package experiment

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/ros/bus"
)

// hall has the goal 5 m ahead of a built-in robot.
func hall(t *testing.T, robot string, obstacles ...sim.Obstacle) *sim.Scenario {
	t.Helper()
	r, err := robotfile.BuiltIn(robot)
	if err != nil {
		t.Fatal(err)
	}
	return &sim.Scenario{Robot: r, Goal: sim.Goal{Pose: geom.Pose{X: 5}, Tolerance: 0.3}, TimeLimit: 200, Obstacles: obstacles}
}

func drive(t *testing.T, s *sim.Scenario, o runner.Options) *runner.Result {
	t.Helper()
	result, err := runner.Run(s, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var post = sim.Box(geom.Pose{X: 2.5, Y: 0.1, Yaw: 0.3}, 0.5, 0.5)

func TestPaperMethodsBringEveryKindOfRobotToAPose(t *testing.T) {
	for _, method := range []nodes.Method{nodes.MNN, nodes.FDES} {
		for _, robot := range []string{"nomad200", "pioneer3", "turtlebot3"} {
			s := hall(t, robot, post)
			s.Goal.Yaw, s.Goal.HasYaw, s.Goal.Tolerance = 2, true, 0.5
			if r := drive(t, s, runner.Options{Method: method, Seed: 1}); r.Outcome != runner.Reached {
				t.Errorf("%s, %s: %s", method, robot, r.Verdict())
			}
		}
	}
}

func TestConsecutiveAdvancesDoNotStop(t *testing.T) {
	s := hall(t, "nomad200")
	for _, sample := range drive(t, s, runner.Options{Method: nodes.MNN}).Trace {
		if sample.Pose.X > 1 && sample.Pose.X < 4 && sample.Velocity.Speed < 0.95*s.Robot.MaxSpeed {
			t.Fatalf("slowed in the open: %+v", sample)
		}
	}
}

func TestFDESSetsItsOwnPeriod(t *testing.T) {
	var last msgs.Decision
	var periods []float64
	drive(t, hall(t, "disc16", post), runner.Options{Method: nodes.FDES, Prepare: func(s *runner.Session) error {
		bus.Subscribe(s.Bus.Node("probe"), topics.Decision, func(d *msgs.Decision) {
			if took := d.Header.Stamp.Seconds() - last.Header.Stamp.Seconds(); last.Period > 0 && math.Abs(took-last.Period) > 0.003 {
				t.Errorf("asked for %.3f s, and the next picture took %.3f", last.Period, took)
			}
			last, periods = *d, append(periods, d.Period)
		})
		return nil
	}})
	if shortest, longest := slices.Min(periods), slices.Max(periods); shortest > 0.085 || longest < 0.095 {
		t.Errorf("periods from %g to %g s", shortest, longest)
	}
}

// blindWeights returns a file whose North network always sees a clear way.
func blindWeights(t *testing.T) string {
	t.Helper()
	var w mnn.Weights
	data, err := mnn.Embedded().Encode()
	if err == nil {
		err = json.Unmarshal(data, &w)
	}
	if err != nil {
		t.Fatal(err)
	}
	w.Network(mnn.NorthModule).OutputBias = []float64{-1000, -1000}
	path := filepath.Join(t.TempDir(), "blind.json")
	if data, err = w.Encode(); err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyTheGuardSavesBlindNetworks(t *testing.T) {
	s, o := hall(t, "nomad200", sim.Circle(geom.Vec{X: 2.5, Y: 0.3}, 0.3)), runner.Options{Method: nodes.MNN, Weights: blindWeights(t)}
	if r := drive(t, s, o); r.Outcome != runner.Reached || r.Guarded == 0 {
		t.Errorf("guarded: %s", r)
	}
	o.Unguarded = true
	r := drive(t, s, o)
	if r.Outcome != runner.Collided || !r.Arrived || r.Contacts != 1 || r.Guarded > 0 {
		t.Errorf("unguarded: %s", r)
	}
	for _, sample := range r.Trace {
		if depth := 0.3 + 0.23 - sample.Pose.Position().Dist(geom.Vec{X: 2.5, Y: 0.3}); depth > 0.015 {
			t.Fatalf("sank %.3f m into the post", depth)
		}
	}
}

func TestFullGetsRoundABoxWithNoRoute(t *testing.T) {
	for _, robot := range []string{"nomad200", "jackal"} {
		r := drive(t, hall(t, robot, sim.Box(geom.Pose{X: 2.5}, 0.6, 0.8)), runner.Options{Without: nodes.WithoutPlanner})
		if r.Outcome != runner.Reached {
			t.Errorf("%s: %s", robot, r.Verdict())
		}
	}
}

func TestPaperMethodsDriveWithoutAllocating(t *testing.T) {
	for _, method := range []nodes.Method{nodes.MNN, nodes.FDES} {
		s := hall(t, "disc16")
		session, err := runner.Start(s, runner.Options{Method: method, Unguarded: true})
		if err != nil {
			t.Fatal(err)
		}
		session.Drive(sim.Goal{Pose: geom.Pose{X: 100}, Tolerance: 0.3}, 12)
		if allocations := testing.AllocsPerRun(50, func() { session.Bus.Run(0.1) }); allocations > 0 {
			t.Errorf("%s allocates %g times a cycle", method, allocations)
		}
	}
}
