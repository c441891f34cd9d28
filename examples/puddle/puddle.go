package main

import (
	"modnav/pkg/control/behavior"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
)

// keepDry is a behaviour that prices the time spent in a puddle, which no sensor shows.
type keepDry struct {
	centre geom.Vec // on the map
	radius float64
}

func (keepDry) Name() string { return "keep-dry" }

func (b keepDry) Price(s *behavior.Scene, o *behavior.Opinion) {
	const price = 50.0 // seconds, for each second spent a metre too near
	o.Begin(s.Set)
	centre := s.Odometry.Local(b.centre).Sub(s.Set.Start.Position())
	near := b.radius + s.Robot.Footprint.Reach()
	for i := range s.Set.Trajectories {
		for k, sample := range &s.Set.Trajectories[i].Samples {
			o.Prices[i] += price * s.Set.Fade(k) * max(0, near-sample.Offset().Dist(centre))
		}
	}
	o.Objects, o.Urgency = o.Prices[0] > 0, min(1, o.Prices[0])
}

// Blame is optional. It gives the sentence a thing to name, and the report one to mark.
func (b keepDry) Blame(s *behavior.Scene, _, _ *trajectory.Trajectory) behavior.Thing {
	return behavior.Thing{Name: "the puddle", Position: s.Odometry.Local(b.centre), Radius: b.radius}
}
