package tf

import (
	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"

	"modnav/msgs"
	"modnav/pkg/geom"
)

// Transform is a rigid motion in three dimensions, since a sensor may be mounted any way up.
type Transform struct {
	rotation    quat.Number
	translation r3.Vec
}

var identity = Transform{rotation: quat.Number{Real: 1}}

// fromMessage reports false for numbers that are no rigid motion.
func fromMessage(m msgs.Transform) (Transform, bool) {
	q := quat.Number{Real: m.Rotation.W, Imag: m.Rotation.X, Jmag: m.Rotation.Y, Kmag: m.Rotation.Z}
	size, shift := quat.Abs(q), r3.Vec(m.Translation)
	return Transform{rotation: quat.Scale(1/size, q), translation: shift}, size > 1e-6 && geom.Finite(size, shift.X, shift.Y, shift.Z)
}

// Planar returns the transform seen from above.
func (t Transform) Planar() geom.Pose {
	q := msgs.Quaternion{X: t.rotation.Imag, Y: t.rotation.Jmag, Z: t.rotation.Kmag, W: t.rotation.Real}
	return geom.Pose{X: t.translation.X, Y: t.translation.Y, Yaw: q.Yaw()}
}

// Shadow rotates a vector of the source frame's xy plane, and returns it seen from above.
func (t Transform) Shadow(v geom.Vec) geom.Vec {
	rotated := r3.Rotation(t.rotation).Rotate(r3.Vec{X: v.X, Y: v.Y})
	return geom.Vec{X: rotated.X, Y: rotated.Y}
}

func (t Transform) compose(child Transform) Transform {
	return Transform{
		rotation:    quat.Mul(t.rotation, child.rotation),
		translation: r3.Add(t.translation, r3.Rotation(t.rotation).Rotate(child.translation)),
	}
}

func (t Transform) inverse() Transform {
	back := quat.Conj(t.rotation)
	return Transform{rotation: back, translation: r3.Scale(-1, r3.Rotation(back).Rotate(t.translation))}
}

// blend interpolates. Samples lie close together, so a normalised mean serves for the rotation.
func (t Transform) blend(next Transform, share float64) Transform {
	weight := share
	if quat.Mul(quat.Conj(t.rotation), next.rotation).Real < 0 {
		weight = -share // q and -q are the same rotation
	}
	q := quat.Add(quat.Scale(1-share, t.rotation), quat.Scale(weight, next.rotation))
	return Transform{
		rotation:    quat.Scale(1/quat.Abs(q), q),
		translation: r3.Add(r3.Scale(1-share, t.translation), r3.Scale(share, next.translation)),
	}
}
