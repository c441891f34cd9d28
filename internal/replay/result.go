package replay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"modnav/internal/report"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bag"
)

// Result is the account of a replay. Times are in seconds from its start.
type Result struct {
	Name       string         `json:"name"`
	Duration   float64        `json:"duration"`
	Topics     []string       `json:"topics"` // that were given to the nodes
	Scans      int            `json:"scans"`
	Ranges     int            `json:"ranges"`
	Depth      int            `json:"depth"` // clouds and depth images
	Decisions  int            `json:"decisions"`
	MeanSpeed  float64        `json:"mean_speed"` // that the decisions ask for
	Wins       map[string]int `json:"wins"`       // decisions, by the behaviour that won them
	ReachedAt  *float64       `json:"reached_at"` // nil if no goal was
	FinalPose  [3]float64     `json:"final_pose"`
	Frame      string         `json:"frame"`              // of FinalPose and of --goal
	Lost       bool           `json:"lost"`               // at the end, so that FinalPose is a guess
	FoundAt    *float64       `json:"found_at,omitempty"` // when a robot that was lost was found for good
	Notes      []string       `json:"notes,omitempty"`
	Warnings   []Warning      `json:"warnings,omitempty"`
	Damage     []string       `json:"damage,omitempty"`
	Recording  string         `json:"recording,omitempty"`
	Report     string         `json:"report,omitempty"`
	Trajectory string         `json:"trajectory,omitempty"`
	Poses      int            `json:"poses,omitempty"` // in the trajectory
	*Check                    // nil unless it was asked for
}

func (t *tally) result(name string, b *bag.Bag, p *player) *Result {
	t.timeFault()
	r := &Result{
		Name: name, Duration: t.node.Steady(), Scans: t.scans, Ranges: t.ranges, Depth: t.clouds, Decisions: t.decisions, Wins: t.wins,
		ReachedAt: t.reachedAt, Frame: bag.Printable(t.config.MapFrame), Warnings: t.warnings, Damage: slices.Clone(b.Damage), Check: p.verdict,
		Lost: t.lost, FoundAt: t.foundAt,
	}
	if geom.Finite(t.asked) {
		r.MeanSpeed = t.asked / float64(max(1, t.decisions))
	}
	if t.final != nil {
		r.FinalPose = [3]float64{t.final.X, t.final.Y, t.final.Yaw}
	}
	for _, note := range p.notes {
		r.Notes = append(r.Notes, bag.Printable(note))
	}
	for _, topic := range b.Topics {
		f := p.feeds[topic]
		if f != nil && f.node == "" {
			r.Topics = append(r.Topics, bag.Printable(topic.Name))
		}
		if f != nil && f.unreadable > 0 {
			r.Damage = append(r.Damage, bag.Printable(fmt.Sprintf("%s: %d of %d messages were passed over: %v", topic.Name, f.unreadable, topic.Count, f.fault)))
		}
	}
	if r.Check != nil {
		r.conclude()
	}
	return r
}

// Failed reports whether a check found differences.
func (r *Result) Failed() bool { return r.Check != nil && r.Differences > 0 }

func (r *Result) facts() (all []report.Fact) {
	add := func(name, format string, args ...any) {
		all = append(all, report.Fact{Name: name, Value: fmt.Sprintf(format, args...)})
	}
	if r.Scans > 0 {
		add("scans", "%d", r.Scans)
	}
	if r.Ranges > 0 {
		add("ranges", "%d", r.Ranges)
	}
	if r.Depth > 0 {
		add("clouds and depth images", "%d", r.Depth)
	}
	if r.Decisions > 0 {
		add("decisions", "%d, asking for %.2f m/s on average", r.Decisions, r.MeanSpeed)
	} else {
		add("decisions", "none; give a goal with --goal=X,Y")
	}
	if r.ReachedAt != nil {
		add("goal reached", "at %.1f s", *r.ReachedAt)
	}
	caveat := ""
	if r.Lost {
		caveat = ", but that is a guess: the robot is lost at the end"
	}
	add("final pose", "%.2f, %.2f, %.2f in %s%s", r.FinalPose[0], r.FinalPose[1], r.FinalPose[2], r.Frame, caveat)
	return all
}

func (r *Result) remarks() (all []string) {
	for _, note := range r.Notes {
		all = append(all, "note: "+note)
	}
	for _, w := range r.Warnings {
		when := fmt.Sprintf("at %.1f s", w.Time)
		if w.Count > 1 {
			when = fmt.Sprintf("%d times from %.1f s", w.Count, w.Time)
		}
		switch {
		case w.Total > w.Longest+0.005:
			when += fmt.Sprintf(", for %.2f s in all and %.2f s at the longest", w.Total, w.Longest)
		case w.Total > 0:
			when += fmt.Sprintf(", for %.2f s", w.Total)
		}
		all = append(all, when+": "+w.Text)
	}
	if r.FoundAt != nil {
		all = append(all, fmt.Sprintf("at %.1f s: the robot is found, and is not lost again", *r.FoundAt))
	}
	return all
}

func (r *Result) damage() (all []string) {
	for _, damage := range r.Damage {
		all = append(all, "damaged: "+damage)
	}
	return all
}

func (r *Result) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: replayed %.1f s of %s", r.Name, r.Duration, list(r.Topics))
	line := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&text, "\n  %-14s %s", name, value)
		}
	}
	for _, fact := range r.facts() {
		line(fact.Name, fact.Value)
	}
	var wins []string
	for _, name := range slices.Sorted(maps.Keys(r.Wins)) {
		wins = append(wins, fmt.Sprintf("%s %.1f%%", name, 100*float64(r.Wins[name])/float64(r.Decisions)))
	}
	line("decisions won", strings.Join(wins, ", "))
	line("recording", r.Recording)
	line("report", r.Report)
	if r.Trajectory != "" {
		line("trajectory", fmt.Sprintf("%s, with a pose for %d of the scans", r.Trajectory, r.Poses))
	}
	for _, remark := range append(r.remarks(), r.damage()...) {
		fmt.Fprint(&text, "\n", remark)
	}
	if r.Check != nil {
		r.describe(&text)
	}
	return text.String()
}

func (r *Result) save(page *report.Report, path string) error {
	h := report.Heading{
		Warnings: r.damage(), Title: r.Name, Verdict: fmt.Sprintf("replayed %.1f s", r.Duration), Failed: r.Failed(),
		Facts: r.facts(), Notes: r.remarks(),
	}
	if r.Check != nil {
		h.Verdict, h.Passed = r.summary(), !r.Failed()
		if r.Failed() {
			h.FailedAt = r.Nodes[0].First.Time
		}
		for _, n := range r.Nodes {
			if n.Failed {
				page.Mark(n.First.Time, n.Node+" first differs: "+n.First.What, true)
			}
			if n.Failed && n.Largest != n.First {
				page.Mark(n.Largest.Time, n.Node+" differs most: "+n.Largest.What, true)
			}
		}
	}
	r.Report = path
	return page.Save(path, h)
}
