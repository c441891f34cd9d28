package sim

import (
	"math"
	"sort"

	"modnav/pkg/geom"
)

// A walker's shins, in metres, and how they swing.
const (
	shinRadius, shinOffset, widestSwing = 0.06, 0.09, 0.22
	gaitRate                            = 2 * math.Pi * 0.9 // rad/s
	// Below this speed a walker keeps facing as before.
	turningSpeed = 0.2
)

// leg returns the index of the sample that ends the part of a track that a time is in.
func (o *Obstacle) leg(t float64) int {
	return min(max(1, sort.SearchFloat64s(o.Times, t)), len(o.Times)-1)
}

func (o *Obstacle) onTrack(t float64) geom.Vec {
	i := o.leg(t)
	return o.Path[i-1].Lerp(o.Path[i], geom.Clamp((t-o.Times[i-1])/(o.Times[i]-o.Times[i-1]), 0, 1))
}

// gait returns how fast the obstacle goes at a time, and the way that it faces.
func (o *Obstacle) gait(t float64) (speed float64, facing geom.Vec) {
	if len(o.Times) == 0 {
		const moment = 1e-3
		step := o.Position(t + moment).Sub(o.Position(t))
		return step.Len() / moment, geom.Unit(step.Angle())
	}
	velocity := func(i int) geom.Vec { return o.Path[i].Sub(o.Path[i-1]).Scale(1 / (o.Times[i] - o.Times[i-1])) }
	now := o.leg(t)
	latest := now
	for latest > 1 && velocity(latest).Len() < turningSpeed {
		latest--
	}
	return velocity(now).Len(), geom.Unit(velocity(latest).Angle())
}

func (o *Obstacle) appendShins(to []surface, t float64) []surface {
	speed, facing := o.gait(t)
	phase := 1000 * (o.Path[0].X + o.Path[0].Y) // so that a crowd is not in step
	swing := min(speed/gaitRate, widestSwing) * math.Sin(gaitRate*t+phase)
	centre := o.Position(t)
	offset := geom.Vec{X: swing, Y: shinOffset}.Rotate(facing)
	left, right := centre.Add(offset), centre.Sub(offset)
	return append(to, surface{a: left, b: left, radius: shinRadius}, surface{a: right, b: right, radius: shinRadius})
}
