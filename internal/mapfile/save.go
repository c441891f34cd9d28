package mapfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"

	"modnav/internal/outfile"
	"modnav/internal/yamlfile"
	"modnav/pkg/planning/grid"
)

// ImageOf returns the name of the image, in a format such as "pgm", that goes beside a map's YAML file.
func ImageOf(path, format string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + "." + format
}

// Save writes a trinary map as map savers do: the YAML file at path, and a PGM image of the same name beside it.
func Save(path string, m *grid.Map) error { return SaveAs(path, "pgm", m) }

// SaveAs is Save with an image in the format pgm or png. Whenever it is cut short, the YAML file and the image
// that it names are the old map or the new one.
func SaveAs(path, format string, m *grid.Map) error {
	encode := map[string]func(io.Writer, *grid.Map) error{"pgm": encodePGM, "png": encodePNG}[format]
	if encode == nil {
		return fmt.Errorf("a map's image is pgm or png, not %q", format)
	}
	imagePath := ImageOf(path, format)
	if strings.EqualFold(imagePath, path) {
		return errors.New(path + " is the name of a map's image; give that of its YAML file")
	}
	if !outfile.Taken(path) || !outfile.Taken(imagePath) {
		return savePair(path, imagePath, encode, m)
	}
	// Two files cannot be replaced at once, so the YAML file names a copy of the new image while the old one is replaced.
	interim := ImageOf(path, rand.Text()[:8]+"."+format)
	if err := savePair(path, interim, encode, m); err != nil {
		_ = os.Remove(interim) // it may never have been made
		return err
	}
	if err := savePair(path, imagePath, encode, m); err != nil {
		return err
	}
	return os.Remove(interim)
}

func savePair(path, imagePath string, encode func(io.Writer, *grid.Map) error, m *grid.Map) error {
	if err := outfile.Write(imagePath, func(w io.Writer) error { return encode(w, m) }); err != nil {
		return err
	}
	return outfile.Write(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "image: %q\nresolution: %s\norigin: %s\nnegate: 0\noccupied_thresh: %g\nfree_thresh: %g\n",
			filepath.Base(imagePath), yamlfile.Number(m.Resolution), yamlfile.Pose(m.Origin), usualOccupied, unknownGrey)
		return err
	})
}

func shadeOf(cell grid.Occupancy) byte {
	switch cell {
	case grid.Free:
		return 254
	case grid.Unknown:
		return 205
	default:
		return 0
	}
}

func encodePGM(w io.Writer, m *grid.Map) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "P5\n%d %d\n255\n", m.Width, m.Height)
	for row := m.Height - 1; row >= 0; row-- {
		for _, cell := range m.Cells[row*m.Width:][:m.Width] {
			_ = out.WriteByte(shadeOf(cell)) // Flush returns the error
		}
	}
	return out.Flush()
}

func encodePNG(w io.Writer, m *grid.Map) error {
	picture := image.NewGray(image.Rect(0, 0, m.Width, m.Height))
	for i, cell := range m.Cells {
		picture.Pix[(m.Height-1-i/m.Width)*m.Width+i%m.Width] = shadeOf(cell)
	}
	return png.Encode(w, picture)
}

// SaveNew is SaveAs for a name that may lack its ending. It replaces no file, and returns the YAML file's path.
func SaveNew(name, format string, m *grid.Map) (string, error) {
	path := stemOf(name) + ".yaml"
	if taken := takenBy(path, format); taken != "" {
		return "", fmt.Errorf("%s already exists; give another name, or remove it", taken)
	}
	return path, SaveAs(path, format, m)
}

// SaveNumbered is SaveNew for a map that must not be lost: it takes the first free name of NAME, NAME-2, NAME-3...
func SaveNumbered(name string, m *grid.Map) (string, error) {
	path := stemOf(name) + ".yaml"
	for try := 2; takenBy(path, "pgm") != ""; try++ {
		path = fmt.Sprint(stemOf(name), "-", try, ".yaml")
	}
	return path, Save(path, m)
}

func stemOf(name string) string { return strings.TrimSuffix(name, ".yaml") }

func takenBy(path, format string) string {
	for _, file := range [...]string{path, ImageOf(path, format)} {
		if outfile.Taken(file) {
			return file
		}
	}
	return ""
}
