package robot

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
)

func base(side, radius float64) *Robot {
	return &Robot{
		Name: "cart", MaxSpeed: 1, MaxReverseSpeed: 0.5, MaxSideSpeed: side, MaxTurnRate: 1.5, MinTurnRadius: radius,
		MaxAcceleration: 2, MaxTurnAcceleration: 1, DeadBand: geom.Velocity{Speed: 0.125, TurnRate: 0.25},
	}
}

func velocity(speed, side, turn float64) geom.Velocity {
	return geom.Velocity{Speed: speed, Side: side, TurnRate: turn}
}

func TestEachKindOfBaseHasItsLimits(t *testing.T) {
	asked := velocity(-2, 2, 2)
	require.Equal(t, velocity(-0.5, 0, 1.5), base(0, 0).Limit(asked))
	require.Equal(t, velocity(-0.5, 0.4, 1.5), base(0.4, 0).Limit(asked))
	require.Equal(t, velocity(-0.5, 0, 1), base(0, 0.5).Limit(asked))
	require.Equal(t, velocity(0, 0, 0), base(0, 0.5).Limit(velocity(0, 0, 1)))
}

func TestTheChiefPartOfACommandIsRaisedAndASlightOneDropped(t *testing.T) {
	for _, c := range []struct {
		robot       *Robot
		asked, want geom.Velocity
	}{
		{base(0, 0), velocity(0.01, 0, 0.01), velocity(0.125, 0, 0)},
		{base(0, 0), velocity(0, 0, -0.01), velocity(0, 0, -0.25)},
		{base(0.4, 0), velocity(0.01, -0.02, 0.01), velocity(0, -0.125, 0)},
		{base(0.4, 0), velocity(0.5, 0.02, 0), velocity(0.5, 0, 0)},
		{base(0, 0.25), velocity(0.03125, 0, 0.125), velocity(0.125, 0, 0.5)},
		{base(0, 1), velocity(0.125, 0, 0.2), velocity(0.125, 0, 0)},
	} {
		require.Equal(t, c.want, c.robot.OutsideDeadBand(c.asked), "%s, %+v", c.robot.Drive(), c.asked)
	}
}

func TestAVelocityKeepsToEveryLimitWhileItChanges(t *testing.T) {
	const step, slack = 0.01, 0.0021 // Approach settles the last 0.002 at once
	dice := rand.New(rand.NewPCG(1, 1))
	for _, r := range []*Robot{base(0.4, 0), base(0, 0.3), base(0, 3)} {
		var now geom.Velocity
		for range 200 {
			command := r.Limit(velocity(dice.NormFloat64(), dice.NormFloat64(), dice.NormFloat64()))
			for range dice.IntN(200) {
				next := r.Approach(now, command, step)
				require.Equal(t, r.Limit(next), next)
				require.InDelta(t, now.Speed, next.Speed, r.MaxAcceleration*step+slack)
				require.InDelta(t, now.Side, next.Side, r.MaxAcceleration*step+slack)
				require.InDelta(t, now.TurnRate, next.TurnRate, r.MaxTurnAcceleration*step+slack)
				now = next
			}
		}
	}
}

func TestACarStopsFromItsTightestBendInItsStoppingDistance(t *testing.T) {
	const step = 0.001
	r, driven := base(0, 0.8), 0.0
	for v := r.Limit(velocity(1, 0, 9)); v != (geom.Velocity{}); v = r.Approach(v, geom.Velocity{}, step) {
		driven += math.Abs(v.Speed) * step
	}
	require.InDelta(t, r.StoppingDistance(1), driven, 0.002)
}
