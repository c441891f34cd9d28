package sensors

import (
	"fmt"
	"math"

	"modnav/pkg/geom"
)

const (
	slowestPeriod = 0.5 // assumed until two messages have come

	// Jitter is how long past due a message may be before the robot slows.
	Jitter = 0.1
	// Before it stops, a stream may be this many periods late, within these bounds.
	latePeriods, leastPatience, mostPatience = 4, 0.5, 0.8

	// maxOffset bounds how far a stamp may be from the clock. Real drivers are up to 0.4 s late, and clocks 0.5 s apart.
	maxOffset = 1.0
	// leadWindow is how long it takes to notice that a stream's clock has fallen back.
	leadWindow = 1.0
)

// StreamMonitor follows the timing of one stream of stamped messages.
type StreamMonitor struct {
	alive           bool
	stamp, received float64
	period          float64
	beats           int
	refusal         string // why the latest message was not used

	leads     [2]float64 // the greatest in this window, and in the one before
	windowEnd float64
}

// Beat notes a message, and reports whether it is fresh.
func (m *StreamMonitor) Beat(now, stamp float64) bool {
	switch {
	case math.Abs(now-stamp) > maxOffset:
		if m.refusal == "" || m.Overdue(now) {
			m.refusal = fmt.Sprintf("is stamped %.1f s from this node's clock: its data is stale, or the clocks or use_sim_time disagree", stamp-now)
		}
		return false
	case m.alive && stamp <= m.stamp:
		m.refusal = "repeats an old stamp"
		return false
	case !m.alive:
		m.leads, m.windowEnd = [2]float64{stamp - now, stamp - now}, now+leadWindow
	case m.period == 0:
		m.period = min(stamp-m.stamp, 2*slowestPeriod)
	default:
		// A gap must not teach the watchdog patience, so one long interval counts for little.
		m.period += 0.2 * (min(stamp-m.stamp, 2*m.period+0.01) - m.period)
	}
	if now > m.windowEnd {
		m.leads, m.windowEnd = [2]float64{stamp - now, m.leads[0]}, now+leadWindow
	}
	m.leads[0] = max(m.leads[0], stamp-now)
	m.beats++
	m.alive = true
	m.stamp = stamp
	m.received = now
	m.refusal = ""
	return true
}

// lead is how far the stamps run ahead of the clock, by the message that came quickest of late. It is the offset of
// the sender's clock, less the least time that a message takes.
func (m *StreamMonitor) lead() float64 { return max(m.leads[0], m.leads[1]) }

// restart forgets all but the period.
func (m *StreamMonitor) restart() { *m = StreamMonitor{period: m.period} }

// Stamp is that of the latest message that was used.
func (m *StreamMonitor) Stamp() float64 { return m.stamp }

// Beats counts the messages that were used, since the start or the last jump in time.
func (m *StreamMonitor) Beats() int { return m.beats }

// Period is the usual time between messages.
func (m *StreamMonitor) Period() float64 {
	if m.period == 0 {
		return slowestPeriod
	}
	return m.period
}

// Late is how long past due the next message is: negative until it is due, and +Inf if none has come.
func (m *StreamMonitor) Late(now float64) float64 {
	if !m.alive {
		return math.Inf(1)
	}
	return now - m.received - m.Period()
}

// Patience is how late the stream may be before it has failed.
func (m *StreamMonitor) Patience() float64 {
	return geom.Clamp(latePeriods*m.Period(), leastPatience, mostPatience)
}

// Overdue reports whether the stream has been waited for too long.
func (m *StreamMonitor) Overdue(now float64) bool { return m.Late(now) > m.Patience() }

// complaint continues a sentence that starts with the stream's name.
func (m *StreamMonitor) complaint() string {
	switch {
	case m.refusal != "":
		return m.refusal
	case m.alive:
		return "has fallen silent"
	default:
		return "has sent nothing"
	}
}
