package behavior

import (
	"cmp"
	"math"

	"modnav/pkg/control/trajectory"
)

// blockedPrice is for running into something.
const blockedPrice = 0.5

// Clearance prices the time that a trajectory spends near obstacles. The zero value is the usual one.
type Clearance struct {
	// Graze, for each second with no room at all, is under the price of standing still, or no door would be passed.
	Graze float64
	Room  float64 // beyond which there is no price; up to trajectory.AmpleRoom
	Shift float64 // for each metre off the route with no cause
}

// No other that internal/train's search tries is measurably better.
var usualClearance = Clearance{Graze: 0.5, Room: trajectory.AmpleRoom, Shift: 0.02}

// Name is that in decisions and reports.
func (Clearance) Name() string { return "avoid-obstacle" }

// Price fills in the opinion.
func (c Clearance) Price(s *Scene, o *Opinion) {
	c = cmp.Or(c, usualClearance)
	o.Begin(s.Set)
	o.Observability = s.Validity
	for i := range s.Set.Trajectories {
		t := &s.Set.Trajectories[i]
		o.Prices[i] = c.Shift * math.Abs(t.Manoeuvre.Shift)
		if t.Blocked {
			o.Prices[i] += blockedPrice
		}
		for k, sample := range &t.Samples {
			closeness := c.closeness(sample)
			o.Prices[i] += c.Graze * s.Set.Fade(k) * closeness * closeness
			if i == 0 && k < trajectory.Steps/4 {
				o.Urgency = max(o.Urgency, closeness)
			}
		}
	}
}

func (c Clearance) closeness(sample trajectory.Sample) float64 {
	return max(0, 1-max(0, float64(sample.Room))/c.Room)
}

// Blame names the obstacle at the place where the choice gains most room.
func (c Clearance) Blame(s *Scene, shunned, chosen *trajectory.Trajectory) Thing {
	c = cmp.Or(c, usualClearance)
	worst, most := -1, 0.0
	for k := range trajectory.Steps {
		without := c.closeness(shunned.Samples[k])
		with := c.closeness(chosen.Samples[k])
		if gain := s.Set.Fade(k) * (without*without - with*with); gain > most {
			worst, most = k, gain
		}
	}
	if worst < 0 {
		return Thing{}
	}
	return s.ObstacleNear(s.Set.Start.Position().Add(shunned.Samples[worst].Offset()))
}
