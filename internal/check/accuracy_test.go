package check

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/internal/runner"
	"modnav/pkg/geom"
)

var (
	firstSeed = flag.Uint64("seed", 1, "of the first drive")
	drives    = flag.Int("drives", len(kinds), "how many to check, of the planted faults and of the true files")
)

var kinds = [...]string{"rough-service", "rough-turtlebot3", "rough-pioneer3", "car", "mecanum", "rough-jackal"}

func eachDrive(t *testing.T, test func(*testing.T, *drive)) {
	for i := range *drives {
		name, seed := kinds[i%len(kinds)], *firstSeed+uint64(i)
		t.Run(fmt.Sprint(name, "-", seed), func(t *testing.T) { test(t, &drive{truth: rough(t, name), seed: seed, seconds: 60}) })
	}
}

// Each robot has all the faults at once, each of a random size.
func TestPlantedFaultsAreMeasured(t *testing.T) {
	eachDrive(t, func(t *testing.T, d *drive) {
		random, file := rand.New(rand.NewPCG(d.seed, 2)), clone(d.truth)
		between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
		truth := &d.truth
		truth.CommandDelay += between(0.08, 0.3)
		truth.MaxAcceleration = min(file.MaxAcceleration*between(0.2, 0.6), 2*truth.MaxSpeed)
		truth.OdometryDrift, d.told = 0.15, &file
		wanted := []string{"command_delay", "max_acceleration"}
		if len(truth.Lidars) > 0 {
			lidar := &truth.Lidars[0]
			lidar.Pose.Yaw, lidar.UpsideDown = []float64{0.06, -0.52, math.Pi, between(-3, 3)}[random.IntN(4)], random.IntN(4) == 0
			wanted = append(wanted, "tf", "lidars")
		}

		r := d.check(t, file)
		delay, braking := figure(r, "command_delay")-truth.CommandDelay, figure(r, "braking")/truth.MaxAcceleration-1
		t.Logf("off by: delay %+.3f s, braking %+.1f%%", delay, 100*braking)
		assert.Subset(t, keys(r), wanted, "%s", r)
		assert.Subset(t, append(wanted, "odometry_drift", "cmd_vel"), keys(r), "%s", r)
		assert.InDelta(t, 0, delay, 0.03)
		assert.InDelta(t, 0, braking, 0.15)
		if len(truth.Lidars) > 0 {
			lidar, pose := lidarOf(r)
			yaw, scale := geom.Wrap(pose.Yaw-truth.Lidars[0].Pose.Yaw)*180/math.Pi, figure(r, "odometry_scale")/d.scale(t)-1
			had := figure(r, "odometry_scale")/(d.reported/d.metres) - 1
			t.Logf("off by: yaw %+.2f°, scale %+.2f%% of the wheels' %.3f, and %+.2f%% of what it was with their slip over %.1f m", yaw, 100*scale, d.scale(t), 100*had, d.metres)
			assert.InDelta(t, 0, yaw, 1)
			assert.InDelta(t, 0, had, 0.01)
			// Over a few metres slip alone may come to more than 1%, which the uncertainty must own to.
			assert.InDelta(t, 0, scale, max(0.01, r.Uncertainty["odometry_scale"].(float64)))
			assert.Equal(t, truth.Lidars[0].UpsideDown, lidar["upside_down"])
		}
	})
}

// Half of them are driven by hand, and half by modnav.
func TestTrueFilesDrawNoFinding(t *testing.T) {
	eachDrive(t, func(t *testing.T, d *drive) {
		path := filepath.Join(t.TempDir(), "run.mcap")
		if (d.seed+d.seed/uint64(len(kinds)))%2 == 0 {
			path = d.record(t)
		} else {
			scenario := d.scenario(t)
			scenario.TimeLimit = d.seconds
			_, err := runner.Job{Options: runner.Options{Seed: d.seed}, Record: path}.Do(scenario)
			require.NoError(t, err)
		}
		r := checked(t, path, d.truth)
		t.Logf("off by: delay %+.3f s, braking %+.1f%%", figure(r, "command_delay")-d.truth.CommandDelay, 100*(figure(r, "braking")/d.truth.MaxAcceleration-1))
		assert.Empty(t, r.Findings, "%s", r)
		assert.InDelta(t, d.truth.ResponseTime(), figure(r, "response_time"), 0.03, "%s", r)
	})
}
