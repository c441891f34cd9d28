package runner

import (
	"bytes"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/scenariofile"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
)

func scenarioOf(t *testing.T, robot, goal, more string) *sim.Scenario {
	t.Helper()
	s, err := scenariofile.Parse("test.yaml", []byte("start: [0, 0, 0]\ngoal_tolerance: 0.3\ntime_limit: 60\nrobot: "+robot+"\ngoal: "+goal+"\n"+more), nil)
	require.NoError(t, err)
	return s
}

func mustRun(t *testing.T, s *sim.Scenario, o Options) *Result {
	t.Helper()
	r, err := Run(s, o)
	require.NoError(t, err)
	return r
}

func filtered(filter func(message any)) Options {
	return Options{Prepare: func(s *Session) error {
		s.Bus.AddFilter(func(_ string, _ topics.Channel, message any) bool { filter(message); return true })
		return nil
	}}
}

func TestAGoalWithNoHeadingEndsAtTheFirstStepWithinTolerance(t *testing.T) {
	r := mustRun(t, scenarioOf(t, "jackal", "[4, 0]", "reference_length: 3.5"), Options{})
	require.Equal(t, Reached, r.Outcome)
	last, goal := len(r.Trace)-1, geom.Vec{X: 4}
	require.LessOrEqual(t, r.Trace[last].Pose.Position().Dist(goal), 0.3)
	require.Greater(t, r.Trace[last-1].Pose.Position().Dist(goal), 0.3)
	require.InDelta(t, 0.02*float64(last), r.Time, 1e-9)
	require.InDelta(t, 3.72, r.Length, 0.03)
	require.InDelta(t, 3.5/r.Length, r.SPL, 1e-9)
	require.Positive(t, r.Commands)
	require.NotEmpty(t, r.Wins)
}

func TestAGoalWithAHeadingEndsAtRest(t *testing.T) {
	r := mustRun(t, scenarioOf(t, "jackal", "[2, 0, 2]", ""), Options{})
	require.Equal(t, Reached, r.Outcome)
	end := r.Trace[len(r.Trace)-1]
	require.InDelta(t, 2, end.Pose.Yaw, sim.Goal{}.TurnTolerance())
	require.Less(t, math.Hypot(end.Velocity.Speed, end.Velocity.TurnRate), resting)
}

func TestAFalseClaimOfArrivalIsGivingUp(t *testing.T) {
	for more, want := range map[string]string{"start_error: [1, 0, 0]": "m from the goal", "start_error: [0, 0, 0.6]": "off the goal's heading"} {
		r := mustRun(t, scenarioOf(t, "jackal", "[0, 0, 2]", more), Options{})
		require.Equal(t, GaveUp, r.Outcome)
		require.Regexp(t, "^claimed arrival .*"+want, r.Reason)
	}
}

func TestAFalseClaimIsPutDownToOdometryOnlyWithNoMap(t *testing.T) {
	s := scenarioOf(t, "jackal", "[10, 0]", "")
	s.Robot.OdometryDrift, s.Goal.Tolerance = 0.3, 0.1
	r := mustRun(t, s, Options{Seed: 1})
	found := regexp.MustCompile(`^claimed arrival (\S+) m .* odometry, which is (\S+) m .* through drift \(its odometry_drift is 0.3\)$`).FindStringSubmatch(r.Reason)
	require.NotNil(t, found, r.Reason)
	missed, _ := strconv.ParseFloat(found[1], 64)
	drifted, _ := strconv.ParseFloat(found[2], 64)
	require.InDelta(t, missed, drifted, s.Goal.Tolerance+0.01)

	s = scenarioOf(t, "jackal", "[0, 0, 2]", "start_error: [1, 0, 0]")
	require.Contains(t, mustRun(t, s, Options{}).Reason, "through start_error and drift")
	judge := Judge{goal: s.Goal, sent: s.Goal.Pose, odometry: s.Goal.Pose, mapped: true}
	require.Empty(t, judge.blameOdometry(geom.Pose{X: 1}))
}

func TestARunEndsAtItsTimeLimit(t *testing.T) {
	s := scenarioOf(t, "jackal", "[40, 0]", "reference_length: 40")
	s.TimeLimit = 1.01
	r := mustRun(t, s, Options{})
	require.Equal(t, Timeout, r.Outcome)
	require.Len(t, r.Trace, 51)
	require.Zero(t, r.Score+r.SPL)
}

