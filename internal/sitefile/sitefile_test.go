package sitefile

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/site"
)

const clean = `places:
  Küche: [4, 2.5, 1.57]
  room 101: [1, 1]
  7: [2, 1]
keep_out:
  stairs: [[6, 0], [8, 0], [8, 2], [7, 1], [6, 2]]
speed_zones:
  lobby: {max_speed: 0.3, polygon: [[0, 0], [3, 0], [3, 3]]}
routes:
  post: [Küche, 7]
  patrol:
    laps: forever
    stops: [room 101, {place: Küche, wait: 5}]
docks:
  charger: {pose: [1, 4, 3.14], type: nova, backwards: yes}
`

// load reads a file against a map of 10 m by 5 m, with a wall at (9.5, 4.5).
func load(t testing.TB, text string) (site.Site, error) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("lab.site.yaml", []byte(text), 0o600))
	floor := grid.New(10, 5, 1, geom.Pose{})
	floor.Cells[49] = grid.Occupied
	return Load(Beside("lab.yaml"), floor)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, err := load(t, clean)
	require.NoError(t, err)
	kitchen := site.Place{Name: "Küche", Pose: geom.Pose{X: 4, Y: 2.5, Yaw: 1.57}, HasYaw: true}
	patrol, _ := want.Route("patrol")
	require.Equal(t, site.Itinerary{Name: "patrol", Laps: site.Forever, Stops: []site.Stop{
		{Place: site.Place{Name: "room 101", Pose: geom.Pose{X: 1, Y: 1}}}, {Place: kitchen, Wait: 5},
	}}, patrol)
	require.Equal(t, []float64{0, 0.3}, []float64{want.Zones[0].Speed, want.Zones[1].Speed})
	require.Equal(t, []site.Dock{{Name: "charger", Type: "nova", Pose: geom.Pose{X: 1, Y: 4, Yaw: 3.14}, Backwards: true, Source: "lab.site.yaml:15"}}, want.Docks)
	routes := strings.Index(clean, "routes:")
	for name, text := range map[string]string{
		"from Windows":      "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"with comments":     "---\nversion: 1\n" + strings.ReplaceAll(clean, "\n", "  # why\n"),
		"with quotes":       strings.NewReplacer("0.3", `"0.3"`, "room 101", "'room 101'", "forever", "Forever").Replace(clean),
		"with routes first": clean[routes:] + clean[:routes],
		"with a polygon":    strings.NewReplacer("stairs: [", "stairs: {polygon: [", "[6, 2]]", "[6, 2]]}").Replace(clean),
	} {
		got, err := load(t, text)
		require.NoError(t, err, name)
		got.Docks[0].Source = want.Docks[0].Source
		require.Equal(t, want, got, name)
	}
}

func TestAMistakeGetsItsLineAndItsCure(t *testing.T) {
	for _, c := range [][3]string{
		{"keep_out", "keepout", `:5: has an unknown key "keepout"; did you mean keep_out?`},
		{"1.57", "90", ":2: places.Küche[2] is an angle in radians; if 90 is in degrees, write 1.5708"},
		{"[1, 1]", "[120, 340]", ":3: places.room 101 is off the map; give metres"},
		{"[1, 1]", "[9.5, 4.5]", ":3: places.room 101 is in a wall"},
		{"[1, 1]", "[7, 0.5]", ":3: places.room 101 is inside the keep-out zone stairs"},
		{"[1, 1]", "1, 1", ":3: places.room 101 must be [x, y] or [x, y, yaw]"},
		{"  7: ", "  Küche: ", `:4: places has "Küche" twice; the first is on line 2`},
		{"[3, 0], [3, 3]", "[3, 3], [3, 0], [0, 3]", ":8: speed_zones.lobby.polygon crosses itself, on the sides from corners 1 and 3"},
		{", [8, 2], [7, 1], [6, 2]", "", ":6: keep_out.stairs needs at least three corners"},
		{"[3, 3]", "[5, 0]", ":8: speed_zones.lobby.polygon has no area"},
		{"[[0, 0], [3, 0], [3, 3]]", "[[100, 0], [300, 0], [300, 300]]", ":8: speed_zones.lobby.polygon is wholly off the map"},
		{"0.3", "0", ":8: speed_zones.lobby.max_speed must be at least 0.05 m/s; to bar the robot"},
		{"0.3", "30%", ":8: speed_zones.lobby.max_speed must be a finite number"},
		{"  stairs:", "  - stairs:", ":6: keep_out must be lines of the form `name: value`"},
		{"[Küche, 7]", "[küche, 7]", `:10: routes.post[0] is "küche", which is not under places; did you mean Küche?`},
		{"[Küche, 7]", "[cellar]", "choose from Küche, room 101, 7"},
		{"[Küche, 7]", "[[1, 2]]", ":10: routes.post[0] must be the name of a place"},
		{"[Küche, 7]", "[]", ":10: routes.post is missing: give a list of places"},
		{"post:", "room 101:", ":10: routes.room 101 has a name that is taken at lab.site.yaml:3"},
		{"forever", "always", ":12: routes.patrol.laps must be a whole number or forever"},
		{"forever", "0", ":12: routes.patrol.laps must be from 1 to"},
		{"wait: 5", "wait: -5", ":13: routes.patrol.stops[1].wait must be from 0"},
		{", 3.14]", "]", ":15: docks.charger.pose must be [x, y, yaw]"},
		{clean, "{image: lab.pgm, resolution: 0.05}", "is a map, not a site file"},
	} {
		_, err := load(t, strings.Replace(clean, c[0], c[1], 1))
		require.ErrorContains(t, err, c[2])
		require.ErrorContains(t, err, "lab.site.yaml")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(clean)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := load(t, text)
		for _, route := range s.Routes {
			require.True(t, err != nil || len(route.Stops) > 0 && route.Laps > 0)
		}
	})
}
