package check

import (
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"modnav/pkg/calibration"
	"modnav/pkg/ros/bag"
)

// figures are keyed like a robot file.
type figures map[string]any

// Result is the account of a check.
type Result struct {
	Name     string  `json:"name"`
	Robot    string  `json:"robot"`
	Duration float64 `json:"duration"`
	// Measured leaves out what the bag does not show. Uncertainty has the same keys, and is two deviations.
	Measured    figures               `json:"measured"`
	Uncertainty figures               `json:"uncertainty"`
	Findings    []calibration.Finding `json:"findings"`
	NotShown    []string              `json:"not_shown"`
	Notes       []string              `json:"notes,omitempty"`
	Damage      []string              `json:"damage,omitempty"`

	rows [][3]string // what, as measured, and as described
}

// Failed reports whether the robot is not as described.
func (r *Result) Failed() bool { return len(r.Findings) > 0 }

func (r *Result) row(what, measured, described string) {
	r.rows = append(r.rows, [3]string{bag.Printable(what), measured, described})
}

func (r *Result) measure(key string, m calibration.Measure, unit, described string) {
	r.Measured[key], r.Uncertainty[key] = rounded(m.Value), rounded(2*m.Deviation)
	r.row(key, withDoubt(m, unit), described)
}

func rounded(x float64) float64 { return math.Round(x*1e4)/1e4 + 0 } // adding 0 turns -0 into 0

func withDoubt(m calibration.Measure, unit string) string {
	return strings.TrimSpace(fmt.Sprintf("%.3f ± %.3f %s", math.Round(m.Value*1000)/1000+0, max(0.001, 2*m.Deviation), unit))
}

// makePrintable tames the names that came from the bag.
func (r *Result) makePrintable() {
	for i := range r.Findings {
		r.Findings[i].Text, r.Findings[i].Sensor = bag.Printable(r.Findings[i].Text), bag.Printable(r.Findings[i].Sensor)
	}
	for _, list := range [][]string{r.NotShown, r.Notes} {
		for i := range list {
			list[i] = bag.Printable(list[i])
		}
	}
}

func (r *Result) String() string {
	var text strings.Builder
	for _, damage := range r.Damage {
		fmt.Fprintln(&text, "damaged:", damage)
	}
	switch len(r.Findings) {
	case 0:
		fmt.Fprintf(&text, "%s: nothing in its %.0f s disagrees with %s\n", r.Name, r.Duration, r.Robot)
	case 1:
		fmt.Fprintf(&text, "%s: 1 thing in its %.0f s disagrees with %s\n", r.Name, r.Duration, r.Robot)
	default:
		fmt.Fprintf(&text, "%s: %d things in its %.0f s disagree with %s\n", r.Name, len(r.Findings), r.Duration, r.Robot)
	}
	for _, f := range r.Findings {
		describe(&text, &f)
	}
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(columns, "\n  \tmeasured\tdescribed\n")
	for _, row := range r.rows {
		fmt.Fprintln(columns, strings.TrimSuffix("  "+strings.Join(row[:], "\t"), "\t"))
	}
	_ = columns.Flush() // a Builder never fails
	for _, hidden := range r.NotShown {
		fmt.Fprint(&text, "\nnot shown: ", hidden)
	}
	for _, note := range r.Notes {
		fmt.Fprint(&text, "\nnote: ", note)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func describe(text *strings.Builder, f *calibration.Finding) {
	fmt.Fprintf(text, "\n- %s\n", f.Text)
	remedy := "  To mend it, "
	if len(f.Lines) > 0 {
		where := "the file"
		if f.Key == "lidars" || f.Key == "rangers" {
			where = "its entry under " + f.Key
		}
		fmt.Fprintf(text, "  Put in %s:\n      %s\n", where, strings.Join(f.Lines, "\n      "))
		remedy = "  Or "
	}
	if f.Remedy != "" {
		fmt.Fprint(text, remedy, f.Remedy, ".\n")
	}
}
