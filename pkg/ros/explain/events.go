package explain

import (
	"modnav/msgs"
)

// Kind is that of an event.
type Kind string

// The kinds.
const (
	SetOut    Kind = "set-out"
	Reached   Kind = "reached"
	GaveUp    Kind = "gave-up"
	Cancelled Kind = "cancelled"
	GaveWay   Kind = "gave-way"
	Waited    Kind = "waited"
	Lost      Kind = "lost"
	Found     Kind = "found"
	Faulted   Kind = "fault"
	Warned    Kind = "warning"
)

// Event is something that has just begun.
type Event struct {
	Kind Kind
	Text string
	Bad  bool
	Mark *Mark // may be nil
}

// sameEpisode is the longest break, in seconds, after which giving way or waiting is not a new event.
const sameEpisode = 2.0

// A journal is what has been told.
type journal struct {
	goalID, endedID             uint32
	lost, faulted               bool
	driverWarned, missionWarned bool
	mismatched                  bool
	gaveWayUntil, waitedUntil   float64
	endedState                  uint8
}

func (x *Explainer) tell(kind Kind, e Explanation, bad bool) {
	x.subject.OnEvent(Event{Kind: kind, Text: shorten(e.Text), Bad: bad, Mark: e.Mark})
}

// begins notes a condition, and reports whether it has just become true.
func begins(was *bool, is bool) bool {
	began := is && !*was
	*was = is
	return began
}

// resumes is begins for a condition that may lapse for a moment.
func resumes(until *float64, is bool, now float64) bool {
	began := is && now >= *until
	if is {
		*until = now + sameEpisode
	}
	return began
}

func (x *Explainer) noteEvents() {
	j := &x.journal
	s := x.situation()
	now := x.node.Steady()
	if x.goal.Active && x.goal.ID != j.goalID {
		j.goalID = x.goal.ID
		if x.goal.Way == msgs.WayPlanned && !x.localizer.Lost {
			x.tell(SetOut, Explanation{Text: "set out for " + msgs.PlaceName(x.goal.Pose.Position())}, false)
		}
	}
	if j.lost && !x.localizer.Lost {
		x.tell(Found, Explanation{Text: "found itself on the map"}, false)
	}
	if begins(&j.lost, x.localizer.Lost) {
		x.tell(Lost, Explanation{Text: x.lostFor()}, true)
	}
	if begins(&j.faulted, s == faulted) {
		x.tell(Faulted, x.Now(), true)
	}
	if begins(&j.mismatched, x.driver.Mismatch != "" && x.driver.Fault == "") {
		x.tell(Warned, Explanation{Text: x.driver.Mismatch}, true)
	}
	if begins(&j.driverWarned, x.driver.Warning != "") {
		x.tell(Warned, Explanation{Text: x.driver.Warning}, true)
	}
	m := &x.mission
	if begins(&j.missionWarned, m.Warning != "" && m.Cause == msgs.CauseNone && s == driving) {
		x.tell(Warned, Explanation{Text: m.Warning}, true)
	}
	if resumes(&j.waitedUntil, s == waiting, now) {
		x.tell(Waited, x.Now(), false)
	}
	if resumes(&j.gaveWayUntil, s == makingWay || s == driving && x.choices.shown.behaviour == giveWay, now) {
		x.tell(GaveWay, x.Now(), false)
	}
	if m.State > msgs.MissionActive && (m.GoalID != j.endedID || m.State != j.endedState) {
		j.endedID, j.endedState = m.GoalID, m.State
		x.tellEnding()
	}
}

func (x *Explainer) tellEnding() {
	switch x.mission.State {
	case msgs.MissionReached:
		x.tell(Reached, x.explain(reached), false)
	case msgs.MissionCancelled:
		x.tell(Cancelled, x.explain(cancelled), false)
	default:
		x.tell(GaveUp, x.explain(gaveUp), true)
	}
}
