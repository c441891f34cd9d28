package driver

import (
	"math"

	"modnav/msgs"
)

// stallTracker follows the nodes that a tick passes through: fusion and the coordinator by what they send, and those between
// them by what the coordinator lacks.
type stallTracker struct {
	surroundingsAt, commandAt float64

	stall                 msgs.Stall
	stallAt, stalledSince float64
}

func unheardStages() stallTracker {
	never := math.Inf(-1)
	return stallTracker{surroundingsAt: never, commandAt: never, stallAt: never}
}

// accept refuses a command that has been long on its way.
func (s *stallTracker) accept(now float64, m *msgs.Command) bool {
	fresh := now-m.Header.Stamp.Seconds() < stageTimeout
	if fresh {
		s.commandAt, s.stallAt = now, math.Inf(-1)
	}
	return fresh
}

func (s *stallTracker) stalled(now float64, m *msgs.Stall) {
	if now-s.stallAt > stageTimeout {
		s.stalledSince = now
	}
	s.stall, s.stallAt = *m, now
}

// silence blames the first node that is silent, if any is. The coordinator speaks only while there is a goal.
func (s *stallTracker) silence(now float64, goal bool) string {
	uncommanded := goal && now-s.commandAt > stageTimeout
	switch {
	case now-s.surroundingsAt > stageTimeout:
		return "the fusion node is silent: no usable surroundings arrive"
	case now-s.stallAt <= stageTimeout && (uncommanded || s.stallAt-s.stalledSince > stageTimeout):
		return "the " + s.stall.Node + " node is silent: nothing usable arrives on " + s.stall.Lacking
	case uncommanded:
		return "the coordinator is silent: no usable commands arrive"
	}
	return ""
}
