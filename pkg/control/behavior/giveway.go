package behavior

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
)

// Prices of the route: the least that is worth other ways being tried, and that at which giving way is all that matters.
const negligible, pressing = 0.02, 0.15

// settling is for how many seconds after its arrival the robot still answers for where it stands. To price all the rest
// would keep it from any goal that people walk over.
const settling = 0.8

// GiveWay prices the risk of meeting movers.
type GiveWay struct {
	threats     [trajectory.Steps][]threat
	back, front float64   // of the axis of the robot's body
	savings     []float64 // by mover
}

// Name is that in decisions and reports.
func (*GiveWay) Name() string { return "give-way" }

// Price fills in the opinion.
func (g *GiveWay) Price(s *Scene, o *Opinion) {
	if !g.foresee(s) {
		o.Abstain()
		return
	}
	o.Begin(s.Set)
	caution := max(1, 1/s.Robot.MaxSpeed) // the same way round takes a slow robot longer
	for i := range s.Set.Trajectories {
		t := &s.Set.Trajectories[i]
		for k := range pricedSteps(s, t) {
			o.Prices[i] += caution * g.risk(g.threats[k], t, k)
		}
	}
	o.Objects, o.Urgency = o.Prices[0] > negligible, min(1, o.Prices[0]/pressing)
	o.Observability = freshness(s)
}

// pricedSteps is how many of a trajectory's count. All do for a robot that has nowhere to go.
func pricedSteps(s *Scene, t *trajectory.Trajectory) int {
	if s.Arrived || s.Set.Trajectories[0].Limit == trajectory.Waiting {
		return trajectory.Steps
	}
	return int(min(trajectory.Steps, 1+(t.TimeToGo+settling)/s.Set.Step))
}

// Blame names the mover whose risk the choice lowers most.
func (g *GiveWay) Blame(s *Scene, shunned, chosen *trajectory.Trajectory) Thing {
	g.savings = slices.Grow(g.savings[:0], len(s.Movers))[:len(s.Movers)]
	clear(g.savings)
	g.share(s, shunned, 1)
	g.share(s, chosen, -1)
	most := floats.MaxIdx(g.savings)
	thing := ThingOf(s.Movers[most])
	if all := floats.Sum(g.savings); all > g.savings[most] {
		thing.Others = 1 - g.savings[most]/all
	}
	return thing
}

// share adds a multiple of a trajectory's risk to the savings of the movers that it is due to.
func (g *GiveWay) share(s *Scene, t *trajectory.Trajectory, multiple float64) {
	for k, threats := range g.threats[:pricedSteps(s, t)] {
		for i := range threats {
			g.savings[threats[i].mover] += multiple * g.risk(threats[i:i+1], t, k)
		}
	}
}

// freshness is the certainty of the tracks, by the age of their last sighting. The nearest count most.
func freshness(s *Scene) float64 {
	const stale = 0.3 // seconds, in which a walker can go its own radius another way
	var sum, weights float64
	for _, m := range s.Movers {
		distance := max(m.Position.Dist(s.Set.Start.Position()), m.Radius)
		weight := 1 / (distance * distance)
		sum, weights = sum+weight*certainty(m.Unseen/stale), weights+weight
	}
	return sum / weights
}

// risk prices one step of a trajectory by its closest approach to each threat, which may fall between two samples.
func (g *GiveWay) risk(threats []threat, t *trajectory.Trajectory, step int) (price float64) {
	var from, heading geom.Vec
	if step > 0 {
		from = t.Samples[step-1].Offset()
	}
	to := t.Samples[step].Offset()
	for i := range threats {
		h := &threats[i]
		offset := from.Sub(h.from)
		if offset.Dot(offset) >= h.bound {
			continue
		}
		offset = geom.Vec{}.NearestOnSegment(offset, to.Sub(h.to))
		if g.front > g.back {
			if heading == (geom.Vec{}) { // most steps are near no threat
				heading = geom.Unit(float64(t.Samples[step].Yaw))
			}
			offset = offset.Add(heading.Scale(geom.Clamp(-offset.Dot(heading), g.back, g.front)))
		}
		price += h.priceAt(offset)
	}
	return price
}

// foresee places the threats about the set's start, and reports false if no mover can matter.
func (g *GiveWay) foresee(s *Scene) (found bool) {
	r, step := s.Robot, s.Set.Step
	var girth float64
	g.back, g.front, girth = r.Footprint.Capsule()
	stride := max(g.front, -g.back) + r.MaxSpeed*step
	for k := range g.threats {
		g.threats[k] = g.threats[k][:0]
	}
	for i, m := range s.Movers {
		if !m.OffGrid() {
			continue
		}
		m.Position = m.Position.Sub(s.Set.Start.Position())
		oncoming := m.Velocity.Dot(m.Position) < -0.9*m.Velocity.Len()*m.Position.Len()
		for k := range g.threats {
			elapsed := float64(k) * step
			f := forecast{Mover: &m, lead: elapsed + r.CommandDelay, step: step, touch: m.Radius + girth}
			add := func(t threat, weight float64) {
				if extent := t.extent() + stride; t.from.Len()-extent < r.MaxSpeed*elapsed {
					t.mover = i
					t.price = weight * t.price
					t.bound = extent * extent
					g.threats[k], found = append(g.threats[k], t), true
				}
			}
			add(f.contact(), step)
			if k == trajectory.Steps-1 && !m.Standing {
				add(f.lane(), 1)
			}
			if m.Legs || m.Standing {
				continue
			}
			if !s.Arrived { // or anything that moves about nearby would keep it from ever settling
				add(f.swerve(r), s.Set.Fade(k))
			}
			if oncoming {
				add(f.wrongSide(), s.Set.Fade(k))
			}
		}
	}
	return found
}
