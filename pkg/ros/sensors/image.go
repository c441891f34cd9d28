package sensors

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

// A depthImage reads rectified depth images, in an optical frame: z forward, x right and y down.
type depthImage struct {
	*msgs.Image
	size          int // of a pixel, in bytes
	focus, centre geom.Vec
	nearest       []uint64 // in each column of a band of rows: a pixel's rank over its row
	swapped       []byte
}

func (d *depthImage) open(m *msgs.Image, info *msgs.CameraInfo, topic string) error {
	d.Image = m
	switch m.Encoding {
	case msgs.DepthInMillimetres, msgs.Mono16:
		d.size = 2
	case msgs.DepthInMetres:
		d.size = 4
	default:
		return fmt.Errorf("sends images in the encoding %.20q, and depth is %s or %s", m.Encoding, msgs.DepthInMillimetres, msgs.DepthInMetres)
	}
	if err := checkSize("depth image", m.Width, m.Height, uint32(d.size), m.Step, len(m.Data)); err != nil {
		return err
	}
	if info.Width == 0 || info.Height == 0 {
		return fmt.Errorf("has no sensor_msgs/CameraInfo on %s", topics.CameraInfoOf(topic).Name)
	}
	d.focus = geom.Vec{X: info.P[0], Y: info.P[5]}
	d.centre = geom.Vec{X: info.P[2], Y: info.P[6]}
	if d.focus.X == 0 { // some drivers fill in only the matrix of the raw image
		d.focus = geom.Vec{X: info.K[0], Y: info.K[4]}
		d.centre = geom.Vec{X: info.K[2], Y: info.K[5]}
	}
	// The calibration is of the whole sensor. The image may be a part of that, and binned or scaled.
	across := float64(m.Width) / float64(cmp.Or(info.ROI.Width, info.Width))
	down := float64(m.Height) / float64(cmp.Or(info.ROI.Height, info.Height))
	d.focus = geom.Vec{X: d.focus.X * across, Y: d.focus.Y * down}
	d.centre = geom.Vec{X: (d.centre.X-float64(info.ROI.XOffset)+0.5)*across - 0.5, Y: (d.centre.Y-float64(info.ROI.YOffset)+0.5)*down - 0.5}
	if !(min(d.focus.X, d.focus.Y) >= 1 && max(d.focus.X, d.focus.Y, d.centre.Len()) < 1e6) {
		return fmt.Errorf("is not calibrated: %s gives a focal length of %g pixels", topics.CameraInfoOf(topic).Name, d.focus.X)
	}
	if math.Abs(across/down-1) > 0.02 && info.BinningX == info.BinningY {
		return fmt.Errorf("sends images of %d by %d, but %s describes ones of %d by %d",
			m.Width, m.Height, topics.CameraInfoOf(topic).Name, info.Width, info.Height)
	}
	return nil
}

// read appends a point for each patch of pixels: the nearest, so that thin things are kept, unless it stands alone.
func (d *depthImage) read(points []scan.Point, a *axes) []scan.Point {
	width, height := int(d.Width), int(d.Height)
	wide := max(1, int(d.focus.X*patchAngle))
	tall := max(1, int(d.focus.Y*patchAngle))
	d.nearest = slices.Grow(d.nearest[:0], width)[:width]
	across, down := float32(1/d.focus.X), float32(1/d.focus.Y)
	for top := 0; top < height; top += tall {
		bottom := min(top+tall, height)
		d.rank(top, bottom)
		for left := 0; left < width; left += wide {
			best := uint64(math.MaxUint64)
			for i, key := range d.nearest[left:min(left+wide, width)] {
				best = min(best, key|uint64(i))
			}
			u, v := left+int(uint16(best)), top+int(uint16(best>>16))
			z := d.depth(u, v)
			if wide*tall > 1 && !d.witnessed(u, v, z) {
				u, v = left+(u-left+1)%min(wide, width-left), top+(v-top+1)%(bottom-top)
				z = d.depth(u, v)
			}
			x := (float32(u) - float32(d.centre.X)) * across * z
			y := (float32(v) - float32(d.centre.Y)) * down * z
			if z > 0 && isReturn(x, y, z) {
				points = append(points, a.turn(x, y, z))
			}
		}
	}
	return points
}

// rank finds the nearest pixel in each column of some rows. As unsigned numbers less one, positive depths keep their
// order, and 0, NaN, infinity and negative ones all come after them.
func (d *depthImage) rank(top, bottom int) {
	nearest := d.nearest
	for u := range nearest {
		nearest[u] = math.MaxUint32 << 32
	}
	for v := top; v < bottom; v += 1 + (bottom-top)/4 { // so fine an image shows nothing in one row alone
		row, place := d.Data[v*int(d.Step):][:len(nearest)*d.size], uint64(v-top)<<16
		if d.IsBigendian != 0 {
			d.swapped = append(d.swapped[:0], row...)
			for row = d.swapped; len(row) > 0; row = row[d.size:] {
				slices.Reverse(row[:d.size])
			}
			row = d.swapped
		}
		if d.size == 2 {
			for u := range nearest {
				nearest[u] = min(nearest[u], uint64(binary.LittleEndian.Uint16(row[2*u:2*u+2])-1)<<32|place)
			}
		} else {
			for u := range nearest {
				nearest[u] = min(nearest[u], uint64(binary.LittleEndian.Uint32(row[4*u:4*u+4])-1)<<32|place)
			}
		}
	}
}

// depth is in metres.
func (d *depthImage) depth(u, v int) float32 {
	pixel := d.Data[v*int(d.Step)+u*d.size:]
	if d.size == 4 {
		raw := binary.LittleEndian.Uint32(pixel)
		if d.IsBigendian != 0 {
			raw = bits.ReverseBytes32(raw)
		}
		return math.Float32frombits(raw)
	}
	raw := binary.LittleEndian.Uint16(pixel)
	if d.IsBigendian != 0 {
		raw = bits.ReverseBytes16(raw)
	}
	if raw == math.MaxUint16 { // out of range
		return 0
	}
	return float32(raw) * 0.001
}

// witnessed reports whether the pixel beside one, or the one over or under it, has about the same depth.
func (d *depthImage) witnessed(u, v int, z float32) bool {
	const share = 0.05
	agrees := func(other float32) bool { return other > z*(1-share) && other < z*(1+share) }
	return agrees(d.depth(min(u^1, int(d.Width)-1), v)) || agrees(d.depth(u, min(v^1, int(d.Height)-1)))
}

// edge appends directions all round the border of the image.
func (d *depthImage) edge(directions []scan.Point, a *axes) []scan.Point {
	const steps = 256
	low := geom.Vec{X: -d.centre.X / d.focus.X, Y: -d.centre.Y / d.focus.Y}
	high := low.Add(geom.Vec{X: float64(d.Width-1) / d.focus.X, Y: float64(d.Height-1) / d.focus.Y})
	for i := range steps + 1 {
		along := low.Lerp(high, float64(i)/steps)
		for _, p := range [...]geom.Vec{{X: along.X, Y: low.Y}, {X: along.X, Y: high.Y}, {X: low.X, Y: along.Y}, {X: high.X, Y: along.Y}} {
			directions = append(directions, a.turn(float32(p.X), float32(p.Y), 1))
		}
	}
	return directions
}
