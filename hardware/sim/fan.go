package sim

import (
	"math"

	"modnav/pkg/geom"
)

// A fan casts all of a lidar's rays at once. Each surface is tried only against the rays that point its way, and a
// branch of the tree is skipped when nearer things already hide it.
type fan struct {
	frame             // x is the first ray
	rays   []geom.Vec // anticlockwise
	fov    float64
	perRad float64
	ranges []float64
}

func newFan(fov float64, beams int) *fan {
	f := &fan{fov: fov, perRad: float64(beams-1) / fov, rays: make([]geom.Vec, beams), ranges: make([]float64, beams)}
	for i := range f.rays {
		f.rays[i] = geom.Unit(float64(i) / f.perRad)
	}
	return f
}

// spread makes the fan one of no more beams than it was made with, over another angle.
func (f *fan) spread(fov float64, beams int) {
	step := max(fov/float64(max(1, beams-1)), 1e-9)
	f.fov = fov
	f.perRad = 1 / step
	f.rays = f.rays[:beams]
	f.ranges = f.ranges[:beams]
	turn := geom.Unit(step)
	for i := 1; i < beams; i++ {
		f.rays[i] = f.rays[i-1].Rotate(turn)
	}
}

// cast returns each ray's exact range, or limit if that is less. The result lasts until the next call.
func (f *fan) cast(w *World, sensor geom.Pose, t, limit float64, by sense) []float64 {
	f.frame = frameOf(geom.At(sensor.Position(), sensor.Yaw-f.fov/2))
	for i := range f.ranges {
		f.ranges[i] = limit
	}
	w.search(f.origin, t, by, f)
	return f.ranges
}

func (f *fan) wants(centre geom.Vec, radius float64) bool {
	centre = f.local(centre)
	nearest := centre.Len() - radius
	for _, span := range f.towardsDisc(centre, radius) {
		for _, r := range f.ranges[span.from:span.to] {
			if r > nearest {
				return true
			}
		}
	}
	return false
}

func (f *fan) meet(s surface) {
	s = s.in(f.frame)
	var spans [2]raySpan
	if s.radius > 0 {
		spans = f.towardsDisc(s.a, s.radius)
	} else {
		spans = f.towardsEdge(s.a, s.b)
	}
	nearest := geom.Vec{}.NearestOnSegment(s.a, s.b).Len() - s.radius
	for _, span := range spans {
		for i := span.from; i < span.to; i++ {
			if f.ranges[i] > nearest {
				if r := s.hit(f.rays[i]); r < f.ranges[i] {
					f.ranges[i] = r
				}
			}
		}
	}
}

type raySpan struct{ from, to int }

func (f *fan) towardsDisc(centre geom.Vec, radius float64) [2]raySpan {
	tangent2 := centre.Dot(centre) - radius*radius
	if tangent2 <= 0 {
		return [2]raySpan{{to: len(f.rays)}}
	}
	half := min(radius/math.Sqrt(tangent2), math.Pi/2) // the tangent of an angle is no less than the angle
	return f.between(roughAngle(centre)-half, 2*half)
}

func (f *fan) towardsEdge(a, b geom.Vec) [2]raySpan {
	if a.Cross(b) < 0 {
		a, b = b, a
	}
	from := roughAngle(a)
	width := roughAngle(b) - from
	if width < -math.Pi/2 {
		width += 2 * math.Pi
	} else if width > 3*math.Pi/2 {
		width -= 2 * math.Pi
	}
	return f.between(from, width)
}

// between returns the rays in an interval of rough angles, which may straddle the back of the fan.
func (f *fan) between(from, width float64) (spans [2]raySpan) {
	from, width = from-roughness, width+2*roughness
	for from < f.fov-2*math.Pi {
		from += 2 * math.Pi
	}
	for i := range spans {
		first := max(0, int(math.Ceil(from*f.perRad)))
		last := min(len(f.rays)-1, int(math.Floor((from+width)*f.perRad)))
		if first <= last {
			spans[i] = raySpan{from: first, to: last + 1}
		}
		from -= 2 * math.Pi
	}
	return spans
}

// roughness bounds the error of roughAngle.
const roughness = 0.002

// roughAngle is a quick Vec.Angle, for choosing which rays to try.
func roughAngle(v geom.Vec) float64 {
	x, y := math.Abs(v.X), math.Abs(v.Y)
	steep := y > x
	if steep {
		x, y = y, x
	}
	slope := y / (x + math.SmallestNonzeroFloat64)
	angle := slope * (math.Pi/4 + (1-slope)*(0.2447+0.0663*slope))
	if steep {
		angle = math.Pi/2 - angle
	}
	if v.X < 0 {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, v.Y)
}
