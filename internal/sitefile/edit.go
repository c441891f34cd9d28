package sitefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"modnav/internal/outfile"
	"modnav/internal/yamlfile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/site"
)

const longestName = 60 // in characters, of one that is added

// A Change adds an entry to a site file, or removes one.
type Change struct {
	part, name string
	value      string // empty to remove
}

// AddPlace writes the place to the centimetre.
func AddPlace(p site.Place) Change {
	numbers := []float64{rounded(p.Pose.X), rounded(p.Pose.Y)}
	if p.HasYaw {
		numbers = append(numbers, rounded(geom.Wrap(p.Pose.Yaw)))
	}
	return Change{Places, p.Name, yamlfile.Numbers(numbers...)}
}

// AddZone writes the zone to the centimetre.
func AddZone(name string, area zone.Area) Change {
	var corners []geom.Vec
	for _, corner := range area.Outline {
		corners = append(corners, geom.Vec{X: rounded(corner.X), Y: rounded(corner.Y)})
	}
	if area.Speed == 0 {
		return Change{KeepOut, name, yamlfile.Points(corners)}
	}
	return Change{SpeedZones, name, fmt.Sprintf("{max_speed: %s, polygon: %s}", yamlfile.Number(area.Speed), yamlfile.Points(corners))}
}

// Remove takes an entry out of Places, KeepOut or SpeedZones.
func Remove(part, name string) Change { return Change{part: part, name: name} }

func rounded(x float64) float64 { return math.Round(100*x)/100 + 0 } // the sum turns -0 into 0

// LoadNamed is Load with no map, for a file that may be yet to be made.
func LoadNamed(path string) (Named, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return Named{}, nil
	}
	return read(yamlfile.Read(path), nil)
}

// Edit makes one change to a file, which need not exist, and leaves the rest as it was typed. It writes nothing unless
// the result is a sound site that accept takes, and what is added fits the floor. The floor may be nil.
func Edit(path string, c Change, floor *grid.Map, accept func(Named) error) (Named, error) {
	_, err := LoadNamed(path)
	if err = cmp.Or(err, c.check()); err != nil {
		return Named{}, err
	}
	before, err := readForWriting(path)
	if err != nil {
		return Named{}, err
	}
	after, err := c.apply(before)
	if err != nil {
		return Named{}, fmt.Errorf("%s %w", path, err)
	}
	named, err := read(yamlfile.Parse(path, after), nil)
	err = cmp.Or(err, c.fits(floor))
	if fault, ok := errors.AsType[*yamlfile.Error](err); ok { // whose line is that of a text that nobody will see
		cause := strings.TrimSuffix(fault.Cause, "; "+unitsAdvice) // which is for those who type the file
		return Named{}, errors.New(strings.TrimSpace(fault.Key + " " + cause))
	}
	if err = cmp.Or(err, accept(named)); err != nil {
		return Named{}, err
	}
	return named, outfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(after)
		return err
	})
}

func (c Change) check() error {
	switch {
	case !slices.Contains([]string{Places, KeepOut, SpeedZones}, c.part):
		return fmt.Errorf("%.40q is no part of a site that can be drawn", c.part)
	case c.value == "":
		return nil
	case c.name == "" || c.name != strings.TrimSpace(c.name):
		return errors.New("give it a name, with no space at either end")
	case utf8.RuneCountInString(c.name) > longestName || strings.ContainsFunc(c.name, unicode.IsControl):
		return fmt.Errorf("a name is one line of at most %d characters", longestName)
	}
	return nil
}

// fits judges the new entry alone, since a map that is still growing may have put a wall on an earlier one.
func (c Change) fits(floor *grid.Map) error {
	if c.value == "" {
		return nil
	}
	alone, err := c.apply(nil)
	if err != nil {
		return err
	}
	_, err = read(yamlfile.Parse("", alone), floor)
	return err
}

func (c Change) apply(text []byte) ([]byte, error) {
	if c.value == "" {
		return yamlfile.Remove(text, c.part, c.name)
	}
	return yamlfile.Insert(text, c.part, c.name, c.value)
}

// readForWriting refuses a file that is read-only, which replacing it would not.
func readForWriting(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode().Perm()&0o222 == 0:
		return nil, fmt.Errorf("%s is read-only", path)
	}
	return os.ReadFile(path)
}
