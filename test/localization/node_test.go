package localization

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

func fill(m *grid.Map, value grid.Occupancy, x0, y0, x1, y1 float64) {
	for row := int(y0 / m.Resolution); row < int(y1/m.Resolution); row++ {
		for col := int(x0 / m.Resolution); col < int(x1/m.Resolution); col++ {
			m.Cells[row*m.Width+col] = value
		}
	}
}

// floor is 26 x 12 m, with a rotated origin: furnished rooms, and then a hall whose middle is out of a small
// lidar's range. The route passes unmapped boxes in both.
func floor(t testing.TB, robot string) *sim.Scenario {
	t.Helper()
	m := grid.New(520, 240, 0.05, geom.Pose{X: -40, Y: 17, Yaw: 1})
	fill(m, grid.Occupied, 0, 0, 26, 12)
	for _, room := range [][4]float64{{0.3, 0.3, 5, 5}, {5, 2, 6, 3.2}, {5.2, 0.3, 10, 7.5}, {10, 5.4, 11, 6.6}, {10.2, 0.3, 25.7, 11.7}} {
		fill(m, grid.Free, room[0], room[1], room[2], room[3])
	}
	for _, corner := range []geom.Vec{{X: 0.3, Y: 4}, {X: 3.5, Y: 0.3}, {X: 8.6, Y: 1.5}, {X: 5.9, Y: 6}, {X: 23, Y: 8}} {
		fill(m, grid.Occupied, corner.X, corner.Y, corner.X+0.7, corner.Y+1)
	}
	r, err := robotfile.BuiltIn(robot)
	if err != nil {
		t.Fatal(err)
	}
	s := &sim.Scenario{
		Name: robot, Robot: r, Map: m, Start: m.Origin.Compose(geom.Pose{X: 2, Y: 2.2, Yaw: 0.4}),
		Goal: sim.Goal{Pose: m.Origin.Compose(geom.Pose{X: 24, Y: 6, Yaw: 3}), Tolerance: 0.25},
	}
	for _, box := range []geom.Pose{{X: 7.6, Y: 4.3}, {X: 15, Y: 6, Yaw: 0.5}, {X: 17, Y: 7.3}, {X: 19, Y: 5.8, Yaw: 1}} {
		s.Obstacles = append(s.Obstacles, sim.Box(m.Origin.Compose(box), 0.8, 0.6))
	}
	return s
}

func eachRobot(t *testing.T, test func(t *testing.T, s *sim.Scenario)) {
	for _, robot := range []string{"turtlebot3", "pioneer3"} {
		t.Run(robot, func(t *testing.T) { test(t, floor(t, robot)) })
	}
}

func wantWithin(t *testing.T, r *rig, metres, radians float64) {
	t.Helper()
	if distance, turn := r.offBy(); distance > metres || turn > radians || r.status.Lost {
		t.Errorf("%.2f m and %.3f rad out at %.0f s; lost: %v", distance, turn, r.Now(), r.status.Lost)
	}
}

func TestTracksSmoothlyPastUnmappedBoxes(t *testing.T) {
	eachRobot(t, func(t *testing.T, s *sim.Scenario) {
		s.Robot.OdometryDrift *= 2
		for seed := range uint64(3) {
			r := newRig(t, s, s.Map, seed)
			r.finish(trueRoute(t, s), s.Goal.Yaw)
			wantWithin(t, r, 0.06, 0.03)
			if worst := slices.Max(r.errors); worst > 0.2 || r.jump > 0.03 || r.alarms > 0 {
				t.Errorf("seed %d: %.2f m out at worst, in steps of up to %.3f m, with %d alarms", seed, worst, r.jump, r.alarms)
			}
			if metres, _ := r.offBy(); metres > 4*deviation(r) || deviation(r) > 0.1 {
				t.Errorf("seed %d: %.3f m out, with a stated deviation of %.3f m", seed, metres, deviation(r))
			}
		}
	})
}

func TestRecoversFromAWrongStart(t *testing.T) {
	eachRobot(t, func(t *testing.T, s *sim.Scenario) {
		route := trueRoute(t, s)
		for seed := range uint64(8) {
			if wrongStart(s, rand.New(rand.NewPCG(seed, 0))); seed == 4 {
				smoothWalls(s, nil)
			}
			r := newRig(t, s, s.Map, seed)
			r.drive(route[:len(route)/3])
			wantWithin(t, r, 0.1, 0.05)
		}
	})
}

func TestRecoversFromASlipOfTheWheels(t *testing.T) {
	eachRobot(t, func(t *testing.T, s *sim.Scenario) {
		r, route := newRig(t, s, s.Map, 1), trueRoute(t, s)
		r.drive(route[:len(route)/10])
		r.slip(geom.Pose{X: 0.5, Yaw: 0.3})
		r.drive(route[len(route)/10 : len(route)/2])
		wantWithin(t, r, 0.1, 0.05)
	})
}

