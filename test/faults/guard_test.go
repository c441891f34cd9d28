package faults

import (
	"flag"
	"math"
	"os"
	"testing"

	"pgregory.net/rapid"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

// TestMain fixes the cases that are drawn, unless -rapid.seed and -rapid.checks ask for others.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "15", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// between draws evenly, since rapid's own numbers crowd towards zero.
func between(t *rapid.T, label string, low, high float64) float64 {
	const steps, stride = 1000, 617
	return low + (high-low)*float64(rapid.IntRange(0, steps).Draw(t, label)*stride%(steps+1))/steps
}

// drawRoom returns a closed room with posts and boxes in it, none within the robot's turning circle.
func drawRoom(t *rapid.T, r *robots.Spec) (obstacles []sim.Obstacle, targets []geom.Vec) {
	half, clear := 1.2+1.5*r.MaxSpeed, r.Footprint.Reach()+0.15
	turn := geom.Unit(between(t, "room's angle", 0, math.Pi/2))
	for corner := range 5 {
		targets = append(targets, geom.Unit(float64(corner)*math.Pi/2).Rotate(turn).Scale(half*math.Sqrt2))
	}
	obstacles = sim.Walls(0.1, targets...)
	for range rapid.IntRange(3, 12).Draw(t, "obstacles") {
		size := between(t, "size", 0.05, 0.4)
		at := geom.Unit(between(t, "bearing", -math.Pi, math.Pi)).Scale(between(t, "distance", clear+size, half))
		obstacle := sim.Circle(at, size)
		if rapid.Bool().Draw(t, "box") {
			obstacle = sim.Box(geom.At(at, between(t, "angle", 0, math.Pi)), 1.6*size, 1.2*size)
		}
		obstacles, targets = append(obstacles, obstacle), append(targets, at)
	}
	return obstacles, targets
}

// drawAttack returns a way of commanding the robot, given its true pose: blindly, or straight at something.
func drawAttack(t *rapid.T, r *robots.Spec, targets []geom.Vec) func(geom.Pose) geom.Velocity {
	shares := rapid.SampledFrom([]float64{1, -1, 0, 0.5, -0.5, 0.1, -0.1, 1e9, -1e9})
	v := geom.Velocity{Speed: r.MaxSpeed * shares.Draw(t, "speed"), TurnRate: r.MaxTurnRate * shares.Draw(t, "turn")}
	if rapid.Bool().Draw(t, "blind") {
		return func(geom.Pose) geom.Velocity { return v }
	}
	target := rapid.SampledFrom(targets).Draw(t, "target")
	return func(pose geom.Pose) geom.Velocity {
		return geom.Velocity{Speed: v.Speed, TurnRate: 4 * pose.Local(target).Scale(math.Copysign(1, v.Speed)).Angle()}
	}
}

// hijack starts a goal, and puts command in the place of all that the coordinator asks for.
func hijack(r *rig.Rig, command func(geom.Pose) geom.Velocity) {
	rig.Tamper(r, topics.Command, func(m *msgs.Command) bool {
		m.Velocity = command(r.Body.Pose())
		return true
	})
	r.Send(sim.Goal{Pose: geom.Pose{X: 100}})
}

// With no planner, nobody gives up on a goal outside the room.
func withoutPlanner(r *rig.Rig) { r.Config.Without = nodes.WithoutPlanner }

func TestTheGuardKeepsTheRobotOffObstaclesWhateverTheCommands(t *testing.T) {
	onEach(t, robotfile.Names(), func(t *testing.T, name string) {
		attackWhateverTheCommands(t, rig.Robot(t, name))
	})
}

func attackWhateverTheCommands(t *testing.T, body robots.Spec, prepare ...func(*rig.Rig)) {
	var driven float64
	var guarded uint32
	rapid.Check(t, func(t *rapid.T) {
		obstacles, targets := drawRoom(t, &body)
		r := rig.Start(t, &sim.Scenario{Robot: body, Goal: sim.Goal{Tolerance: 0.3}, Obstacles: obstacles}, append(prepare, withoutPlanner)...)
		// Half a turn shows the sensors what their blind sides hid at the start.
		attack := func(geom.Pose) geom.Velocity { return geom.Velocity{TurnRate: body.MaxTurnRate} }
		hijack(r, func(pose geom.Pose) geom.Velocity { return attack(pose) })
		r.Run(1 + math.Pi/body.MaxTurnRate)
		for r.Time() < 16 {
			attack = drawAttack(t, &body, targets)
			r.Run(between(t, "seconds", 0.1, 3))
		}
		for _, sample := range r.Trace {
			driven += math.Abs(sample.Velocity.Speed) * r.Trace[0].Time
		}
		guarded += r.Driver.Guarded
	})
	if t.Logf("drove %.0f m, and the guard changed %d commands", driven, guarded); driven < 5 || guarded == 0 {
		t.Error("too little has happened to show anything")
	}
}

func TestTheGuardDoesNotDependOnFusion(t *testing.T) {
	onEach(t, robotfile.Names(), func(t *testing.T, name string) {
		body := rig.Robot(t, name)
		wall := 1 + 3*body.MaxSpeed
		r := rig.Start(t, &sim.Scenario{Robot: body, Goal: sim.Goal{Tolerance: 0.3}, Obstacles: sim.Walls(0.1, geom.Vec{X: wall, Y: -3}, geom.Vec{X: wall, Y: 3})}, withoutPlanner)
		rig.Tamper(r, topics.Surroundings, func(m *msgs.Surroundings) bool {
			m.Points, m.Unseen = nil, nil
			return true
		})
		hijack(r, func(geom.Pose) geom.Velocity { return geom.Velocity{Speed: body.MaxSpeed} })
		r.Run(18)
		if gap := r.Body.Clearance(1); gap > 0.2 || r.Driver.Guarded == 0 {
			t.Errorf("stands %.2f m from the wall, and the driver says %+v", gap, r.Driver)
		}
	})
}
