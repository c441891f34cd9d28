package bench

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"modnav/internal/report"
	"modnav/internal/runner"
)

// pagesOf returns the folder, beside an index, for the pages of its runs.
func pagesOf(index string) string {
	if index == "" {
		return ""
	}
	return strings.TrimSuffix(index, filepath.Ext(index)) + "_runs"
}

func (s *Summary) saveIndex(path, title string) error {
	var rows []report.Row
	for _, r := range s.Results {
		rows = append(rows, report.Row{
			Name: r.Name, Verdict: r.Verdict(), Failed: r.Outcome != runner.Reached,
			Page: "./" + url.PathEscape(filepath.Base(pagesOf(path))) + "/" + url.PathEscape(filepath.Base(r.Report)),
			Figures: []string{
				fmt.Sprintf("%.1f m", r.Length), fmt.Sprintf("%.2f m", r.LeastClearance),
				fmt.Sprintf("%.1f%%", 100*r.GuardShare), rating(r.Rated, 3, r.Score), rating(r.Rated, 3, r.SPL),
			},
		})
	}
	s.Report = path
	return report.SaveIndex(path, report.Heading{
		Title: title, Verdict: s.verdict(), Passed: s.Reached == s.Runs, Failed: s.Reached < s.Runs,
		Facts: []report.Fact{{Name: "score", Value: rating(s.rated(), 4, s.Score)}, {Name: "spl", Value: rating(s.rated(), 3, s.SPL)}},
	}, []string{"driven", "least clearance", "guard changed", "score", "spl"}, rows)
}

func rating(rated bool, decimals int, value float64) string {
	if !rated {
		return "n/a"
	}
	return fmt.Sprintf("%.*f", decimals, value)
}
