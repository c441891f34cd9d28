package info

import (
	"fmt"
	"slices"

	"modnav/internal/mapfile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Map describes a map. The three counts add up to its cells.
type Map struct {
	Width      int        `json:"width"`
	Height     int        `json:"height"`
	Resolution float64    `json:"resolution"`
	Origin     [3]float64 `json:"origin"`
	// The least and the greatest coordinates of the map's corners.
	XRange   [2]float64 `json:"x_range"`
	YRange   [2]float64 `json:"y_range"`
	Free     int        `json:"free"`
	Occupied int        `json:"occupied"`
	Unknown  int        `json:"unknown"`
	// Partial is how many of the occupied cells have a value under 100, as in scale and raw maps.
	Partial int `json:"partial"`
}

func describeMap(path string) (*Map, error) {
	m, err := mapfile.Load(path)
	if err != nil {
		return nil, err
	}
	d := &Map{Width: m.Width, Height: m.Height, Resolution: m.Resolution, Origin: [3]float64{m.Origin.X, m.Origin.Y, m.Origin.Yaw}}
	var xs, ys []float64
	width, height := float64(m.Width)*m.Resolution, float64(m.Height)*m.Resolution
	for _, corner := range []geom.Vec{{}, {X: width}, {Y: height}, {X: width, Y: height}} {
		corner = m.Origin.Apply(corner)
		xs, ys = append(xs, corner.X), append(ys, corner.Y)
	}
	d.XRange = [2]float64{slices.Min(xs), slices.Max(xs)}
	d.YRange = [2]float64{slices.Min(ys), slices.Max(ys)}
	for _, cell := range m.Cells {
		switch cell {
		case grid.Free:
			d.Free++
		case grid.Unknown:
			d.Unknown++
		case grid.Occupied:
			d.Occupied++
		default:
			d.Occupied++
			d.Partial++
		}
	}
	return d, nil
}

func (d *Map) String() string {
	count := func(cells int) string {
		return fmt.Sprintf("%d cells (%.1f%%)", cells, 100*float64(cells)/float64(d.Width*d.Height))
	}
	occupied := count(d.Occupied)
	if d.Partial > 0 {
		occupied += fmt.Sprintf(", %d of them partly", d.Partial)
	}
	return fmt.Sprintf("size      %d x %d cells of %g m: %.1f x %.1f m\norigin    x %g, y %g, yaw %g\n"+
		"range     x %.2f to %.2f, y %.2f to %.2f\nfree      %s\noccupied  %s\nunknown   %s",
		d.Width, d.Height, d.Resolution, float64(d.Width)*d.Resolution, float64(d.Height)*d.Resolution,
		d.Origin[0], d.Origin[1], d.Origin[2], d.XRange[0], d.XRange[1], d.YRange[0], d.YRange[1], count(d.Free), occupied, count(d.Unknown))
}
