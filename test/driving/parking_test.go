package driving

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

func TestALidarRobotOnAMapParksWithinTwoCentimetresAndTwoDegrees(t *testing.T) {
	room := rig.FloorPlan(6, 5, geom.Pose{}, func(x, y float64) bool {
		return rig.Within(x, 0.2, 5.8) && rig.Within(y, 0.2, 4.8) && (x < 4.5 || y < 4)
	})
	for _, name := range []string{"jackal", "turtlebot3", "mecanum", "rough-service", "car"} {
		for i, goal := range []geom.Pose{{X: 3.5, Y: 3, Yaw: 2.5}, {X: 4, Y: 1.5, Yaw: -1}, {X: 1.5, Y: 3.2}} {
			t.Run(fmt.Sprint(name, "/", i), func(t *testing.T) {
				t.Parallel()
				scenario := &sim.Scenario{
					Robot: rig.Robot(t, name), Map: room, Start: geom.Pose{X: 1.2, Y: 1.2}, TimeLimit: 60,
					Goal: sim.Goal{Pose: goal, HasYaw: true, Tolerance: 0.02, YawTolerance: 0.035},
				}
				result, err := runner.Run(scenario, runner.Options{Seed: 1})
				require.NoError(t, err)
				require.Equal(t, runner.Reached, result.Outcome, result.Verdict())
			})
		}
	}
}
