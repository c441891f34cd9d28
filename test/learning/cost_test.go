package learning

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/pkg/control/behavior"
	"modnav/pkg/mnn"
)

// timed prices each tick three times and counts the quickest, so that other programs' turns are left out.
type timed struct {
	behavior.Network
	spent, most time.Duration
	ticks       int
}

func (t *timed) Price(s *behavior.Scene, o *behavior.Opinion) {
	quickest := time.Hour
	for range 3 {
		began := time.Now()
		t.Network.Price(s, o)
		quickest = min(quickest, time.Since(began))
	}
	t.spent, t.most, t.ticks = t.spent+quickest, max(t.most, quickest), t.ticks+1
}

// BenchmarkNetwork is avoid-obstacle with the network, on the ticks of a drive.
func BenchmarkNetwork(b *testing.B) {
	for _, name := range []string{"thicket/000", "traps/002", "offices/000", "crowd/000", "people/001", "passing/000"} {
		b.Run(name, func(b *testing.B) {
			scenario, err := scenarios.Finder{Seed: 1}.Scenario(name)
			require.NoError(b, err)
			network := &timed{Network: behavior.Network{Pricer: mnn.Embedded().Pricer()}}
			for b.Loop() {
				_, err := runner.Run(scenario, runner.Options{Seed: 1, Prepare: func(s *runner.Session) error {
					s.Config.Avoider = network
					return nil
				}})
				require.NoError(b, err)
			}
			b.ReportMetric(float64(network.spent.Microseconds())/float64(network.ticks), "µs/tick")
			b.ReportMetric(float64(network.most.Microseconds()), "µs/worst")
		})
	}
}
