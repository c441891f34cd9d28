package bench

import (
	"fmt"
	"slices"
	"strings"

	"modnav/internal/runner"
)

// Summary is the account of a suite.
type Summary struct {
	Runs     int `json:"runs"`
	Reached  int `json:"reached"`
	Collided int `json:"collided"`
	Timeout  int `json:"timeout"`
	GaveUp   int `json:"gave_up"`

	Score              float64            `json:"score"`
	SPL                float64            `json:"spl"`
	MeanTime           *float64           `json:"mean_time"` // of the runs that reached the goal; nil if none did
	MeanLeastClearance float64            `json:"mean_least_clearance"`
	GuardShare         float64            `json:"guard_share"` // of all commands
	WinShares          map[string]float64 `json:"win_shares"`  // of all decisions

	SimulatedSeconds float64 `json:"simulated_seconds"`
	CPUSeconds       float64 `json:"cpu_seconds"`
	TimesRealTime    float64 `json:"times_real_time"` // on one core

	Results []*runner.Result `json:"results"`
	Report  string           `json:"report,omitempty"`
}

func summarise(results []*runner.Result, cpu float64) *Summary {
	s := &Summary{Runs: len(results), CPUSeconds: cpu, Results: results}
	outcomes, wins := map[runner.Outcome]int{}, map[string]int{}
	var commands, guarded int
	var reachedSeconds float64
	runs := float64(len(results))
	for _, r := range results {
		outcomes[r.Outcome]++
		if r.Outcome == runner.Reached {
			reachedSeconds += r.Time
		}
		s.Score += r.Score / runs
		s.SPL += r.SPL / runs
		s.MeanLeastClearance += r.LeastClearance / runs
		s.SimulatedSeconds += r.Time
		commands, guarded = commands+r.Commands, guarded+r.Guarded
		for name, count := range r.Wins {
			wins[name] += count
		}
	}
	s.Reached = outcomes[runner.Reached]
	s.Collided = outcomes[runner.Collided]
	s.Timeout = outcomes[runner.Timeout]
	s.GaveUp = outcomes[runner.GaveUp]
	s.GuardShare = runner.Share(guarded, commands)
	s.WinShares = runner.Shares(wins)
	if s.Reached > 0 {
		s.MeanTime = new(reachedSeconds / float64(s.Reached))
	}
	if cpu > 0 {
		s.TimesRealTime = s.SimulatedSeconds / cpu
	}
	return s
}

func (s *Summary) String() string {
	var text strings.Builder
	for _, r := range s.Results {
		if r.Outcome != runner.Reached {
			fmt.Fprintf(&text, "%s: %s\n", r.Name, r.Verdict())
		}
	}
	row := func(name, format string, values ...any) {
		fmt.Fprintf(&text, "\n  %-22s%s", name, fmt.Sprintf(format, values...))
	}
	text.WriteString(s.verdict())
	if s.rated() {
		row("score, spl", "%.4f, %.3f", s.Score, s.SPL)
	} else {
		row("score, spl", "n/a: no scenario has a reference_length")
	}
	if s.MeanTime != nil {
		row("mean time", "%.2f s", *s.MeanTime)
	}
	row("mean least clearance", "%.3f m", s.MeanLeastClearance)
	row("guard changed", "%.1f%% of commands", 100*s.GuardShare)
	row("decisions won", "%s", runner.DescribeShares(s.WinShares))
	if s.CPUSeconds > 0 {
		row("simulated", "%.0f s in %.1f s of CPU: %.1f times real time on a core", s.SimulatedSeconds, s.CPUSeconds, s.TimesRealTime)
	}
	if s.Report != "" {
		row("report", "%s", s.Report)
	}
	return text.String()
}

func (s *Summary) verdict() string {
	return fmt.Sprintf("reached %d of %d: %d collided, %d timed out, %d gave up", s.Reached, s.Runs, s.Collided, s.Timeout, s.GaveUp)
}

// rated reports whether the score and the SPL mean anything.
func (s *Summary) rated() bool {
	return slices.ContainsFunc(s.Results, func(r *runner.Result) bool { return r.Rated })
}
