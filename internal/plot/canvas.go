package plot

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Sizes in pixels.
const (
	mostWidth, mostHeight   = 1200, 900
	leastWidth, leastHeight = 560, 400
	left, top               = 56, 40
	right, bottom           = 170, 32
)

// A canvas is a picture being drawn. Its methods take metres, and each enters what it draws in the legend, unless
// the name is empty.
type canvas struct {
	*gg.Context
	pixels *image.RGBA
	window image.Rectangle // the part that shows the world
	view   box
	scale  float64 // pixels to the metre
	legend []key
}

type key struct {
	name   string
	colour color.Color
	form   form
}

type form int

const (
	patch form = iota
	dash
	circle
)

func newCanvas(content box) *canvas {
	size := content.high.Sub(content.low)
	centre := content.low.Lerp(content.high, 0.5)
	scale := min(mostWidth/size.X, mostHeight/size.Y)
	width := max(leastWidth, int(size.X*scale))
	height := max(leastHeight, int(size.Y*scale))
	half := geom.Vec{X: float64(width), Y: float64(height)}.Scale(0.5 / scale)
	pixels := image.NewRGBA(image.Rect(0, 0, left+width+right, top+height+bottom))
	draw.Draw(pixels, pixels.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
	return &canvas{
		Context: gg.NewContextForRGBA(pixels), pixels: pixels,
		window: image.Rect(left, top, left+width, top+height), view: box{centre.Sub(half), centre.Add(half)}, scale: scale,
	}
}

func (c *canvas) pixel(p geom.Vec) (x, y float64) {
	// The rasteriser counts in 26 bits, and a wall may run far out of view.
	const far = 1e5
	return geom.Clamp(left+(p.X-c.view.low.X)*c.scale, -far, far), geom.Clamp(top+(c.view.high.Y-p.Y)*c.scale, -far, far)
}

func (c *canvas) enter(name string, colour color.Color, f form) {
	if name != "" && !slices.ContainsFunc(c.legend, func(k key) bool { return k.name == name }) {
		c.legend = append(c.legend, key{name, colour, f})
	}
}

// paintMap gives each pixel the most solid of its cells, so that thin walls survive in a small picture of a large map.
func (c *canvas) paintMap(m *grid.Map) {
	if m == nil {
		return
	}
	const mostSamples = 12 // along a pixel's side: enough for the largest map
	samples := min(mostSamples, int(math.Ceil(1/(c.scale*m.Resolution))))
	step := 1 / (c.scale * float64(samples))
	corner := m.Origin.Local(geom.Vec{X: c.view.low.X + step/2, Y: c.view.high.Y - step/2}).Scale(1 / m.Resolution)
	across := geom.Unit(-m.Origin.Yaw).Scale(step / m.Resolution)
	down := geom.Vec{X: across.Y, Y: -across.X}
	for j := range c.window.Dy() * samples {
		for i := range c.window.Dx() * samples {
			at := corner.Add(across.Scale(float64(i))).Add(down.Scale(float64(j)))
			x, y := left+i/samples, top+j/samples
			switch cell := m.At(int(math.Floor(at.X)), int(math.Floor(at.Y))); {
			case cell == grid.Unknown && c.pixels.RGBAAt(x, y) == paper:
				c.pixels.SetRGBA(x, y, unknown)
			case cell > grid.Free:
				c.pixels.SetRGBA(x, y, ink)
			}
		}
	}
	c.enter("map", ink, patch)
	c.enter("unknown", unknown, patch)
}

// tint colours the paper that is still bare, wherever a grid's cell is above zero.
func (c *canvas) tint(name string, colour color.RGBA, m *grid.Map) {
	if m == nil {
		return
	}
	for y := c.window.Min.Y; y < c.window.Max.Y; y++ {
		for x := c.window.Min.X; x < c.window.Max.X; x++ {
			at := geom.Vec{X: c.view.low.X + (float64(x-left)+0.5)/c.scale, Y: c.view.high.Y - (float64(y-top)+0.5)/c.scale}
			if c.pixels.RGBAAt(x, y) == paper && m.At(m.Cell(at)) > 0 {
				c.pixels.SetRGBA(x, y, colour)
			}
		}
	}
	c.enter(name, colour, patch)
}

func (c *canvas) trace(points []geom.Vec) {
	c.NewSubPath()
	for _, p := range points {
		c.LineTo(c.pixel(p))
	}
}

func (c *canvas) stroke(name string, colour color.Color, width float64) {
	c.SetColor(colour)
	c.SetLineWidth(width)
	c.Stroke()
	c.enter(name, colour, dash)
}

func (c *canvas) line(name string, colour color.Color, width float64, points []geom.Vec) {
	if len(points) > 1 {
		c.trace(points)
		c.stroke(name, colour, width)
	}
}

func (c *canvas) shapes(name string, colour color.Color, outlines ...[]geom.Vec) {
	c.SetColor(colour)
	for _, outline := range outlines {
		c.trace(outline)
		c.Fill()
		c.enter(name, colour, patch)
	}
}

func (c *canvas) dots(name string, colour color.RGBA, points []geom.Vec) {
	for _, p := range points {
		x, y := c.pixel(p)
		dot := image.Rect(-1, -1, 2, 2).Add(image.Pt(int(x), int(y)))
		draw.Draw(c.pixels, dot, image.NewUniform(colour), image.Point{}, draw.Src)
		c.enter(name, colour, patch)
	}
}

// ring marks a place, with a circle that is never too small to see.
func (c *canvas) ring(name string, colour color.Color, centre geom.Vec, radius float64) {
	x, y := c.pixel(centre)
	c.DrawCircle(x, y, max(7, radius*c.scale))
	c.stroke("", colour, 2)
	c.DrawCircle(x, y, 2.5)
	c.Fill()
	c.enter(name, colour, circle)
}
