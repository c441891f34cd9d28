package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// oneRoom is a scenario in a room of 4 by 4 m.
var oneRoom = map[string]string{
	"s.yaml":    "{robot: jackal, map: room.yaml, start: [11, 21, 1], goal: [13, 23], goal_tolerance: 0.3, time_limit: 0.1}",
	"room.yaml": "{image: image.pgm, resolution: 1, origin: [9, 19, 0]}",
	"image.pgm": "P2 6 6 255 0 0 0 0 0 0" + strings.Repeat(" 0 254 254 254 254 0", 4) + " 0 0 0 0 0 0",
}

func TestExploreWritesAMapInTheScenariosFrame(t *testing.T) {
	inEmptyFolder(t, oneRoom)
	var result struct {
		Outcome, Map string
		FreeArea     float64 `json:"free_area"`
	}
	require.NoError(t, json.Unmarshal([]byte(succeed(t, "explore s.yaml --out m.yaml --plot m.png --json")), &result))
	require.Equal(t, "reached", result.Outcome)
	require.InDelta(t, 15.5, result.FreeArea, 0.6)
	require.FileExists(t, "m.png")
	text, err := os.ReadFile(result.Map)
	require.NoError(t, err)
	require.Regexp(t, `origin: \[9\.\d+, 19\.\d+, 0\]`, string(text))

	status, _, stderr := modnav("explore s.yaml --out m.yaml")
	require.Equal(t, 2, status)
	require.Contains(t, stderr, "m.yaml already exists")
	require.Contains(t, succeed(t, "explore s.yaml --out m.yaml --force"), "and came back")
}

func TestExploreRefusesBeforeItSetsOff(t *testing.T) {
	inEmptyFolder(t, oneRoom)
	for arguments, complaint := range map[string]string{
		"":                              "--out needs",
		"--out m.yaml --robot nomad200": "needs a lidar, and the robot nomad200 has none",
		"--out m.yaml --radius NaN":     "--radius must be",
		"--out s.yaml --force":          "would destroy",
		"--out room.yaml --force":       "would destroy",
		"--out image.yaml --force":      "would destroy",
	} {
		status, _, stderr := modnav("explore s.yaml " + arguments)
		require.Equal(t, 2, status, arguments)
		require.Contains(t, stderr, complaint)
	}
	require.NoFileExists(t, "m.yaml")
}
