package explain

import (
	"cmp"
	"fmt"
	"strings"

	"modnav/msgs"
	"modnav/pkg/geom"
)

// A situation is what matters most about a moment.
type situation uint8

const (
	noGoal situation = iota
	starting
	gaveUp
	reached
	cancelled
	lost
	faulted
	waiting
	makingWay
	held
	undecided
	driving
)

func (x *Explainer) situation() situation {
	m := &x.mission
	switch over := !x.goal.Active; {
	case over && m.State == msgs.MissionGaveUp:
		return gaveUp
	case x.localizer.Lost && (over || x.localizer.Searching && x.driver.Fault == "" && x.goal.Way == msgs.WayPlanned):
		return lost
	case x.driver.starting(x.node.Steady()):
		return starting
	case x.driver.Fault != "":
		return faulted
	case over && m.State == msgs.MissionReached:
		return reached
	case over && m.State == msgs.MissionCancelled:
		return cancelled
	case over && m.State == msgs.MissionActive:
		return undecided
	case over:
		return noGoal
	case m.Cause == msgs.CauseYielding:
		return makingWay
	case m.Waiting:
		return waiting
	case x.driver.Blocked:
		return held
	case !x.choices.any():
		return undecided
	default:
		return driving
	}
}

func (x *Explainer) explain(s situation) Explanation {
	m := &x.mission
	switch s {
	case gaveUp:
		return Explanation{Text: x.verb("gave up: ", "give up: ") + m.Reason, Mood: Fault, Mark: x.markCause(m.Cause, m.Place)}
	case lost:
		return x.explainLost()
	case starting:
		return Explanation{Text: "starting: " + x.driver.Fault, Mood: Idle}
	case faulted:
		return Explanation{Text: x.verb("stopped: ", "stop: ") + x.driver.Fault, Mood: Fault}
	case reached:
		warning := strings.Replace(m.Warning, x.driver.Mismatch, headline(x.driver.Mismatch), 1)
		return Explanation{Text: though(cmp.Or(m.Doing, "reached the goal"), warning), Mood: Idle}
	case cancelled:
		return Explanation{Text: m.Reason, Mood: Idle}
	case undecided:
		return Explanation{Text: cmp.Or(m.Doing, "about to set out"), Mood: Stopped}
	case makingWay:
		text := x.verb("making", "make") + " way for someone at " + msgs.PlaceName(m.Place) + ", where two cannot pass"
		return Explanation{Text: text, Mood: Yielding, Mark: x.markCause(m.Cause, m.Place)}
	case waiting:
		text := x.verb("waiting: ", "wait: ") + shutWay(obstruction{cause: m.Cause, place: m.Place, reason: m.Warning}, m.Waited)
		return Explanation{Text: text, Mood: Stopped, Mark: x.markCause(m.Cause, m.Place)}
	case held:
		return Explanation{Text: x.verb("held", "be held") + heldByGuard, Mood: Guarded}
	case driving:
		return x.explainDriving()
	default:
		return Explanation{Text: "waiting for a goal", Mood: Idle}
	}
}

func (x *Explainer) lostFor() string {
	return "lost: " + strings.TrimPrefix(x.localizer.Reason, "the robot is lost: ")
}

func (x *Explainer) explainLost() Explanation {
	if !x.goal.Active {
		return Explanation{Text: x.lostFor(), Mood: Fault}
	}
	lookout := x.goal.Pose.Position()
	return Explanation{
		Text: "lost, and " + x.verb("driving", "drive") + " to " + msgs.PlaceName(lookout) + " for a better look",
		Mood: Fault, Mark: &Mark{Name: "the lookout", Frame: x.subject.MapFrame, Position: lookout},
	}
}

func (x *Explainer) explainDriving() Explanation {
	e := x.explainChoice()
	if cause := x.driver.restraint(x.node.Steady()); cause != "" {
		e.Text += "; " + x.verb("slowed", "be slowed") + cause
		if x.driver.guarding {
			e.Mood = Guarded
		} else if e.Mood == Cruising {
			e.Mood = Slowed
		}
	} else {
		e.Text = though(e.Text, x.driver.quoted)
	}
	if x.mission.Cause == msgs.CauseNone {
		e.Text = though(e.Text, x.mission.Warning)
	}
	return e
}

func though(text, warning string) string {
	if warning == "" {
		return text
	}
	return text + ", though " + warning
}

// shutWay says what keeps the robot from a route, and for how many seconds it has stood for that.
func shutWay(o obstruction, seconds float64) string {
	var now, since string
	switch o.cause {
	case msgs.CauseDoor:
		now, since = "the door at %s is shut", "the door at %s has been shut"
	case msgs.CauseShut:
		now = "something blocks the way at %s"
		since = "something has blocked the way at %s"
	case msgs.CausePerson:
		now = "someone stands in the way at %s"
		since = "someone has stood in the way at %s"
	default:
		return o.reason
	}
	if seconds < 1 {
		return fmt.Sprintf(now, msgs.PlaceName(o.place))
	}
	return fmt.Sprintf(since+" for %d s", msgs.PlaceName(o.place), int(seconds))
}

// markCause marks the place of a cause that has one.
func (x *Explainer) markCause(cause uint8, place geom.Vec) *Mark {
	name := "the blockage"
	switch cause {
	case msgs.CauseNone, msgs.CauseUnlocated, msgs.CauseZonesUnknown:
		return nil
	case msgs.CauseDoor:
		name = "the door"
	case msgs.CausePerson, msgs.CauseYielding:
		name = "someone"
	case msgs.CauseGoalOnWall, msgs.CauseTooFar, msgs.CauseGoalInZone:
		name = "the goal"
	case msgs.CauseInsideWall, msgs.CauseWrongPose, msgs.CauseStuck, msgs.CauseShutInZone:
		name = "the robot"
	case msgs.CauseInZone:
		name = "the way out"
	}
	return &Mark{Name: name, Frame: x.subject.MapFrame, Position: place}
}
