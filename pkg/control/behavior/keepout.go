package behavior

import (
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
)

const (
	// A second spent right at a zone's fence costs fencePrice, and one at fenceBerth from it nothing.
	fencePrice, fenceBerth = 20.0, 0.15
	// strayPrice is for each metre second off the way out of a zone.
	strayPrice = 10.0
)

// KeepOut prices coming nearer to a keep-out zone than the route does, and straying from the way out of one. That the
// body never crosses the fence is for the footprint check.
type KeepOut struct{}

// Name is that in decisions and reports.
func (KeepOut) Name() string { return "keep-out" }

// Price fills in the opinion.
func (KeepOut) Price(s *Scene, o *Opinion) {
	if len(s.Zones.Fence) == 0 && !s.Zones.Leaving {
		o.Abstain()
		return
	}
	o.Begin(s.Set)
	route := &s.Set.Trajectories[0]
	needed := trespass(s, route)
	for i := range s.Set.Trajectories {
		t := &s.Set.Trajectories[i]
		if !s.Zones.Leaving {
			o.Prices[i] = max(0, trespass(s, t)-needed)
			o.Urgency = max(o.Urgency, min(1, o.Prices[i]/fencePrice))
			continue
		}
		o.Urgency = 1
		for k, sample := range &t.Samples {
			onRoute := sample.Offset().NearestOnSegment(geom.Vec{}, route.Samples[k].Offset())
			o.Prices[i] += strayPrice * s.Set.Fade(k) * sample.Offset().Dist(onRoute)
		}
	}
}

// Blame names the zone by the nearest of its fence.
func (KeepOut) Blame(s *Scene, _, _ *trajectory.Trajectory) Thing {
	if point, distance := s.Set.Start.Position().Nearest(s.Zones.Fence); geom.Finite(distance) {
		return Thing{Name: Zone, Position: point}
	}
	return Thing{}
}

// trespass is the price of the time that a trajectory spends by the fence.
func trespass(s *Scene, t *trajectory.Trajectory) (price float64) {
	var measuredAt geom.Vec
	gap := 0.0
	for k, sample := range &t.Samples {
		if gap-sample.Offset().Dist(measuredAt) > fenceBerth {
			continue
		}
		measuredAt = sample.Offset()
		_, distance := s.Set.Start.Position().Add(measuredAt).Nearest(s.Zones.Fence)
		gap = distance - s.Robot.Footprint.Reach()
		closeness := geom.Clamp(1-gap/fenceBerth, 0, 1)
		price += fencePrice * s.Set.Fade(k) * closeness * closeness
	}
	return price
}
