package localization

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/scenariofile"
	"modnav/internal/testkit"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	whole "modnav/test/rig"
)

func TestAStalePoseIsCheckedAgainstTheRanges(t *testing.T) {
	s := floor(t, "rough-service")
	r := newRig(t, s, s.Map, 1)
	r.tell(s.Map.Origin.Compose(geom.Pose{X: 24, Y: 10, Yaw: 1}))
	r.stand(1)
	wantWithin(t, r, 0.05, 0.02)
}

func TestARobotThatIsCarriedAtRestIsFoundAgain(t *testing.T) {
	s := floor(t, "rough-service")
	s.Carried = []sim.Carry{{At: 2, To: s.Map.Origin.Compose(geom.Pose{X: 7, Y: 2, Yaw: -2})}}
	r := newRig(t, s, s.Map, 1)
	r.stand(3)
	wantWithin(t, r, 0.05, 0.02)
	require.EqualValues(t, 1, r.status.Relocations)
}

func TestASecondLidarSeesWhatTheFirstCannot(t *testing.T) {
	s := floor(t, "service")
	front := s.Robot.Lidars[0]
	front.FOV, front.Beams, front.Pose = 1.5, 170, geom.Pose{X: 0.25}
	back := front
	back.Pose, back.Rate = geom.Pose{X: -0.25, Yaw: math.Pi}, 7
	s.Robot.Lidars = append(s.Robot.Lidars[:0], front, back)
	r := newRig(t, s, s.Map, 1)
	r.finish(trueRoute(t, s), s.Goal.Yaw)
	require.Less(t, slices.Max(r.errors), 0.1)
	require.Zero(t, r.alarms)
}

func TestSonarTakesOverFromALidarThatFallsSilent(t *testing.T) {
	s := floor(t, "pioneer3")
	s.Robot.Lidars, s.Robot.OdometryDrift = floor(t, "service").Robot.Lidars, 0.1
	r := newRig(t, s, s.Map, 2)
	r.AddFilter(func(_ string, c topics.Channel, _ any) bool { return c.Name != topics.Scan.Name || r.Now() < 3 })
	r.finish(trueRoute(t, s), s.Goal.Yaw)
	wantWithin(t, r, 0.08, 0.05)
}

func TestRoughSensorsHoldThePose(t *testing.T) {
	for _, robot := range []string{"rough-pioneer3", "rough-turtlebot3"} {
		s := floor(t, robot)
		for seed := range uint64(3) {
			r := newRig(t, s, s.Map, seed)
			r.finish(trueRoute(t, s), s.Goal.Yaw)
			wantWithin(t, r, 0.1, 0.06)
			require.Zero(t, r.alarms, robot)
		}
	}
}

// twins is a corridor, 30 m long, with a like room at either end. Only a cupboard, if any, tells the ends apart.
func twins(t *testing.T, cupboard bool) *sim.Scenario {
	m := grid.New(640, 120, 0.05, geom.Pose{})
	fill(m, grid.Occupied, 0, 0, 32, 6)
	fill(m, grid.Free, 1, 2, 31, 4)
	fill(m, grid.Free, 1, 1, 5, 5)
	fill(m, grid.Free, 27, 1, 31, 5)
	if cupboard {
		fill(m, grid.Free, 11, 4, 12.5, 5.5)
	}
	s := &sim.Scenario{
		Robot: whole.Robot(t, "service"), Map: m, Start: geom.Pose{X: 3, Y: 3, Yaw: 1}, StartUnknown: true,
		Goal: sim.Goal{Pose: geom.Pose{X: 29, Y: 3}, HasYaw: true, Tolerance: 0.3},
	}
	s.Robot.Lidars[0].MaxRange = 4
	return s
}

func TestWhereTwoPlacesFitTheRobotMovesCarefullyUntilTheyDiffer(t *testing.T) {
	for _, start := range []geom.Pose{{X: 3, Y: 3, Yaw: 1}, {X: 29, Y: 3, Yaw: 1 - math.Pi}} {
		s := twins(t, true)
		s.Start = start
		r := whole.Start(t, s)
		r.Send(s.Goal)
		r.Await(2, "a warning", func() bool { return strings.Contains(r.Mission.Warning, "more than one place") })
		r.Await(60, "the robot to be found", func() bool {
			require.Less(t, r.Body.Velocity().Speed, 0.41)
			return r.Mission.Warning == ""
		})
		r.Arrive(60, s.Goal)
	}
}

