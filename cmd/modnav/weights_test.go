package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The file is from release 0.1.0's `modnav train --only side --seed 2`.
func TestReleasedWeightsLoadAndWhatIsIgnoredIsSaidOnce(t *testing.T) {
	weights, err := os.ReadFile("testdata/weights-0.1.0.json")
	require.NoError(t, err)
	inEmptyFolder(t, map[string]string{"s/a.yaml": shortHop, "s/b.yaml": shortHop, "w.json": string(weights)})
	for method, want := range map[string]string{
		"mnn":  "ignoring the networks that nothing runs: centring, steering",
		"full": "w.json has no effect",
	} {
		status, stdout, stderr := modnav("bench s --weights w.json --method " + method)
		require.Zero(t, status, stderr)
		require.Contains(t, stdout, "reached 2 of 2")
		require.Contains(t, stderr, want)
		require.Equal(t, 1, strings.Count(stderr, "\n"), stderr)
	}
}
