package field

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/replay"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/internal/testkit"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

// Each test here gives a plain robot one habit of real sensors and bases.

// having returns a built-in robot with more lines in its file, and more keys for its lidar.
func having(t *testing.T, name, lines, lidarKeys string) robots.Spec {
	t.Helper()
	text, err := robots.Files.ReadFile(name + ".yaml")
	require.NoError(t, err)
	r, err := robotfile.Parse(name, []byte(strings.Replace(string(text), "{pose:", "{"+lidarKeys+" pose:", 1)+lines))
	require.NoError(t, err)
	return r
}

// throughThickets drives a robot through dense clutter several times, and returns its mean time.
func throughThickets(t *testing.T, body robots.Spec, prepare ...func(*rig.Rig)) float64 {
	t.Helper()
	const runs = 8
	total := 0.0
	for i := range runs {
		scenario, err := scenarios.Finder{Seed: 1, Robot: &body}.Scenario(fmt.Sprintf("thicket/%03d", i))
		require.NoError(t, err)
		r := rig.Start(t, scenario, prepare...)
		result := r.Drive(scenario.Goal, scenario.TimeLimit)
		require.Equal(t, runner.Reached, result.Outcome, result.Verdict())
		require.Zero(t, result.Wins["give-way"], "nothing here moves")
		total += result.Time
	}
	return total / runs
}

func TestAHabitCostsLittleTimeInClutter(t *testing.T) {
	plain := throughThickets(t, rig.Robot(t, "jackal"))
	each(t, map[string]struct {
		lines, lidarKeys string
		slower           float64
	}{
		"own posts in view":     {"parts: [[0.15, 0.12, 0.012], [-0.05, -0.17, 0.012]]", "mixed_pixels: 0.3,", 1.1},
		"a clock 0.3 s ahead":   {"clock_offset: 0.3", "", 1.05},
		"a clock 0.3 s behind":  {"clock_offset: -0.3", "", 1.5},
		"lagging motors":        {"motor_lag: 0.2", "", 1.4},
		"a dead band":           {"dead_band: [0.08, 0.25]", "", 1.2},
		"a false beam in 1,000": {"", "speckle: 0.001,", 1.05},
		"dark patches":          {"", "no_return: zero, dropout: 0.1,", 1.1},
	}, func(t *testing.T, habit struct {
		lines, lidarKeys string
		slower           float64
	}) {
		require.Less(t, throughThickets(t, having(t, "jackal", habit.lines, habit.lidarKeys)), habit.slower*plain)
	})
}

func TestASlowSweepIsPlacedWhicheverEndIsStamped(t *testing.T) {
	each(t, map[string]string{"start": "start", "end": "end"}, func(t *testing.T, stamp string) {
		body := having(t, "jackal", "", "sweep: "+stamp+", latency: 0.02,")
		body.Lidars[0].Rate, body.OdometryDrift = 7, 0
		throughThickets(t, body, func(r *rig.Rig) {
			rig.Watch(r, topics.Surroundings, func(m *msgs.Surroundings) {
				for _, point := range m.Points {
					require.Less(t, r.Body.World.Clearance(geom.Disc(0.001), geom.At(point, 0), 0, 1), 0.08, "a ghost")
				}
			})
		})
	})
}

func TestOdometryWithAnEmptyTwist(t *testing.T) {
	throughThickets(t, rig.Robot(t, "jackal"), func(r *rig.Rig) {
		rig.Tamper(r, topics.Odom, func(m *msgs.Odometry) bool {
			m.Twist.Twist = msgs.Twist{}
			return true
		})
	})
}

func TestAClockThatIsOutIsNamed(t *testing.T) {
	r := rig.Start(t, trip(having(t, "jackal", "clock_offset: 0.3", ""), vec(3, 0)))
	rig.Tamper(r, topics.Scan, func(m *msgs.LaserScan) bool {
		m.Header.Stamp = msgs.TimeAt(m.Header.Stamp.Seconds() + 0.2)
		return true
	})
	r.Reach()
	expectWords(t, r.Driver.Warning, "the odometry is stamped 0.3 s ahead")
	require.Len(t, r.Driver.ClockOffsets, 2)
	require.InDelta(t, 0.3, r.Driver.ClockOffsets[0].Offset, 0.01)
	require.InDelta(t, 0.5, r.Driver.ClockOffsets[1].Offset, 0.01)
}

