package scenariofile

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/testkit"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const task = "robot: jackal\nstart: [1, 1, 0.5]\ngoal: [4, 1, -1]\ngoal_tolerance: 0.3\ntime_limit: 20\n"

const furnished = task + `start_error: [0.1, 0.2, 0.3]
reference_length: 3.5
obstacles:
  circles: [[3, 3, 0.25]]
  polygons: [[[5, 5], [6, 5], [6, 6]]]
movers:
  - {radius: 0.3, speed: 1, path: [[7, 0], [7, 5]]}
  - {polygon: [[0, 0], [1, 0], [1, 1]], speed: 0.5, path: [[8, 0], [8, 5]], once: true, from: 3}
objects:
  - {circle: [9, 9, 1], glass: true}
  - {polygon: [[5, 7], [6, 7], [6, 8]], from: 1, until: 2}
`

func TestEveryKeyIsRead(t *testing.T) {
	s, err := Parse("lab/first.yaml", []byte(furnished), nil)
	require.NoError(t, err)
	triangle := func(x, y float64) geom.Footprint {
		shape, err := geom.Polygon([]geom.Vec{{X: x, Y: y}, {X: x + 1, Y: y}, {X: x + 1, Y: y + 1}})
		require.NoError(t, err)
		return shape
	}
	require.Equal(t, "jackal", s.Robot.Name)
	require.Equal(t, &sim.Scenario{
		Name: "first", Robot: s.Robot, Start: geom.Pose{X: 1, Y: 1, Yaw: 0.5}, StartError: geom.Pose{X: 0.1, Y: 0.2, Yaw: 0.3},
		Goal: sim.Goal{Pose: geom.Pose{X: 4, Y: 1, Yaw: -1}, HasYaw: true, Tolerance: 0.3}, TimeLimit: 20, ReferenceLength: 3.5,
		Obstacles: []sim.Obstacle{
			sim.Circle(geom.Vec{X: 3, Y: 3}, 0.25),
			{Shape: triangle(5, 5)},
			{Shape: geom.Disc(0.3), Speed: 1, Path: []geom.Vec{{X: 7}, {X: 7, Y: 5}}},
			{Shape: triangle(0, 0), Speed: 0.5, Path: []geom.Vec{{X: 8}, {X: 8, Y: 5}}, Once: true, From: 3},
			{Shape: geom.Disc(1), Path: []geom.Vec{{X: 9, Y: 9}}, Glass: true},
			{Shape: triangle(5, 7), From: 1, Until: 2},
		},
	}, s)
}

func TestASavedScenarioLoadsAsItWasWithItsRobotAndMap(t *testing.T) {
	s, err := Parse("salle d'été.yaml", []byte(furnished), nil)
	require.NoError(t, err)
	s.Robot.MaxSpeed, s.Map = 0.7, grid.New(40, 40, 0.1, geom.Pose{Yaw: 0.1})
	s.Map.Cells[0] = grid.Occupied
	s.World, s.StartUnknown, s.StartError = grid.New(30, 30, 0.1, geom.Pose{}), true, geom.Pose{}
	s.Carried, s.Goal.YawTolerance = []sim.Carry{{At: 2, To: geom.Pose{X: 2, Y: 1, Yaw: 1}}}, 0.1
	dir := t.TempDir()
	require.NoError(t, Save(s, dir))
	again, err := Load(filepath.Join(dir, "salle d'été.yaml"), nil)
	require.NoError(t, err)
	require.Equal(t, s, again)
}

func TestATrackAndOtherRobotsAreRead(t *testing.T) {
	s, err := Parse("a.yaml", []byte(bare+`movers: [{radius: 0.25, legs: true, track: [[1, 3, 0], [3, 3, 2]]}]
others: [{start: [2, 0, 3], goal: [0, 1]}, {robot: service, start: [4, 4, 0], goal: [0, 2, 1]}]`), nil)
	require.NoError(t, err)
	require.True(t, s.Obstacles[0].Legs)
	require.Equal(t, geom.Vec{X: 3, Y: 1}, s.Obstacles[0].Position(2))
	require.Equal(t, []string{"jackal", "service"}, []string{s.Others[0].Robot.Name, s.Others[1].Robot.Name})
	require.Equal(t, sim.Goal{Pose: geom.Pose{Y: 2, Yaw: 1}, HasYaw: true, Tolerance: 0.3}, s.Others[1].Goal)

	for text, want := range map[string]string{
		"movers: [{radius: 1, track: [[1, 3, 0]]}]":                                           "at least two samples",
		"movers: [{radius: 1, track: [[1, 3, 0], [1, 4, 0]]}]":                                "times must rise",
		"movers: [{radius: 1, track: [[1, 3], [2, 4]]}]":                                      "[t, x, y]",
		"movers: [{radius: 1, speed: 1, track: [[1, 3, 0], [2, 4, 0]]}]":                      "takes the place of speed",
		"movers: [{polygon: [[0, 0], [1, 0], [0, 1]], legs: true, speed: 1, path: [[5, 5]]}]": "for a walker",
		"others: [{start: [0.3, 0, 0], goal: [1, 1]}]":                                        "in contact with another",
		"others: [{start: [3, 0, 0]}]":                                                        "goal",
	} {
		_, err := Parse("a.yaml", []byte(bare+text), nil)
		require.ErrorContains(t, err, want, text)
	}
}

const bare = "robot: jackal\nstart: [0, 0, 0]\ngoal: [6, 0]\ngoal_tolerance: 0.3\ntime_limit: 9\n"

