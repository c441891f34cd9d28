package motion

import (
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// DelayCompensator remembers the commands that are still on their way to the base.
type DelayCompensator struct {
	sent []sentCommand // oldest first
}

type sentCommand struct {
	time float64
	geom.Velocity
}

// Sent notes a command.
func (f *DelayCompensator) Sent(r *robot.Robot, now float64, command geom.Velocity) {
	if last := len(f.sent) - 1; last >= 0 && f.sent[last].time == now {
		f.sent = f.sent[:last] // or the list would grow for as long as a simulator is paused
	}
	obeyed := 0 // all before the one that the base follows now
	for obeyed+1 < len(f.sent) && f.sent[obeyed+1].time+r.CommandDelay <= now {
		obeyed++
	}
	f.sent = append(slices.Delete(f.sent, 0, obeyed), sentCommand{time: now, Velocity: command})
}

// Reset forgets the commands.
func (f *DelayCompensator) Reset() { f.sent = f.sent[:0] }

// After returns the state in which a command sent now will find the robot.
func (f *DelayCompensator) After(r *robot.Robot, now float64, s State) State {
	time, command := now, s.Velocity
	for _, next := range f.sent {
		if acts := next.time + r.CommandDelay; acts > time {
			s, time = s.Step(r, command, acts-time), acts
		}
		command = next.Velocity
	}
	return s.Step(r, command, max(0, now+r.CommandDelay-time))
}
