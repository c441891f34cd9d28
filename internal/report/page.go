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
	"os"
	"slices"
	"sync"

	"modnav/pkg/geom"
	"modnav/pkg/ros/explain"
)

//go:embed page
var files embed.FS

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "page/*.html")) })

// Heading is what stands at the top of a page.
type Heading struct {
	Warnings       []string // about the evidence or the set-up, which come before all else
	Title, Verdict string
	Passed, Failed bool // neither, if nothing was judged
	Facts          []Fact
	Notes          []string
	FailedAt       float64 // the time that the page of a failure first shows
}

// Fact is a named figure.
type Fact struct{ Name, Value string }

// run is what a report's script is given.
type run struct {
	setup
	*history
	OpenAt     float64  `json:"openAt"`
	CloseUp    bool     `json:"closeUp"` // it opens on the robot, and not on the whole run
	Behaviours []string `json:"behaviours"`
	Obstacles  []shape  `json:"obstacles"`
	Cells      numbers  `json:"cells"`
	Events     []event  `json:"events"`
}

type shape struct {
	Outline numbers `json:"outline"`
	Glass   bool    `json:"glass"`
	Moves   bool    `json:"moves"`
}

// Save writes the page, once the report's node has been shut down.
func (r *Report) Save(path string, h Heading) error {
	data := run{
		setup: r.setup(), history: &r.history, OpenAt: h.FailedAt, CloseUp: h.Failed,
		Behaviours: r.behaviours, Obstacles: []shape{}, Cells: r.cells.value.flat(), Events: append([]event{}, r.events.value...),
	}
	slices.SortStableFunc(data.Events, func(a, b event) int { return cmp.Compare(a.Time, b.Time) })
	if !h.Failed {
		data.OpenAt = r.firstOfNote()
		data.CloseUp = r.subject.OpenLoop && len(r.behaviours) > 0
	}
	if truth := r.subject.Truth; truth != nil {
		for _, o := range truth.Obstacles {
			data.Obstacles = append(data.Obstacles, shape{Outline: flat(o.Outline), Glass: o.Glass, Moves: o.Offset != nil})
		}
	}
	var packed bytes.Buffer
	text := base64.NewEncoder(base64.RawURLEncoding, &packed)
	zipped := gzip.NewWriter(text)
	if err := cmp.Or(json.NewEncoder(zipped).Encode(data), zipped.Close(), text.Close()); err != nil {
		return err
	}
	values := map[string]any{"Heading": h, "Failure": r.failure, "Events": data.Events, "Data": packed.String()}
	return save(path, "run.html", withScript(values, "report.js"))
}

// firstOfNote is when the robot is first under way or, failing that, first placed.
func (r *Report) firstOfNote() float64 {
	underWay := slices.IndexFunc(r.Moments.Items, func(m moment) bool { return m.Weights != nil && m.Mood != explain.Stopped })
	placed := slices.IndexFunc(r.Moments.Items, func(m moment) bool { return geom.Finite(m.Pose...) })
	return r.Moments.Times[max(0, underWay, placed)]
}

// LivePage returns the page of a running robot, which asks its server for what Live posts.
func LivePage(robot string) ([]byte, error) {
	return render("run.html", withScript(map[string]any{"Heading": Heading{Title: robot}, "Live": true}, "tools.js", "live.js"))
}

// withScript adds the scripts that both pages share, and then some more.
func withScript(values map[string]any, own ...string) map[string]any {
	script := join("data.js", "gestures.js", "sheet.js", "layers.js", "map.js", "plots.js", "panels.js", "main.js") + join(own...)
	hash := sha256.Sum256([]byte(script))
	values["Script"], values["Hash"] = template.JS(script), base64.StdEncoding.EncodeToString(hash[:]) //nolint:gosec // our own files
	return values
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
	page, err := render(name, values)
	if err != nil {
		return err
	}
	return os.WriteFile(path, page, 0o666)
}

func render(name string, values map[string]any) ([]byte, error) {
	values["Style"] = template.CSS(join("style.css")) //nolint:gosec // our own file
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, name, values)
	return page.Bytes(), err
}

func join(names ...string) (text string) {
	for _, name := range names {
		part, _ := files.ReadFile("page/" + name) // embedded
		text += string(part)
	}
	return text
}
