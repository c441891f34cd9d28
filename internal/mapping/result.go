package mapping

import (
	"fmt"
	"path/filepath"
	"strings"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Result is the account of a map. Lengths are in metres, and areas in square metres.
type Result struct {
	Name       string     `json:"name"`
	Duration   float64    `json:"duration"`
	Scans      int        `json:"scans"` // that were used
	Length     float64    `json:"length"`
	Loops      int        `json:"loops"`
	Size       [2]float64 `json:"size"`
	Resolution float64    `json:"resolution"`
	FreeArea   float64    `json:"free_area"`
	Changes    *Changes   `json:"changes,omitempty"` // with --update
	Map        string     `json:"map"`
	Site       string     `json:"site,omitempty"` // the site file beside it
	Trajectory string     `json:"trajectory,omitempty"`
	Plot       string     `json:"plot,omitempty"`
	Notes      []string   `json:"notes,omitempty"`
	Damage     []string   `json:"damage,omitempty"`
}

// Changes are the areas in which a map differs from the one that it updates.
type Changes struct {
	Explored float64 `json:"explored"` // was unknown
	Built    float64 `json:"built"`    // was free, and is occupied
	Gone     float64 `json:"gone"`     // was occupied, and is free
}

func (m *made) result(job *Job) *Result {
	side := m.cells.Resolution
	area := func(cells int) float64 { return float64(cells) * side * side }
	r := &Result{
		Name: filepath.Base(filepath.Clean(job.Bag)), Duration: m.read.Duration, Scans: m.read.Scans,
		Length: travelled(m.path()), Loops: m.mapper.Loops(),
		Size: sizeOf(m.cells), Resolution: side, FreeArea: m.cells.FreeArea(),
		Map: job.Out, Trajectory: job.Trajectory, Plot: job.Plot, Notes: m.read.Notes, Damage: m.read.Damage,
	}
	if c := m.changes; c != nil {
		r.Changes = &Changes{Explored: area(c.Explored), Built: area(len(c.Built)), Gone: area(len(c.Gone))}
	}
	if tears := m.mapper.OpenTears(); tears > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("the scans break off %d times, as if the robot was carried, and do not find their place again: "+
			"parts of the map may lie wrongly", tears))
	}
	return r
}

func sizeOf(m *grid.Map) [2]float64 {
	return [2]float64{float64(m.Width) * m.Resolution, float64(m.Height) * m.Resolution}
}

func describe(path string, size [2]float64, resolution float64) string {
	return fmt.Sprintf("%s, %.1f by %.1f m in cells of %g m", path, size[0], size[1], resolution)
}

// travelled leaves out the tremor of a pose that stands still.
func travelled(path []geom.Vec) (length float64) {
	const stride = 0.1
	from := path[0]
	for _, at := range path {
		if at.Dist(from) >= stride {
			length, from = length+at.Dist(from), at
		}
	}
	return length
}

func (r *Result) headline() string {
	return fmt.Sprintf("%s: mapped %.0f m² from %d scans over %.0f m", r.Name, r.FreeArea, r.Scans, r.Length)
}

func (r *Result) String() string {
	lines := []string{r.headline()}
	add := func(name, value string) {
		if value != "" {
			lines = append(lines, fmt.Sprintf("  %-13s %s", name, value))
		}
	}
	add("loops closed", fmt.Sprint(r.Loops))
	if c := r.Changes; c != nil {
		add("changes", fmt.Sprintf("%.1f m² explored, %.2f m² newly occupied, %.2f m² no longer occupied", c.Explored, c.Built, c.Gone))
	}
	add("map", describe(r.Map, r.Size, r.Resolution))
	add("site", r.Site)
	add("trajectory", r.Trajectory)
	add("plot", r.Plot)
	for _, note := range r.Notes {
		lines = append(lines, "note: "+note)
	}
	for _, damage := range r.Damage {
		lines = append(lines, "damaged: "+damage)
	}
	return strings.Join(lines, "\n")
}
