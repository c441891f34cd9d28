package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

// wallMap is 5 m by 3 m, with a wall from x = 2 to 3 that leaves 1 m at the top.
var wallMap = map[string]string{
	"wall.yaml": "image: wall.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n",
	"wall.pgm":  "P2 5 3 255\n254 254 254 254 254\n254 254 0 254 254\n254 254 0 254 254\n",
}

func TestPlanPrintsItsKeys(t *testing.T) {
	inEmptyFolder(t, wallMap)
	var result map[string]any
	require.NoError(t, json.Unmarshal([]byte(succeed(t, "plan wall.yaml --from=1,1 --to=4,1 --radius 0.3 --json")), &result))
	for _, key := range []string{"path", "length", "least_clearance", "build_ms", "query_ms"} {
		require.Contains(t, result, key)
	}
	require.GreaterOrEqual(t, result["least_clearance"], 0.3)
}

func TestPlanForARobotAddsItsKeys(t *testing.T) {
	inEmptyFolder(t, wallMap)
	var result map[string]any
	text := succeed(t, "plan wall.yaml --from=1,1,0 --to=4,1,3 --robot jackal --json --plot p.png")
	require.NoError(t, json.Unmarshal([]byte(text), &result))
	for _, key := range []string{"path", "length", "least_clearance", "headings", "manoeuvres", "least_gap"} {
		require.Contains(t, result, key)
	}
}

func TestPlanTellsNoRouteFromBadInput(t *testing.T) {
	inEmptyFolder(t, wallMap)
	for flags, want := range map[string]struct {
		status int
		words  string
	}{
		"--from=1,1 --to=4,1 --radius 0.6":              {1, "no route"},
		"--from=2.5,1 --to=4,1 --radius 0.3":            {2, "inside an obstacle"},
		"--from=1,1,0 --to=4,1,90 --robot jackal":       {2, "if 90 is in degrees, write 1.5708"},
		"--from=1,NaN --to=4,1 --radius 0.3":            {2, "--from needs two numbers"},
		"--from=1,1 --radius 0.3":                       {2, "--to needs two numbers"},
		"--from=1,1,0 --to=4,1 --radius 0.3":            {2, "a disc has no heading"},
		"--from=1,1 --to=4,1 --radius 0.3 --robot car":  {2, "leave --radius out"},
		"--from=1.8,1,0 --to=4,1 --robot car":           {2, "overlaps an obstacle"},
		"--from=1,1 --to=4,1":                           {2, "--radius is missing"},
		"--from=1,1 --to=4,1 --radius 0.3 --plot x.svg": {2, "name a .png file"},
	} {
		status, stdout, stderr := modnav("plan wall.yaml " + flags)
		require.Equal(t, want.status, status, flags)
		require.Contains(t, stdout+stderr, want.words, flags)
	}
}
