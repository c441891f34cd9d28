// Package geom is plane geometry for a wheeled robot: vectors, poses, velocities and footprints.
// Units are metres, seconds and radians. Angles grow anticlockwise, and x is forward (REP 103).
package geom

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// Vec is a point or a displacement. It converts freely to and from gonum's r2.Vec.
type Vec r2.Vec

// Unit returns the vector of length one at the given angle.
func Unit(angle float64) Vec {
	sin, cos := math.Sincos(angle)
	return Vec{X: cos, Y: sin}
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{X: v.X + w.X, Y: v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{X: v.X - w.X, Y: v.Y - w.Y} }

// Scale returns v times f.
func (v Vec) Scale(f float64) Vec { return Vec{X: v.X * f, Y: v.Y * f} }

// Dot returns the scalar product.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y }

// Cross returns the vector product, which is positive when w points to the left of v.
func (v Vec) Cross(w Vec) float64 { return v.X*w.Y - v.Y*w.X }

// Len returns the length.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance to w.
func (v Vec) Dist(w Vec) float64 { return v.Sub(w).Len() }

// Angle returns the direction, in [-π, π].
func (v Vec) Angle() float64 { return math.Atan2(v.Y, v.X) }

// Rotate turns v by the angle of the unit vector u.
func (v Vec) Rotate(u Vec) Vec { return Vec{X: v.X*u.X - v.Y*u.Y, Y: v.X*u.Y + v.Y*u.X} }

// Unrotate undoes Rotate: it gives v's components along the unit vector u and to its left.
func (v Vec) Unrotate(u Vec) Vec { return Vec{X: v.Dot(u), Y: u.Cross(v)} }

// Lerp returns the point at the given share of the way to w.
func (v Vec) Lerp(w Vec, share float64) Vec { return v.Add(w.Sub(v).Scale(share)) }

// NearestOnSegment returns the point of the segment from a to b that is closest to v.
func (v Vec) NearestOnSegment(a, b Vec) Vec {
	along := b.Sub(a)
	length2 := along.Dot(along)
	if length2 == 0 {
		return a
	}
	return a.Add(along.Scale(Clamp(v.Sub(a).Dot(along)/length2, 0, 1)))
}

// PathLength returns the length of a polyline.
func PathLength(path []Vec) float64 {
	length := 0.0
	for i := 1; i < len(path); i++ {
		length += path[i].Dist(path[i-1])
	}
	return length
}

// Wrap maps an angle to [-π, π).
func Wrap(angle float64) float64 {
	return angle - 2*math.Pi*math.Floor((angle+math.Pi)/(2*math.Pi))
}

// Clamp limits x to [low, high].
func Clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

// Median sorts values, of which there must be some, and returns their middle.
func Median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// Finite reports whether no value is NaN or infinite.
func Finite(values ...float64) bool {
	for _, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return false
		}
	}
	return true
}

// Nearest returns the nearest of some points, and its distance, which is +Inf if there are none.
func (v Vec) Nearest(points []Vec) (nearest Vec, distance float64) {
	least := math.Inf(1)
	for _, point := range points {
		if offset := point.Sub(v); offset.Dot(offset) < least {
			nearest, least = point, offset.Dot(offset)
		}
	}
	return nearest, math.Sqrt(least)
}
