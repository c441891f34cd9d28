package mission

import "modnav/msgs"

// doing names the present step of a task that is more than a drive to a goal.
func (m *mission) doing(t *task) string {
	switch r := t.routine.(type) {
	case *move:
		return r.what
	case *teleop:
		return "driving as a person commands"
	case *undocking:
		return "leaving the dock"
	case *docking:
		return dockingSteps[r.state]
	}
	switch {
	case t.exploration != nil:
		return "exploring"
	case m.elapsed() < t.restUntil:
		return "pausing at a waypoint"
	default:
		return ""
	}
}

var dockingSteps = map[uint16]string{
	msgs.DockStaging:        "going to the dock",
	msgs.DockPerceiving:     "looking for the dock",
	msgs.DockApproaching:    "driving onto the dock",
	msgs.DockAwaitingCharge: "waiting on the dock for the charge to begin",
	msgs.DockRetrying:       "leaving the dock, to try again",
}
