package plot

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"

	"modnav/pkg/geom"
)

const legendRow = 22

// ticks returns round values between two others, some 80 pixels apart.
func (c *canvas) ticks(low, high float64) (values []float64) {
	least := 60 / c.scale
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < least {
			step *= factor
		}
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		values = append(values, i*step+0) // adding 0 turns -0 into 0
	}
	return values
}

func (c *canvas) ruleGrid() {
	rule := func(x, y int) {
		if c.pixels.RGBAAt(x, y) == paper {
			c.pixels.SetRGBA(x, y, faint)
		}
	}
	for _, tick := range c.ticks(c.view.low.X, c.view.high.X) {
		x, _ := c.pixel(geom.Vec{X: tick})
		for y := c.window.Min.Y; y < c.window.Max.Y; y++ {
			rule(int(x), y)
		}
	}
	for _, tick := range c.ticks(c.view.low.Y, c.view.high.Y) {
		_, y := c.pixel(geom.Vec{Y: tick})
		for x := c.window.Min.X; x < c.window.Max.X; x++ {
			rule(x, int(y))
		}
	}
}

// frame wipes what has spilt out of the window, and draws the title, the axes and the legend round it.
func (c *canvas) frame(title string) {
	all, w := c.pixels.Rect, c.window
	for _, margin := range []image.Rectangle{
		image.Rect(0, 0, all.Max.X, w.Min.Y), image.Rect(0, w.Max.Y, all.Max.X, all.Max.Y),
		image.Rect(0, 0, w.Min.X, all.Max.Y), image.Rect(w.Max.X, 0, all.Max.X, all.Max.Y),
	} {
		draw.Draw(c.pixels, margin, image.NewUniform(paper), image.Point{}, draw.Src)
	}
	c.DrawRectangle(left+0.5, top+0.5, float64(w.Dx()), float64(w.Dy()))
	c.stroke("", solid, 1)

	c.SetColor(ink)
	c.SetFontFace(face(16))
	if width, _ := c.MeasureString(title); width > float64(all.Dx()-left) {
		c.SetFontFace(face(16 * float64(all.Dx()-left-8) / width))
	}
	c.DrawString(title, left, top-14)
	c.SetFontFace(face(13))
	for _, tick := range c.ticks(c.view.low.X, c.view.high.X) {
		x, _ := c.pixel(geom.Vec{X: tick})
		c.DrawStringAnchored(fmt.Sprintf("%.8g m", tick), x, float64(w.Max.Y+18), 0.5, 0)
	}
	for _, tick := range c.ticks(c.view.low.Y, c.view.high.Y) {
		_, y := c.pixel(geom.Vec{Y: tick})
		c.DrawStringAnchored(fmt.Sprintf("%.8g m", tick), left-6, y+4, 1, 0)
	}
	for row, k := range c.legend {
		c.drawKey(k, float64(w.Max.X+16), float64(top+10+row*legendRow))
	}
}

func (c *canvas) drawKey(k key, x, y float64) {
	c.SetColor(k.colour)
	switch k.form {
	case patch:
		c.DrawRectangle(x+3, y-6, 12, 12)
		c.Fill()
	case dash:
		c.DrawLine(x, y, x+18, y)
		c.stroke("", k.colour, 2)
	case circle:
		c.DrawCircle(x+9, y, 6)
		c.stroke("", k.colour, 2)
	}
	c.SetColor(ink)
	c.DrawString(k.name, x+26, y+4)
}

// speedScale goes under the legend.
func (c *canvas) speedScale(topSpeed float64) {
	const length = 130
	x, y := float64(c.window.Max.X+16), float64(top+24+len(c.legend)*legendRow)
	c.DrawString("path driven, by speed", x, y)
	c.DrawString("0", x, y+34)
	c.DrawStringAnchored(fmt.Sprintf("%.3g m/s", topSpeed), x+length, y+34, 1, 0)
	for i := range length {
		c.SetColor(speedColour(float64(i), length))
		c.DrawRectangle(x+float64(i), y+8, 1, 10)
		c.Fill()
	}
}

// speedColour runs from dark violet at rest through teal to light green, which also reads in grey.
func speedColour(speed, topSpeed float64) color.Color {
	stops := [][3]float64{{70, 10, 100}, {50, 95, 160}, {25, 160, 140}, {150, 210, 50}}
	along := geom.Clamp(math.Abs(speed)/max(topSpeed, 1e-9), 0, 1) * float64(len(stops)-1)
	i := min(int(along), len(stops)-2)
	mix := func(channel int) uint8 {
		return uint8(stops[i][channel] + (along-float64(i))*(stops[i+1][channel]-stops[i][channel]))
	}
	return color.RGBA{mix(0), mix(1), mix(2), 255}
}

func face(size float64) font.Face {
	// Neither call can fail on the embedded font.
	regular, _ := opentype.Parse(goregular.TTF)
	f, _ := opentype.NewFace(regular, &opentype.FaceOptions{Size: size, DPI: 72})
	return f
}
