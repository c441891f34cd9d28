// Package scenariofile reads and writes scenario files.
package scenariofile

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/mapfile"
	"modnav/internal/robotfile"
	"modnav/internal/sitefile"
	"modnav/internal/yamlfile"
	"modnav/pkg/geom"
)

// Limits far above real use.
const (
	MaxObstacles = 100_000 // in each of the lists of plain ones
	maxChanging  = 1000    // movers, objects, slabs and drops
	maxWaypoints = 1000
	maxSamples   = 10_000 // of a track
	maxOthers    = 31
	maxTime      = 1e5
	maxLength    = 1e7
)

const inContact = "puts the robot in contact with an obstacle, or with a cell of the map that is not free; move it clear"

// Load reads a scenario file, and the robot and the map that it names. A substitute, if not nil, is the robot instead.
func Load(path string, substitute *robots.Spec) (*sim.Scenario, error) {
	return read(path, yamlfile.Read(path), substitute)
}

// Parse is Load for a file that is already in memory.
func Parse(path string, data []byte, substitute *robots.Spec) (*sim.Scenario, error) {
	return read(path, yamlfile.Parse(path, data), substitute)
}

// NameOf returns the name of the scenario in a file.
func NameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Inputs returns the files that a scenario is read from, so that a command can keep from writing over them.
func Inputs(path string) []string {
	f, files := fieldsOf(yamlfile.Read(path)), []string{path}
	named := []yamlfile.Value{f.Get("robot")}
	for _, other := range f.Get("others").List(maxOthers) {
		named = append(named, otherFields(other).Get("robot"))
	}
	for _, robot := range named {
		if robot.Present() {
			files = append(files, robot.Path())
		}
	}
	for _, key := range []string{"map", "world"} {
		if v := f.Get(key); v.Present() {
			files = append(files, v.Path(), mapfile.ImageNamedIn(v.Path()), sitefile.Beside(v.Path()))
		}
	}
	return files
}

func fieldsOf(root yamlfile.Value) yamlfile.Fields {
	return root.Expect(yamlfile.Scenario).Document(
		"robot", "start", "start_error", "goal", "goal_tolerance", "time_limit", "reference_length",
		"map", "obstacles", "movers", "objects", "world", "ghosts", "start_known", "carried", "yaw_tolerance", "others", "people", "outages")
}

func read(path string, root yamlfile.Value, substitute *robots.Spec) (*sim.Scenario, error) {
	f := fieldsOf(root)
	s := &sim.Scenario{
		Name:            NameOf(path),
		Start:           f.Get("start").Pose(),
		Goal:            readGoal(f, f.Get("goal")),
		TimeLimit:       f.Get("time_limit").Float(0.001, maxTime),
		ReferenceLength: f.Get("reference_length").FloatOr(0, 0, maxLength),
		Obstacles:       readObstacles(f),
		Outages:         readOutages(f.Get("outages")),
		People:          f.Get("people").Flag(),
	}
	if told := f.Get("start_error"); told.Present() {
		s.StartError = told.Pose()
	}
	var err error
	if substitute != nil {
		s.Robot = *substitute
	} else if s.Robot, err = readRobot(f.Get("robot")); err != nil {
		return nil, err
	}
	if err := readFloors(f, s); err != nil {
		return nil, cmp.Or(root.Err(), err)
	}
	if root.Err() == nil && !s.StartIsClear() {
		f.Get("start").Fail(inContact)
	}
	readWhereabouts(f, s)
	if err := readOthers(f, s, substitute); err != nil {
		return nil, err
	}
	return s, root.Err()
}

// existing returns the path that v holds, and blames v if there is no such file.
func existing(v yamlfile.Value) string {
	path := v.Path()
	if _, err := os.Stat(path); err != nil {
		v.Fail("names %s, which does not exist; a path is relative to the file that holds it", path)
	}
	return path
}

func readRobot(v yamlfile.Value) (robots.Spec, error) {
	if !v.Present() {
		v.Fail("is missing: give a robot file, or one of %s", strings.Join(robotfile.Names(), ", "))
	}
	name := v.Text()
	if info, err := os.Stat(v.Path()); err == nil && !info.IsDir() || filepath.Ext(name) != "" {
		path := existing(v)
		if v.Err() != nil {
			return robots.Spec{}, v.Err()
		}
		return robotfile.Load(path)
	}
	r, err := robotfile.BuiltIn(name)
	if err != nil {
		v.Fail("%v", err)
	}
	return r, v.Err()
}

func otherFields(v yamlfile.Value) yamlfile.Fields { return v.Fields("robot", "start", "goal") }

// readOthers reads the robots after the first, which they are like unless they name another.
func readOthers(f yamlfile.Fields, s *sim.Scenario, substitute *robots.Spec) (err error) {
	for i, item := range f.Get("others").List(maxOthers) {
		own := otherFields(item)
		other := sim.Other{Robot: s.Robot, Start: own.Get("start").Pose(), Goal: readGoal(f, own.Get("goal"))}
		if named := own.Get("robot"); named.Present() && substitute == nil {
			if other.Robot, err = readRobot(named); err != nil {
				return err
			}
		}
		s.Others = append(s.Others, other)
		if item.Err() == nil && !s.OtherIsClear(i) {
			own.Get("start").Fail("puts the robot in contact with another, with an obstacle or with the map's walls; move it clear")
		}
	}
	return nil
}

