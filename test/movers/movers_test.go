package movers

import (
	"math"
	"testing"

	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

func at(x, y float64) geom.Vec { return geom.Vec{X: x, Y: y} }

// room has a robot drive 8 m along the middle of a room 14 m long.
func room(t *testing.T, robot string, width float64, obstacles ...sim.Obstacle) *sim.Scenario {
	t.Helper()
	r, err := robotfile.BuiltIn(robot)
	if err != nil {
		t.Fatal(err)
	}
	r.OdometryDrift = 0.005 // there is no map to correct it
	y := width/2 + 0.05
	return &sim.Scenario{
		Robot: r, Start: geom.Pose{X: -4}, Goal: sim.Goal{Pose: geom.Pose{X: 4}, Tolerance: 0.3}, TimeLimit: 60,
		Obstacles: append(rig.Enclosure(-7, -y, 7, y), obstacles...),
	}
}

// doorway is a wall across a room 6 m wide, with a gap of 1.2 m.
func doorway() []sim.Obstacle {
	return append(sim.Walls(0.1, at(0, 0.65), at(0, 3)), sim.Walls(0.1, at(0, -0.65), at(0, -3))...)
}

func walker(speed float64, path ...geom.Vec) sim.Obstacle {
	return sim.Obstacle{Shape: geom.Disc(0.28), Speed: speed, Path: path, Once: true}
}

func pacer(speed float64, path ...geom.Vec) sim.Obstacle {
	return sim.Obstacle{Shape: geom.Disc(0.28), Speed: speed, Path: path}
}

func run(t *testing.T, s *sim.Scenario, watch func(bus.Node)) *runner.Result {
	t.Helper()
	r, err := runner.Run(s, runner.Options{Seed: 1, Prepare: func(s *runner.Session) error {
		if watch != nil {
			watch(s.Bus.Node("test"))
		}
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%s, clearance %.2f m", r.Verdict(), r.LeastClearance)
	return r
}

func wantReached(t *testing.T, s *sim.Scenario, watch func(bus.Node)) *runner.Result {
	t.Helper()
	r := run(t, s, watch)
	if r.Outcome != runner.Reached {
		t.Fail()
	}
	return r
}

func TestEncounters(t *testing.T) {
	for robot, speed := range map[string]float64{"jackal": 1.2, "turtlebot3": 0.6} {
		meeting := map[string]float64{"jackal": 2.4, "turtlebot3": 15.5}[robot] // when the robot is halfway
		for name, s := range map[string]*sim.Scenario{
			"head on":               room(t, robot, 6, walker(speed, at(5, 0), at(-6, 0))),
			"head on in a corridor": room(t, robot, 2, walker(speed, at(5, 0.15), at(-6, 0.15))),
			"crossing":              room(t, robot, 20, walker(speed, at(0, speed*meeting), at(0, -9))),
			"slower, ahead":         room(t, robot, 6, walker(speed/3, at(-2, 0), at(6, 0))),
			"pacing across the way": room(t, robot, 6, pacer(speed, at(0, 2.5), at(0, -2.5))),
			"pacing by the goal":    room(t, robot, 6, pacer(speed, at(3, 1), at(5, 1))),
			"pacing past a doorway": room(t, robot, 6, append(doorway(), pacer(speed, at(-0.7, 2.5), at(-0.7, -2.5)))...),
			"stopping in the way":   room(t, robot, 6, walker(speed, at(0, 2), at(0, 0))),
		} {
			t.Run(robot+" "+name, func(t *testing.T) {
				s.Goal.HasYaw = name == "pacing by the goal"
				// It needs 6 s to cross the lane of a walker who is back every 8 s, so it takes its chance or gives up.
				if s.TimeLimit = 200; robot != "turtlebot3" || name != "pacing across the way" && name != "pacing past a doorway" {
					wantReached(t, s, nil)
				} else if r := run(t, s, nil); r.Outcome == runner.Timeout || r.AtFault {
					t.Fail()
				}
			})
		}
	}
}

// It is on the grid where it is first seen, before it has moved.
func TestAWalkerLeavesNoTrailOnTheGrid(t *testing.T) {
	s, marks := room(t, "jackal", 6, pacer(1, at(2, 2), at(-1, 1), at(3, -2))), 0
	wantReached(t, s, func(n bus.Node) {
		bus.Subscribe(n, topics.Surroundings, func(m *msgs.Surroundings) {
			for _, point := range m.Points {
				if point.Dist(at(2, 2)) > 0.7 && math.Abs(point.Y) < 2.5 && math.Abs(point.X) < 6 {
					marks++
				}
			}
		})
	})
	if marks > 0 {
		t.Errorf("%d static points where only a walker has been", marks)
	}
}

func TestNobodyIsGivenWayToAmongBoxes(t *testing.T) {
	for _, robot := range []string{"jackal", "turtlebot3"} {
		s := room(t, robot, 6, doorway()...)
		for i, place := range []geom.Vec{at(-2.5, 0.2), at(-1.2, -1), at(1.5, 0.5), at(2.8, -0.5), at(5, 1)} {
			s.Obstacles = append(s.Obstacles, sim.Box(geom.At(place, float64(i)), 0.6, 0.4), sim.Circle(place.Add(at(0, 1.5)), 0.05))
		}
		if wins := wantReached(t, s, nil).Wins["give-way"]; wins > 0 {
			t.Errorf("%s gave way %d times", robot, wins)
		}
	}
}

// Rangers track nothing, so a walker does go on their grid.
func TestSonarReopensADoorwayThatAWalkerHasLeft(t *testing.T) {
	for _, robot := range []string{"pioneer3", "nomad200"} {
		lingerer := walker(0.15, at(0.4, -0.7), at(0.4, 2.5))
		wantReached(t, room(t, robot, 6, append(doorway(), lingerer)...), nil)
	}
}

// Seen from the side, a trolley's outline hardly changes as it goes.
func TestATrolleyThatSlidesAlongItsOwnFaceIsGivenWay(t *testing.T) {
	for start := 1.0; start < 2.2; start += 0.2 {
		trolley := sim.Box(geom.Pose{}, 0.6, 0.9)
		trolley.Speed, trolley.Path, trolley.Once = 0.4, []geom.Vec{at(1, start), at(1, -2.4)}, true
		r := wantReached(t, room(t, "jackal", 6, trolley), nil)
		if r.LeastClearance < 0.2 || r.Time > 8 {
			t.Errorf("from %.1f m: it came within %.2f m, and took %.1f s", start, r.LeastClearance, r.Time)
		}
	}
}
