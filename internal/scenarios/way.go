package scenarios

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// A way is how a differential drive can do its task. A world is built round one, which proves it passable.
type way struct {
	start, end geom.Pose
	moves      []geom.Velocity // each is a length and an angle: what a second of it covers
}

func wayFrom(start geom.Pose) *way { return &way{start: start, end: start} }

func (w *way) move(length, angle float64) {
	step := geom.Velocity{Speed: length, TurnRate: angle}
	w.moves, w.end = append(w.moves, step), w.end.Advance(step, 1)
}

func (w *way) face(yaw float64) { w.move(0, geom.Wrap(yaw-w.end.Yaw)) }

func (w *way) arc(radius, angle float64) { w.move(radius*math.Abs(angle), angle) }

// to turns on the spot, and drives straight there.
func (w *way) to(place geom.Vec) {
	offset := place.Sub(w.end.Position())
	w.face(offset.Angle())
	w.move(offset.Len(), 0)
}

// poses are at most a centimetre apart for any part of a body of that reach.
func (w *way) poses(reach float64) (all []geom.Pose) {
	from := w.start
	for _, m := range w.moves {
		steps := math.Ceil((math.Abs(m.Speed) + reach*math.Abs(m.TurnRate)) / 0.01)
		for i := 0.0; i < steps; i++ {
			all = append(all, from.Advance(m, i/steps))
		}
		from = from.Advance(m, 1)
	}
	return append(all, from)
}

// seconds is how long it takes at the robot's limits.
func (w *way) seconds(r *robot.Robot) (total float64) {
	for _, m := range w.moves {
		driving := m.Speed / r.MaxSpeed
		if m.Speed < 0 {
			driving = -m.Speed / r.MaxReverseSpeed
		}
		total += max(driving, math.Abs(m.TurnRate)/r.MaxTurnRate)
	}
	return total
}
