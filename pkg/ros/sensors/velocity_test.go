package sensors

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"modnav/pkg/geom"
)

func TestOnlyAMecanumBaseIsTakenToMoveSideways(t *testing.T) {
	slanting, ahead := geom.Velocity{Speed: 0.1, Side: -0.4, TurnRate: 0.2}, geom.Velocity{Speed: 0.3}
	for name, c := range map[string]struct {
		sidles       bool
		truth, twist geom.Velocity
	}{
		"mecanum":                        {true, slanting, slanting},
		"mecanum that reports no side":   {true, slanting, geom.Velocity{Speed: 0.1, TurnRate: 0.2}},
		"differential with a noisy side": {false, ahead, geom.Velocity{Speed: 0.3, Side: 0.1}},
	} {
		s := velocityEstimator{sidles: c.sidles}
		var got geom.Velocity
		for i := range 100 {
			stamp := 0.02 * float64(i)
			got = s.update(stamp, geom.Pose{Yaw: 1}.Advance(c.truth, stamp), c.twist)
		}
		assert.InDelta(t, 0, got.Linear().Dist(c.truth.Linear()), 1e-3, name)
		assert.InDelta(t, c.truth.TurnRate, got.TurnRate, 1e-3, name)
	}
}
