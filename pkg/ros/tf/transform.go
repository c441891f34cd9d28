package tf

import (
	"gonum.org/v1/gonum/num/quat"

	"modnav/msgs"
	"modnav/pkg/geom"
)

// Transform is a rigid motion in three dimensions, since a sensor may be mounted any way up.
type Transform struct {
	rotation    quat.Number
	translation quat.Number // with no real part; gonum's r3.Vec would link in LAPACK, a tenth of the program
}

var identity = Transform{rotation: quat.Number{Real: 1}}

// fromMessage reports false for numbers that are no rigid motion.
func fromMessage(m msgs.Transform) (Transform, bool) {
	q := quat.Number{Real: m.Rotation.W, Imag: m.Rotation.X, Jmag: m.Rotation.Y, Kmag: m.Rotation.Z}
	size, shift := quat.Abs(q), m.Translation
	t := Transform{rotation: quat.Scale(1/size, q), translation: quat.Number{Imag: shift.X, Jmag: shift.Y, Kmag: shift.Z}}
	return t, size > 1e-6 && geom.Finite(size, shift.X, shift.Y, shift.Z)
}

// Planar returns the transform seen from above.
func (t Transform) Planar() geom.Pose {
	q := msgs.Quaternion{X: t.rotation.Imag, Y: t.rotation.Jmag, Z: t.rotation.Kmag, W: t.rotation.Real}
	return geom.Pose{X: t.translation.Imag, Y: t.translation.Jmag, Yaw: q.Yaw()}
}

// Position is the translation seen from above.
func (t Transform) Position() geom.Vec { return geom.Vec{X: t.translation.Imag, Y: t.translation.Jmag} }

// Height is the translation along z.
func (t Transform) Height() float64 { return t.translation.Kmag }

// Shadow rotates a vector of the source frame's xy plane, and returns it seen from above.
func (t Transform) Shadow(v geom.Vec) geom.Vec {
	rotated := rotate(t.rotation, quat.Number{Imag: v.X, Jmag: v.Y})
	return geom.Vec{X: rotated.Imag, Y: rotated.Jmag}
}

// Axes returns the source frame's x, y and z, rotated.
func (t Transform) Axes() (axes [3]msgs.Vector3) {
	for i, unit := range [...]quat.Number{{Imag: 1}, {Jmag: 1}, {Kmag: 1}} {
		axis := rotate(t.rotation, unit)
		axes[i] = msgs.Vector3{X: axis.Imag, Y: axis.Jmag, Z: axis.Kmag}
	}
	return axes
}

func rotate(rotation, vector quat.Number) quat.Number {
	if rotation != identity.rotation {
		vector = quat.Mul(quat.Mul(rotation, vector), quat.Conj(rotation))
		vector.Real = 0
	}
	return vector
}

func (t Transform) compose(child Transform) Transform {
	return Transform{
		rotation:    quat.Mul(t.rotation, child.rotation),
		translation: quat.Add(t.translation, rotate(t.rotation, child.translation)),
	}
}

func (t Transform) inverse() Transform {
	back := quat.Conj(t.rotation)
	return Transform{rotation: back, translation: quat.Scale(-1, rotate(back, t.translation))}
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
		translation: quat.Add(quat.Scale(1-share, t.translation), quat.Scale(share, next.translation)),
	}
}
