package behavior

import (
	"math"

	"modnav/pkg/control/trajectory"
)

const (
	// grazePrice, for each second with no room at all, is under that of standing still, or no door would be passed.
	grazePrice = 0.5
	// blockedPrice is for running into something, and shiftPrice for each metre off the route with no cause.
	blockedPrice, shiftPrice = 0.5, 0.02
)

// Clearance prices the time that a trajectory spends near obstacles.
type Clearance struct{}

// Name is that in decisions and reports.
func (Clearance) Name() string { return "avoid-obstacle" }

// Price fills in the opinion.
func (Clearance) Price(s *Scene, o *Opinion) {
	o.Begin(s.Set)
	o.Observability = s.Validity
	for i := range s.Set.Trajectories {
		t := &s.Set.Trajectories[i]
		o.Prices[i] = shiftPrice * math.Abs(t.Manoeuvre.Shift)
		if t.Blocked {
			o.Prices[i] += blockedPrice
		}
		for k, sample := range &t.Samples {
			closeness := 1 - max(0, float64(sample.Room))/trajectory.AmpleRoom
			o.Prices[i] += grazePrice * s.Set.Fade(k) * closeness * closeness
			if i == 0 && k < trajectory.Steps/4 {
				o.Urgency = max(o.Urgency, closeness)
			}
		}
	}
}
