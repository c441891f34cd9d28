package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // each registers its format
	_ "image/png"
	"io/fs"
	"os"

	_ "golang.org/x/image/bmp"

	"modnav/pkg/planning/grid"
)

const (
	maxImageBytes = 5 * grid.MaxCells
	// Deflate packs at most 1032 bytes into one, and a byte holds at most eight pixels.
	maxPixelsPerByte = 1032 * 8
)

func readImage(path string) (image.Image, error) {
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxImageBytes) {
		return nil, fmt.Errorf("must be a file of at most %d MB", maxImageBytes/1_000_000)
	}
	data, err := os.ReadFile(path)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return nil, pathErr.Err
	}
	return decode(data)
}

func decode(data []byte) (image.Image, error) {
	if isPGM(data) {
		return decodePGM(data)
	}
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%w; save it as PGM, PNG, BMP or JPEG", err)
	}
	if err := checkSize(header.Width, header.Height, len(data)*maxPixelsPerByte); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	return picture, err
}

// checkSize judges a header before anything is allocated for it. The file has room for so many pixels at most.
func checkSize(width, height, room int) error {
	if width < 1 || height < 1 || width > grid.MaxCells/height {
		return fmt.Errorf("is %d x %d pixels; a map has from 1 to %d cells", width, height, grid.MaxCells)
	}
	if width*height > room {
		return fmt.Errorf("is cut short: it cannot hold the %d x %d pixels that its header claims", width, height)
	}
	return nil
}

// fill sets each cell from its pixel. An image's first row is the map's last, and a pixel that is at all
// transparent is unknown.
func fill(m *grid.Map, picture image.Image, occupancy func(shade float64) grid.Occupancy) {
	var ofGrey [256]grid.Occupancy
	for grey := range ofGrey {
		ofGrey[grey] = occupancy(float64(grey) / 255)
	}
	corner := picture.Bounds().Min
	greys, _ := picture.(*image.Gray)
	colours := picture.(image.RGBA64Image) // as all of the standard library's are
	for y := range m.Height {
		row := m.Cells[(m.Height-1-y)*m.Width:][:m.Width]
		for x := range row {
			if greys != nil {
				row[x] = ofGrey[greys.Pix[y*greys.Stride+x]]
			} else if c := colours.RGBA64At(corner.X+x, corner.Y+y); c.A == 0xffff {
				row[x] = occupancy(float64(int(c.R)+int(c.G)+int(c.B)) / (3 * 0xffff))
			} else {
				row[x] = grid.Unknown
			}
		}
	}
}
