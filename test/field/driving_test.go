package field

import (
	"math"
	"path/filepath"
	"testing"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/mapfile"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

func TestFieldReport11TheRobotFollowsARotatedCorridor(t *testing.T) {
	origin, file := geom.Pose{Yaw: 1}, filepath.Join(t.TempDir(), "corridor.yaml")
	inside := func(x, y float64) bool {
		return rig.Within(x, 0.2, 5.8) && rig.Within(y, 0.2, 1.4) || rig.Within(x, 4.6, 5.8) && rig.Within(y, 0.2, 3.8)
	}
	if err := mapfile.Save(file, rig.FloorPlan(6, 4, origin, inside)); err != nil {
		t.Fatal(err)
	}
	scenario := trip(rig.Robot(t, "turtlebot3"), origin.Apply(vec(5.2, 3.2)))
	scenario.Start = origin.Compose(geom.Pose{X: 0.8, Y: 0.8})
	var err error
	if scenario.Map, err = mapfile.Load(file); err != nil {
		t.Fatal(err)
	}
	r, routes := rig.Start(t, scenario), 0
	rig.Watch(r, topics.Route, func(m *msgs.Route) {
		routes++
		for _, point := range m.Points {
			if at := origin.Local(point); !inside(at.X, at.Y) {
				t.Fatalf("the route leaves the corridor at %v", point)
			}
		}
	})
	if r.Reach(); routes == 0 {
		t.Error("there was no route")
	}
}

// byAWall is a mapped room in which the robot starts at a gap from a wall, and believes itself farther in by a mistake.
func byAWall(body robots.Spec, yaw, gap, mistake float64) *sim.Scenario {
	const wall = 0.2
	scenario := trip(body, vec(3, 2))
	scenario.Map = rig.FloorPlan(4.4, 3.2, geom.Pose{}, func(x, y float64) bool { return rig.Within(x, wall, 4.2) && rig.Within(y, wall, 3) })
	scenario.Start = geom.Pose{X: 1.5, Y: wall + gap + body.Footprint.Extent(geom.Unit(-math.Pi/2-yaw)), Yaw: yaw}
	scenario.StartError.Y = -mistake
	return scenario
}

func TestFieldReport12TheRobotLeavesAWall(t *testing.T) {
	starts := map[string]*sim.Scenario{}
	for name, body := range builtIn(t, "jackal", "turtlebot3", "nomad200", "disc16", "mecanum") {
		for stance, yaw := range map[string]float64{"on its right": 0, "on its left": math.Pi, "ahead": -math.Pi / 2, "behind": math.Pi / 2} {
			starts[name+", "+stance] = byAWall(body, yaw, 0.02, 0)
			starts[name+", "+stance+", placed inside"] = byAWall(body, yaw, 0.02, 0.05)
		}
	}
	each(t, starts, func(t *testing.T, scenario *sim.Scenario) { rig.Start(t, scenario).Reach() })
}

// The simulator's noise follows from the scenario, so each start along the wall draws its own.
func TestALongRobotLeavesAWallWhateverTheNoiseAndTheSlant(t *testing.T) {
	each(t, builtIn(t, "jackal", "mecanum"), func(t *testing.T, body robots.Spec) {
		for i := range 12 {
			scenario := byAWall(body, float64(i%2)*math.Pi+0.05*float64(i%3-1), 0.02, 0)
			scenario.Start.X += 0.11 * float64(i)
			rig.Start(t, scenario).Reach()
		}
	})
}

// A long body cannot leave a wall alongside without swinging one end nearer, by less than a sonar's noise.
func TestASonarRobotLeavesAWallOrStaysAndSaysWhy(t *testing.T) {
	each(t, builtIn(t, "pioneer3", "pioneer3at"), func(t *testing.T, body robots.Spec) {
		rig.Start(t, byAWall(body, 0, 0.1, 0)).Reach()
		rig.Start(t, byAWall(body, -math.Pi/2, 0.02, 0)).Reach()
		scenario := byAWall(body, 0, 0.003, 0)
		r := rig.Start(t, scenario)
		r.Send(scenario.Goal)
		r.GiveUp(60, "")
	})
}

func TestFieldReport13AForwardOnlyRobotTurnsOrSaysWhyNot(t *testing.T) {
	body := rig.Robot(t, "jackal")
	body.MaxReverseSpeed = 0
	corridor := func(t *testing.T, width float64) *rig.Rig {
		t.Helper()
		return rig.Start(t, trip(body, vec(-2, 0), room(-3, -width/2, 1.5, width/2)...))
	}
	t.Run("just room", func(t *testing.T) { corridor(t, 2*body.Footprint.Reach()+0.08).Reach() })
	t.Run("no room", func(t *testing.T) {
		r := corridor(t, 2*body.Footprint.Reach()-0.06)
		r.Send(r.Scenario.Goal)
		r.GiveUp(90, "no passage fits")
	})
}

func TestFieldReport14AWideRobotKeepsToTheMiddle(t *testing.T) {
	body := rig.Robot(t, "turtlebot3")
	body.Footprint, body.MaxSpeed = geom.Disc(0.33), 0.5
	each(t, map[string]float64{"0.8 m": 0.8, "1.2 m": 1.2}, func(t *testing.T, width float64) {
		// The corridor runs from x = 1.5 to 6.5, and both the start and the goal lie to one side of it.
		scenario := trip(body, vec(7.5, 1), room(-1, -2, 8.5, 2)...)
		for _, side := range []float64{1, -1} {
			scenario.Obstacles = append(scenario.Obstacles, sim.Box(geom.Pose{X: 4, Y: side * (1 + width/2)}, 5, 2))
		}
		scenario.Start.Y = 1
		r := rig.Start(t, scenario)
		r.Reach()
		offset := widestOffset(r, 2.5, 5.5)
		if t.Logf("at most %.3f m from the centre", offset); offset > 0.05 {
			t.Fail()
		}
	})
}

func TestFieldReport15WeavingDiesOut(t *testing.T) {
	each(t, builtIn(t, "jackal", "turtlebot3", "pioneer3"), func(t *testing.T, body robots.Spec) {
		body.CommandDelay, body.MotorLag, body.OdometryDrift = 0.15, 0.15, 0
		r := rig.Start(t, trip(body, vec(10, 0), room(-1, -3, 12, 3)...))
		r.Send(r.Scenario.Goal)
		r.Await(10, "the first metre", func() bool { return r.Body.Pose().X > 1 })
		until := r.Time() + 0.3
		rig.Tamper(r, topics.CmdVel, func(m *msgs.Twist) bool {
			if r.Time() < until {
				m.Angular.Z = 1.5
			}
			return true
		})
		r.Arrive(60, r.Scenario.Goal)
		var nudge, late float64
		for _, sample := range r.Trace {
			if nudge = max(nudge, math.Abs(sample.Pose.Yaw)); rig.Within(sample.Pose.X, 6.5, 9) {
				late = max(late, math.Abs(sample.Velocity.TurnRate))
			}
		}
		if t.Logf("nudged by %.2f rad; later turns at up to %.3f rad/s", nudge, late); nudge < 0.2 || late > 0.05 {
			t.Fail()
		}
	})
}

func TestFieldReport16TheFinalTurnSettlesOnce(t *testing.T) {
	for name, body := range builtIn(t, "jackal", "turtlebot3", "pioneer3") {
		body.MaxTurnAcceleration, body.DeadBand = 0.5, geom.Velocity{Speed: 0.03, TurnRate: 0.15}
		each(t, map[string]float64{name + " to π": math.Pi, name + " to -π": -math.Pi}, func(t *testing.T, yaw float64) {
			scenario := trip(body, vec(2, 0), room(-2, -2, 4, 2)...)
			scenario.Goal.Yaw, scenario.Goal.HasYaw = yaw, true
			r := rig.Start(t, scenario)
			r.Reach()
			arrived := r.Body.Pose()
			r.Run(2)
			turned := 0.0
			for i, sample := range r.Trace[1:] {
				turned += math.Abs(geom.Wrap(sample.Pose.Yaw - r.Trace[i].Pose.Yaw))
			}
			end := r.Body.Pose()
			if math.Abs(geom.Wrap(end.Yaw-yaw)) > 0.25 || math.Abs(geom.Wrap(end.Yaw-arrived.Yaw)) > 0.01 || turned > math.Pi+0.3 {
				t.Errorf("arrived facing %.2f and ended facing %.2f, having turned %.2f rad in all", arrived.Yaw, end.Yaw, turned)
			}
		})
	}
}

func TestOdometryMayCountFromFarAway(t *testing.T) {
	utm := vec(500_000, 4_000_000)
	scenario := trip(rig.Robot(t, "jackal"), utm.Add(vec(4, 0)), sim.Circle(utm.Add(vec(2, 0)), 0.3))
	scenario.Start = geom.At(utm, 0)
	rig.Start(t, scenario).Reach()
}
