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
	// Trial is of the paper's networks together, in rooms by which none of them was chosen.
	Trial mnn.Trial `json:"trial"`
	// Accepted is true if they passed it, and each met the paper's error.
	Accepted bool `json:"accepted"`
}

// A Row describes one network. Errors are mean squared errors.
type Row struct {
	Name       string    `json:"name"`
	Inputs     int       `json:"inputs"`
	Hidden     int       `json:"hidden"`
	Outputs    int       `json:"outputs"`
	Patterns   int       `json:"patterns"`
	Momentum   float64   `json:"momentum"`
	Iterations int       `json:"iterations"`
	Error      float64   `json:"error"`
	TestError  float64   `json:"test_error,omitzero"`
	PaperError float64   `json:"paper_error,omitzero"`
	Trial      mnn.Trial `json:"trial,omitzero"`
}

// Describe drives and reports on the networks in w.
func Describe(w *mnn.Weights) Report {
	report := Report{Seed: w.Seed, Trial: mnn.Drive(w.Modular(), w.Network(mnn.SupervisoryModule), ^w.Seed)}
	report.Accepted = report.Trial.Passed()
	for _, m := range mnn.Modules() {
		if t := w.Networks[m.Name]; t != nil {
			row := rowOf(m.Name, t)
			row.PaperError = m.PaperError
			report.Modules = append(report.Modules, row)
			report.Accepted = report.Accepted && (m.PaperError == 0 || t.Error <= m.PaperError)
		}
	}
	return report
}

func rowOf(name string, t *mnn.Trained) Row {
	inputs, hidden, outputs := t.Shape()
	return Row{
		Name: name, Inputs: inputs, Hidden: hidden, Outputs: outputs, Patterns: t.Patterns,
		Momentum: t.Momentum, Iterations: t.Iterations, Error: t.Error, TestError: t.TestError, Trial: t.Trial,
	}
}

func (r Report) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "module\ttopology\tpatterns\tmomentum\titerations\terror\tpaper's error\ttest error\tdriving trial")
	for _, m := range r.Modules {
		fmt.Fprintf(table, "%s\t%d-%d-%d\t%d\t%.2f\t%d\t%.5f\t%s\t%s\t%s\n", m.Name, m.Inputs, m.Hidden, m.Outputs,
			m.Patterns, m.Momentum, m.Iterations, m.Error, optional("%.3f", m.PaperError), optional("%.5f", m.TestError), driving(m.Trial))
	}
	_ = table.Flush() // a strings.Builder never fails
	fmt.Fprintf(&text, "In new rooms the paper's networks reach %s.\n", driving(r.Trial))
	if !r.Accepted {
		return text.String() + "These weights are not accepted: a network missed the paper's error or they drove badly. Try another seed."
	}
	return text.String() + "These weights are accepted."
}

func driving(t mnn.Trial) string {
	if t.Courses == 0 {
		return "-"
	}
	return fmt.Sprintf("%d of %d, %d contacts", t.Reached, t.Courses, t.Contacts)
}

func optional(format string, value float64) string {
	if value == 0 {
		return "-"
	}
	return fmt.Sprintf(format, value)
}
