package live

import (
	"math"
	"time"

	"modnav/pkg/ros/bus"
)

type timer struct {
	period, due time.Duration
	steady      bool
	tick        func()
}

// schedule picks the next multiple of the period, so that timers keep their rate, skip what they missed, and wake
// the process together.
func (t *timer) schedule(now time.Duration) { t.due = now.Truncate(t.period) + t.period }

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
	t.period = bus.Duration(period)
	t.schedule(now)
	n.timers = append(n.timers, t)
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
		n.catchUp()
		t.tick()
	}
}

// untilNextTimer is how long the node may sleep, unless /clock wakes it.
func (n *Node) untilNextTimer() time.Duration {
	sleep, due := time.Hour, time.Duration(math.MaxInt64)
	for _, t := range n.timers {
		switch {
		case n.paused.Load():
		case t.steady:
			sleep = min(sleep, t.due-n.bus.clock.steady())
		default:
			due = min(due, t.due)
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