func TestHoldsWhereFurnitureHasMovedAndPeopleWalk(t *testing.T) {
	eachRobot(t, func(t *testing.T, s *sim.Scenario) {
		old := *s.Map
		old.Cells = slices.Clone(old.Cells)
		fill(&old, grid.Free, 8.6, 1.5, 9.3, 2.5)
		fill(&old, grid.Occupied, 7.6, 0.8, 8.3, 1.8)
		fill(&old, grid.Occupied, 2.5, 4.2, 4, 5)
		fill(&old, grid.Occupied, 23, 3, 24.5, 4)
		route := trueRoute(t, s)
		for i := range 6 {
			x := 1.5 + 1.5*float64(i)
			s.Obstacles = append(s.Obstacles, sim.Obstacle{
				Shape: geom.Disc(0.25), Speed: 0.5 + 0.1*x,
				Path: []geom.Vec{old.Origin.Apply(geom.Vec{X: x, Y: 1}), old.Origin.Apply(geom.Vec{X: x, Y: 4.5})},
			})
		}
		r := newRig(t, s, &old, 1)
		r.finish(route, s.Goal.Yaw)
		if worst := slices.Max(r.errors); worst > 0.2 || r.alarms > 0 {
			t.Errorf("%.2f m out at worst, with %d alarms", worst, r.alarms)
		}
	})
}

func TestWithSonarSaysThatItIsLostUntilItIsToldThePose(t *testing.T) {
	s := floor(t, "pioneer3")
	r, route := newRig(t, s, s.Map, 1), trueRoute(t, s)
	r.tell(s.Map.Origin.Compose(geom.Pose{X: 24, Y: 10, Yaw: 1}))
	for ; !r.status.Lost && len(route) > 0; route = route[1:] {
		r.driveTo(route[0], look)
	}
	if driven := r.body.Pose().Position().Dist(s.Start.Position()); driven > 8 || !strings.Contains(r.status.Reason, "initialpose") {
		t.Fatalf("after %.1f m the status is %+v", driven, r.status)
	}
	r.stand(1)
	r.tell(r.body.Pose())
	r.stand(1)
	wantWithin(t, r, 0.1, 0.05)
}

func TestStandingStillChangesNothing(t *testing.T) {
	eachRobot(t, func(t *testing.T, s *sim.Scenario) {
		r := newRig(t, s, s.Map, 1)
		r.stand(10)
		before := r.estimate()
		r.stand(60)
		if moved := r.estimate().Position().Dist(before.Position()); moved > 1e-6 {
			t.Errorf("the pose moved %g m", moved)
		}
	})
}

func TestKeepsItsPoseAgainstUselessOnes(t *testing.T) {
	s := floor(t, "turtlebot3")
	r, elsewhere := newRig(t, s, s.Map, 1), msgs.PoseOf(s.Goal.Pose)
	r.stand(1)
	for name, m := range map[string]msgs.PoseWithCovarianceStamped{
		"a client's default": {Header: msgs.Header{FrameID: "map"}, Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(geom.Pose{})}},
		"another frame":      {Header: msgs.HeaderAt(1, "odom"), Pose: msgs.PoseWithCovariance{Pose: elsewhere}},
		"off the map":        {Header: msgs.HeaderAt(1, "map"), Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(geom.Pose{X: 1e9})}},
		"NaN":                {Header: msgs.HeaderAt(1, "map"), Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(geom.Pose{X: math.NaN()})}},
		"NaN covariance":     {Header: msgs.HeaderAt(1, "map"), Pose: msgs.PoseWithCovariance{Pose: elsewhere, Covariance: [36]float64{math.NaN()}}},
	} {
		t.Run(name, func(t *testing.T) {
			r.poses.Publish(&m)
			r.stand(0.5)
			wantWithin(t, r, 0.05, 0.03)
		})
	}
}

func TestCarriesOnAfterTheClockJumps(t *testing.T) {
	s := floor(t, "turtlebot3")
	r, route := newRig(t, s, s.Map, 1), trueRoute(t, s)
	r.drive(route[:len(route)/6])
	r.Jump(-10)
	r.drive(route[len(route)/6 : len(route)/3])
	wantWithin(t, r, 0.05, 0.03)
}

func TestTheSameSeedGivesTheSamePoses(t *testing.T) {
	s := floor(t, "pioneer3")
	route, a, b := trueRoute(t, s), newRig(t, s, s.Map, 1), newRig(t, s, s.Map, 1)
	a.drive(route[:len(route)/5])
	b.drive(route[:len(route)/5])
	if !slices.Equal(a.errors, b.errors) {
		t.Error("two runs differ")
	}
}

// circle drives a lap of the first room in about 25 s.
func (r *rig) circle() {
	r.body.Command(geom.Velocity{Speed: 0.2, TurnRate: 0.25})
	r.Run(8 * math.Pi)
}

func TestDoesNotAllocate(t *testing.T) {
	eachRobot(t, func(t *testing.T, s *sim.Scenario) {
		r := newRig(t, s, s.Map, 1)
		r.circle()
		if n := testing.AllocsPerRun(2, r.circle); n > 0 {
			t.Errorf("%g allocations in a lap", n)
		}
	})
}

// BenchmarkDriving includes the bus and the simulated body, so it overstates the localizer's cost.
func BenchmarkDriving(b *testing.B) {
	for _, robot := range []string{"turtlebot3", "pioneer3"} {
		b.Run(robot, func(b *testing.B) {
			s := floor(b, robot)
			r := newRig(b, s, s.Map, 1)
			for b.Loop() {
				r.circle()
			}
			b.ReportMetric(100*b.Elapsed().Seconds()/r.Now(), "%core")
		})
	}
}
