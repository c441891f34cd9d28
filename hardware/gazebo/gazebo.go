// Package gazebo puts a scenario and its robot into Gazebo Harmonic.
//
// Write makes a world, a robot model and a configuration for ros_gz_bridge, which use Gazebo's own systems only and
// fetch nothing. Start runs the node that does the rest from ROS: it publishes where the sensors are, and steers the
// obstacles that move.
package gazebo

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"

	"modnav/hardware/sim"
)

// The files that Write makes, besides the meshes.
const (
	WorldFile  = "world.sdf"
	RobotFile  = "robot.sdf"
	BridgeFile = "bridge.yaml"
)

// Options are what a scenario leaves open.
type Options struct {
	// RealTimeFactor is the fastest that the world runs, as a multiple of real time.
	RealTimeFactor float64
	// Wheels is 2, or 4 for skid steering. With 0, a rectangle about its turning centre has 4 and all else 2.
	Wheels int
}

// Validate reports an option that is out of range.
func (o Options) Validate() error {
	// Below this, a step outlasts the driver's patience with a clock that stands still.
	const slowest, fastest = 0.05, 100
	if !(o.RealTimeFactor >= slowest && o.RealTimeFactor <= fastest) {
		return fmt.Errorf("the real-time factor must be from %g to %d, not %g", slowest, fastest, o.RealTimeFactor)
	}
	if o.Wheels != 0 && o.Wheels != 2 && o.Wheels != 4 {
		return fmt.Errorf("a robot has 2 or 4 driven wheels, not %d", o.Wheels)
	}
	return nil
}

//go:embed *.tmpl
var templateFiles embed.FS

func parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"n":      func(x float64) string { return strconv.FormatFloat(x, 'g', 10, 64) },
		"opaque": func() int { return opaque },
		"unseen": func() int { return unseen },
		"half":   func(x float64) float64 { return x / 2 },
		"neg":    func(x float64) float64 { return 0 - x },
	}).ParseFS(templateFiles, "*.tmpl"))
}

// Check refuses a scenario that asks for what Gazebo cannot give.
func Check(s *sim.Scenario) error {
	if habits := s.Robot.Habits(); len(habits) > 0 {
		return fmt.Errorf("the robot %s has habits that Gazebo cannot give (%s): take them out of its file, or use `modnav sim`",
			s.Robot.Name, strings.Join(habits, ", "))
	}
	if len(s.Outages) > 0 {
		return fmt.Errorf("%s has outages, which only `modnav sim` has", s.Name)
	}
	if len(s.Carried) > 0 {
		return fmt.Errorf("%s has the robot carried, which only `modnav sim` does", s.Name)
	}
	if _, clouds := sim.DepthTopics(&s.Robot); len(clouds) > 0 {
		return fmt.Errorf("the robot %s has a lidar with rings, which only `modnav sim` simulates", s.Robot.Name)
	}
	for _, o := range s.Obstacles {
		if o.Drop {
			return fmt.Errorf("%s has drops, which only `modnav sim` simulates", s.Name)
		}
		if o.Slab() && !hasHeights(&s.Robot) {
			return fmt.Errorf("%s has slabs, so in Gazebo the robot %s needs a `height`", s.Name, s.Robot.Name)
		}
	}
	return cmp.Or(s.CheckSensors(), s.CheckAlone())
}

// Write makes the folder if need be, and puts the scenario's files in it. They name each other by relative paths.
func Write(dir string, s *sim.Scenario, o Options) error {
	if err := o.Validate(); err != nil {
		return err
	}
	if err := s.Robot.RequireDifferential("the Gazebo model"); err != nil {
		return err
	}
	if err := Check(s); err != nil {
		return err
	}
	w := newWorld(s, o)
	files := map[string][]byte{"meshes/hull.stl": w.Model.hull.stl(), "meshes/lids.stl": w.Lids.stl()}
	for _, piece := range w.pieces() {
		files[piece.File()] = piece.mesh.stl()
	}
	templates := parseTemplates()
	for name, content := range map[string]any{WorldFile: w, RobotFile: w.Model, BridgeFile: bridgeFor(w)} {
		var text bytes.Buffer
		if err := templates.ExecuteTemplate(&text, name+".tmpl", content); err != nil {
			return err
		}
		files[name] = text.Bytes()
	}
	if err := os.MkdirAll(filepath.Join(dir, "meshes"), 0o777); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
