package coordinator

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/nodes"
	"modnav/pkg/control/safety"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

func TestATrajectoryThatCannotBeBegunDoesNotWin(t *testing.T) {
	disc := robot.Robot{Footprint: geom.Disc(0.3), MaxSpeed: 1, MaxTurnRate: 2, MaxAcceleration: 1, MaxTurnAcceleration: 3}
	f, err := newFull(&nodes.Settings{Robot: disc, Coordinator: "fdes"})
	require.NoError(t, err)
	f.checker.Load(&safety.Scene{Solid: []geom.Vec{{X: 0.32}}})
	set := &trajectory.Set{Trajectories: []trajectory.Trajectory{
		{Command: geom.Velocity{Speed: 1, TurnRate: 1e-9}},
		{Command: geom.Velocity{TurnRate: 1}, Exact: true},
	}}
	f.modulator, f.prices = settled(t, "fdes", calm), []float64{0, 1}
	winner, command, _ := f.cheapestSafe(set, speedLimits{robot: &disc, doubt: 1, zone: 2, slowest: -1, fastest: 1})
	require.Equal(t, 1, winner)
	require.Positive(t, command.TurnRate)
}
