package matching

import (
	"math"

	"modnav/pkg/geom"
)

// Vector is a small change of a pose: in x, in y and in yaw, along the axes of the frame that the pose is in.
type Vector [3]float64

// Difference returns the change that takes b to a.
func Difference(a, b geom.Pose) Vector { return Vector{a.X - b.X, a.Y - b.Y, geom.Wrap(a.Yaw - b.Yaw)} }

// Added returns a pose after the change.
func (v Vector) Added(p geom.Pose) geom.Pose {
	return geom.Pose{X: p.X + v[0], Y: p.Y + v[1], Yaw: geom.Wrap(p.Yaw + v[2])}
}

// Dot returns the scalar product.
func (v Vector) Dot(w Vector) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

// Sub returns v - w.
func (v Vector) Sub(w Vector) Vector { return Vector{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

// Outer returns v vᵀ: the covariance of an error of that size, in that direction.
func (v Vector) Outer() Matrix {
	row := func(f float64) Vector { return Vector{f * v[0], f * v[1], f * v[2]} }
	return Matrix{row(v[0]), row(v[1]), row(v[2])}
}

// Matrix is a covariance, an information or a Jacobian over x, y and yaw. It is a value, so that a match allocates
// nothing.
type Matrix [3]Vector

// Deviations returns the covariance of independent errors.
func Deviations(x, y, yaw float64) Matrix {
	return Matrix{{x * x, 0, 0}, {0, y * y, 0}, {0, 0, yaw * yaw}}
}

// Rotation returns the Jacobian of turning a frame's axes by an angle.
func Rotation(angle float64) Matrix {
	u := geom.Unit(angle)
	return Matrix{{u.X, -u.Y, 0}, {u.Y, u.X, 0}, {0, 0, 1}}
}

// Lever returns how a change of one pose moves another that is fixed to it, at the given offset.
func Lever(offset geom.Vec) Matrix { return Matrix{{1, 0, -offset.Y}, {0, 1, offset.X}, {0, 0, 1}} }

// Add returns m + n.
func (m Matrix) Add(n Matrix) Matrix {
	for i := range m {
		m[i] = Vector{m[i][0] + n[i][0], m[i][1] + n[i][1], m[i][2] + n[i][2]}
	}
	return m
}

// Scale returns m times f.
func (m Matrix) Scale(f float64) Matrix {
	for i := range m {
		m[i] = Vector{m[i][0] * f, m[i][1] * f, m[i][2] * f}
	}
	return m
}

// Apply returns m v.
func (m Matrix) Apply(v Vector) Vector { return Vector{m[0].Dot(v), m[1].Dot(v), m[2].Dot(v)} }

// Mul returns m n.
func (m Matrix) Mul(n Matrix) Matrix {
	columns := n.Transpose()
	return Matrix{columns.Apply(m[0]), columns.Apply(m[1]), columns.Apply(m[2])}
}

// Transpose returns mᵀ.
func (m Matrix) Transpose() Matrix {
	return Matrix{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}
}

// Through returns j m jᵀ: a covariance carried through a Jacobian.
func (m Matrix) Through(j Matrix) Matrix { return j.Mul(m).Mul(j.Transpose()) }

// Inverse returns m⁻¹, which must exist.
func (m Matrix) Inverse() Matrix {
	cross := func(a, b Vector) Vector {
		return Vector{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
	}
	cofactors := Matrix{cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])}
	return cofactors.Transpose().Scale(1 / m[0].Dot(cofactors[0]))
}

// Norm returns vᵀ m v. For an information that is the square of the Mahalanobis distance.
func (m Matrix) Norm(v Vector) float64 { return v.Dot(m.Apply(v)) }

// Spread is a covariance's deviation of position, in the direction where that is greatest.
func (m Matrix) Spread() float64 {
	return math.Sqrt((m[0][0]+m[1][1])/2 + math.Hypot((m[0][0]-m[1][1])/2, m[0][1]))
}

// Axis is the direction of Spread, as a unit vector.
func (m Matrix) Axis() geom.Vec { return geom.Unit(math.Atan2(2*m[0][1], m[0][0]-m[1][1]) / 2) }

// YawSpread is a covariance's deviation of heading.
func (m Matrix) YawSpread() float64 { return math.Sqrt(m[2][2]) }

// Estimate is a pose with its covariance, along the axes of the frame that the pose is in.
type Estimate struct {
	Pose       geom.Pose
	Covariance Matrix
}

// Compose takes an estimate from e's frame to its parent's. Their errors are taken to be independent.
func (e Estimate) Compose(local Estimate) Estimate {
	pose := e.Pose.Compose(local.Pose)
	carried := e.Covariance.Through(Lever(pose.Position().Sub(e.Pose.Position())))
	return Estimate{Pose: pose, Covariance: carried.Add(local.Covariance.Through(Rotation(e.Pose.Yaw)))}
}

// Inverse returns the parent's pose in e's frame.
func (e Estimate) Inverse() Estimate {
	jacobian := Rotation(-e.Pose.Yaw).Mul(Lever(e.Pose.Position().Scale(-1)))
	return Estimate{Pose: e.Pose.Inverse(), Covariance: e.Covariance.Through(jacobian)}
}

// Disagreement is the square of the Mahalanobis distance between two independent estimates of one pose.
func (e Estimate) Disagreement(other Estimate) float64 {
	return e.Covariance.Add(other.Covariance).Inverse().Norm(Difference(e.Pose, other.Pose))
}

// Fuse combines two independent estimates of one pose.
func (e Estimate) Fuse(other Estimate) Estimate {
	gain := e.Covariance.Mul(e.Covariance.Add(other.Covariance).Inverse())
	return Estimate{
		Pose:       gain.Apply(Difference(other.Pose, e.Pose)).Added(e.Pose),
		Covariance: gain.Mul(other.Covariance),
	}
}
