package zone

import (
	"math"

	"modnav/pkg/geom"
)

// An Area is a zone as a polygon, which need not be convex.
type Area struct {
	Outline []geom.Vec
	Speed   float64 // 0 keeps the robot out
}

// Distance is the exact distance from the outline to a point, and is negative inside.
func (a Area) Distance(point geom.Vec) float64 {
	least, sign := math.Inf(1), 1.0
	for i, from := range a.Outline {
		to := a.Outline[(i+1)%len(a.Outline)]
		least = min(least, point.Dist(point.NearestOnSegment(from, to)))
		if from.Y > point.Y != (to.Y > point.Y) && from.Lerp(to, (point.Y-from.Y)/(to.Y-from.Y)).X > point.X {
			sign = -sign
		}
	}
	return sign * least
}

// Crossing returns the first corners of two sides that cross, if any do.
func (a Area) Crossing() (first, second int, found bool) {
	side := func(i int) (from, to geom.Vec) { return a.Outline[i], a.Outline[(i+1)%len(a.Outline)] }
	parts := func(i, j int) bool {
		from, to := side(i)
		p, q := side(j)
		return to.Sub(from).Cross(p.Sub(from))*to.Sub(from).Cross(q.Sub(from)) < 0
	}
	for second = range a.Outline {
		for first = range second {
			if parts(first, second) && parts(second, first) {
				return first, second, true
			}
		}
	}
	return 0, 0, false
}

// Size is in square metres, for an outline that does not cross itself.
func (a Area) Size() float64 {
	twice := 0.0
	for i := 2; i < len(a.Outline); i++ {
		twice += a.Outline[i-1].Sub(a.Outline[0]).Cross(a.Outline[i].Sub(a.Outline[0]))
	}
	return math.Abs(twice) / 2
}
