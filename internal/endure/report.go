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

// A Tally counts how legs have ended, by the simulator's truth.
type Tally struct {
	Kilometres       float64 `json:"kilometres"` // on its own wheels
	SimulatedSeconds float64 `json:"simulated_seconds"`
	Goals            int     `json:"goals"`
	Reached          int     `json:"reached"`
	// Excused are the goals at which a walker walked into the robot, or that it gave up after being carried.
	Excused       int     `json:"excused"`
	ReachedShare  float64 `json:"reached_share"` // of the goals that are not excused
	Contacts      int     `json:"contacts"`
	AtFault       int     `json:"at_fault"` // of the contacts
	FalseArrivals int     `json:"false_arrivals"`
}

func (t *Tally) add(more Tally) {
	t.Kilometres += more.Kilometres
	t.SimulatedSeconds += more.SimulatedSeconds
	t.Goals += more.Goals
	t.Reached += more.Reached
	t.Excused += more.Excused
	t.Contacts += more.Contacts
	t.AtFault += more.AtFault
	t.FalseArrivals += more.FalseArrivals
	t.ReachedShare = runner.Share(t.Reached, t.Goals-t.Excused)
}

func tallyOf(leg *sim.Scenario, result *runner.Result) Tally {
	t := Tally{Goals: 1, SimulatedSeconds: result.Time}
	for _, sample := range result.Trace {
		t.Kilometres += sample.Velocity.Linear().Len() / runner.StepsPerSecond / 1000
	}
	switch {
	case result.Outcome == runner.Reached:
		t.Reached = 1
	case result.FalseArrival:
		t.FalseArrivals = 1
	case result.AtFault:
		t.Contacts, t.AtFault = 1, 1
	case result.Outcome == runner.Collided:
		t.Contacts, t.Excused = 1, 1
	case result.Outcome == runner.GaveUp && wasCarried(leg, result):
		t.Excused = 1
	}
	return t
}

func wasCarried(leg *sim.Scenario, result *runner.Result) bool {
	return len(leg.Carried) > 0 && leg.Carried[0].At <= result.Time
}

func (t *Tally) describe(passed bool) string {
	verdict := "failed"
	if passed {
		verdict = "passed"
	}
	return fmt.Sprintf("%s: %.2f km in %.1f simulated hours\n", verdict, t.Kilometres, t.SimulatedSeconds/3600) +
		fmt.Sprintf("  reached          %d of %d goals (%.2f%%), and %d more are excused\n", t.Reached, t.Goals-t.Excused, 100*t.ReachedShare, t.Excused) +
		fmt.Sprintf("  contacts         %d, of which %d at fault\n", t.Contacts, t.AtFault) +
		fmt.Sprintf("  false arrivals   %d", t.FalseArrivals)
}

// Report is the account of a test.
type Report struct {
	// Passed needs the whole distance, no contact at fault, no false arrival, no zone broken, and nearly every goal.
	Passed bool `json:"passed"`
	Tally
	LeastClearance float64        `json:"least_clearance"`
	Troubles       map[string]int `json:"troubles,omitempty"` // the legs that each befell
	Zones          *ZoneReport    `json:"zones,omitempty"`
	// Starts is 1 if the same nodes ran throughout.
	Starts   int            `json:"starts"`
	Memory   []Checkpoint   `json:"memory"`
	Failures []Failure      `json:"failures"`
	Lessons  []string       `json:"lessons,omitempty"`
	Last     *runner.Result `json:"-"` // the last leg
}

// Checkpoint is the live heap of the whole process, simulator included, at some distance.
type Checkpoint struct {
	Kilometres float64 `json:"kilometres"`
	MiB        float64 `json:"mib"`
}

// Failure is a goal that was not reached, or on the way to which a zone was broken. Poses are the true x, y and yaw.
type Failure struct {
	Goal     int        `json:"goal"` // counted from 1
	From     [3]float64 `json:"from"`
	To       [3]float64 `json:"to"`
	Ended    [3]float64 `json:"ended"`
	Troubles []string   `json:"troubles,omitempty"`
	Verdict  string     `json:"verdict"`
	Excused  bool       `json:"excused"`
}

// add counts a leg, on which a zone was broken unless breach is empty. It reports whether the robot is to blame for anything.
func (r *Report) add(leg *sim.Scenario, troubles []string, result *runner.Result, breach string) (blamed bool) {
	tally := tallyOf(leg, result)
	r.Tally.add(tally)
	r.Last = result
	if r.Goals == 1 || result.LeastClearance < r.LeastClearance {
		r.LeastClearance = result.LeastClearance
	}
	for _, name := range troubles {
		r.Troubles[name]++
	}
	triple := func(p geom.Pose) [3]float64 { return [3]float64{p.X, p.Y, p.Yaw} }
	fail := func(verdict string, excused bool) {
		blamed = blamed || !excused
		r.Failures = append(r.Failures, Failure{
			Goal: r.Goals, From: triple(leg.Start), To: triple(leg.Goal.Pose), Ended: triple(result.Trace[len(result.Trace)-1].Pose),
			Troubles: troubles, Verdict: verdict, Excused: excused,
		})
	}
	if tally.Reached == 0 {
		fail(strings.TrimSuffix(result.Verdict()+"; "+result.Caveat, "; "), tally.Excused > 0)
	}
	if breach != "" {
		fail(breach, false)
	}
	return blamed
}

func (r *Report) String() string {
	var text strings.Builder
	for _, f := range r.Failures {
		if f.Excused {
			continue
		}
		fmt.Fprintf(&text, "goal %d, from %.2f to %.2f, ", f.Goal, f.From, f.To)
		if len(f.Troubles) > 0 {
			fmt.Fprintf(&text, "with %s, ", strings.Join(f.Troubles, " and "))
		}
		fmt.Fprintf(&text, "ended at %.2f: %s\n", f.Ended, f.Verdict)
	}
	for _, lesson := range r.Lessons {
		fmt.Fprintln(&text, lesson)
	}
	fmt.Fprintf(&text, "%s\n  least clearance  %.3f m\n  restarts         %d", r.describe(r.Passed), r.LeastClearance, r.Starts-1)
	for _, name := range Troubles {
		if legs := r.Troubles[name]; legs > 0 {
			fmt.Fprintf(&text, "\n  %-17son %d legs", name, legs)
		}
	}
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