func TestARunEndsAtTheFirstContact(t *testing.T) {
	fullAhead := filtered(func(message any) {
		if twist, ok := message.(*msgs.Twist); ok {
			*twist = msgs.TwistOf(geom.Velocity{Speed: 1})
		}
	})
	r := mustRun(t, scenarioOf(t, "jackal", "[4, 0]", "obstacles: {circles: [[2, 0, 0.5]]}"), fullAhead)
	require.Equal(t, Collided, r.Outcome)
	require.InDelta(t, 1.5-0.254+0.01, r.Trace[len(r.Trace)-1].Pose.X, 0.01)
	require.Zero(t, r.LeastClearance)
	require.Regexp(t, `while the robot was at \(1.2\d, -?0.00\), moving at 1.00 m/s and turning at -?0.00 rad/s$`, r.Reason)

	for world, touched := range map[string]string{
		"obstacles: {circles: [[2, 0, 0.5]]}":                                                "an obstacle",
		"obstacles: {drops: [[[2, -1], [3, -1], [3, 1], [2, 1]]]}":                           "the edge of a drop",
		"movers: [{radius: 0.3, speed: 0.1, path: [[2, 0], [3, 0]]}]":                        "a walker",
		"movers: [{polygon: [[0, -1], [1, 0], [0, 1]], speed: 0.1, path: [[2, 0], [3, 0]]}]": "a moving obstacle",
		"others: [{start: [2, 0, 0], goal: [2, 0]}]":                                         "another robot",
	} {
		r := mustRun(t, scenarioOf(t, "jackal", "[4, 0]", world), fullAhead)
		require.Contains(t, r.Reason, "touched "+touched+" while", world)
	}
}

func TestTheStacksReasonForGivingUpIsPassedOn(t *testing.T) {
	s := scenarioOf(t, "jackal", "[4, 0]", "")
	s.Obstacles = sim.Walls(0.1, geom.Vec{X: 1, Y: 1}, geom.Vec{X: -1, Y: 1}, geom.Vec{X: -1, Y: -1}, geom.Vec{X: 1, Y: -1}, geom.Vec{X: 1, Y: 1})
	var said string
	r := mustRun(t, s, filtered(func(message any) {
		if status, ok := message.(*msgs.MissionStatus); ok && status.State == msgs.MissionGaveUp {
			said = status.Reason
		}
	}))
	require.Equal(t, GaveUp, r.Outcome)
	require.NotEmpty(t, said)
	require.Equal(t, said, r.Reason)
}

func TestTheScoreIsTheBARNChallenges(t *testing.T) {
	for seconds, want := range map[float64]float64{6: 0.5, 10: 0.5, 20: 0.25, 99: 0.125} {
		r := Result{Outcome: Reached, Time: seconds, Length: 9}
		r.Rate(10, 2)
		require.Equal(t, []float64{want, 1}, []float64{r.Score, r.SPL})
	}
}

func TestWithAMapTheRobotIsToldItsPoseOnce(t *testing.T) {
	s := scenarioOf(t, "turtlebot3", "[1, 0]", "start_error: [0.1, 0, 0]")
	s.Map = grid.New(60, 60, 0.1, geom.Pose{X: -3, Y: -3})
	var told []geom.Pose
	mustRun(t, s, Options{Prepare: func(s *Session) error {
		bus.Subscribe(s.Bus.Node("probe"), topics.InitialPose, func(m *msgs.PoseWithCovarianceStamped) { told = append(told, m.Pose.Pose.Planar()) })
		return nil
	}})
	require.Equal(t, []geom.Pose{{X: 0.1}}, told)
}

func TestTheSameSeedGivesTheSameBytesWhetherOrNotTheRunIsDrawn(t *testing.T) {
	for _, robot := range []string{"jackal", "nomad200"} {
		s, dir := scenarioOf(t, robot, "[3, 0]", "obstacles: {circles: [[1.5, 0.1, 0.3]]}"), t.TempDir()
		read := func(path string) []byte {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			return data
		}
		trace := func(seed uint64, plot string) []byte {
			job := Job{Options: Options{Seed: seed}, Trace: filepath.Join(dir, "t.csv"), Plot: plot}
			_, err := job.Do(s)
			require.NoError(t, err)
			return read(job.Trace)
		}
		first, a, b := trace(1, ""), filepath.Join(dir, "a.png"), filepath.Join(dir, "b.png")
		require.True(t, bytes.HasPrefix(first, []byte("t,x,y,yaw,")))
		require.Equal(t, first, trace(1, a))
		require.Equal(t, first, trace(1, b))
		require.Equal(t, read(a), read(b))
		require.NotEqual(t, first, trace(2, ""))
	}
}

func TestTheGreatestIncidenceChangesOnlySonarsAndOnlyACopy(t *testing.T) {
	original := scenarioOf(t, "nomad200", "[1, 0]", "").Robot
	adapted := (&Job{MaxIncidence: 0.7}).Adapt(original)
	require.Equal(t, []float64{0.7, 0, 0}, []float64{adapted.Rangers[0].MaxIncidence, adapted.Rangers[1].MaxIncidence, original.Rangers[0].MaxIncidence})
}

func TestTheLogIsInVirtualTimeAndEndsWithTheRun(t *testing.T) {
	var log strings.Builder
	mustRun(t, scenarioOf(t, "jackal", "[1, 0]", ""), Options{Log: slog.NewTextHandler(&log, nil)})
	require.Regexp(t, `^level=INFO .* t=0\b`, log.String())
	require.NotContains(t, log.String(), "shutting down")
}

func TestTheContactPointIsWhereTheBodyTouches(t *testing.T) {
	s := scenarioOf(t, "jackal", "[1, 0]", "")
	s.Obstacles = []sim.Obstacle{sim.Circle(geom.Vec{X: 0.1, Y: -0.515}, 0.3)}
	require.InDelta(t, 0, contact(sim.NewBody(s, 1)).Dist(geom.Vec{X: 0.1, Y: -0.215}), 0.02)
}