func TestAKnownPostThatFallsSilentIsNotHit(t *testing.T) {
	type darkness struct{ within, reads float32 }
	each(t, map[string]darkness{
		"0 within 1.5 m":           {1.5, 0},
		"NaN within 1.5 m":         {1.5, float32(math.NaN())},
		"+Inf in the blind range":  {0.9, float32(math.Inf(1))},
		"greatest range, when dim": {2, 3.5},
	}, func(t *testing.T, dark darkness) {
		body := rig.Robot(t, "turtlebot3")
		body.OdometryDrift = 0
		darkened := func() *rig.Rig {
			r := rig.Start(t, trip(body, vec(5, 0), sim.Circle(vec(3, 0), 0.1)))
			rig.Tamper(r, topics.Scan, func(m *msgs.LaserScan) bool {
				for i, distance := range m.Ranges {
					if distance < dark.within {
						m.Ranges[i] = dark.reads
					}
				}
				return true
			})
			return r
		}
		darkened().Reach()
		charge(t, darkened(), 15)
	})
}

// charge commands a robot straight ahead at full speed, and expects the guard to bring it to a stand by something.
func charge(t *testing.T, r *rig.Rig, seconds float64) {
	t.Helper()
	rig.Tamper(r, topics.Command, func(m *msgs.Command) bool {
		m.Velocity = geom.Velocity{Speed: r.Body.Robot.MaxSpeed}
		return true
	})
	r.Send(r.Scenario.Goal)
	r.Run(seconds)
	require.Less(t, r.Body.Clearance(1), 0.2)
}

func TestTheGuardCountsTheMotorsLag(t *testing.T) {
	for _, lag := range []string{"0.2", "0.5"} {
		charge(t, rig.Start(t, trip(having(t, "jackal", "motor_lag: "+lag, ""), vec(9, 0), sim.Box(geom.Pose{X: 6}, 0.2, 4))), 8)
	}
}

func TestWhatHasGoneIsForgottenThoughNothingEchoesBehindIt(t *testing.T) {
	post := sim.Circle(vec(1.1, 0), 0.2)
	post.Until = 5
	r := rig.Start(t, trip(having(t, "turtlebot3", "", "no_return: nan,"), vec(3, 0), post))
	marked := watchPoints(r)
	r.Run(6)
	require.True(t, marked(vec(0.9, 0)))
	r.Run(2.5)
	require.False(t, marked(vec(0.9, 0)))
}

func TestACorridorLongerThanTheLidarsRange(t *testing.T) {
	each(t, map[string]string{"nan": "nan", "zero": "zero", "inf": "inf"}, func(t *testing.T, spelling string) {
		body := having(t, "turtlebot3", "", "no_return: "+spelling+",")
		body.OdometryDrift = 0
		rig.Start(t, trip(body, vec(6, 0), room(-1, -1.2, 15, 1.2)...)).Reach()
	})
}

func TestAChairsLegIsSeen(t *testing.T) {
	each(t, builtIn(t, "jackal", "turtlebot3", "rough-jackal", "rough-turtlebot3", "rough-service"), func(t *testing.T, body robots.Spec) {
		for _, y := range []float64{0, 0.07, -0.13} {
			rig.Start(t, trip(body, vec(5, 0), append(room(-1, -2, 7, 2), sim.Circle(vec(3, y), 0.006))...)).Reach()
		}
	})
}

func TestALidarDoesNotEraseTheTableThatACameraSaw(t *testing.T) {
	body := having(t, "turtlebot3", "  - {pose: [0.2, 0, 0], z: 0.75, fov: 1.2, beams: 200, min_range: 0.45, max_range: 5, rate: 10, no_return: nan}", "")
	table := sim.Box(geom.Pose{X: 2.5}, 0.8, 1.2)
	scenario := trip(body, vec(4.5, 0), append(room(-1, -2, 5.2, 2), table)...)
	// The lidar looks under it, as into the same room with no table.
	empty := *scenario
	empty.Obstacles = scenario.Obstacles[:len(scenario.Obstacles)-1]
	under := sim.NewWorld(&empty)
	r := rig.Start(t, scenario)
	rig.Tamper(r, topics.Scan, func(m *msgs.LaserScan) bool {
		if m.Header.FrameID == "lidar_0" {
			march(m, under, r.Body.Pose().Compose(body.Lidars[0].Pose))
		}
		return true
	})
	r.Reach()
}

