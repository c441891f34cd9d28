package explain

import (
	"math"
	"slices"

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

// candidates pairs a tick's trajectories with its prices. From another process they come in either order.
type candidates struct {
	wantedUntil              float64
	offeredTick, decidedTick uint32 // of those in pending, or 0
	pending, paired          weighing
	lent                     []Candidate
}

type weighing struct {
	set    trajectory.Set
	prices []float64
	chosen trajectory.Manoeuvre
}

func (c *candidates) offered(d *msgs.Directions, now float64) {
	if now >= c.wantedUntil || !d.Active {
		c.offeredTick, c.paired.prices = 0, c.paired.prices[:0]
		return
	}
	c.offeredTick, c.pending.set.Start = d.Tick, d.Set.Start
	c.pending.set.Trajectories = append(c.pending.set.Trajectories[:0], d.Set.Trajectories...)
	c.pair()
}

func (c *candidates) decided(d *msgs.Decision, now float64) {
	if now < c.wantedUntil {
		c.decidedTick, c.pending.chosen = d.Tick, d.Manoeuvre
		c.pending.prices = append(c.pending.prices[:0], d.Prices...)
		c.pair()
	}
}

func (c *candidates) pair() {
	if c.offeredTick != 0 && c.offeredTick == c.decidedTick && len(c.pending.prices) == len(c.pending.set.Trajectories) {
		c.paired, c.pending = c.pending, c.paired
		c.offeredTick, c.decidedTick = 0, 0
	}
}

// Candidates lends the trajectories of the latest tick under the method full, until the next call. The first keeps to
// the route. They are kept only while they are asked for, so a first call returns none.
func (x *Explainer) Candidates() []Candidate {
	x.candidates.wantedUntil = x.node.Steady() + interest
	c := &x.candidates.paired
	start, chosen := c.set.Start.Position(), c.set.Index(c.chosen)
	all := slices.Grow(x.candidates.lent[:0], len(c.prices))[:len(c.prices)]
	x.candidates.lent = all
	for i, price := range c.prices {
		t, struck := &c.set.Trajectories[i], math.IsInf(price, 1)
		points := append(all[i].Points[:0], start)
		for _, sample := range &t.Samples {
			points = append(points, start.Add(sample.Offset()))
		}
		all[i] = Candidate{Points: points, Price: price, Chosen: i == chosen && !struck, Struck: struck, Blocked: t.Blocked}
	}
	return all
}