func readGoal(f yamlfile.Fields, place yamlfile.Value) sim.Goal {
	t := place.Tuple("[x, y] or [x, y, yaw]", 2, 3)
	g := sim.Goal{
		Pose:         geom.Pose{X: t[0].Coordinate(), Y: t[1].Coordinate()},
		HasYaw:       len(t) == 3,
		Tolerance:    f.Get("goal_tolerance").Float(0.001, 1000),
		YawTolerance: f.Get("yaw_tolerance").FloatOr(0, 0.001, 3.15),
	}
	if g.HasYaw {
		g.Yaw = t[2].Yaw()
	}
	return g
}

func readObstacles(scenario yamlfile.Fields) (obstacles []sim.Obstacle) {
	if plain := scenario.Get("obstacles"); plain.Present() {
		f := plain.Fields("circles", "polygons", "slabs", "drops")
		for _, item := range f.Get("circles").List(MaxObstacles) {
			obstacles = append(obstacles, readCircle(item))
		}
		for _, item := range f.Get("polygons").List(MaxObstacles) {
			obstacles = append(obstacles, sim.Obstacle{Shape: item.Polygon()})
		}
		for _, item := range f.Get("slabs").List(maxChanging) {
			obstacles = append(obstacles, readSlab(item))
		}
		for _, item := range f.Get("drops").List(maxChanging) {
			obstacles = append(obstacles, sim.Obstacle{Shape: item.Polygon(), Drop: true})
		}
	}
	for _, item := range scenario.Get("movers").List(maxChanging) {
		obstacles = append(obstacles, readMover(item))
	}
	for _, item := range scenario.Get("objects").List(maxChanging) {
		obstacles = append(obstacles, readObject(item))
	}
	return obstacles
}

func readSlab(v yamlfile.Value) sim.Obstacle {
	const highest = 100
	f := v.Fields("polygon", "z")
	z := f.Get("z").Tuple("[low, high]", 2)
	o := sim.Obstacle{Shape: f.Get("polygon").Polygon(), Low: z[0].Float(0, highest), High: z[1].Float(0, highest)}
	if o.High <= o.Low {
		f.Get("z").Fail("must be [low, high], with low the lesser")
	}
	return o
}

func readRadius(v yamlfile.Value) float64 { return v.Float(0.0001, 10_000) }

func readCircle(v yamlfile.Value) sim.Obstacle {
	t := v.Tuple("[x, y, radius]", 3)
	return sim.Circle(geom.Vec{X: t[0].Coordinate(), Y: t[1].Coordinate()}, readRadius(t[2]))
}

func readMover(v yamlfile.Value) sim.Obstacle {
	f := v.Fields("radius", "polygon", "speed", "path", "once", "track", "legs", "glass", "from", "until")
	o := sim.Obstacle{Legs: f.Get("legs").Flag()}
	if track := f.Get("track"); !track.Present() {
		o.Speed = f.Get("speed").Float(0, 100)
		o.Path = f.Get("path").Points(maxWaypoints)
		o.Once = f.Get("once").Flag()
	} else if o.Times, o.Path = readTrack(track); f.Get("speed").Present() || f.Get("path").Present() || f.Get("once").Present() {
		track.Fail("takes the place of speed, path and once; give it or them")
	}
	if isPolygon(f, "radius") {
		o.Shape = f.Get("polygon").Polygon()
		if o.Legs {
			f.Get("legs").Fail("are for a walker, who has a radius and no polygon")
		}
	} else {
		o.Shape = geom.Disc(readRadius(f.Get("radius")))
	}
	return withTraits(o, f)
}

func readTrack(v yamlfile.Value) (times []float64, path []geom.Vec) {
	for i, item := range v.List(maxSamples) {
		t := item.Tuple("[t, x, y]", 3)
		times = append(times, t[0].Float(-maxTime, maxTime))
		path = append(path, geom.Vec{X: t[1].Coordinate(), Y: t[2].Coordinate()})
		if i > 0 && times[i]-times[i-1] < 1e-6 {
			item.Fail("is no later than the sample before it; a track's times must rise")
		}
	}
	if len(times) < 2 {
		v.Fail("needs at least two samples [t, x, y]")
		return nil, nil
	}
	return times, path
}

func readObject(v yamlfile.Value) sim.Obstacle {
	f := v.Fields("circle", "polygon", "glass", "from", "until")
	if isPolygon(f, "circle") {
		return withTraits(sim.Obstacle{Shape: f.Get("polygon").Polygon()}, f)
	}
	return withTraits(readCircle(f.Get("circle")), f)
}

func isPolygon(f yamlfile.Fields, round string) bool {
	polygon := f.Get("polygon").Present()
	if polygon == f.Get(round).Present() {
		f.Fail("needs either %s or polygon, and not both", round)
	}
	return polygon
}

func withTraits(o sim.Obstacle, f yamlfile.Fields) sim.Obstacle {
	o.Glass, o.From = f.Get("glass").Flag(), f.Get("from").FloatOr(0, 0, maxTime)
	o.Until = f.Get("until").FloatOr(0, o.From+0.001, maxTime)
	return o
}
