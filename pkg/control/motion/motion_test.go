package motion

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

var cart = &robot.Robot{
	Footprint: geom.Disc(0.3), MaxSpeed: 1, MaxReverseSpeed: 0.3, MaxTurnRate: 2,
	MaxAcceleration: 1, MaxTurnAcceleration: 3, CommandDelay: 0.1,
}

func TestTheCommandsStillOnTheirWayArePlayed(t *testing.T) {
	var delay DelayCompensator
	delay.Sent(cart, 0.80, geom.Velocity{Speed: 1})
	delay.Sent(cart, 0.95, geom.Velocity{})
	got := delay.After(cart, 1, State{Velocity: geom.Velocity{Speed: 1}})
	// 0.05 s at full speed, and 0.05 s of braking.
	require.InDelta(t, 0.95, got.Speed, 1e-9)
	require.InDelta(t, 0.09875, got.X, 1e-9)
}

func TestAHeadingIsReachedWithoutOvershoot(t *testing.T) {
	var s State
	for range 250 {
		s = s.Step(cart, Pursue(cart, 2.5-s.Yaw, 1), TickPeriod(cart))
		require.Less(t, s.Yaw, 2.52)
	}
	require.InDelta(t, 2.5, s.Yaw, 1e-3)
	require.InDelta(t, 1, s.Speed, 1e-3)
}
