package learning

import (
	"flag"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/bench"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/test/rig"
)

var (
	goals  = flag.Int("goals", 0, "how many goals to learn from, for the figures in the docs")
	deaf   = flag.Float64("deaf", 1, "the side whose sonars fail: 1 is left, -1 right and 0 neither")
	seed   = flag.Uint64("seed", 1, "of the first hall that is learned in; the next is that of the one that is tried")
	halls  = flag.Uint64("halls", 1, "how many times to learn afresh, each in a new pair of halls")
	driven = flag.String("robot", "pioneer3", "a built-in robot with sonars")
)

// deafen has the sonars of one side hear nothing beyond 0.6 m, and say nothing of it.
func deafen(side float64) func(*runner.Session) error {
	return func(s *runner.Session) error {
		failed := map[string]bool{}
		for i, pose := range s.Scenario.Robot.Rangers[0].Poses {
			failed[fmt.Sprint("sonar_", i)] = side*math.Sin(pose.Yaw) > 0.3
		}
		s.Bus.AddFilter(func(_ string, _ topics.Channel, message any) bool {
			if m, is := message.(*msgs.Range); is && failed[m.Header.FrameID] && m.Range > 0.6 {
				m.Range = float32(math.Inf(1))
			}
			return true
		})
		return nil
	}
}

const leg = 7.0

// hall is full of posts, but for a clearing at the end of each leg.
func hall(t *testing.T, count int, seed uint64) *sim.Scenario {
	const halfWidth, apart = 2.5, 1.3
	world := &sim.Scenario{Robot: rig.Robot(t, *driven), Goal: sim.Goal{Tolerance: 0.5}}
	world.Robot.OdometryDrift = 0 // or goals would be missed whatever the sonars hear
	length, random := leg*float64(count), rand.New(rand.NewPCG(seed, 0))
	world.Obstacles = rig.Enclosure(-2, -halfWidth, length+2, halfWidth)
	var posts []geom.Vec
	for range 100 * count {
		post := geom.Vec{X: length * random.Float64(), Y: halfWidth * (2*random.Float64() - 1)}
		near := func(other geom.Vec) bool { return other.Dist(post) < apart }
		if !near(geom.Vec{X: leg * math.Round(post.X/leg)}) && !slices.ContainsFunc(posts, near) {
			posts, world.Obstacles = append(posts, post), append(world.Obstacles, sim.Circle(post, 0.15))
		}
	}
	return world
}

// amongPosts drives on and on down a hall, so that every goal lies beyond posts that the robot has not met.
func amongPosts(t *testing.T, count int, o runner.Options) (results []*runner.Result, lessons []string) {
	s, err := runner.Start(hall(t, count, o.Seed), o)
	require.NoError(t, err)
	for i := range count {
		result := s.Drive(sim.Goal{Pose: geom.Pose{X: leg * float64(i+1)}, Tolerance: 0.5}, 120)
		require.NotEqual(t, runner.Collided, result.Outcome, "goal %d", i+1)
		results = append(results, result)
	}
	s.Close()
	return results, s.Lessons
}

func TestMeasureLearning(t *testing.T) {
	const tried = 100
	if *goals == 0 {
		t.Skip("give -goals to measure")
	}
	var healthy, untaught, taught []*runner.Result
	for i := range *halls {
		seed, learned := *seed+2*i, filepath.Join(t.TempDir(), "learned.json")
		try := func(side float64, weights string) []*runner.Result {
			results, _ := amongPosts(t, tried, runner.Options{Seed: seed + 1, Prepare: deafen(side), Weights: weights})
			return results
		}
		_, lessons := amongPosts(t, *goals, runner.Options{Seed: seed, Prepare: deafen(*deaf), Learn: learned})
		t.Logf("hall %d:\n%s", seed, strings.Join(lessons, "\n"))
		untaught, taught = append(untaught, try(*deaf, nodes.EmbeddedWeights)...), append(taught, try(*deaf, learned)...)
		if *deaf != 0 {
			healthy = append(healthy, try(0, nodes.EmbeddedWeights)...)
		}
	}
	compare := func(title string, before, after []*runner.Result) {
		c, err := bench.Compare(before, after)
		require.NoError(t, err)
		t.Logf("%s: %v", title, c)
	}
	if *deaf != 0 {
		compare("what the fault costs", healthy, untaught)
	}
	compare("what learning changes", untaught, taught)
}

func TestLearningPicksTheSideThatIsDeaf(t *testing.T) {
	for side, q := range map[float64]mnn.Quadrant{1: mnn.Port, -1: mnn.Starboard} {
		var log strings.Builder
		file := filepath.Join(t.TempDir(), "learned.json")
		_, lessons := amongPosts(t, 40, runner.Options{Seed: 3, Prepare: deafen(side), Learn: file, Log: slog.NewTextHandler(&log, nil)})
		all := strings.Join(lessons, "\n")
		require.Greater(t, 2*strings.Count(all, q.Module()), len(lessons), all)
		require.Contains(t, log.String(), lessons[0])
		kept, err := mnn.LoadWeights(file)
		require.NoError(t, err)
		require.Equal(t, strings.Contains(all, "kept"), !reflect.DeepEqual(kept, mnn.Embedded()), all)
	}
}

func TestABumperLeadsToALessonThatTheReportNames(t *testing.T) {
	dir := t.TempDir()
	job := runner.Job{Report: filepath.Join(dir, "run.html"), Options: runner.Options{
		Seed: 1, Learn: filepath.Join(dir, "learned.json"),
		Prepare: func(s *runner.Session) error {
			s.Bus.AddFilter(func(_ string, _ topics.Channel, message any) bool {
				if m, is := message.(*msgs.DriverStatus); is && s.Body.Pose().X > 5 {
					m.Fault, m.Fatal = "a bumper is pressed", true
				}
				return true
			})
			return nil
		},
	}}
	world := corridor(t, "nomad200", 8, 6)
	world.Obstacles = append(world.Obstacles, sim.Box(geom.Pose{X: 5, Y: -0.9}, 4, 0.2))
	result, err := job.Do(world)
	require.NoError(t, err)
	page, err := os.ReadFile(job.Report)
	require.NoError(t, err)
	for _, text := range []string{result.String(), string(page)} {
		require.True(t, strings.Contains(text, "retrained price-east"), "%v", result)
	}
}
