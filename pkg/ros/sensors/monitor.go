package sensors

import (
	"fmt"
	"math"
)

const (
	slowestPeriod = 0.5  // assumed until two messages have come
	grace         = 0.15 // how long past due a message may be
	maxLatency    = 0.6  // between a stamp and the clock; real drivers reach 0.4 s
)

// StreamMonitor follows the timing of one stream of stamped messages.
type StreamMonitor struct {
	alive           bool
	stamp, received float64
	measured        float64 // when the latest message came that held a measurement
	period          float64
	beats           int
	refusal         string // why the latest message was not used
}

// Beat notes a message, and reports whether it is fresh.
func (p *StreamMonitor) Beat(now, stamp float64) bool {
	switch {
	case math.Abs(now-stamp) > maxLatency:
		if p.refusal == "" || now-p.received > grace+p.Period() {
			p.refusal = fmt.Sprintf("is stamped %.1f s from this node's clock: its data is stale, or the clocks or use_sim_time disagree", stamp-now)
		}
		return false
	case p.alive && stamp <= p.stamp:
		p.refusal = "repeats an old stamp"
		return false
	case p.alive && p.period == 0:
		p.period = min(stamp-p.stamp, 2*slowestPeriod)
	case p.alive:
		// A gap must not teach the watchdog patience, so one long interval counts for little.
		p.period += 0.2 * (min(stamp-p.stamp, 2*p.period+0.01) - p.period)
	}
	p.beats++
	p.alive, p.stamp, p.received, p.refusal = true, stamp, now, ""
	return true
}

// Stamp is when the latest message that was used was taken.
func (p *StreamMonitor) Stamp() float64 { return p.stamp }

// Beats counts the messages that were used, since the start or the last jump in time.
func (p *StreamMonitor) Beats() int { return p.beats }

// Period is the usual time between messages.
func (p *StreamMonitor) Period() float64 {
	if p.period == 0 {
		return slowestPeriod
	}
	return p.period
}

// Overdue reports whether the next message is late, or none has come.
func (p *StreamMonitor) Overdue(now float64) bool {
	return !p.alive || now-p.received > p.Period()+grace
}

// due is when the next measurement should come.
func (p *StreamMonitor) due() float64 { return p.measured + p.Period() }

// complaint continues a sentence that starts with the stream's name.
func (p *StreamMonitor) complaint() string {
	switch {
	case p.refusal != "":
		return p.refusal
	case p.alive:
		return "has fallen silent"
	default:
		return "has sent nothing"
	}
}
