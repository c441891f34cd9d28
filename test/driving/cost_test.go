package driving

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/test/rig"
)

func amongPosts(t testing.TB, robot string) *sim.Scenario {
	var posts []sim.Obstacle
	for x := -3.5; x < 4; x += 1.2 {
		posts = append(posts, sim.Circle(geom.Vec{X: x, Y: 0.7}, 0.15), sim.Circle(geom.Vec{X: x + 0.6, Y: -0.7}, 0.15))
	}
	return inARoom(rig.Robot(t, robot), geom.Pose{X: -4}, geom.Vec{X: 4}, posts...)
}

// The robot is warmed by a lap, since buffers grow to fit what they meet, and then measured as it drives the next.
// The count is rounded down, which lets the memory of new places and marks grow now and then.
func TestSteadyDrivingDoesNotAllocate(t *testing.T) {
	for _, robot := range []string{"jackal", "nomad200"} {
		scenario := amongPosts(t, robot)
		s, err := runner.Start(scenario, runner.Options{Seed: 1, Prepare: func(s *runner.Session) error {
			s.Config.Mapping, s.Config.MapFrame = false, s.Config.OdomFrame // a map grows, and is no part of the tick
			return nil
		}})
		require.NoError(t, err)
		for _, x := range []float64{4, -4} {
			require.Equal(t, runner.Reached, s.Drive(sim.Goal{Pose: geom.Pose{X: x}, Tolerance: 0.3}, 60).Outcome)
		}
		s.Drive(scenario.Goal, 2)
		before := s.Body.Pose().X
		allocations := testing.AllocsPerRun(60, func() { s.Bus.Run(motion.TickPeriod(&scenario.Robot.Robot)) })
		require.Zero(t, allocations, "%s allocates at every tick", robot)
		require.Greater(t, s.Body.Pose().X, before+0.3, "%s did not drive", robot)
	}
}

// BenchmarkFusion is one second of fusion and the simulated sensors that feed it, with the robot driving in a circle.
func BenchmarkFusion(b *testing.B) {
	for _, robot := range []string{"jackal", "nomad200"} {
		b.Run(robot, func(b *testing.B) {
			scenario, clock := amongPosts(b, robot), inproc.New(1, nil)
			require.NoError(b, stack.Start("fusion", clock.Node("fusion"), &stack.Config{Settings: nodes.Defaults(scenario.Robot.Robot)}))
			body, pictures := sim.NewBody(scenario, 1), 0
			bus.Subscribe(clock.Node("counter"), topics.Surroundings, func(*msgs.Surroundings) { pictures++ })
			sim.Start(clock.Node("base"), body)
			body.Command(geom.Velocity{Speed: 0.1, TurnRate: 1})
			b.ReportAllocs()
			for b.Loop() {
				clock.Run(1)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(pictures), "µs/picture")
		})
	}
}

// BenchmarkTick is the objective, obstacle and coordinator nodes and the guard, on the ticks of a recorded drive.
func BenchmarkTick(b *testing.B) {
	const throng = "people/000+people/003+people/006"
	for _, name := range []string{"thicket/000", "crowd/000", "traps/002", "people/000", "people/001", throng} {
		b.Run(name, func(b *testing.B) {
			scenario := overlaid(b, strings.Split(name, "+"))
			var spent time.Duration
			var began time.Time
			ticks, mostMovers := 0, 0
			// The bus handles one message at a time, so a tick is all that lies between these two.
			timeTicks := func(s *runner.Session) error {
				s.Bus.AddFilter(func(_ string, c topics.Channel, message any) bool {
					switch c.Name {
					case topics.Surroundings.Name:
						mostMovers = max(mostMovers, len(message.(*msgs.Surroundings).Movers))
						began = time.Now()
					case topics.Sent.Name:
						if !began.IsZero() {
							spent, began, ticks = spent+time.Since(began), time.Time{}, ticks+1
						}
					}
					return true
				})
				return nil
			}
			for b.Loop() {
				_, err := runner.Run(scenario, runner.Options{Seed: 1, Prepare: timeTicks})
				require.NoError(b, err)
			}
			b.ReportMetric(float64(spent.Microseconds())/float64(ticks), "µs/tick")
			b.ReportMetric(float64(mostMovers), "movers")
		})
	}
}

// overlaid returns the first of some built-in scenarios, with the obstacles of all.
func overlaid(b *testing.B, names []string) (all *sim.Scenario) {
	for _, name := range names {
		scenario, err := scenarios.Finder{Seed: 1}.Scenario(name)
		require.NoError(b, err)
		if all == nil {
			all = scenario
		} else {
			all.Obstacles = append(all.Obstacles, scenario.Obstacles...)
		}
	}
	return all
}
