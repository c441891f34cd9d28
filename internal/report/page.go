package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"image"
	"image/color"
	"image/png"
	"os"
	"slices"
	"sync"

	"modnav/pkg/planning/grid"
)

//go:embed page
var files embed.FS

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "page/*.html")) })

// Heading is what stands at the top of a page.
type Heading struct {
	Title, Verdict string
	Failed         bool
	Facts          []Fact
	Notes          []string
	OpenAt         float64 // the time that the page first shows
}

// Fact is a named figure.
type Fact struct{ Name, Value string }

// run is what the page's script is given.
type run struct {
	OpenAt     float64          `json:"openAt"`
	Body       numbers          `json:"body"`
	MaxSpeed   float64          `json:"maxSpeed"`
	Behaviours []string         `json:"behaviours"`
	Map        *floor           `json:"map"`
	Obstacles  []shape          `json:"obstacles"`
	Cells      numbers          `json:"cells"`
	Events     []event          `json:"events"`
	Moments    *series[moment]  `json:"moments"`
	Readings   *series[reading] `json:"readings"`
	Routes     *series[route]   `json:"routes"`
	Roadmaps   *series[points]  `json:"roadmaps"`
	Offsets    *series[numbers] `json:"offsets"`
}

type floor struct {
	PNG        []byte     `json:"png"` // its first row is the map's first
	Resolution float64    `json:"resolution"`
	Origin     [3]float64 `json:"origin"`
}

type shape struct {
	Outline numbers `json:"outline"`
	Glass   bool    `json:"glass"`
	Moves   bool    `json:"moves"`
}

// Save writes the page, once the report's node has been shut down.
func (r *Report) Save(path string, h Heading) error {
	slices.SortStableFunc(r.events, func(a, b event) int { return cmp.Compare(a.Time, b.Time) })
	data := run{
		OpenAt: h.OpenAt, MaxSpeed: r.robot.MaxSpeed, Behaviours: r.behaviours, Cells: r.cells.flat(), Events: r.events,
		Moments: &r.moments, Readings: &r.readings, Routes: &r.routes, Roadmaps: &r.roadmaps, Offsets: &r.offsets,
	}
	for _, corner := range r.robot.Footprint.Outline() {
		data.Body = append(data.Body, corner.X, corner.Y)
	}
	if saved, err := r.saved.Map(); err == nil { // the planner says what is wrong with a map that it cannot use
		data.Map = floorOf(saved)
	}
	if truth := r.subject.Truth; truth != nil {
		for _, o := range truth.Obstacles {
			drawn := shape{Glass: o.Glass, Moves: o.Offset != nil}
			for _, corner := range o.Outline {
				drawn.Outline = append(drawn.Outline, corner.X, corner.Y)
			}
			data.Obstacles = append(data.Obstacles, drawn)
		}
	}
	var packed bytes.Buffer
	text := base64.NewEncoder(base64.RawURLEncoding, &packed)
	zipped := gzip.NewWriter(text)
	if err := cmp.Or(json.NewEncoder(zipped).Encode(data), zipped.Close(), text.Close()); err != nil {
		return err
	}
	script := join("page/data.js", "page/map.js", "page/plots.js", "page/main.js")
	hash := sha256.Sum256([]byte(script))
	return save(path, "run.html", map[string]any{
		"Heading": h, "Data": packed.String(), "Script": template.JS(script), //nolint:gosec // our own files
		"Hash": base64.StdEncoding.EncodeToString(hash[:]),
	})
}

func floorOf(m *grid.Map) *floor {
	const free, unknown, occupied = 0, 1, 2
	// Translucent grey reads on a light page and on a dark one.
	picture := image.NewPaletted(image.Rect(0, 0, m.Width, m.Height), color.Palette{
		free: color.NRGBA{}, unknown: color.NRGBA{R: 128, G: 138, B: 152, A: 56}, occupied: color.NRGBA{R: 112, G: 122, B: 138, A: 255},
	})
	for i, cell := range m.Cells {
		if cell < grid.Free {
			picture.Pix[i] = unknown
		} else if cell.Solid() {
			picture.Pix[i] = occupied
		}
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // a buffer never fails
	return &floor{PNG: encoded.Bytes(), Resolution: m.Resolution, Origin: [3]float64{m.Origin.X, m.Origin.Y, m.Origin.Yaw}}
}

// Row is one run of a suite.
type Row struct {
	Name, Verdict string
	Failed        bool
	Page          string // relative to the index
	Figures       []string
}

// SaveIndex writes the page that lists a suite's runs, the failures first. Columns names each row's figures.
func SaveIndex(path string, h Heading, columns []string, rows []Row) error {
	var failed, passed []Row
	for _, row := range rows {
		if row.Failed {
			failed = append(failed, row)
		} else {
			passed = append(passed, row)
		}
	}
	return save(path, "index.html", map[string]any{"Heading": h, "Columns": columns, "Rows": append(failed, passed...)})
}

func save(path, name string, values map[string]any) error {
	values["Style"] = template.CSS(join("page/style.css")) //nolint:gosec // our own file
	var page bytes.Buffer
	if err := templates().ExecuteTemplate(&page, name, values); err != nil {
		return err
	}
	return os.WriteFile(path, page.Bytes(), 0o666)
}

func join(names ...string) (text string) {
	for _, name := range names {
		part, _ := files.ReadFile(name) // embedded
		text += string(part)
	}
	return text
}
