package train

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/internal/bench"
	"modnav/internal/runner"
	"modnav/pkg/control/behavior"
	"modnav/pkg/mnn"
)

var searchRounds = flag.Int("search", 0, "over how many rounds of the courses to search, for the figures in the docs")

// A tuning of avoid-obstacle. It has the network if that is trusted at all.
type tuning struct{ graze, room, shift, trust float64 }

// The formula and the network get as many tunings each. The first is the usual formula.
var tunings = []tuning{
	{0.5, 0.45, 0.02, 0}, {0.5, 0.45, 0.02, 0.5},
	{1.2, 0.45, 0.02, 0}, {0.5, 0.45, 0.02, 1.2},
	{0.5, 0.45, 0.2, 0}, {0.5, 0.45, 0.2, 0.5},
	{0.2, 0.45, 0.02, 0}, {0.2, 0.45, 0.02, 0.5},
	{1, 0.25, 0.02, 0}, {1, 0.25, 0.02, 0.5},
}

func (t tuning) behaviour() behavior.Behaviour {
	formula := behavior.Clearance{Graze: t.graze, Room: t.room, Shift: t.shift}
	if t.trust == 0 {
		return formula
	}
	return &behavior.Network{Clearance: formula, Pricer: mnn.Embedded().Pricer(), Trust: t.trust}
}

func TestSearch(t *testing.T) {
	if *searchRounds == 0 {
		t.Skip("give -search to measure")
	}
	all, err := worlds(mnn.DefaultSeed+1, *searchRounds)
	require.NoError(t, err)
	for _, world := range all {
		if world.Map == nil { // or drift would decide most of the failures
			world.Robot.OdometryDrift, world.Robot.Slip = 0, robots.Slip{}
		}
	}
	var usual []*runner.Result
	for _, tuned := range tunings {
		results, err := driveAll(all, func(_ int, s *runner.Session) { s.Config.Avoider = tuned.behaviour() }, func() {})
		require.NoError(t, err)
		if usual == nil {
			usual = results
		}
		c, err := bench.Compare(usual, results)
		require.NoError(t, err)
		fmt.Printf("%+v: %v\n", tuned, c)
	}
}
