// Package mapfile reads map_server maps: a YAML file and the PGM, PNG, BMP or JPEG image that it names.
//
// It follows Nav2's map server, except that it never makes doubt into free space. The grey that map savers
// write for unknown, and anything darker, is not free whatever free_thresh says.
package mapfile

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"modnav/internal/yamlfile"
	"modnav/pkg/planning/grid"
)

// unknownGrey lies just under the occupancy of grey 205.
const unknownGrey = 0.196

// usualOccupied is the occupied_thresh that map savers write.
const usualOccupied = 0.65

// Load reads the map that a YAML file describes.
func Load(path string) (*grid.Map, error) { return loadAs(path, false) }

// LoadMask is Load for a mask of zones. Its greys are no doubt, so they have just the values that Nav2 gives them.
func LoadMask(path string) (*grid.Map, error) { return loadAs(path, true) }

func loadAs(path string, mask bool) (*grid.Map, error) {
	if slices.Contains([]string{".pgm", ".png", ".bmp", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(path))) {
		return nil, &yamlfile.Error{File: path, Cause: "is an image; give the map's YAML file, which holds its scale"}
	}
	f := yamlfile.Read(path).Expect(yamlfile.Map).ForeignFields("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh", "mode")
	image := f.Get("image").Path()
	resolution := f.Get("resolution").Float(0.001, 10)
	origin := f.Get("origin").Pose()
	rule := readRule(f)
	rule.mask = mask
	if f.Err() != nil {
		return nil, f.Err()
	}
	picture, err := readImage(image)
	if err != nil {
		f.Get("image").Fail("%s: %v", image, err)
		return nil, f.Err()
	}
	size := picture.Bounds().Size()
	m := grid.New(size.X, size.Y, resolution, origin)
	fill(m, picture, rule.occupancy)
	return m, nil
}

// ImageNamedIn returns the path of the image of a map that can be loaded.
func ImageNamedIn(path string) string {
	return yamlfile.Read(path).Expect(yamlfile.Map).ForeignFields("image").Get("image").Path()
}

// A rule turns a pixel's shade into a cell's value.
type rule struct {
	mode           string
	negate, mask   bool
	free, occupied float64
}

func readRule(f yamlfile.Fields) rule {
	r := rule{
		mode:     "trinary",
		negate:   f.Get("negate").Flag(),
		free:     f.Get("free_thresh").FloatOr(unknownGrey, 0, 1),
		occupied: f.Get("occupied_thresh").FloatOr(usualOccupied, 0, 1),
	}
	if mode := f.Get("mode"); mode.Present() {
		r.mode = mode.OneOf("trinary", "scale", "raw")
	}
	if r.free > r.occupied && r.mode != "raw" {
		f.Get("free_thresh").Fail("is %g, above occupied_thresh, %g; are they swapped?", r.free, r.occupied)
	}
	return r
}

// occupancy takes a shade from 0 for black to 1 for white.
func (r rule) occupancy(shade float64) grid.Occupancy {
	if r.mode == "raw" {
		if percent := math.Round(shade * 255); percent <= 100 {
			return grid.Occupancy(percent)
		}
		return grid.Unknown
	}
	likelihood := 1 - shade
	if r.negate {
		likelihood = shade
	}
	switch {
	case likelihood == 0, likelihood < min(r.free, unknownGrey), r.mask && likelihood <= r.free:
		return grid.Free
	case likelihood >= r.occupied:
		return grid.Occupied
	case r.mode == "trinary", likelihood < r.free:
		return grid.Unknown
	}
	percent := 100 * (likelihood - r.free) / (r.occupied - r.free)
	if r.mask {
		return grid.Occupancy(math.Round(percent))
	}
	return grid.Occupancy(max(1, math.RoundToEven(percent)))
}
