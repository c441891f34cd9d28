package geom

import "math"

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

// Velocity is what a differential drive can do: move along its heading, and turn.
type Velocity struct{ Speed, TurnRate float64 }

// Advance returns the pose after driving the exact arc of v for the given time.
func (p Pose) Advance(v Velocity, seconds float64) Pose {
	half := v.TurnRate * seconds / 2
	chord := v.Speed * seconds
	if math.Abs(half) > 1e-6 {
		chord *= math.Sin(half) / half
	}
	return At(p.Position().Add(Unit(p.Yaw+half).Scale(chord)), Wrap(p.Yaw+2*half))
}
