package geom

import (
	"fmt"
	"math"
)

// Pose is a position and a heading, and so also the rigid motion from its own frame to its parent's.
type Pose struct{ X, Y, Yaw float64 }

// At returns the pose at a position.
func At(position Vec, yaw float64) Pose { return Pose{X: position.X, Y: position.Y, Yaw: yaw} }

// Position drops the heading.
func (p Pose) Position() Vec { return Vec{X: p.X, Y: p.Y} }

// Apply takes a point from p's frame to its parent's.
func (p Pose) Apply(local Vec) Vec { return local.Rotate(Unit(p.Yaw)).Add(p.Position()) }

// Local takes a point from the parent's frame to p's.
func (p Pose) Local(point Vec) Vec { return point.Sub(p.Position()).Unrotate(Unit(p.Yaw)) }

// Compose takes a pose from p's frame to its parent's.
func (p Pose) Compose(local Pose) Pose { return At(p.Apply(local.Position()), Wrap(p.Yaw+local.Yaw)) }

// Inverse returns the parent's pose in p's frame.
func (p Pose) Inverse() Pose { return At(p.Local(Vec{}), Wrap(-p.Yaw)) }

// Velocity is a base's motion in its own frame.
type Velocity struct {
	Speed    float64 // forwards
	TurnRate float64
	Side     float64 // leftwards, which only a mecanum base can do
}

// Linear is the motion of the turning centre.
func (v Velocity) Linear() Vec { return Vec{X: v.Speed, Y: v.Side} }

// Scale returns the velocity that follows the same arc at another pace.
func (v Velocity) Scale(k float64) Velocity {
	return Velocity{Speed: k * v.Speed, TurnRate: k * v.TurnRate, Side: k * v.Side}
}

// Mean is the velocity over a step in which it changes evenly from v to w.
func (v Velocity) Mean(w Velocity) Velocity {
	return Velocity{Speed: (v.Speed + w.Speed) / 2, TurnRate: (v.TurnRate + w.TurnRate) / 2, Side: (v.Side + w.Side) / 2}
}

// Finite reports whether every part is a number.
func (v Velocity) Finite() bool { return Finite(v.Speed, v.TurnRate, v.Side) }

// Advance returns the pose after driving the exact arc of v for the given time.
func (p Pose) Advance(v Velocity, seconds float64) Pose {
	half := v.TurnRate * seconds / 2
	chord := v.Linear().Scale(seconds)
	if math.Abs(half) > 1e-6 {
		chord = chord.Scale(math.Sin(half) / half)
	}
	return At(p.Position().Add(chord.Rotate(Unit(p.Yaw+half))), Wrap(p.Yaw+2*half))
}

// CheckRadians refuses a typed angle of more than two turns, which is taken to be in degrees. Its error continues a
// sentence that names the angle.
func CheckRadians(angle float64) error {
	if math.Abs(angle) > 4*math.Pi {
		return fmt.Errorf("is an angle in radians; if %g is in degrees, write %.4f", angle, angle*math.Pi/180)
	}
	return nil
}
