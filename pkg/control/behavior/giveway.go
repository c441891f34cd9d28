package behavior

import (
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
)

const (
	berth, blur = 0.25, 0.1 // the gap kept from where a mover is expected, and its growth in each second ahead
	swerveBerth = 0.2       // and the gap from where it could be, had it turned
	hiddenBlur  = 0.4       // the share of its time out of sight for which it may have been going another way
	// After a mover turns, the robot needs this many seconds to notice and these metres to get out of its way.
	notice, sidestep = 0.12, 0.5

	contactPrice, swervePrice = 60.0, 8.0  // for each second
	negligible, pressing      = 0.02, 0.15 // prices of the route
)

// GiveWay prices the risk of meeting movers.
type GiveWay struct{ threats [trajectory.Steps][]threat }

// A threat is a disc that the robot's centre should be outside at one sample. Its price grows with the square of the depth.
type threat struct {
	centre       geom.Vec // from the set's start
	radius       float64
	priceByDepth float64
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
	for i := range s.Set.Trajectories {
		for k, sample := range &s.Set.Trajectories[i].Samples {
			for _, t := range g.threats[k] {
				if offset := sample.Offset().Sub(t.centre); offset.Dot(offset) < t.radius*t.radius {
					depth := t.radius - offset.Len()
					o.Prices[i] += t.priceByDepth * depth * depth
				}
			}
		}
	}
	o.Objects, o.Urgency = o.Prices[0] > negligible, min(1, o.Prices[0]/pressing)
	for _, m := range s.Movers {
		o.Observability -= min(m.Unseen, 1) / float64(4*len(s.Movers))
	}
}

// foresee places the threats, and reports false if no mover can matter.
func (g *GiveWay) foresee(s *Scene) (found bool) {
	r := s.Robot
	reaction := notice + sidestep/r.MaxSpeed + r.MaxSpeed/(2*r.MaxAcceleration)
	for k := range g.threats {
		g.threats[k] = g.threats[k][:0]
		ahead := float64(k+1) * s.Set.Step
		add := func(centre geom.Vec, radius, depth, price float64) {
			centre = centre.Sub(s.Set.Start.Position())
			if centre.Len()-radius < r.MaxSpeed*ahead {
				g.threats[k], found = append(g.threats[k], threat{centre, radius, s.Set.Fade(k) * price / (depth * depth)}), true
			}
		}
		for _, m := range s.Movers {
			touch, lead, speed := m.Radius+r.Footprint.Reach(), ahead+r.CommandDelay, m.Velocity.Len()
			margin := berth + blur*lead
			add(m.Position.Add(m.Velocity.Scale(lead)), touch+margin, margin, contactPrice*berth/margin)
			if s.Arrived {
				continue // or anyone who walks about nearby would keep it from ever settling
			}
			// Had it turned too recently for the robot to react, it could be anywhere in this disc.
			late := min(lead, reaction) + hiddenBlur*m.Unseen
			margin = speed*late + swerveBerth
			add(m.Position.Add(m.Velocity.Scale(lead-late)), touch+margin, speed*max(late, reaction)+swerveBerth, swervePrice)
		}
	}
	return found
}
