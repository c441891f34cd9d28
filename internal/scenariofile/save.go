package scenariofile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/mapfile"
	"modnav/internal/robotfile"
	"modnav/internal/sitefile"
	"modnav/internal/yamlfile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Save writes the scenario into a folder as NAME.yaml. A robot that is not built in goes under robots/ there, and
// maps under maps/ and worlds/, so that the folder stays a suite.
func Save(s *sim.Scenario, dir string) error {
	file := s.Name + ".yaml"
	robotName, err := saveRobot(&s.Robot, dir, file)
	if err != nil {
		return err
	}
	var others []string
	for i, o := range s.Others {
		name, err := saveRobot(&o.Robot, dir, fmt.Sprintf("%s.%d.yaml", s.Name, i+2))
		if err != nil {
			return err
		}
		others = append(others, fmt.Sprintf("{robot: %q, start: %s, goal: %s}", name, yamlfile.Pose(o.Start), goalText(o.Goal)))
	}
	text := fmt.Sprintf("version: %d\nrobot: %q\n", yamlfile.Version, robotName)
	for _, floor := range []struct {
		key   string
		cells *grid.Map
	}{{"map", s.Map}, {"world", s.World}} {
		if floor.cells == nil {
			continue
		}
		text += fmt.Sprintf("%s: %q\n", floor.key, floor.key+"s/"+file)
		if err := mapfile.Save(filepath.Join(dir, floor.key+"s", file), floor.cells); err != nil {
			return err
		}
	}
	if s.SiteFile != "" {
		if err := sitefile.Copy(s.SiteFile, filepath.Join(dir, "maps", file)); err != nil {
			return err
		}
	}
	return write(filepath.Join(dir, file), []byte(text+taskText(s)+listText("", "others", others)+obstaclesText(s.Obstacles)))
}

// saveRobot returns what a scenario calls a robot. One that is not built in is written to a file.
func saveRobot(r *robots.Spec, dir, file string) (string, error) {
	if builtIn, err := robotfile.BuiltIn(r.Name); err == nil && reflect.DeepEqual(builtIn, *r) {
		return r.Name, nil
	}
	return "robots/" + file, write(filepath.Join(dir, "robots", file), robotfile.Marshal(r))
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

func goalText(g sim.Goal) string {
	if g.HasYaw {
		return yamlfile.Pose(g.Pose)
	}
	return yamlfile.Numbers(g.X, g.Y)
}

func taskText(s *sim.Scenario) string {
	text := fmt.Sprintf("start: %s\ngoal: %s\ngoal_tolerance: %s\ntime_limit: %s\n",
		yamlfile.Pose(s.Start), goalText(s.Goal), yamlfile.Number(s.Goal.Tolerance), yamlfile.Number(s.TimeLimit))
	if s.StartError != (geom.Pose{}) {
		text += "start_error: " + yamlfile.Pose(s.StartError) + "\n"
	}
	if s.ReferenceLength > 0 {
		text += "reference_length: " + yamlfile.Number(s.ReferenceLength) + "\n"
	}
	if s.Goal.YawTolerance > 0 {
		text += "yaw_tolerance: " + yamlfile.Number(s.Goal.YawTolerance) + "\n"
	}
	if s.People {
		text += "people: true\n"
	}
	if s.StartUnknown {
		text += "start_known: false\n"
	}
	var carries []string
	for _, carry := range s.Carried {
		carries = append(carries, fmt.Sprintf("{at: %s, to: %s}", yamlfile.Number(carry.At), yamlfile.Pose(carry.To)))
	}
	return text + listText("", "carried", carries) + outagesText(s.Outages)
}

func obstaclesText(obstacles []sim.Obstacle) string {
	var circles, polygons, slabs, drops, movers, objects []string
	for i := range obstacles {
		o := &obstacles[i]
		round := o.Shape.Corners() == nil
		switch {
		case o.Drop:
			drops = append(drops, shapeText(o))
		case o.Slab():
			slabs = append(slabs, "{polygon: "+shapeText(o)+", z: "+yamlfile.Numbers(o.Low, o.High)+"}")
		case o.Plain() && round:
			circles = append(circles, shapeText(o))
		case o.Plain():
			polygons = append(polygons, shapeText(o))
		case o.Moves() || o.Legs:
			movers = append(movers, "{"+moverText(o)+traitsText(o)+"}")
		case round:
			objects = append(objects, "{circle: "+shapeText(o)+traitsText(o)+"}")
		default:
			objects = append(objects, "{polygon: "+shapeText(o)+traitsText(o)+"}")
		}
	}
	plain := listText("  ", "circles", circles) + listText("  ", "polygons", polygons) +
		listText("  ", "slabs", slabs) + listText("  ", "drops", drops)
	if plain != "" {
		plain = "obstacles:\n" + plain
	}
	return plain + listText("", "movers", movers) + listText("", "objects", objects)
}

func listText(indent, key string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	bullet := "\n" + indent + "  - "
	return indent + key + ":" + bullet + strings.Join(items, bullet) + "\n"
}

// shapeText writes the obstacle where it first stands.
func shapeText(o *sim.Obstacle) string {
	at := o.Position(0)
	if o.Shape.Corners() == nil {
		return yamlfile.Numbers(at.X, at.Y, o.Shape.Reach())
	}
	return yamlfile.Points(o.Outline(0))
}

func moverText(o *sim.Obstacle) string {
	text := "radius: " + yamlfile.Number(o.Shape.Reach())
	if corners := o.Shape.Corners(); corners != nil {
		text = "polygon: " + yamlfile.Points(corners)
	}
	if o.Legs {
		text += ", legs: true"
	}
	if o.Times != nil {
		samples := make([]string, len(o.Times))
		for i, t := range o.Times {
			samples[i] = yamlfile.Numbers(t, o.Path[i].X, o.Path[i].Y)
		}
		return text + ", track: [" + strings.Join(samples, ", ") + "]"
	}
	text += ", speed: " + yamlfile.Number(o.Speed) + ", path: " + yamlfile.Points(o.Path)
	if o.Once {
		text += ", once: true"
	}
	return text
}

func traitsText(o *sim.Obstacle) (text string) {
	if o.Glass {
		text += ", glass: true"
	}
	if o.From > 0 {
		text += ", from: " + yamlfile.Number(o.From)
	}
	return text + untilText(o.Until)
}

func untilText(until float64) string {
	if until == 0 {
		return ""
	}
	return ", until: " + yamlfile.Number(until)
}