func TestAGhostIsOnTheMapAndNotInTheWorld(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "open.pgm", "P2 4 1 255 254 254 254 254")
	testkit.Write(t, dir, "open.yaml", "image: open.pgm\nresolution: 2\norigin: [0, 0, 0]")
	s, err := Load(testkit.Write(t, dir, "s.yaml", task+"map: open.yaml\nghosts: [[[4, -9], [6, -9], [6, 9], [4, 9]]]"), nil)
	require.NoError(t, err)
	require.Equal(t, []grid.Occupancy{0, 0, 100, 0}, s.Map.Cells)
	require.Equal(t, []grid.Occupancy{0, 0, 0, 0}, s.Floor().Cells)
}

func TestBadScenariosAreRefusedWithTheCause(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "grey.pgm", "P2 1 1 255 205")
	testkit.Write(t, dir, "grey.yaml", "image: grey.pgm\nresolution: 5\norigin: [0, 0, 0]\nfree_thresh: 0.25")
	testkit.Write(t, dir, "bot.yaml", "radius: 0.2\nmax_sped: 1")
	edited := func(old, replacement string) string { return strings.Replace(task, old, replacement, 1) }
	for text, want := range map[string]string{
		edited("jackal", "jackl"):                                          `s.yaml:1: robot "jackl" is neither a robot file nor a built-in robot`,
		edited("jackal", "none.yaml"):                                      "s.yaml:1: robot names " + filepath.Join(dir, "none.yaml") + ", which does not exist",
		edited("jackal", "bot.yaml"):                                       "bot.yaml:2: has an unknown key \"max_sped\"; did you mean max_speed?",
		edited("[4, 1, -1]", "[4]"):                                        "s.yaml:3: goal must be [x, y] or [x, y, yaw]",
		edited("[1, 1,", "[.nan, 1,"):                                      "s.yaml:2: start[0] must be a finite number",
		edited("time_limit: 20", ""):                                       "time_limit is missing",
		task + "world: grey.yaml":                                          "s.yaml:2: start puts the robot in contact",
		task + "start_known: false":                                        "needs a `map`",
		task + "ghosts: [[[0, 0], [1, 0], [1, 1]]]":                        "ghosts are drawn on the robot's map",
		furnished + "carried: [{at: 1, to: [3, 3, 0]}]":                    "carried[0].to puts the robot in contact",
		task + "carried: [{at: 2, to: [3, 3, 0]}, {at: 1, to: [3, 3, 0]}]": "carried[1].at must be from 2.001",
		task + "map: none.yaml":                                            "s.yaml:6: map names",
		task + "map: grey.yaml":                                            "s.yaml:2: start puts the robot in contact",
		task + "obstacles: {circle: []}":                                   "did you mean circles?",
		task + "movers: [{speed: 1, path: [[0, 0]]}]":                      "movers[0] needs either radius or polygon",
		task + "obstacles: {circles: [[1.3, 1, 0.1]]}":                     "start puts the robot in contact",
		task + "obstacles: {polygons: [[[-9, -9], [9, -9], [0, 20]]]}":     "start puts the robot in contact",
		task + "objects: [{circle: [5, 5, 1], from: 3, until: 2}]":         "objects[0].until must be from 3.001",
	} {
		_, err := Load(testkit.Write(t, dir, "s.yaml", text), nil)
		require.ErrorContains(t, err, want)
	}
}

// Whatever is accepted can be simulated.
func FuzzScenario(f *testing.F) {
	f.Add([]byte(task))
	f.Add([]byte(furnished))
	f.Add([]byte(task + `yaw_tolerance: 0.1
people: true
carried: [{at: 0.1, to: [2, 2, 0]}]
outages: [{at: 0.3, until: 2, bearing: 1, width: 0.5, loss: 0.5}]
others: [{start: [-2, 0, 0], goal: [0, 3]}]
obstacles: {slabs: [{polygon: [[5, 5], [6, 5], [6, 6]], z: [0.1, 0.7]}], drops: [[[-5, 5], [-6, 5], [-6, 6]]]}
movers: [{radius: 0.25, legs: true, track: [[0, 3, 0], [1, 3, 1]]}]
`))
	dir := f.TempDir()
	r, err := robotfile.BuiltIn("pioneer3")
	require.NoError(f, err)
	r.Rangers[0].Noise, r.Rangers[0].Dropout = 0, 0
	f.Fuzz(func(t *testing.T, data []byte) {
		if strings.Contains(string(data), "map") || strings.Contains(string(data), "world") {
			t.Skip("would open whatever file it names")
		}
		s, err := Parse(filepath.Join(dir, "s.yaml"), data, &r)
		if err != nil {
			require.ErrorContains(t, err, "s.yaml")
			return
		}
		b := sim.NewBody(s, 1)
		b.Command(geom.Velocity{Speed: 1, TurnRate: 1})
		b.AdvanceTo(0.2)
		require.GreaterOrEqual(t, b.Clearance(1), 0.0)
		if len(s.Outages) == 0 {
			require.Equal(t, b.Range(0, 0), b.Range(0, 0), "with no noise, and never NaN")
		}
	})
}

func TestAScenarioMayHaveAsManyObstaclesAsItsLimitsSay(t *testing.T) {
	polygons := strings.Repeat("[[5,5],[6,5],[6,6],[5,6]],", MaxObstacles)
	s, err := Parse("large.yaml", []byte(task+"obstacles:\n  polygons: ["+polygons+"]\n"), nil)
	require.NoError(t, err)
	require.Len(t, s.Obstacles, MaxObstacles)
}
