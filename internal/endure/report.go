package endure

import (
	"fmt"
	"strings"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/pkg/geom"
)

// leastShare of the goals must be reached for a test to pass.
const leastShare = 0.995

// Report is the account of a test.
type Report struct {
	Passed           bool        `json:"passed"` // the whole distance, no contact, no zone broken, and nearly every goal
	Kilometres       float64     `json:"kilometres"`
	SimulatedSeconds float64     `json:"simulated_seconds"`
	Goals            int         `json:"goals"`
	Reached          int         `json:"reached"`
	ReachedShare     float64     `json:"reached_share"`
	Contacts         int         `json:"contacts"`
	LeastClearance   float64     `json:"least_clearance"`
	Zones            *ZoneReport `json:"zones,omitempty"`
	// Starts is 1 if the same nodes ran throughout.
	Starts   int          `json:"starts"`
	Memory   []Checkpoint `json:"memory"`
	Failures []Failure    `json:"failures"`
	Lessons  []string     `json:"lessons,omitempty"`
}

// Checkpoint is the live heap of the whole process, simulator included, at some distance.
type Checkpoint struct {
	Kilometres float64 `json:"kilometres"`
	MiB        float64 `json:"mib"`
}

// Failure is a goal that was not reached, or on the way to which a zone was broken. Poses are the true x, y and yaw.
type Failure struct {
	Goal    int        `json:"goal"` // counted from 1
	From    [3]float64 `json:"from"`
	To      [3]float64 `json:"to"`
	Ended   [3]float64 `json:"ended"`
	Verdict string     `json:"verdict"`
}

func (r *Report) add(goal sim.Goal, leg *runner.Result) {
	r.Goals++
	r.Kilometres += leg.Length / 1000
	r.SimulatedSeconds += leg.Time
	if r.Goals == 1 || leg.LeastClearance < r.LeastClearance {
		r.LeastClearance = leg.LeastClearance
	}
	if leg.Outcome == runner.Collided {
		r.Contacts++
	}
	if leg.Outcome == runner.Reached {
		r.Reached++
	} else {
		r.fail(goal, leg, leg.Verdict())
	}
	r.ReachedShare = runner.Share(r.Reached, r.Goals)
}

// fail notes what went wrong on the latest leg, unless the verdict is empty.
func (r *Report) fail(goal sim.Goal, leg *runner.Result, verdict string) {
	if verdict == "" {
		return
	}
	triple := func(p geom.Pose) [3]float64 { return [3]float64{p.X, p.Y, p.Yaw} }
	r.Failures = append(r.Failures, Failure{
		Goal: r.Goals, From: triple(leg.Trace[0].Pose), To: triple(goal.Pose), Ended: triple(leg.Trace[len(leg.Trace)-1].Pose),
		Verdict: verdict,
	})
}

func (r *Report) String() string {
	var text strings.Builder
	for _, f := range r.Failures {
		fmt.Fprintf(&text, "goal %d, from %.2f to %.2f, ended at %.2f: %s\n", f.Goal, f.From, f.To, f.Ended, f.Verdict)
	}
	for _, lesson := range r.Lessons {
		fmt.Fprintln(&text, lesson)
	}
	verdict := "failed"
	if r.Passed {
		verdict = "passed"
	}
	fmt.Fprintf(&text, "%s: %.2f km in %.1f simulated hours\n", verdict, r.Kilometres, r.SimulatedSeconds/3600)
	fmt.Fprintf(&text, "  reached          %d of %d goals (%.2f%%)\n", r.Reached, r.Goals, 100*r.ReachedShare)
	fmt.Fprintf(&text, "  contacts         %d\n  least clearance  %.3f m\n  restarts         %d", r.Contacts, r.LeastClearance, r.Starts-1)
	if r.Zones != nil {
		fmt.Fprintf(&text, "\n%v", r.Zones)
	}
	title := "live heap"
	for _, c := range r.Memory {
		fmt.Fprintf(&text, "\n  %-17s%.1f MiB at %.2f km", title, c.MiB, c.Kilometres)
		title = ""
	}
	return text.String()
}
