// Package errand sends a running robot to a place, a route or a dock by its name, and follows it there, for `modnav go`.
package errand

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"modnav/internal/sitefile"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

const (
	period = 0.1
	// patience is for how many seconds the robot may be silent.
	patience = 10.0
)

// Job is an errand to run.
type Job struct {
	Name     string // empty only to list the names
	Say      func(line string)
	Progress func(done, total int) // in metres to the next stop
}

// Result is how an errand ended.
type Result struct {
	Name    string   `json:"name"`
	Reached bool     `json:"reached"` // every stop
	Reason  string   `json:"reason"`
	Misses  int      `json:"misses"`
	Seconds float64  `json:"seconds"`
	Names   []string `json:"names"` // all that the robot knows
}

func (r *Result) String() string {
	switch {
	case r.Name == "":
		return cmp.Or(strings.Join(r.Names, "\n"), noNames)
	case r.Reached:
		return strings.TrimSuffix(fmt.Sprintf("%s: done in %.0f s; %s", r.Name, r.Seconds, r.Reason), "; ")
	default:
		return r.Name + ": " + r.Reason
	}
}

const noNames = "the robot knows no names: save a site file beside its map, or start it with site:=FILE"

// A Follower is one job under way.
type Follower struct {
	Job
	node  bus.Node
	names bus.Publisher[msgs.String]
	end   func()

	heardAt       float64
	sentAt        float64 // or until then, when the job began
	errand        msgs.Errand
	known         bool   // the robot has said what names it has
	serial        uint32 // that the errand has, once it is sent
	line, warning string // as last said
	farthest      float64

	result *Result
	err    error
}

// Start sets about a job on n, and calls end when there is an outcome. If the node is shut down first, it cancels the errand.
func Start(n bus.Node, job Job, end func()) *Follower {
	f := &Follower{Job: job, node: n, names: bus.Advertise(n, topics.GoalName), end: end, sentAt: n.Steady()}
	cancels := bus.Advertise(n, topics.CancelGoal)
	bus.Subscribe(n, topics.Errand, f.onErrand)
	bus.Subscribe(n, topics.MissionStatus, f.onStatus)
	n.EverySteady(period, f.tick)
	n.OnShutdown(func() {
		if f.serial != 0 && !f.over() {
			cancels.Publish(&msgs.Empty{})
		}
		f.conclude(false, "cancelled")
	})
	return f
}

// Outcome is valid once the node has been shut down. An error means that the robot was never sent.
func (f *Follower) Outcome() (*Result, error) { return f.result, f.err }

func (f *Follower) over() bool { return f.result != nil || f.err != nil }

func (f *Follower) conclude(reached bool, reason string) {
	if f.over() {
		return
	}
	f.result = &Result{Name: f.Name, Reached: reached, Reason: reason, Names: append([]string{}, f.errand.Names...)}
	if f.serial != 0 {
		f.result.Seconds, f.result.Misses = f.node.Steady()-f.sentAt, int(f.errand.Misses)
	}
	f.end()
}

func (f *Follower) refuse(err error) {
	f.err = err
	f.end()
}

func (f *Follower) tick() {
	now, names := f.node.Steady(), f.errand.Names
	switch {
	case f.over():
	case f.serial != 0 && now-f.heardAt > patience:
		f.conclude(false, fmt.Sprintf("the robot has been silent for %g s, and may still be on its way", patience))
	case f.serial != 0 && f.errand.Serial < f.serial && now-f.sentAt > patience:
		f.conclude(false, "the robot has not taken the name, or has restarted since; see its log")
	case f.serial != 0:
	case now-f.sentAt > patience:
		f.refuse(fmt.Errorf("no robot has answered in %g s; check that modnav is running, and its namespace and ROS domain", patience))
	case !f.known:
	case f.Name == "":
		f.conclude(true, "")
	case len(names) == 0:
		f.refuse(errors.New(noNames))
	case !slices.Contains(names, f.Name):
		f.refuse(fmt.Errorf("the robot knows no place, route or dock %q; %s", f.Name, sitefile.Advice(f.Name, names)))
	case f.names.Heard():
		f.serial = f.errand.Serial + 1
		f.sentAt = now
		f.heardAt = now
		f.names.Publish(&msgs.String{Data: f.Name})
	}
}

func (f *Follower) onErrand(e *msgs.Errand) {
	ours := f.serial != 0 && e.Serial >= f.serial && !f.over()
	if ours && (e.Serial > f.serial || e.Name != f.Name) {
		f.conclude(false, "a new goal replaced this one")
		return
	}
	misses := f.errand.Misses
	if f.errand.Serial != e.Serial {
		misses = 0
	}
	bus.Copy(&f.errand, e)
	f.known = true
	switch {
	case !ours:
	case e.State == msgs.MissionActive:
		if e.Misses > misses {
			f.Say("passed over " + e.Missed)
		}
		if line := describe(e); line != f.line {
			f.line, f.farthest = line, 0
			f.Say(line)
		}
	case e.State == msgs.MissionReached && e.Misses > 0:
		f.conclude(false, fmt.Sprintf("finished, but passed over %d of its stops, the last being %s", e.Misses, e.Missed))
	default:
		f.conclude(e.State == msgs.MissionReached, e.Reason)
	}
}

func describe(e *msgs.Errand) string {
	line := "driving to " + e.Place
	if e.Wait > 0 {
		line = fmt.Sprintf("waiting at %s for %g s", e.Place, e.Wait)
	}
	if e.Stops > 1 {
		line += fmt.Sprintf(", stop %d of %d", e.Stop, e.Stops)
	}
	if e.Lap > 1 {
		line += fmt.Sprintf(", lap %d", e.Lap)
	}
	return line
}

func (f *Follower) onStatus(s *msgs.MissionStatus) {
	f.heardAt = f.node.Steady()
	if f.line == "" || f.over() || s.State != msgs.MissionActive {
		return
	}
	if s.Warning != f.warning && s.Warning != "" {
		f.Say(s.Warning)
	}
	f.warning, f.farthest = s.Warning, max(f.farthest, s.Remaining)
	f.Progress(int(f.farthest-s.Remaining), int(f.farthest)+1)
}