// march fills a scan with what a lidar at a pose sees of a world.
func march(m *msgs.LaserScan, world *sim.World, lidar geom.Pose) {
	for i := range m.Ranges {
		direction := geom.Unit(lidar.Yaw + float64(m.AngleMin+float32(i)*m.AngleIncrement))
		distance := 0.0
		for step := 1.0; step > 0.002 && distance < float64(m.RangeMax); distance += step {
			step = world.Clearance(geom.Disc(0.001), geom.At(lidar.Position().Add(direction.Scale(distance)), 0), 0, 9)
		}
		m.Ranges[i] = float32(distance)
	}
}

func TestATopicThatTheUserNamedMustDeliver(t *testing.T) {
	r := rig.Start(t, trip(rig.Robot(t, "turtlebot3"), vec(3, 0)), func(r *rig.Rig) {
		r.Config.ScanTopics = []string{"scan", "camera/scan"}
		r.Config.Required = r.Config.ScanTopics
	})
	r.Send(r.Scenario.Goal)
	r.GiveUp(7, "no sensor_msgs/LaserScan has arrived on camera/scan")
	require.Zero(t, r.Body.Pose().X)
}

func TestRealAndMadeUpBagsReplayWithNoFalseFault(t *testing.T) {
	each(t, map[string]string{
		"avoider": "data/bags/neato_avoider", "fsm": "data/bags/neato_fsm", "follower": "data/bags/neato_person_follower.bag",
		"posts": "scenarios/field/bags/sees-own-posts.bag", "standing": "scenarios/field/bags/stop-and-stand.bag",
	}, func(t *testing.T, path string) {
		result, err := replay.Run(testkit.Shared(t, path), replay.Options{Goal: &geom.Vec{X: 4}})
		require.NoError(t, err)
		require.NotContains(t, result.String(), "cannot move")
		if strings.Contains(path, "field") {
			require.NotContains(t, result.String(), "gave up")
			require.NotContains(t, result.String(), "give-way")
			require.Greater(t, result.MeanSpeed, 0.2)
		}
	})
}

func TestALidarsOwnTimingIsMeasuredFromTheMotion(t *testing.T) {
	type timing struct {
		keys          string
		restamp, want float64
	}
	each(t, map[string]timing{
		"true stamps":                      {"sweep: start, latency: 0.05,", 0, 0},
		"a clock 0.3 s behind":             {"", -0.3, -0.3},
		"a clock 0.1 s behind":             {"", -0.1, -0.1},
		"a late sweep, stamped at its end": {"sweep: end, latency: 0.13,", 0, 0.107},
	}, func(t *testing.T, c timing) {
		body := having(t, "jackal", "odometry_slip: [0.02, 0.03, 0.01]", c.keys)
		body.Lidars[0].Rate = 7
		walls := append(room(-1, -2, 7, 2), sim.Box(geom.Pose{X: 2, Y: 0.6}, 0.4, 2.8), sim.Box(geom.Pose{X: 4.2, Y: -0.6}, 0.4, 2.8))
		r := rig.Start(t, trip(body, vec(6, 0), walls...))
		rig.Tamper(r, topics.Scan, func(m *msgs.LaserScan) bool {
			m.Header.Stamp = msgs.TimeAt(m.Header.Stamp.Seconds() + c.restamp)
			return true
		})
		r.Send(r.Scenario.Goal)
		r.Await(30, "the goal to end", r.Ended)
		require.Equal(t, msgs.MissionReached, r.Mission.State, r.Mission.Reason)
		require.InDelta(t, c.want, r.Driver.ClockOffsets[len(r.Driver.ClockOffsets)-1].Offset, 0.035)
	})
}
