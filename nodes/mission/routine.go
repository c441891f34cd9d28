package mission

import (
	"modnav/msgs"
)

// A routine is a task's own way of choosing its legs, in place of visiting its poses in turn.
type routine interface {
	// start is called once the robot is located and the poses are placed, and again after it has been lost.
	start()
	// step is called at each tick, whether the robot drives or stands.
	step()
	// legEnded must start another leg, stand, or end the task.
	legEnded(outcome)
}

// routineOf returns the present task's routine, if that is of the given type.
func routineOf[R routine](m *mission) (r R, running bool) {
	if m.task != nil {
		r, running = m.task.routine.(R)
	}
	return r, running
}

// resume starts the task, or takes it up again.
func (m *mission) resume() {
	if m.task.routine != nil {
		m.task.routine.start()
	} else {
		m.startLeg()
	}
}

// stand stops the robot, and keeps the task.
func (m *mission) stand() {
	m.goal.Active, m.status.Waiting = false, false
	m.publishGoal()
}

func (m *mission) timeTaken(t *task) msgs.Duration { return msgs.DurationOf(m.elapsed() - t.began) }
