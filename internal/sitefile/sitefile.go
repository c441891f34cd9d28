// Package sitefile reads the file in which people name the places, zones, docks and routes of a map.
package sitefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"modnav/internal/outfile"
	"modnav/internal/yamlfile"
	"modnav/pkg/planning/grid"
	"modnav/pkg/site"
)

// Limits far above real use.
const (
	mostNames = 1000 // in each part of the file
	mostStops = 1000
	mostLaps  = 1_000_000
	mostWait  = 24 * 3600
)

// NameFor returns the usual path of a map's site file: lab.site.yaml for lab.yaml.
func NameFor(mapPath string) string {
	return strings.TrimSuffix(mapPath, filepath.Ext(mapPath)) + ".site.yaml"
}

// Copy puts a site file beside a map, comments and all.
func Copy(path, mapPath string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return outfile.Write(NameFor(mapPath), func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

// Beside returns the site file that belongs to a map's YAML file, or "" if there is none.
func Beside(mapPath string) string {
	usual := NameFor(mapPath)
	for _, path := range []string{usual, strings.TrimSuffix(usual, "yaml") + "yml"} {
		// A file that is there but cannot be read must stop the start, or the robot would drive through its zones.
		if _, err := os.Lstat(path); mapPath != "" && !errors.Is(err, fs.ErrNotExist) {
			return path
		}
	}
	return ""
}

// The parts of the file that can be drawn.
const (
	Places     = "places"
	KeepOut    = "keep_out"
	SpeedZones = "speed_zones"
)

// Named is a site, with the names of its zones, which only people need.
type Named struct {
	site.Site
	ZoneNames []string
}

// A reader keeps what later parts of a file are checked against.
type reader struct {
	Named
	floor *grid.Map
	names map[string]yamlfile.Value // of places, docks and routes
}

// Load reads a site file, and checks it against its map unless that is nil. An empty path gives an empty site.
func Load(path string, floor *grid.Map) (site.Site, error) {
	if path == "" {
		return site.Site{}, nil
	}
	named, err := read(yamlfile.Read(path), floor)
	return named.Site, err
}

func read(root yamlfile.Value, floor *grid.Map) (Named, error) {
	f := root.Expect(yamlfile.Site).Document(Places, KeepOut, SpeedZones, "docks", "routes")
	r := reader{floor: floor, names: map[string]yamlfile.Value{}}
	each(f.Get(KeepOut), r.readKeepOut)
	each(f.Get(SpeedZones), r.readSpeedZone)
	each(f.Get(Places), r.readPlace)
	each(f.Get("docks"), r.readDock)
	each(f.Get("routes"), r.readRoute)
	return r.Named, f.Err()
}

// each goes through an optional part of the file, whose keys are names.
func each(part yamlfile.Value, read func(name string, v yamlfile.Value)) {
	if !part.Present() {
		return
	}
	if !part.IsMapping() {
		part.Fail("must be lines of the form `name: value`, with no dashes, and a space after each colon")
	}
	count := 0
	for name, v := range part.Entries() {
		count++
		if count > mostNames {
			part.Fail("has over %d names, which is the limit", mostNames)
		}
		if strings.TrimSpace(name) == "" {
			part.Fail("has an entry with no name; begin each with a word and a colon")
		}
		if part.Err() != nil {
			return
		}
		read(name, v)
	}
}

// claim refuses a name that could not be told from another in a goal.
func (r *reader) claim(name string, v yamlfile.Value) {
	if first, taken := r.names[name]; taken {
		v.Fail("has a name that is taken at %s; rename one of them", first.Place())
	}
	r.names[name] = v
}

func (r *reader) readPlace(name string, v yamlfile.Value) {
	r.claim(name, v)
	numbers := v.Tuple("[x, y] or [x, y, yaw]", 2, 3)
	p := site.Place{Name: name, HasYaw: len(numbers) == 3}
	p.Pose.X, p.Pose.Y = numbers[0].Coordinate(), numbers[1].Coordinate()
	if p.HasYaw {
		p.Pose.Yaw = numbers[2].Yaw()
	}
	r.checkStanding(v, p.Pose.Position())
	r.Places = append(r.Places, p)
}

func (r *reader) readDock(name string, v yamlfile.Value) {
	r.claim(name, v)
	dock, pose := site.Dock{Name: name, Source: v.Place()}, v
	if v.IsMapping() {
		f := v.Fields("pose", "type", "backwards")
		pose, dock.Backwards = f.Get("pose"), f.Get("backwards").Flag()
		if kind := f.Get("type"); kind.Present() {
			dock.Type = kind.Text()
		}
	}
	dock.Pose = pose.Pose()
	r.checkStanding(pose, dock.Pose.Position())
	r.Docks = append(r.Docks, dock)
}

func (r *reader) readRoute(name string, v yamlfile.Value) {
	r.claim(name, v)
	route, stops := site.Itinerary{Name: name, Laps: 1}, v
	if v.IsMapping() {
		f := v.Fields("stops", "laps")
		stops, route.Laps = f.Get("stops"), readLaps(f.Get("laps"))
	}
	for _, stop := range stops.List(mostStops) {
		route.Stops = append(route.Stops, r.readStop(stop))
	}
	if len(route.Stops) == 0 {
		stops.Fail("is missing: give a list of places, such as [kitchen, {place: lobby, wait: 5}]")
	}
	r.Routes = append(r.Routes, route)
}

func readLaps(v yamlfile.Value) uint32 {
	switch {
	case !v.Present():
		return 1
	case strings.IndexAny(v.Text(), "-0123456789") == 0:
		return uint32(v.Int(1, mostLaps))
	case !strings.EqualFold(v.Text(), "forever"):
		v.Fail("must be a whole number or forever, not %.40q", v.Text())
	}
	return site.Forever
}

func (r *reader) readStop(v yamlfile.Value) (stop site.Stop) {
	if v.IsMapping() {
		f := v.Fields("place", "wait")
		v, stop.Wait = f.Get("place"), f.Get("wait").FloatOr(0, 0, mostWait)
	}
	if v.IsList() {
		v.Fail("must be the name of a place, not a list; put its numbers under places")
	}
	var found bool
	stop.Place, found = r.Place(v.Text())
	if !found {
		places := site.Site{Places: r.Places}
		v.Fail("is %.40q, which is not under places; %s", v.Text(), Advice(v.Text(), places.Names()))
	}
	return stop
}

// Advice says what to write in place of a name that is not one of those that are known.
func Advice(name string, known []string) string {
	const mostListed = 12
	switch guess := yamlfile.Suggest(name, known); {
	case guess != "":
		return fmt.Sprintf("did you mean %s?", guess)
	case len(known) == 0:
		return "name it under places in the site file"
	case len(known) > mostListed:
		return fmt.Sprintf("choose from %s and %d more", strings.Join(known[:mostListed], ", "), len(known)-mostListed)
	default:
		return "choose from " + strings.Join(known, ", ")
	}
}
