package mapfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"modnav/internal/yamlfile"
	"modnav/pkg/planning/grid"
)

// Save writes a trinary map as map savers do: the YAML file at path, and a PGM image of the same name beside it.
func Save(path string, m *grid.Map) error {
	image := fmt.Appendf(nil, "P5\n%d %d\n255\n", m.Width, m.Height)
	for row := m.Height - 1; row >= 0; row-- {
		for col := range m.Width {
			switch m.At(col, row) {
			case grid.Free:
				image = append(image, 254)
			case grid.Unknown:
				image = append(image, 205)
			default:
				image = append(image, 0)
			}
		}
	}
	imagePath := strings.TrimSuffix(path, filepath.Ext(path)) + ".pgm"
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(imagePath, image, 0o666); err != nil {
		return err
	}
	return os.WriteFile(path, fmt.Appendf(nil, "image: %q\nresolution: %s\norigin: %s\nnegate: 0\noccupied_thresh: %g\nfree_thresh: %g\n",
		filepath.Base(imagePath), yamlfile.Number(m.Resolution), yamlfile.Pose(m.Origin), usualOccupied, unknownGrey), 0o666)
}
