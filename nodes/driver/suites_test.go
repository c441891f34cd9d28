package driver_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/internal/testkit"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

var (
	suites = flag.String("suites", "rough,buildings,field", "of ../shared/scenarios, for TestTrueFilesDrawNoFinding")
	every  = flag.Int("every", 24, "it runs one scenario in this many")
	seed   = flag.Uint64("seed", 1, "of its runs")
)

// With no finding the limits are the file's, so the robot drives just as it would with no checks.
func TestTrueFilesDrawNoFinding(t *testing.T) {
	for name := range strings.SplitSeq(*suites, ",") {
		suite, err := scenarios.Finder{Seed: *seed}.Suite(testkit.Shared(t, "scenarios/"+name))
		require.NoError(t, err)
		for i := 2 % *every; i < len(suite); i += *every {
			t.Run(suite[i].Name, func(t *testing.T) {
				scenario, err := suite[i].Load()
				require.NoError(t, err)
				found := ""
				_, err = runner.Run(scenario, runner.Options{Seed: *seed, Prepare: func(s *runner.Session) error {
					bus.Subscribe(s.Bus.Node("probe"), topics.DriverStatus, func(m *msgs.DriverStatus) { found = max(found, m.Mismatch) })
					return nil
				}})
				require.NoError(t, err)
				assert.Empty(t, found)
			})
		}
	}
}
