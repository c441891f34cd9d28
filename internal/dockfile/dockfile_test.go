package dockfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/nodes"
	"modnav/pkg/geom"
)

func load(t *testing.T, text string) (map[string]nodes.Dock, error) {
	path := filepath.Join(t.TempDir(), "docks.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return Load(path, &nodes.Docking{Types: map[string]nodes.DockType{"tray": {}, "charger": {}}})
}

func TestADatabaseReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "docks:\n  007:\n    type: tray\n    pose: [1, 2.5, -1]\n    id: 12\n  Küche:\n    type: charger\n    frame: odom\n    pose: [0, 0, 0]\n"
	want := map[string]nodes.Dock{"007": {Type: "tray", Pose: geom.Pose{X: 1, Y: 2.5, Yaw: -1}}, "Küche": {Type: "charger", Frame: "odom"}}
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", " \r\n"), strings.Replace(clean, "2.5", `"2.5"`, 1)} {
		docks, err := load(t, text)
		require.NoError(t, err)
		require.Equal(t, want, docks)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, words := range map[string]string{
		"dock: {}":                 "did you mean docks?",
		"docks: [a]":               "under its name",
		"docks: {a: {type: tray}}": "docks.a.pose",
		"docks: {a: {type: tray, pose: [0, 0, 90]}}": "in degrees",
		"docks:\n  a: {type: try, pose: [0, 0, 0]}":  `docks.yaml:2: docks.a cannot be used: the dock type "try" is not one of charger, tray`,
	} {
		_, err := load(t, text)
		require.ErrorContains(t, err, words)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("docks:\n  a: &a {type: tray, frame: odom, pose: [1, 2.5, -1], id: 12}\n  b: *a\n")
	f.Fuzz(func(t *testing.T, text string) {
		docks, err := load(t, text)
		if err != nil {
			require.ErrorContains(t, err, "docks.yaml")
			return
		}
		for _, dock := range docks {
			require.True(t, geom.Finite(dock.Pose.X, dock.Pose.Y, dock.Pose.Yaw))
			require.Contains(t, []string{"tray", "charger"}, dock.Type)
		}
	})
}