func TestInABuildingThatIsAlikeBothWaysRoundItAsksForThePose(t *testing.T) {
	s := twins(t, false)
	r := whole.Start(t, s)
	r.Send(s.Goal)
	r.GiveUp(5, "fits more than one place on the map; give its pose on initialpose")
}

func TestACarriedRobotStopsSaysSoAndGoesOn(t *testing.T) {
	s := floor(t, "rough-service")
	s.Goal.Pose = s.Map.Origin.Compose(geom.Pose{X: 8, Y: 6})
	s.Carried = []sim.Carry{{At: 3, To: s.Map.Origin.Compose(geom.Pose{X: 21, Y: 9, Yaw: 1})}}
	r := whole.Start(t, s)
	r.Send(s.Goal)
	r.Run(4)
	require.Less(t, r.Body.Pose().Position().Dist(s.Carried[0].To.Position()), 0.15)
	require.Regexp(t, "WARN.*(is lost|was not where)", r.Log.String())
	r.Arrive(60, s.Goal)
}

func TestTheMapIsSearchedAgainOnRequest(t *testing.T) {
	s := twins(t, true)
	r := newRig(t, s, s.Map, 1)
	r.tell(s.Start)
	r.stand(1)
	wantWithin(t, r, 0.05, 0.02)
	require.NoError(t, inproc.Call(r.Bus, "reinitialize_global_localization", &msgs.EmptyRequest{}, func(*msgs.EmptyResponse) {}))
	r.stand(1)
	require.True(t, r.status.Lost && r.status.Searching, "%+v", r.status)
	require.Greater(t, deviation(r), 1.0)
}

func TestSonarSaysThatItNeedsAFirstPose(t *testing.T) {
	s := floor(t, "pioneer3")
	s.StartUnknown = true
	r := whole.Start(t, s)
	r.Send(s.Goal)
	r.GiveUp(4, "needs a first pose")
}

func TestFieldCasesOnAMap(t *testing.T) {
	for _, name := range []string{"pallets-along-wall", "rough-pose-shuts-door"} {
		s, err := scenariofile.Load(testkit.Shared(t, "scenarios/field/"+name+".yaml"), nil)
		require.NoError(t, err)
		for seed := uint64(1); seed <= 5; seed++ {
			result, err := runner.Run(s, runner.Options{Seed: seed})
			require.NoError(t, err)
			require.Equal(t, runner.Reached, result.Outcome, "%s, seed %d: %s", name, seed, result.Reason)
		}
	}
}

func TestAnArrivalByOdometryAloneSaysHowFarOutItMayBe(t *testing.T) {
	for distance, doubted := range map[float64]bool{2: false, 15: true} {
		covered := 0
		const runs = 10
		for seed := range uint64(runs) {
			s := &sim.Scenario{Robot: whole.Robot(t, "pioneer3"), TimeLimit: 60}
			s.Goal = sim.Goal{Pose: geom.Pose{X: distance}, HasYaw: true, Tolerance: 0.3}
			var status msgs.MissionStatus
			result, err := runner.Run(s, runner.Options{Seed: seed, Prepare: func(s *runner.Session) error {
				bus.Subscribe(s.Bus.Node("probe"), topics.MissionStatus, func(m *msgs.MissionStatus) { status = *m })
				return nil
			}})
			require.NoError(t, err)
			require.Equal(t, doubted, strings.Contains(result.String(), "over the tolerance"))
			require.Equal(t, doubted, strings.Contains(status.Warning, "only its odometry"))
			if result.Trace[len(result.Trace)-1].Pose.Position().Dist(s.Goal.Position()) < *result.PoseError+0.1 {
				covered++
			}
			require.Less(t, *result.PoseError, distance/8)
		}
		require.GreaterOrEqual(t, covered, runs-1)
	}
}
