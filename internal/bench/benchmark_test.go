package bench

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/runner"
	"modnav/internal/scenarios"
)

// BenchmarkRun is the place to profile the whole stack, with the simulator.
func BenchmarkRun(b *testing.B) {
	for _, name := range []string{"thicket/000", "traps/000", "crowd/000", "offices/000", "offices/001"} {
		b.Run(name, func(b *testing.B) {
			scenario, err := scenarios.Finder{Seed: 1}.Scenario(name)
			require.NoError(b, err)
			b.ReportAllocs()
			simulated, began := 0.0, cpuSeconds()
			for b.Loop() {
				result, err := runner.Run(scenario, runner.Options{Seed: 1})
				require.NoError(b, err)
				simulated += result.Time
			}
			b.ReportMetric(simulated/(cpuSeconds()-began), "x-real-time")
		})
	}
}
