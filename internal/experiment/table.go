package experiment

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"modnav/internal/bench"
	"modnav/internal/runner"
)

// A Table is the outcome of an experiment. Its Summary is that of the variant that the paper argues for.
type Table struct {
	*bench.Summary
	Cells []Cell `json:"cells"`
}

// A Cell is one variant in one kind of world.
type Cell struct {
	Variant string `json:"variant"`
	Kind    string `json:"kind"`
	Runs    int    `json:"runs"`
	Arrived int    `json:"arrived"`
	Clean   int    `json:"clean"` // arrived, and touched nothing
	// Contacts are summed over all runs. The rest are means over those that arrived, in the units of runner.Measures.
	Contacts        int     `json:"contacts"`
	MeanClearance   float64 `json:"mean_clearance"`
	Length          float64 `json:"length"`
	Time            float64 `json:"time"`
	TurnChange      float64 `json:"turn_change"`
	MeanRadius      float64 `json:"mean_radius"`
	Reversals       float64 `json:"reversals"`
	ConfidenceNear  float64 `json:"confidence_near"`
	ConfidenceClear float64 `json:"confidence_clear"`
}

func (c *Cell) add(r *runner.Result) {
	c.Runs++
	c.Contacts += r.Contacts
	if !r.Arrived {
		return
	}
	c.Arrived++
	if r.Contacts == 0 {
		c.Clean++
	}
	for mean, x := range map[*float64]float64{
		&c.MeanClearance: r.MeanClearance, &c.Length: r.Length, &c.Time: r.Time, &c.TurnChange: r.TurnChange, &c.MeanRadius: r.MeanRadius,
		&c.Reversals: float64(r.Reversals), &c.ConfidenceNear: r.ConfidenceNear, &c.ConfidenceClear: r.ConfidenceClear,
	} {
		*mean += (x - *mean) / float64(c.Arrived)
	}
}

func (t *Table) add(variant string, results []*runner.Result) {
	for _, r := range results {
		if t.Cell(variant, kindOf(r.Name)) == nil {
			t.Cells = append(t.Cells, Cell{Variant: variant, Kind: kindOf(r.Name)})
		}
		t.Cell(variant, kindOf(r.Name)).add(r)
	}
}

// Cell returns nil if the variant did not run in that kind of world.
func (t *Table) Cell(variant, kind string) *Cell {
	if i := slices.IndexFunc(t.Cells, func(c Cell) bool { return c.Variant == variant && c.Kind == kind }); i >= 0 {
		return &t.Cells[i]
	}
	return nil
}

func (t *Table) String() string {
	var variants, kinds []string
	for _, c := range t.Cells {
		if !slices.Contains(variants, c.Variant) {
			variants = append(variants, c.Variant)
		}
		if !slices.Contains(kinds, c.Kind) {
			kinds = append(kinds, c.Kind)
		}
	}
	measures := []string{"world\tvariant\tclearance m\tlength m\ttime s\tcontacts\tchange of turn °/s²\tradius m\treversals\tO·C near, clear"}
	for _, kind := range kinds {
		for _, variant := range variants {
			if c := t.Cell(variant, kind); c != nil {
				measures = append(measures, c.row())
			}
		}
	}
	outcomes := []string{"variant\t" + strings.Join(kinds, "\t") + "\tall"}
	for _, variant := range variants {
		row, all := variant, Cell{}
		for _, kind := range kinds {
			if c := t.Cell(variant, kind); c == nil {
				row += "\t-"
			} else {
				row += fmt.Sprintf("\t%d / %d", c.Arrived, c.Clean)
				all.Runs += c.Runs
				all.Arrived += c.Arrived
				all.Clean += c.Clean
			}
		}
		outcomes = append(outcomes, fmt.Sprintf("%s\t%d / %d of %d", row, all.Arrived, all.Clean, all.Runs))
	}
	return "Means of the runs that arrived, and the contacts in all:\n" + aligned(measures) +
		"\n\nRuns that arrived / that arrived with no contact, with the guard off:\n" + aligned(outcomes)
}

func (c *Cell) row() string {
	if c.Arrived == 0 {
		return fmt.Sprintf("%s\t%s\t-\t-\t-\t%d\t-\t-\t-\t-", c.Kind, c.Variant, c.Contacts)
	}
	return fmt.Sprintf("%s\t%s\t%.2f\t%.1f\t%.0f\t%d\t%.1f\t%.2f\t%.1f\t%.2f, %.2f", c.Kind, c.Variant,
		c.MeanClearance, c.Length, c.Time, c.Contacts, c.TurnChange*180/math.Pi, c.MeanRadius, c.Reversals, c.ConfidenceNear, c.ConfidenceClear)
}

func aligned(rows []string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, strings.Join(rows, "\n"))
	_ = table.Flush() // a strings.Builder never fails
	return text.String()
}
