package train

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"modnav/pkg/mnn"
)

// A Report describes a set of weights.
type Report struct {
	Seed    uint64 `json:"seed"`
	Modules []Row  `json:"modules"`
}

// A Row describes one network. Errors are mean squared errors.
type Row struct {
	Name       string  `json:"name"`
	Inputs     int     `json:"inputs"`
	Hidden     int     `json:"hidden"`
	Outputs    int     `json:"outputs"`
	Patterns   int     `json:"patterns"`
	Momentum   float64 `json:"momentum"`
	Iterations int     `json:"iterations"`
	Error      float64 `json:"error"`
	TestError  float64 `json:"test_error,omitzero"`
	PaperError float64 `json:"paper_error,omitzero"`
}

// Describe reports on the networks in w.
func Describe(w *mnn.Weights) Report {
	report := Report{Seed: w.Seed}
	for _, m := range mnn.Modules() {
		if t := w.Networks[m.Name]; t != nil {
			report.Modules = append(report.Modules, Row{
				Name: m.Name, Inputs: m.Inputs, Hidden: len(t.Hidden), Outputs: m.Outputs, Patterns: t.Patterns,
				Momentum: t.Momentum, Iterations: t.Iterations, Error: t.Error, TestError: t.TestError, PaperError: m.PaperError,
			})
		}
	}
	return report
}

func (r Report) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "module\ttopology\tpatterns\tmomentum\titerations\terror\tpaper's error\ttest error")
	for _, m := range r.Modules {
		fmt.Fprintf(table, "%s\t%d-%d-%d\t%d\t%.2f\t%d\t%.5f\t%s\t%s\n", m.Name, m.Inputs, m.Hidden, m.Outputs,
			m.Patterns, m.Momentum, m.Iterations, m.Error, optional("%.3f", m.PaperError), optional("%.5f", m.TestError))
	}
	_ = table.Flush() // a strings.Builder never fails
	return strings.TrimSpace(text.String())
}

func optional(format string, value float64) string {
	if value == 0 {
		return "-"
	}
	return fmt.Sprintf(format, value)
}
