package live

import (
	"math"
	"time"

	"modnav/pkg/ros/bus"
)

// leeway is how much longer than its period an deferred node's timer may go between two ticks while messages flow. It
// slips by that much until it falls on a message's waking, and then needs none of its own.
const leeway = 3 * time.Millisecond

type timer struct {
	period, due time.Duration
	steady      bool
	relayed     bool // another executor wakes this one for it
	tick        func()

	ran      time.Duration // by its own clock
	ranRound uint64
}

// schedule picks the next multiple of the period, so that timers keep their rate, skip what they missed, and wake
// the process together.
func (t *timer) schedule(now time.Duration) { t.due, t.ran = now.Truncate(t.period)+t.period, now }

// Every implements bus.Node.
func (n *Node) Every(period float64, tick func()) {
	now, _ := n.clock.read()
	n.addTimer(&timer{tick: tick}, period, now)
}

// EverySteady implements bus.Node.
func (n *Node) EverySteady(period float64, tick func()) {
	n.addTimer(&timer{tick: tick, steady: true}, period, n.bus.clock.steady())
}

func (n *Node) addTimer(t *timer, period float64, now time.Duration) {
	t.period, t.ranRound = bus.Duration(period), math.MaxUint64
	t.schedule(now)
	n.timers = append(n.timers, t)
}

// relayTimers leaves it to another node to wake this one. A watchdog, which is steady, depends on nobody.
func (n *Node) relayTimers(to *Node) {
	for _, t := range n.timers {
		if t.relayed = !t.steady; t.relayed {
			to.Every(t.period.Seconds(), n.executor.rouse)
		}
	}
}

func (n *Node) fireTimers() {
	if len(n.timers) == 0 || n.paused.Load() {
		return
	}
	now, jumps := n.clock.read()
	steady := n.bus.clock.steady()
	for _, t := range n.timers {
		switch {
		case t.steady && steady >= t.due:
			t.schedule(steady)
		case !t.steady && jumps == n.jumps && now >= t.due:
			t.schedule(now)
		default:
			continue
		}
		t.ranRound = n.executor.round
		n.catchUp()
		t.tick()
	}
}

// latest is when the timer must wake its node, if nothing else has.
func (t *timer) latest(n *Node) time.Duration {
	switch {
	case t.relayed:
		return t.ran + 2*t.period
	case n.defers() && n.executor.stirredRound >= t.ranRound:
		return t.ran + t.period + leeway
	default:
		return t.due
	}
}

// untilNextTimer is how long the node may sleep, unless /clock wakes it.
func (n *Node) untilNextTimer() time.Duration {
	sleep, due := time.Hour, time.Duration(math.MaxInt64)
	for _, t := range n.timers {
		switch {
		case n.paused.Load():
		case t.steady:
			sleep = min(sleep, t.latest(n)-n.bus.clock.steady())
		case n.simulated:
			due = min(due, t.due)
		default:
			due = min(due, t.latest(n))
		}
	}
	if n.simulated {
		n.simulatedDue.Store(int64(due)) // before reading the clock, so that no step of it is missed
	}
	switch now, jumps := n.clock.read(); {
	case jumps != n.jumps || now >= due:
		return 0
	case n.simulated:
		return sleep
	default:
		return min(sleep, due-now)
	}
}
