package report

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
)

// A picture is a grid, as the page draws it.
type picture struct {
	PNG        []byte  `json:"png"` // its first row is the grid's first
	Resolution float64 `json:"resolution"`
	Origin     numbers `json:"origin"`
	Known      numbers `json:"known"` // the corners of the part that is not unknown
}

type zonePictures struct {
	KeepOut *picture `json:"keepOut,omitempty"`
	Slow    *picture `json:"slow,omitempty"`
}

// A painter makes pictures. Its colours are translucent or middling, and so read on a light page and on a dark one.
type painter struct{ buffer *png.EncoderBuffer }

// Get and Put keep the encoder's memory, which is more than most maps take.
func (p *painter) Get() *png.EncoderBuffer       { return p.buffer }
func (p *painter) Put(buffer *png.EncoderBuffer) { p.buffer = buffer }

func (p *painter) floor(m *grid.Map) *picture {
	return p.paint(m, color.NRGBA{R: 92, G: 104, B: 122, A: 255}, grid.Occupancy.Solid)
}

func (p *painter) zones(z *zone.Zones) (all zonePictures, cost int) {
	zoned := func(cell grid.Occupancy) bool { return cell > 0 }
	if z.KeepOut != nil {
		all.KeepOut = p.paint(z.KeepOut, color.NRGBA{R: 214, G: 64, B: 64, A: 64}, zoned)
		cost += len(all.KeepOut.PNG)
	}
	if z.Slow != nil {
		all.Slow = p.paint(z.Slow, color.NRGBA{R: 240, G: 176, B: 40, A: 56}, zoned)
		cost += len(all.Slow.PNG)
	}
	return all, cost
}

func (p *painter) paint(m *grid.Map, ink color.NRGBA, inked func(grid.Occupancy) bool) *picture {
	const blank, unknown, marked = 0, 1, 2
	canvas := image.NewPaletted(image.Rect(0, 0, m.Width, m.Height), color.Palette{
		blank: color.NRGBA{}, unknown: color.NRGBA{R: 128, G: 138, B: 152, A: 56}, marked: ink,
	})
	var known image.Rectangle
	for row := range m.Height {
		first := m.Width
		last := -1
		shades := canvas.Pix[row*m.Width:]
		for col, cell := range m.Cells[row*m.Width:][:m.Width] {
			if cell < grid.Free {
				shades[col] = unknown
				continue
			}
			first, last = min(first, col), col
			if cell != grid.Free && inked(cell) {
				shades[col] = marked
			}
		}
		if first <= last {
			known = known.Union(image.Rect(first, row, last+1, row+1))
		}
	}
	var encoded bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: p}).Encode(&encoded, canvas) // a buffer never fails
	drawn := &picture{PNG: encoded.Bytes(), Resolution: m.Resolution, Origin: poseOf(m.Origin)}
	for _, col := range []int{known.Min.X, known.Max.X} {
		for _, row := range []int{known.Min.Y, known.Max.Y} {
			corner := m.Origin.Apply(geom.Vec{X: float64(col), Y: float64(row)}.Scale(m.Resolution))
			drawn.Known = append(drawn.Known, corner.X, corner.Y)
		}
	}
	return drawn
}
