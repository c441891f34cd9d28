package display

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

var (
	grey      = msgs.ColorRGBA{R: 0.55, G: 0.55, B: 0.55, A: 1}
	ink       = msgs.ColorRGBA{R: 0.1, G: 0.1, B: 0.1, A: 1}
	red       = msgs.ColorRGBA{R: 0.84, G: 0.15, B: 0.16, A: 1}
	orange    = msgs.ColorRGBA{R: 0.9, G: 0.55, A: 1}
	brown     = msgs.ColorRGBA{R: 0.5, G: 0.3, B: 0.1, A: 1}
	paleGreen = msgs.ColorRGBA{G: 0.62, B: 0.45, A: 0.4}
	paleRed   = msgs.ColorRGBA{R: 0.84, G: 0.15, B: 0.16, A: 0.4}
	sky       = msgs.ColorRGBA{R: 0.34, G: 0.71, B: 0.91, A: 1}

	behaviourColours = []msgs.ColorRGBA{
		{G: 0.45, B: 0.7, A: 1}, {G: 0.62, B: 0.45, A: 1}, {R: 0.84, G: 0.37, A: 1}, {R: 0.7, G: 0.3, B: 0.65, A: 1}, orange,
	}
)

// A marker of the present moment goes away when its node stops sending it.
const fleeting = 0.5

// Heights above the floor, which keep the layers from flickering through each other and the map.
const (
	floorHeight = 0.02
	arrowHeight = 0.1
)

// A canvas collects markers with one header. Each has a namespace, so that rviz can hide it.
type canvas struct {
	msgs.MarkerArray
	frame    string // with no stamp, since rviz drops a marker that is newer than a slow localiser's tf
	lifetime float64
}

// add returns the new marker, valid until the next is added.
func (c *canvas) add(namespace string, id int, kind int32, colour msgs.ColorRGBA, size msgs.Vector3) *msgs.Marker {
	c.Markers = append(c.Markers, msgs.Marker{
		Header: msgs.Header{FrameID: c.frame}, Ns: namespace, ID: int32(id), Type: kind, Color: colour, Scale: size,
		Pose: msgs.PoseOf(geom.Pose{}), Lifetime: msgs.DurationOf(c.lifetime),
	})
	return &c.Markers[len(c.Markers)-1]
}

// list adds a marker made of points. rviz counts an empty one as an error, so that is deleted instead.
func (c *canvas) list(namespace string, kind int32, colour msgs.ColorRGBA, size msgs.Vector3, points []geom.Vec) {
	m := c.add(namespace, 0, kind, colour, size)
	for _, p := range points {
		m.Points = append(m.Points, lift(p, floorHeight))
	}
	if len(points) == 0 {
		m.Action = msgs.MarkerDelete
	}
}

func (c *canvas) lines(namespace string, colour msgs.ColorRGBA, width float64, ends []geom.Vec) {
	c.list(namespace, msgs.MarkerLineList, colour, msgs.Vector3{X: width}, ends)
}

func (c *canvas) dots(namespace string, colour msgs.ColorRGBA, size float64, points []geom.Vec) {
	c.list(namespace, msgs.MarkerPoints, colour, msgs.Vector3{X: size, Y: size}, points)
}

func (c *canvas) arrow(namespace string, id int, colour msgs.ColorRGBA, from geom.Pose, length float64) *msgs.Marker {
	m := c.add(namespace, id, msgs.MarkerArrow, colour, msgs.Vector3{X: length, Y: 0.04, Z: 0.04})
	m.Pose = msgs.Pose{Position: lift(from.Position(), arrowHeight), Orientation: msgs.QuaternionOf(from.Yaw)}
	return m
}

func (c *canvas) text(namespace string, id int, colour msgs.ColorRGBA, at geom.Vec, text string) *msgs.Marker {
	m := c.add(namespace, id, msgs.MarkerText, colour, msgs.Vector3{Z: textHeight})
	m.Pose.Position, m.Text = lift(at, 2*arrowHeight), text
	return m
}

const textHeight = 0.26

func lift(p geom.Vec, height float64) msgs.Point { return msgs.Point{X: p.X, Y: p.Y, Z: height} }

func drawRoadmap(r *msgs.Roadmap) *msgs.MarkerArray {
	c := canvas{frame: r.Header.FrameID}
	c.lines("roadmap", sky, 0.02, r.Ends)
	return &c.MarkerArray
}

