// Package plot draws a world from above, to scale and with x to the right, with what a robot made of it and did
// in it. Every part of a Scene is optional, and the legend names only those that are there.
package plot

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"strings"

	"git.sr.ht/~sbinet/gg"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
)

// Scene is what a picture shows. All of it is in one frame, in metres.
type Scene struct {
	Title string
	// Map is shown whole, unless the robot is Driven or Standing: then the picture closes in on that and on the routes.
	Map              *grid.Map
	Zones            zone.Zones
	Obstacles, Glass [][]geom.Vec // outlines
	Slabs, Drops     [][]geom.Vec
	Movers           []Mover

	Sensed, Vague     []geom.Vec // what the robot takes for occupied, surely and perhaps
	Roadmap           []geom.Vec // two for each edge
	FirstRoute, Route []geom.Vec

	Path        []geom.Vec // that a map was made along
	Built, Gone []geom.Vec // where the map differs from an older one

	Driven   []Step
	TopSpeed float64 // of the colour scale

	Start, Goal geom.Vec
	NoGoal      bool
	Tolerance   float64
	Robot       geom.Footprint // drawn at the last step, and at the poses below
	Contact     *geom.Vec

	Standing, Reversing, Turning, Sidestepping []geom.Pose
}

// Mover is a moving obstacle at one moment, and the way that it goes.
type Mover struct{ Outline, Path []geom.Vec }

// Step is a moment of a drive.
type Step struct {
	Pose  geom.Pose
	Speed float64
}

var (
	paper      = color.RGBA{255, 255, 255, 255}
	ink        = color.RGBA{30, 34, 40, 255}
	faint      = color.RGBA{232, 234, 237, 255}
	unknown    = color.RGBA{214, 216, 220, 255}
	solid      = color.RGBA{140, 146, 156, 255}
	keepOut    = color.RGBA{250, 190, 195, 255}
	slow       = color.RGBA{252, 242, 190, 255}
	slab       = color.RGBA{205, 190, 160, 255}
	drop       = color.RGBA{75, 85, 135, 255}
	glass      = color.RGBA{150, 215, 235, 255}
	moving     = color.RGBA{200, 110, 190, 255}
	moversWay  = color.RGBA{238, 208, 235, 255}
	sensed     = color.RGBA{214, 69, 40, 255}
	vague      = color.RGBA{246, 190, 140, 255}
	roadmap    = color.RGBA{165, 195, 228, 255}
	firstRoute = color.RGBA{170, 150, 110, 255}
	route      = color.RGBA{240, 130, 0, 255}
	reversing  = color.RGBA{200, 30, 140, 255}
	turning    = color.RGBA{30, 90, 220, 255}
	sideways   = color.RGBA{0, 160, 160, 255}
	target     = color.RGBA{20, 140, 70, 255}
	alarm      = color.RGBA{230, 0, 40, 255}
)

// Save writes the picture as a PNG file.
func (s *Scene) Save(path string) error { return gg.SavePNG(path, s.Draw()) }

// CheckName refuses a name whose ending promises another format than the one that Save writes.
func CheckName(path string) error {
	if ending := filepath.Ext(path); ending != "" && !strings.EqualFold(ending, ".png") {
		return fmt.Errorf("cannot draw in %s: pictures are PNG, so name a .png file", path)
	}
	return nil
}

// Draw returns the picture.
func (s *Scene) Draw() image.Image {
	c := newCanvas(s.bounds())
	c.paintMap(s.Map)
	c.tint("keep-out zone", keepOut, s.Zones.KeepOut)
	c.tint("speed zone", slow, s.Zones.Slow)
	c.ruleGrid()
	s.drawWorld(c)
	s.drawBeliefs(c)
	s.drawDrive(c)
	c.frame(s.Title)
	if len(s.Driven) > 0 {
		c.speedScale(s.TopSpeed)
	}
	return c.Image()
}

func (s *Scene) drawWorld(c *canvas) {
	c.shapes("drop", drop, s.Drops...)
	c.shapes("slab", slab, s.Slabs...)
	c.shapes("obstacle, not told", solid, s.Obstacles...)
	c.shapes("glass", glass, s.Glass...)
	for _, m := range s.Movers {
		c.line("", moversWay, 1.5, m.Path)
	}
	for _, m := range s.Movers {
		c.shapes("mover", moving, m.Outline)
	}
}

func (s *Scene) drawBeliefs(c *canvas) {
	for i := 1; i < len(s.Roadmap); i += 2 {
		c.trace(s.Roadmap[i-1 : i+1])
	}
	if len(s.Roadmap) > 0 {
		c.stroke("roadmap", roadmap, 1)
	}
	c.dots("sensed, perhaps", vague, s.Vague)
	c.dots("sensed", sensed, s.Sensed)
	c.line("path", route, 0.8, s.Path)
	c.dots("newly occupied", alarm, s.Built)
	c.dots("no longer there", target, s.Gone)
	c.line("first route", firstRoute, 1.5, s.FirstRoute)
	c.line("route", route, 2.5, s.Route)
}

func (s *Scene) drawDrive(c *canvas) {
	from := 0
	for i, step := range s.Driven {
		// Pieces shorter than the line is wide would cost time and show nothing.
		if a, b := s.Driven[from].Pose.Position(), step.Pose.Position(); a.Dist(b)*c.scale >= 2 || i == len(s.Driven)-1 {
			c.line("", speedColour(step.Speed, s.TopSpeed), 4, []geom.Vec{a, b})
			from = i
		}
	}
	c.ring("start", ink, s.Start, 0)
	if !s.NoGoal {
		c.ring("goal", target, s.Goal, s.Tolerance)
	}
	s.drawBodies(c, "turn on the spot", turning, 1, s.Turning...)
	s.drawBodies(c, "reversing", reversing, 1, s.Reversing...)
	s.drawBodies(c, "side step", sideways, 1, s.Sidestepping...)
	s.drawBodies(c, "robot", ink, 2, s.Standing...)
	if len(s.Driven) > 0 {
		s.drawBodies(c, "robot", ink, 2, s.Driven[len(s.Driven)-1].Pose)
	}
	if s.Contact != nil {
		c.ring("contact", alarm, *s.Contact, 0)
	}
}

// drawBodies draws the robot's outline at poses, each with a line from the turning centre to the nose.
func (s *Scene) drawBodies(c *canvas, name string, colour color.Color, width float64, poses ...geom.Pose) {
	for _, pose := range poses {
		outline := s.Robot.Outline()
		for i := range outline {
			outline[i] = pose.Apply(outline[i])
		}
		c.line(name, colour, width, append(outline, outline[0]))
		c.line("", colour, width, []geom.Vec{pose.Position(), pose.Apply(geom.Vec{X: s.Robot.Extent(geom.Vec{X: 1})})})
	}
}
