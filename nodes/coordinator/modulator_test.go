package coordinator

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/nodes"
	"modnav/pkg/control/behavior"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

var body = robot.Robot{MaxSpeed: 1, MaxTurnRate: 2}

// settled returns a modulator that has long been shown the same opinions: a calm scene, with a change.
func settled(t *testing.T, coordinator string, change func([]behavior.Opinion)) *modulator {
	m, err := newModulator(&nodes.Settings{Robot: body, Coordinator: coordinator}, []behavior.Behaviour{behavior.Progress{}, behavior.Clearance{}, &behavior.GiveWay{}})
	require.NoError(t, err)
	set, opinions := &trajectory.Set{Trajectories: make([]trajectory.Trajectory, 2)}, make([]behavior.Opinion, 3)
	for i := range opinions {
		opinions[i].Begin(set)
	}
	opinions[routeFollow].Urgency = 0.5
	change(opinions)
	require.Zero(t, testing.AllocsPerRun(500, func() { m.step(0, set, opinions) }))
	return m
}

func calm([]behavior.Opinion) {}

func steering(m *modulator) float64 {
	return m.turnRate(&body, &trajectory.Trajectory{Command: geom.Velocity{TurnRate: -0.2}}) / -0.2
}

func TestWhatPressesGainsWeightAndSharpensTheSteering(t *testing.T) {
	before := settled(t, "fdes", calm)
	for _, b := range []int{avoidObstacle, giveWay} {
		after := settled(t, "fdes", func(o []behavior.Opinion) { o[b].Urgency = 1 })
		require.Greater(t, after.weight(b), before.weight(b))
		require.Greater(t, steering(after), steering(before))
		require.LessOrEqual(t, steering(after), 1.0)
	}
}

func TestEachBehavioursDoubtSetsItsWeightTheSteeringAndThePeriod(t *testing.T) {
	for b := range giveWay + 1 {
		sure := settled(t, "fdes", func(o []behavior.Opinion) { o[b].Urgency = 1 })
		unsure := settled(t, "fdes", func(o []behavior.Opinion) { o[b].Urgency, o[b].Observability = 1, 0.5 })
		require.Less(t, unsure.weight(b), sure.weight(b))
		require.Less(t, steering(unsure), steering(sure))
		require.Less(t, unsure.period(), sure.period())
	}
}

func TestDoubtsAddUpToSlowTheRobot(t *testing.T) {
	speed := func(pose, sensors float64) float64 {
		m := settled(t, "fdes", func(o []behavior.Opinion) {
			o[giveWay].Urgency = 1
			o[routeFollow].Observability, o[avoidObstacle].Observability = pose, sensors
		})
		return doubtLimit(&body, m.blend.Confidence())
	}
	require.Equal(t, body.MaxSpeed, speed(0.9, 0.9))
	require.Equal(t, body.MaxSpeed, speed(0.6, 1))
	require.Equal(t, body.MaxSpeed, speed(1, 0.5))
	require.Less(t, speed(0.6, 0.5), body.MaxSpeed)
}

func TestFixedAnswersNothing(t *testing.T) {
	before := settled(t, nodes.Fixed, calm)
	after := settled(t, nodes.Fixed, func(o []behavior.Opinion) { o[giveWay].Urgency, o[avoidObstacle].Observability = 1, 0.5 })
	for b := range giveWay + 1 {
		require.Equal(t, before.weight(b), after.weight(b))
	}
	require.Equal(t, []float64{steering(before), before.period()}, []float64{steering(after), after.period()})
}

func TestAdaptiveGrowsUsedToClutter(t *testing.T) {
	clutter := func(o []behavior.Opinion) { o[avoidObstacle].Urgency = 0.75 }
	activity := func(m *modulator) float64 { return m.blend.Verdicts[avoidObstacle].Activity }
	require.Less(t, activity(settled(t, nodes.Adaptive, clutter)), activity(settled(t, "fdes", clutter))-0.1)
}
