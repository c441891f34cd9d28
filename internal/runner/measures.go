package runner

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/pkg/geom"
)

const (
	// parted is the clearance after which a touch is a new contact.
	parted = 0.05
	// A turn rate under steadyTurn, in rad/s, has no direction.
	steadyTurn = 0.05
	// An obstacle within nearby has a say in the decision.
	nearby = 0.6
	// straight bounds the mean radius of a run with no turn.
	straight = 1000.0
)

// Measures are those by which Huq, Mann and Gosine compare runs, less the length and the time, which Result has.
type Measures struct {
	MeanClearance float64 `json:"mean_clearance"`
	Contacts      int     `json:"contacts"`
	// TurnChange is the rate of change of the commanded turn rate, in rad/s². It is a mean over time, not over
	// decisions, of which two may all but coincide.
	TurnChange float64 `json:"turn_change"`
	// MeanRadius is the length over all the turning, since the radius at a point is infinite on a straight.
	MeanRadius float64 `json:"mean_radius"`

	// Wobble is all the change in the true turn rate for each metre driven, in rad/s/m. A run counts as a metre at least.
	Wobble float64 `json:"wobble"`
	// Reversals counts the changes between turning left and turning right.
	Reversals int `json:"reversals"`
	// The mean of observability times controllability with an obstacle nearby, and with none; 0 if there never was.
	ConfidenceNear  float64 `json:"confidence_near"`
	ConfidenceClear float64 `json:"confidence_clear"`
}

func (m Measures) String() string {
	return fmt.Sprintf("\n  mean clearance   %.2f m\n  contacts         %d\n  change of turn   %.2f rad/s²\n  mean radius      %.2f m",
		m.MeanClearance, m.Contacts, m.TurnChange, m.MeanRadius)
}

type mean struct{ value, count float64 }

func (m *mean) add(x float64) {
	m.count++
	m.value += (x - m.value) / m.count
}

// A gauge takes the Measures of a run as it goes.
type gauge struct {
	clearance, near, clear mean

	contacts, reversals int
	touching            bool
	turned, yaw         float64
	spin, wobbled       float64 // the true turn rate over the last step, and the sum of its changes
	turning             float64 // the sign of the last turn
	rate, decidedAt     float64
	changed, decidedFor float64 // the sums of the changes of turn rate, and of the times between them
	decided             bool
}

func (g *gauge) sample(pose geom.Pose, clearance float64) {
	if g.clearance.count > 0 {
		turn := geom.Wrap(pose.Yaw - g.yaw)
		g.turned += math.Abs(turn)
		if g.clearance.count > 1 {
			g.wobbled += math.Abs(turn*StepsPerSecond - g.spin)
		}
		g.spin = turn * StepsPerSecond
	}
	g.yaw = pose.Yaw
	g.clearance.add(clearance)
	if clearance <= 0 && !g.touching {
		g.contacts++
	}
	g.touching = clearance <= 0 || g.touching && clearance < parted
}

func (g *gauge) decision(d *msgs.Decision) {
	now, rate := d.Header.Stamp.Seconds(), d.Velocity.TurnRate
	if g.decided {
		g.changed += math.Abs(rate - g.rate)
		g.decidedFor += max(0, now-g.decidedAt)
	}
	g.rate = rate
	g.decidedAt = now
	g.decided = true
	if math.Abs(rate) > steadyTurn {
		if rate*g.turning < 0 {
			g.reversals++
		}
		g.turning = rate
	}
	if confidence := d.Observability * d.Controllability; d.Clearance < nearby {
		g.near.add(confidence)
	} else {
		g.clear.add(confidence)
	}
}

func (g *gauge) measures(length float64) Measures {
	m := Measures{
		MeanClearance: g.clearance.value, Contacts: g.contacts, Wobble: g.wobbled / max(1, length),
		Reversals: g.reversals, ConfidenceNear: g.near.value, ConfidenceClear: g.clear.value,
	}
	if g.decidedFor > 0 {
		m.TurnChange = g.changed / g.decidedFor
	}
	if length > 0 {
		m.MeanRadius = min(length/g.turned, straight)
	}
	return m
}
