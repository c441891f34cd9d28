package obstacle_test

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/nodes/obstacle"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

func begin(t *testing.T, change func(*nodes.Settings)) (*rig.Alone, *rig.Heard[msgs.Avoidance]) {
	a := rig.NewAlone(t, "nomad200")
	change(&a.Settings)
	require.NoError(t, obstacle.Start(a.Node("obstacle"), &a.Settings, nil))
	return a, rig.Hear(a, topics.Avoidance)
}

func usual(*nodes.Settings) {}

// picture has something at a distance all across the robot's front.
func picture(tick uint32, ahead float64) msgs.Surroundings {
	s := msgs.Surroundings{Tick: tick}
	for i := range s.Sectors {
		s.Sectors[i], s.Validity[i] = math.Inf(1), 1
	}
	s.Sectors[msgs.SectorCount-1], s.Sectors[0], s.Sectors[1] = ahead, ahead, ahead
	return s
}

// directions offers two straight trajectories: one with little room, and one with ample.
func directions(tick uint32) msgs.Directions {
	d := msgs.Directions{Tick: tick, GoalID: 1, Active: true, Pace: 0.5, Goal: msgs.Aim{Distance: 5}}
	d.Set = trajectory.Set{Step: 0.2, Trajectories: make([]trajectory.Trajectory, 2)}
	for i, room := range []float32{0.05, trajectory.AmpleRoom} {
		for k := range trajectory.Steps {
			d.Set.Trajectories[i].Samples[k] = trajectory.Sample{X: 0.1 * float32(k+1), Room: room}
		}
	}
	return d
}

func answer(a *rig.Alone, s msgs.Surroundings) {
	rig.Say(a, topics.Surroundings, s)
	rig.Say(a, topics.Directions, directions(s.Tick))
}

func TestATickIsAnsweredOnceWhicheverInputComesFirst(t *testing.T) {
	a, heard := begin(t, usual)
	rig.Say(a, topics.Surroundings, picture(1, 1))
	require.Zero(t, heard.Count)
	rig.Say(a, topics.Directions, directions(1))
	rig.Say(a, topics.Directions, directions(2))
	require.Equal(t, 1, heard.Count)
	rig.Say(a, topics.Surroundings, picture(2, 1))
	require.Equal(t, 2, heard.Count)
	require.EqualValues(t, 2, heard.Latest.Tick)
}

func TestLittleRoomHasAPriceAndNoGoalHasNone(t *testing.T) {
	a, heard := begin(t, usual)
	answer(a, picture(1, 1))
	o := &heard.Latest.Opinion
	require.Greater(t, o.Prices[0], 0.1)
	require.InDelta(t, 0, o.Prices[1], 1e-6)
	require.Greater(t, o.Urgency, 0.5)

	rig.Say(a, topics.Surroundings, picture(2, 1))
	rig.Say(a, topics.Directions, msgs.Directions{Tick: 2})
	require.Empty(t, o.Prices)
	require.Zero(t, o.Urgency)
}

func TestWeightsAddTheNetworksPrice(t *testing.T) {
	price := func(weights string) float64 {
		a, heard := begin(t, func(s *nodes.Settings) { s.Weights = weights })
		s := picture(1, 1)
		s.Points = []geom.Vec{{X: 1, Y: 0.3}, {X: 1, Y: -0.3}}
		answer(a, s)
		return heard.Latest.Opinion.Prices[0]
	}
	require.Greater(t, price(nodes.EmbeddedWeights), price(""))
}

func TestWhereItHasNoPartItStillAnswers(t *testing.T) {
	for _, change := range []func(*nodes.Settings){
		func(s *nodes.Settings) { s.Method = nodes.FDES },
		func(s *nodes.Settings) { s.Without = nodes.WithoutAvoidance },
	} {
		a, heard := begin(t, change)
		answer(a, picture(1, 0.1))
		require.Equal(t, 1, heard.Count)
		require.Empty(t, heard.Latest.Opinion.Prices)
	}
}

func TestThePapersNavigatorAdvancesOrTurnsAway(t *testing.T) {
	advice := func(ahead float64) msgs.Avoidance {
		a, heard := begin(t, func(s *nodes.Settings) { s.Method = nodes.MNN })
		answer(a, picture(1, ahead))
		return heard.Latest
	}
	open, shut := advice(math.Inf(1)), advice(0.1)
	require.True(t, !open.Active && open.Pace > 0 && open.Heading == 0, "%+v", open)
	require.True(t, shut.Active && shut.Pace == 0 && math.Abs(shut.Heading) > 0.5, "%+v", shut)
}

func TestMissingWeightsStopTheStart(t *testing.T) {
	a := rig.NewAlone(t, "nomad200")
	a.Settings.Weights = filepath.Join(t.TempDir(), "none.json")
	require.ErrorContains(t, obstacle.Start(a.Node("obstacle"), &a.Settings, nil), "none.json")
}
