package explain

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
)

// interest is for how many seconds after a call of Candidates the trajectories are kept.
const interest = 1.0

// Candidate is a trajectory that was weighed.
type Candidate struct {
	Points []geom.Vec // in the odometry frame, from the robot on
	Price  float64    // in seconds, over all behaviours; +Inf if Struck
	Chosen bool
	// Struck says that the footprint check refused it. The check tries the cheapest first, and none after the chosen one.
	Struck  bool
	Blocked bool // it runs into something, and ends there
}

// candidates pairs a tick's trajectories with its prices.
type candidates struct {
	wantedUntil  float64
	tick         uint32 // of pending, or 0
	pending, set trajectory.Set
	prices       []float64
	chosen       trajectory.Manoeuvre
}

func (c *candidates) offered(d *msgs.Directions, now float64) {
	if now >= c.wantedUntil || !d.Active {
		c.tick, c.prices = 0, c.prices[:0]
		return
	}
	c.tick, c.pending.Start = d.Tick, d.Set.Start
	c.pending.Trajectories = append(c.pending.Trajectories[:0], d.Set.Trajectories...)
}

func (c *candidates) decided(d *msgs.Decision) {
	if c.tick != 0 && d.Tick == c.tick && len(d.Prices) == len(c.pending.Trajectories) {
		c.set, c.pending, c.tick = c.pending, c.set, 0
		c.prices, c.chosen = append(c.prices[:0], d.Prices...), d.Manoeuvre
	}
}

// Candidates returns the trajectories of the latest tick under the method full. The first keeps to the route. They are
// kept only while they are asked for, so a first call returns none.
func (x *Explainer) Candidates() []Candidate {
	c := &x.candidates
	c.wantedUntil = x.node.Steady() + interest
	all, start, chosen := make([]Candidate, len(c.prices)), c.set.Start.Position(), c.set.Index(c.chosen)
	for i, price := range c.prices {
		t, struck := &c.set.Trajectories[i], math.IsInf(price, 1)
		points := append(make([]geom.Vec, 0, 1+trajectory.Steps), start)
		for _, sample := range &t.Samples {
			points = append(points, start.Add(sample.Offset()))
		}
		all[i] = Candidate{Points: points, Price: price, Chosen: i == chosen && !struck, Struck: struck, Blocked: t.Blocked}
	}
	return all
}
