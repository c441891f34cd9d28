package runner

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"modnav/pkg/geom"
)

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Reached  Outcome = "reached"
	Collided Outcome = "collided"
	Timeout  Outcome = "timeout"
	GaveUp   Outcome = "gave_up"
)

// Result is the account of one drive to a goal.
type Result struct {
	Name           string  `json:"name"`
	Outcome        Outcome `json:"outcome"`
	Reason         string  `json:"reason"` // empty if the goal was reached
	Time           float64 `json:"time"`
	Length         float64 `json:"length"`
	LeastClearance float64 `json:"least_clearance"`
	// ClosingSpeed is the greatest towards a walker within half a metre.
	ClosingSpeed float64 `json:"closing_speed"`
	// AtFault is true of any contact but that of a walker towards whom the robot was hardly moving.
	AtFault bool `json:"at_fault"`
	// PoseError is how far out the robot thought that its position might be, at the end; nil if it could not say.
	PoseError *float64 `json:"pose_error"`
	Caveat    string   `json:"caveat,omitempty"`   // in words, if that is over the goal's tolerance
	Mismatch  string   `json:"mismatch,omitempty"` // how the robot has found itself to differ from its description
	// Arrived is true if the goal was reached, even after a contact in an unguarded run, whose outcome is Collided.
	Arrived bool `json:"arrived"`
	// FalseArrival is true if the robot claimed to have arrived, and had not.
	FalseArrival bool `json:"false_arrival"`
	Measures
	// Score is the BARN Challenge's, and SPL the reference length over the length driven. Both are 0 for a failure,
	// and with no reference length.
	Score      float64        `json:"score"`
	SPL        float64        `json:"spl"`
	Rated      bool           `json:"-"` // there was a reference length
	Commands   int            `json:"commands"`
	Guarded    int            `json:"guarded"`
	GuardShare float64        `json:"guard_share"`
	Wins       map[string]int `json:"wins"`           // decisions, by the behaviour that won them
	Plot       string         `json:"plot,omitempty"` // the file that it was drawn in
	Recording  string         `json:"recording,omitempty"`
	Report     string         `json:"report,omitempty"`
	Lessons    []string       `json:"lessons,omitempty"`
	Others     []*Result      `json:"others,omitempty"` // of the scenario's other robots
	Trace      Trace          `json:"-"`

	contact   *geom.Vec // that ended the run, or nil
	abandoned bool      // by a user, and not by the robot
}

// Sample is the truth at one step.
type Sample struct {
	Time     float64
	Pose     geom.Pose
	Velocity geom.Velocity
}

// Trace is a run at equal steps, from its start to the step that ended it.
type Trace []Sample

// Save writes the trace as CSV.
func (t Trace) Save(path string) error {
	text := []byte("t,x,y,yaw,speed,turn_rate,side_speed\n")
	for _, s := range t {
		text = fmt.Appendf(text, "%.6f,%.9f,%.9f,%.9f,%.6f,%.6f,%.6f\n",
			s.Time, s.Pose.X, s.Pose.Y, s.Pose.Yaw, s.Velocity.Speed, s.Velocity.TurnRate, s.Velocity.Side)
	}
	return os.WriteFile(path, text, 0o666)
}

func (r *Result) add(s Sample) {
	if n := len(r.Trace); n > 0 {
		r.Length += s.Pose.Position().Dist(r.Trace[n-1].Pose.Position())
	}
	r.Trace = append(r.Trace, s)
}

// Rate sets the scores of a run that has ended.
func (r *Result) Rate(reference, maxSpeed float64) {
	r.Rated = reference > 0
	if r.Rated && r.Outcome == Reached {
		best := reference / maxSpeed
		r.Score = best / geom.Clamp(r.Time, 2*best, 8*best)
		r.SPL = reference / max(reference, r.Length)
	}
}

// Verdict says in one line how the run ended.
func (r *Result) Verdict() string {
	if r.Outcome == Reached {
		return r.ending()
	}
	return r.ending() + ": " + r.Reason
}

// ending is the verdict without its reason.
func (r *Result) ending() string {
	switch {
	case r.Outcome == Reached:
		return fmt.Sprintf("reached the goal in %.1f s", r.Time)
	case r.abandoned:
		return fmt.Sprintf("left the scenario at %.1f s", r.Time)
	}
	ending := map[Outcome]string{Collided: "collided", Timeout: "timed out", GaveUp: "gave up"}[r.Outcome]
	return fmt.Sprintf("%s at %.1f s", ending, r.Time)
}

func (r *Result) String() string {
	text := fmt.Sprintf("%s: %s\n  driven           %.2f m\n  least clearance  %.2f m%s\n  guard changed    %.1f%% of %d commands\n  decisions won    %s",
		r.Name, r.Verdict(), r.Length, r.LeastClearance, r.Measures, 100*r.GuardShare, r.Commands, DescribeShares(Shares(r.Wins)))
	if r.PoseError != nil {
		text += fmt.Sprintf("\n  pose error       up to %.2f m, by the robot's own estimate", *r.PoseError)
	}
	if r.Mismatch != "" && !strings.Contains(r.Reason, r.Mismatch) {
		text += "\n  mismatch         " + r.Mismatch
	}
	if r.Caveat != "" {
		text += "\n  caveat           " + r.Caveat
	}
	for _, lesson := range r.Lessons {
		text += "\n  lesson           " + lesson
	}
	for _, other := range r.Others {
		text += fmt.Sprintf("\n  %-16s %s", other.Name, other.Verdict())
	}
	if r.Plot != "" {
		text += "\n  picture          " + r.Plot
	}
	if r.Recording != "" {
		text += "\n  recording        " + r.Recording
	}
	if r.Report != "" {
		text += "\n  report           " + r.Report
	}
	return text
}

// Share is part over whole, and 0 of nothing.
func Share(part, whole int) float64 { return float64(part) / float64(max(1, whole)) }

// Shares scales counts so that they sum to 1.
func Shares(counts map[string]int) map[string]float64 {
	total, shares := 0, map[string]float64{}
	for _, count := range counts {
		total += count
	}
	for name, count := range counts {
		shares[name] = Share(count, total)
	}
	return shares
}

// DescribeShares lists shares as percentages, by name.
func DescribeShares(shares map[string]float64) string {
	if len(shares) == 0 {
		return "none"
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		parts = append(parts, fmt.Sprintf("%s %.1f%%", name, 100*shares[name]))
	}
	return strings.Join(parts, ", ")
}
