package sitefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/site"
)

func anySite(Named) error { return nil }

func edited(t *testing.T, text string, c Change) (string, Named, error) {
	path := filepath.Join(t.TempDir(), "lab.site.yaml")
	if text != "" {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	floor := &grid.Map{Width: 10, Height: 10, Resolution: 1, Cells: make([]grid.Occupancy, 100)}
	named, err := Edit(path, c, floor, anySite)
	after, _ := os.ReadFile(path)
	return string(after), named, err
}

func placeAt(name string, x, y float64) Change {
	return AddPlace(site.Place{Name: name, Pose: geom.Pose{X: x, Y: y}})
}

func TestAnEditLeavesTheRestAsItWasTyped(t *testing.T) {
	for name, c := range map[string]struct{ without, with string }{
		"comments":       {"# lab\n\nplaces:\n    a:   [1, 1]  # mine\n\n# later\nroutes: {r: [a]}\n", "# lab\n\nplaces:\n    a:   [1, 1]  # mine\n    b: [2, 3.46]\n\n# later\nroutes: {r: [a]}\n"},
		"Windows":        {"\ufeffplaces:\r\n  a: [1, 1]\r\n", "\ufeffplaces:\r\n  a: [1, 1]\r\n  b: [2, 3.46]\r\n"},
		"an empty part":  {"places: # none\nversion: 1\n", "places: # none\n  b: [2, 3.46]\nversion: 1\n"},
		"a long entry":   {"places:\n  a: [\n    1, 1\n  ]\n...\n", "places:\n  a: [\n    1, 1\n  ]\n  b: [2, 3.46]\n...\n"},
		"dashes":         {"---\nplaces:\n  a:\n  - 1\n  - 1\n", "---\nplaces:\n  a:\n  - 1\n  - 1\n  b: [2, 3.46]\n"},
		"braces":         {"places: {é: [1, 1]} # one line\n", "places: {b: [2, 3.46], é: [1, 1]} # one line\n"},
		"empty braces":   {"places: {}\n", "places: {b: [2, 3.46]}\n"},
		"anchors":        {"places:\n  a: &home [1, 1]\n  101: *home\n", "places:\n  a: &home [1, 1]\n  101: *home\n  b: [2, 3.46]\n"},
		"a stale place":  {"places:\n  far: [99, 99]\n", "places:\n  far: [99, 99]\n  b: [2, 3.46]\n"},
		"a file of JSON": {`{"places": {"a": [1, 1]}}`, `{"places": {b: [2, 3.46], "a": [1, 1]}}`},
	} {
		with, _, err := edited(t, c.without, placeAt("b", 2, 3.456))
		assert.NoError(t, err, name)
		assert.Equal(t, c.with, with, name)
		without, _, err := edited(t, c.with, Remove(Places, "b"))
		assert.NoError(t, err, name)
		assert.Equal(t, c.without, without, name)
	}
}

func TestPartsAndFilesAreMadeAsNeeded(t *testing.T) {
	slow := AddZone("lobby", zone.Area{Speed: 0.3, Outline: []geom.Vec{{X: -0.001}, {X: 1}, {Y: 1}}})
	const entry = "lobby: {max_speed: 0.3, polygon: [[0, 0], [1, 0], [0, 1]]}"
	for before, want := range map[string]string{
		"":                     "speed_zones:\n  " + entry + "\n",
		"places:\n  a: [1, 1]": "places:\n  a: [1, 1]\nspeed_zones:\n  " + entry + "\n",
		"speed_zones:":         "speed_zones:\n  " + entry + "\n",
		`{"version": 1}`:       "{speed_zones: {" + entry + `}, "version": 1}`,
	} {
		after, named, err := edited(t, before, slow)
		require.NoError(t, err, before)
		assert.Equal(t, want, after)
		assert.Equal(t, []string{"lobby"}, named.ZoneNames)
	}
}

func TestNamesStayText(t *testing.T) {
	for _, name := range []string{"no", "null", "101", "1e3", "a: b", "<<", "*x", "# x", `"]}, '`, "<b>台所</b>", "a\u2028b"} {
		for _, before := range []string{"places:\n  a: [1, 1]\n", "places: {a: [1, 1]}\n"} {
			with, named, err := edited(t, before, placeAt(name, 2, 2))
			require.NoError(t, err, name)
			assert.Contains(t, named.Names(), name)
			without, _, err := edited(t, with, Remove(Places, name))
			assert.NoError(t, err, name)
			assert.Equal(t, before, without)
		}
	}
}

func TestARefusedEditWritesNothing(t *testing.T) {
	const text = "places:\n  a: [1, 1]\n  b: &b [2, 2]\n  c: *b\nroutes:\n  r: [a]\n"
	for cause, c := range map[string]Change{
		"already":                  placeAt("a", 3, 3),
		"name that is taken":       placeAt("r", 3, 3),
		"off the map":              placeAt("x", 30, 3),
		"give it a name":           placeAt("", 3, 3),
		"one line":                 placeAt("x\ny", 3, 3),
		"at most 60":               placeAt(strings.Repeat("x", 61), 3, 3),
		"which is not under":       Remove(Places, "a"),
		"edit it by hand":          Remove(Places, "b"),
		`has no "x"`:               Remove(KeepOut, "x"),
		"no part":                  Remove("routes", "r"),
		"inside the keep-out zone": AddZone("z", zone.Area{Outline: []geom.Vec{{}, {X: 3}, {Y: 3}}}),
		"crosses itself":           AddZone("z", zone.Area{Outline: []geom.Vec{{X: 5}, {X: 6, Y: 1}, {X: 6}, {X: 5, Y: 1}}}),
	} {
		after, _, err := edited(t, text, c)
		assert.ErrorContains(t, err, cause)
		assert.Equal(t, text, after)
	}
	after, _, err := edited(t, "places: [", placeAt("x", 1, 1))
	assert.ErrorContains(t, err, "not valid YAML")
	assert.Equal(t, "places: [", after)
}

func TestAnEditKeepsTheFilesMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lab.site.yaml")
	require.NoError(t, os.WriteFile(path, []byte("places:\n"), 0o600))
	_, err := Edit(path, placeAt("a", 1, 1), nil, func(Named) error { return errors.New("not now") })
	assert.ErrorContains(t, err, "not now")
	_, err = Edit(path, placeAt("a", 1, 1), nil, anySite)
	require.NoError(t, err)
	info, _ := os.Stat(path)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	require.NoError(t, os.Chmod(path, 0o444))
	_, err = Edit(path, placeAt("b", 1, 1), nil, anySite)
	assert.ErrorContains(t, err, "read-only")
}