// drawGoal shows how near the robot must come, and the heading that it must end on.
func drawGoal(g *msgs.Goal) *msgs.MarkerArray {
	c := canvas{frame: g.Header.FrameID, lifetime: fleeting}
	if !g.Active {
		return &c.MarkerArray
	}
	size := msgs.Vector3{X: 2 * g.Tolerance, Y: 2 * g.Tolerance, Z: floorHeight}
	c.add("goal", 0, msgs.MarkerCylinder, paleGreen, size).Pose.Position = lift(g.Pose.Position(), floorHeight)
	if g.HasYaw {
		c.arrow("heading", 0, ink, g.Pose, g.Tolerance+0.25)
	}
	return &c.MarkerArray
}

func drawObstacles(s *msgs.Surroundings) *msgs.MarkerArray {
	c := canvas{frame: s.Header.FrameID, lifetime: fleeting}
	c.dots("static", red, 0.06, s.Points)
	c.dots("unseen", grey, 0.04, s.Unseen)
	var motion []geom.Vec // one second of it
	for i, mover := range s.Movers {
		size := msgs.Vector3{X: 2 * mover.Radius, Y: 2 * mover.Radius, Z: arrowHeight}
		c.add("movers", i, msgs.MarkerCylinder, orange, size).Pose.Position = lift(mover.Position, arrowHeight/2)
		motion = append(motion, mover.Position, mover.Position.Add(mover.Velocity))
	}
	c.lines("motion", orange, 0.04, motion)
	return &c.MarkerArray
}

// body draws what is measured from the robot's outline.
type body struct{ *robot.Robot }

func (b body) drawFootprint(s *msgs.Surroundings) *msgs.PolygonStamped {
	outline := &msgs.PolygonStamped{Header: s.Header}
	for _, corner := range b.Footprint.Outline() {
		p := s.Pose.Apply(corner)
		outline.Polygon.Points = append(outline.Polygon.Points, msgs.Point32{X: float32(p.X), Y: float32(p.Y), Z: floorHeight})
	}
	return outline
}

// drawSectors puts a bar across each sector at its nearest obstacle, and at the rim where no sensor looks. A line
// shows which way a round robot faces.
func (b body) drawSectors(s *msgs.Surroundings) *msgs.MarkerArray {
	const width = 2 * math.Pi / msgs.SectorCount
	var nearest, blind []geom.Vec
	for i, distance := range s.Sectors {
		bearing := float64(i) * width
		bar := func(beyondRim float64) []geom.Vec {
			radius := b.Footprint.Rim(geom.Unit(bearing)) + beyondRim
			return []geom.Vec{
				s.Pose.Apply(geom.Unit(bearing - width/2).Scale(radius)), s.Pose.Apply(geom.Unit(bearing + width/2).Scale(radius)),
			}
		}
		if geom.Finite(distance) {
			nearest = append(nearest, bar(distance)...)
		}
		if s.Validity[i] == 0 {
			blind = append(blind, bar(0.05)...)
		}
	}
	c := canvas{frame: s.Header.FrameID, lifetime: fleeting}
	c.lines("nearest", brown, 0.02, nearest)
	c.lines("blind", grey, 0.04, blind)
	c.lines("ahead", ink, 0.03, []geom.Vec{s.Pose.Position(), s.Pose.Apply(geom.Vec{X: b.Footprint.Rim(geom.Vec{X: 1})})})
	return &c.MarkerArray
}

// drawBehaviours gives each behaviour an arrow that grows with its weight, and a line of a legend in its
// colour. Labels at the tips would overlap, as behaviours mostly agree.
func (b body) drawBehaviours(d *msgs.Decision) *msgs.MarkerArray {
	const fullLength = 1.2
	c := canvas{frame: d.Header.FrameID, lifetime: fleeting}
	reach, centre := b.Footprint.Reach(), d.Pose.Position()
	for i, behaviour := range d.Behaviours {
		colour := behaviourColours[i%len(behaviourColours)]
		arrow := c.arrow("behaviours", i, colour, geom.At(centre, behaviour.Heading), reach+fullLength*behaviour.Weight)
		if !behaviour.Present || behaviour.Weight < 0.005 {
			arrow.Action = msgs.MarkerDelete
		}
		line := centre.Add(geom.Vec{Y: -reach - 1.2*textHeight*float64(i+2)})
		c.text("weights", i, colour, line, fmt.Sprintf("%s=%.2f", behaviour.Name, behaviour.Weight))
	}
	c.arrow("heading", 0, ink, geom.At(centre, d.Heading), reach+fullLength)
	return &c.MarkerArray
}
