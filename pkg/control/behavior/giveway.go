package behavior

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/robot"
)

// Prices of the route: the least that is worth other ways being tried, and that at which giving way is all that matters.
const negligible, pressing = 0.02, 0.15

// GiveWay prices the risk of meeting movers.
type GiveWay struct {
	threats     [trajectory.Steps][]threat
	back, front float64   // of the axis of the robot's body
	savings     []float64 // by mover
}

// A threat is the space about a line that the robot's body should be outside at one sample.
type threat struct {
	mover    int // its place in the scene
	from, to geom.Vec
	margin   float64
	// The price of a second grows with the square of the depth, and is price at this one.
	price, depth float64

	radius, bound float64 // about the line for the robot's axis; and, squared, about its first end for the robot's centre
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
		for k, sample := range &s.Set.Trajectories[i].Samples {
			o.Prices[i] += caution * s.Set.Fade(k) * g.risk(g.threats[k], sample)
		}
	}
	o.Objects, o.Urgency = o.Prices[0] > negligible, min(1, o.Prices[0]/pressing)
	o.Observability = freshness(s)
}

// Blame names the mover whose risk the choice lowers most.
func (g *GiveWay) Blame(s *Scene, shunned, chosen *trajectory.Trajectory) Thing {
	g.savings = slices.Grow(g.savings[:0], len(s.Movers))[:len(s.Movers)]
	clear(g.savings)
	for k, threats := range &g.threats {
		for i := range threats {
			one := threats[i : i+1]
			g.savings[one[0].mover] += s.Set.Fade(k) * (g.risk(one, shunned.Samples[k]) - g.risk(one, chosen.Samples[k]))
		}
	}
	most := floats.MaxIdx(g.savings)
	thing := ThingOf(s.Movers[most])
	if all := floats.Sum(g.savings); all > g.savings[most] {
		thing.Others = 1 - g.savings[most]/all
	}
	return thing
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

func (g *GiveWay) risk(threats []threat, sample trajectory.Sample) (price float64) {
	centre, heading := sample.Offset(), geom.Vec{}
	for i := range threats {
		t := &threats[i]
		if offset := centre.Sub(t.from); offset.Dot(offset) >= t.bound {
			continue
		}
		if heading == (geom.Vec{}) { // most samples are near no threat
			heading = geom.Unit(float64(sample.Yaw))
		}
		nearest := centre.NearestOnSegment(t.from, t.to)
		onAxis := centre.Add(heading.Scale(geom.Clamp(nearest.Sub(centre).Dot(heading), g.back, g.front)))
		share := max(0, t.radius-onAxis.Dist(nearest)) / t.depth
		price += t.price * share * share
	}
	return price
}

// foresee places the threats about the set's start, and reports false if no mover can matter.
func (g *GiveWay) foresee(s *Scene) (found bool) {
	r := s.Robot
	var girth float64
	g.back, g.front, girth = r.Footprint.Capsule()
	length := max(g.front, -g.back)
	for k := range g.threats {
		g.threats[k] = g.threats[k][:0]
		ahead := float64(k+1) * s.Set.Step
		lead := ahead + r.CommandDelay
		for i, m := range s.Movers {
			m.Position = m.Position.Sub(s.Set.Start.Position())
			touch := m.Radius + girth
			if !m.OffGrid() || m.Position.Len()-touch-length-1 > r.MaxSpeed*ahead+m.Velocity.Len()*(lead+herding) && m.Legs {
				continue
			}
			add := func(t threat) {
				t.mover, t.radius = i, touch+t.margin
				if extent := t.radius + length + t.from.Dist(t.to); t.from.Len()-extent < r.MaxSpeed*ahead {
					t.bound = extent * extent
					g.threats[k], found = append(g.threats[k], t), true
				}
			}
			add(contact(&m, lead))
			add(berth(&m, lead))
			if m.Standing {
				continue
			}
			add(rightOfWay(&m, lead))
			if k == trajectory.Steps-1 {
				add(lane(&m, lead, s.Set.Fade(k)))
			}
			if !s.Arrived { // or anyone who walks about nearby would keep it from ever settling
				add(swerve(&m, lead, r))
			}
			if oncoming := m.Velocity.Dot(m.Position) < -0.9*m.Velocity.Len()*m.Position.Len(); oncoming && !m.Legs {
				add(wrongSide(&m, lead))
			}
		}
	}
	return found
}

func after(m *tracking.Mover, seconds float64) geom.Vec {
	return m.Position.Add(m.Velocity.Scale(seconds))
}

// contact is dear enough that any close pass is better, while the forecast is still good.
func contact(m *tracking.Mover, lead float64) threat {
	at := after(m, lead)
	return threat{from: at, to: at, margin: 0.15 + 0.1*lead, price: 200 * math.Exp(-lead), depth: 0.1}
}

// berth grows with the doubt in the forecast.
func berth(m *tracking.Mover, lead float64) threat {
	const least, growth = 0.13, 0.4
	margin := least + growth*lead*min(1, 0.08+m.Velocity.Len()) + 0.4*m.Deviation
	at := after(m, lead)
	return threat{from: at, to: at, margin: margin, price: 3.2 / margin, depth: margin}
}

// rightOfWay is where a mover is about to go, so that the robot passes behind.
func rightOfWay(m *tracking.Mover, lead float64) threat {
	return threat{from: after(m, lead+0.3), to: after(m, lead+1.3), price: 1.3, depth: 0.4}
}

// herding is how many seconds of a mover's way beyond the horizon the robot should not end up in.
const herding = 2.0

// lane is priced once, whatever the weight of its sample.
func lane(m *tracking.Mover, lead, weight float64) threat {
	return threat{from: after(m, lead), to: after(m, lead+herding), margin: 0.2, price: 1.2 / weight, depth: 0.4}
}

// swerve is where a mover could be, had it turned too recently for the robot to react, or while it was hidden.
func swerve(m *tracking.Mover, lead float64, r *robot.Robot) threat {
	// The robot needs these metres to get out of the way, and some seconds to notice.
	const sidestep, least = 0.5, 0.2
	notice, price := 0.35, 8.0
	if m.Legs { // a person takes a few steps to turn
		notice, price = 0.12, 1.9
	}
	reaction := notice + sidestep/r.MaxSpeed + r.MaxSpeed/(2*r.MaxAcceleration)
	late, speed := min(lead, reaction)+0.4*m.Unseen, m.Velocity.Len()
	at := after(m, lead-late)
	return threat{from: at, to: at, margin: speed*late + least, price: price, depth: speed*max(late, reaction) + least}
}

// wrongSide lies to the right of a vehicle that comes head on, so that both keep right.
func wrongSide(m *tracking.Mover, lead float64) threat {
	onwards := geom.Unit(m.Velocity.Angle())
	at := after(m, lead).Add(geom.Vec{Y: -1}.Rotate(onwards))
	return threat{from: at, to: at.Add(onwards.Scale(6)), margin: 0.7, price: 0.7, depth: 1}
}
