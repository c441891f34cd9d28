package train

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/pkg/learning"
)

func TestExploringIsSeededAndFindsLossesNearObstacles(t *testing.T) {
	all, err := worlds(1, 1)
	require.NoError(t, err)
	thicket := slices.IndexFunc(all, func(s *sim.Scenario) bool { return s.Name == "000-posts" })
	casesOf := func(seed uint64) []learning.Case {
		diaries, err := explore(all[thicket:thicket+1], seed, func() {})
		require.NoError(t, err)
		return diaries[0].Cases()
	}
	cases := casesOf(1)
	require.Equal(t, cases, casesOf(1))
	require.NotEqual(t, cases, casesOf(2))
	var lost, count [2]float64
	for _, c := range cases {
		near := min(1, int(2*slices.Max(c.View.Closeness[:])))
		lost[near] += c.Total()
		count[near]++
	}
	require.Greater(t, lost[1]/count[1], lost[0]/count[0])
}
