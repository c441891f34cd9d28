package main

import (
	"encoding/json"
	"maps"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/scenariofile"
)

// zonedMap is 5 m by 3 m, and open. The mask leaves 1 m at the top, and the site's zone 1 m at the bottom.
func zonedMap() map[string]string {
	files := map[string]string{
		"open.yaml": "{image: open.pgm, resolution: 1, origin: [0, 0, 0]}",
		"open.pgm":  "P2 5 3 255 254 254 254 254 254 254 254 254 254 254 254 254 254 254 254",
		"cut.yaml":  "{places: {west: [1, 1, 0], east: [4, 1]}, keep_out: {cable: [[2.5, 1], [2.51, 1], [2.51, 3]]}}",
		"run.yaml":  "{robot: jackal, map: open.yaml, start: [1, 1, 0], goal: [4, 1], goal_tolerance: 0.3, time_limit: 30}",
	}
	maps.Copy(files, wallMap)
	return files
}

func TestPlanGoesRoundAMask(t *testing.T) {
	inEmptyFolder(t, zonedMap())
	for _, body := range []string{"--radius 0.3", "--robot jackal"} {
		var result struct{ Path [][2]float64 }
		text := succeed(t, "plan open.yaml --from=1,1 --to=4,1 --keep-out wall.yaml --json --plot p.png "+body)
		require.NoError(t, json.Unmarshal([]byte(text), &result))
		require.Greater(t, result.Path[len(result.Path)/2][1], 2.35, body)
	}
}

func TestPlanTakesNamesAndZonesFromTheSite(t *testing.T) {
	files := zonedMap()
	files["open.site.yaml"] = files["cut.yaml"]
	inEmptyFolder(t, files)
	for flags, want := range map[string]struct {
		status int
		words  string
	}{
		"--from=west --to=east":                      {0, "a route of 3.2"},
		"--from=west --to=east --keep-out wall.yaml": {1, "outside the keep-out zones"},
		"--from=west --to=2.6,2":                     {1, "the goal is in a keep-out zone, or too near one"},
		"--from=2.5,2 --to=east":                     {2, "is in a keep-out zone"},
		"--from=west --to=eats":                      {2, "did you mean east?"},
	} {
		status, stdout, stderr := modnav("plan open.yaml --radius 0.3 " + flags)
		require.Equal(t, want.status, status, flags)
		require.Contains(t, stdout+stderr, want.words, flags)
	}
}

func TestARunAmongZonesIsReplayedExactly(t *testing.T) {
	inEmptyFolder(t, zonedMap())
	succeed(t, "sim run.yaml --site cut.yaml --record run.mcap")
	succeed(t, "replay run.mcap --check")
}

func TestAScenariosMapBringsItsSite(t *testing.T) {
	files := zonedMap()
	files["open.site.yaml"] = "keep_out: {moat: [[2.4, 0], [2.6, 0], [2.6, 3], [2.4, 3]]}"
	inEmptyFolder(t, files)
	status, stdout, _ := modnav("sim run.yaml")
	require.Equal(t, 1, status)
	require.Contains(t, stdout, "keep-out")
	succeed(t, "sim run.yaml --site cut.yaml")

	scenario, err := scenariofile.Load("run.yaml", nil)
	require.NoError(t, err)
	require.NoError(t, scenariofile.Save(scenario, "suite"))
	require.Contains(t, succeed(t, "bench suite"), "keep-out")

	require.NoError(t, os.WriteFile("open.site.yaml", []byte("keep_out: {moat: [[0, 0]]}"), 0o600))
	status, _, stderr := modnav("explore run.yaml --out made.yaml")
	require.Equal(t, 2, status)
	require.Contains(t, stderr, "open.site.yaml:1")
}
