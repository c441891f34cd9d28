package learning

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/record"
	"modnav/internal/runner"
	"modnav/internal/train"
	"modnav/internal/weightfile"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

func corridor(t *testing.T, robot string, length, width float64) *sim.Scenario {
	return &sim.Scenario{
		Robot: rig.Robot(t, robot), Obstacles: rig.Enclosure(-2, -width/2, length+2, width/2),
		Goal: sim.Goal{Pose: geom.Pose{X: length}, Tolerance: 0.3}, TimeLimit: 120,
	}
}

// teleoperate records a scripted driver, who stands in for a person and holds a line along a corridor, a little unsteadily.
func teleoperate(t *testing.T, length, width, line float64) (bag string) {
	bag = filepath.Join(t.TempDir(), "teleop.mcap")
	r := rig.Start(t, corridor(t, "nomad200", length, width), func(r *rig.Rig) {
		_, err := record.Start(r.Bus.Node("recorder"), bag, record.Setup{Config: &r.Config})
		require.NoError(t, err)
	})
	r.Await(10*length, "the end of the corridor", func() bool {
		pose := r.Body.Pose()
		aim := line + 0.05*math.Sin(pose.X)
		r.Body.Command(geom.Velocity{Speed: 0.45, TurnRate: 2 * (math.Atan(aim-pose.Y) - pose.Yaw)})
		return pose.X > length
	})
	r.Close()
	return bag
}

// meanOffset is how far to the left of the middle of a corridor the robot drives, once it is under way.
func meanOffset(t *testing.T, robot string, width float64, weights string) float64 {
	result, err := runner.Run(corridor(t, robot, 10, width), runner.Options{Seed: 1, Weights: weights})
	require.NoError(t, err)
	require.Equal(t, runner.Reached, result.Outcome, result.Reason)
	sum, middle := 0.0, result.Trace[len(result.Trace)/4:3*len(result.Trace)/4]
	for _, sample := range middle {
		sum += sample.Pose.Y
	}
	return sum / float64(len(middle))
}

func TestTheNetworkKeepsToTheSideThatItWasTaught(t *testing.T) {
	for _, side := range []float64{1, -1} {
		bags := []string{teleoperate(t, 14, 2.4, side*0.5), teleoperate(t, 14, 1.9, side*0.3)}
		weights, report, err := train.Teach(bags, nil, 1, nil)
		require.NoError(t, err)
		require.True(t, report.Accepted, report.Fault)
		file := filepath.Join(t.TempDir(), "taught.json")
		require.NoError(t, weightfile.Save(file, weights))
		for _, robot := range []string{"nomad200", "service"} {
			untaught, taught := meanOffset(t, robot, 2.1, ""), meanOffset(t, robot, 2.1, file)
			t.Logf("%s, taught %+.0f: %+.2f m from the middle, and %+.2f m before", robot, side, taught, untaught)
			require.Less(t, math.Abs(untaught), 0.1)
			require.Greater(t, side*taught, 0.15)
		}
	}
}

func TestABagWithTooLittleInItIsRefused(t *testing.T) {
	_, _, err := train.Teach([]string{teleoperate(t, 5, 2, 0)}, nil, 1, nil)
	require.ErrorContains(t, err, "20 m are needed")
	_, _, err = train.Teach([]string{teleoperate(t, 25, 8, 0)}, nil, 1, nil)
	require.ErrorContains(t, err, "drive along walls")
}
