package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/weightfile"
	"modnav/pkg/mnn"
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

func TestLessonsOutliveARunAndCanBeUndone(t *testing.T) {
	inEmptyFolder(t, map[string]string{"a.yaml": shortHop})
	west := mnn.Port.Module()
	require.NoError(t, weightfile.Save("w.json", mnn.Embedded().Taught(west, mnn.Embedded().Network(west))))
	succeed(t, "sim a.yaml --learn w.json")
	require.Contains(t, succeed(t, "train --undo w.json"), west)
	undone, err := mnn.LoadWeights("w.json")
	require.NoError(t, err)
	require.Equal(t, mnn.Embedded(), undone)

	for line, want := range map[string]string{
		"sim a.yaml --learn a.yaml":                "not a weights file",
		"sim a.yaml --learn a.yaml/w.json":         "a.yaml/w.json",
		"sim a.yaml --learn w.json --method mnn":   "only the method full learns",
		"train --undo w.json --only price-west":    "holds no lesson",
		"train --from a.yaml --out a.yaml":         "would destroy the bag",
		"train --only price,north --out mine.json": "give it alone",
	} {
		status, _, stderr := modnav(line)
		require.NotZero(t, status, line)
		require.Contains(t, stderr, want)
	}
}
