package actions

import (
	"flag"
	"fmt"
	"math"
	"testing"
)

var (
	runs      = flag.Uint64("runs", 0, "how many times to dock each way round, for the figures in the docs")
	firstSeed = flag.Uint64("seed", 1, "of the first of those runs")
	gap       = flag.Float64("gap", 0.02, "between the docked robot and the dock, which stops one that overshoots by more")
	byMap     = flag.Bool("by-map", false, "dock with no detector")
)

func TestMeasureDocking(t *testing.T) {
	if *runs == 0 {
		t.Skip("give -runs to measure")
	}
	for _, backwards := range []bool{false, true} {
		var within, retries uint64
		var farthest, widest float64
		for i := range *runs {
			o := setting{robot: roughRobots[i%3], seed: *firstSeed + i, kind: detected(backwards), gap: *gap}
			o.kind.Detected = !*byMap
			t.Run(fmt.Sprint(o.robot, "/", o.seed), func(t *testing.T) {
				s := newStation(t, o)
				result := s.dock(home)
				distance, turn := s.miss()
				farthest, widest, retries = max(farthest, distance), max(widest, turn), retries+uint64(result.NumRetries)
				if result.Success && distance <= 0.02 && turn <= twoDegrees {
					within++
				}
				t.Logf("%.1f mm, %.2f degrees, %.0f s: %.3f %+v", 1000*distance, turn*180/math.Pi, s.Time(), s.Body.Pose(), result)
			})
		}
		t.Logf("backwards %t: %d of %d within 2 cm and 2 degrees, with %d retries; at worst %.1f mm and %.2f degrees",
			backwards, within, *runs, retries, 1000*farthest, widest*180/math.Pi)
		if 50*within < 49**runs && !*byMap {
			t.Error("that is under 49 in 50")
		}
	}
}
