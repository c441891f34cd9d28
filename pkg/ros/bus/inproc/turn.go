package inproc

import "modnav/pkg/ros/bus"

// Turn reserves the place that a timer made now would have among those that are due together. The function that
// it returns is like Run, but ends at that place in its last instant, so that the caller can stand in for such timers.
func (b *Bus) Turn() (await func(seconds float64)) {
	b.made++
	turn := timer{order: b.made, owner: &node{}, fire: b.Stop}
	return func(seconds float64) {
		turn.due = b.elapsed + bus.Duration(seconds)
		b.add(turn)
		b.Run(seconds)
	}
}
