package tracking

import (
	"math"

	"modnav/pkg/geom"
)

// Wheels that skid miss a slide in each bend, and turn before the body does. Standing things would then seem to move.
const (
	// The usual error between two views, for each radian of the faster one's turn in that time.
	turnSlip = 0.3
	// Likewise in metres, for each metre driven and each radian a second.
	sideSlip = 0.05
	// Below this turn rate, odometry is as good as a match.
	leastTurnRate = 0.2

	matchedBeams = 120
	// A surface's direction is taken over this much to either side of a beam.
	chord = 0.03
	// How far from the old surface a point may usually lie, in each round of matching. The first is scaled by distance.
	coarseFit, fineFit = 0.05, 0.02
)

// align moves the kept views so that the latest agrees with the present one about what stands still. It trusts odometry
// the more the less the robot turns, so that a mover that fills the view is not taken for a slip.
func (h *history) align(now *view) {
	then := &h.views[0]
	elapsed := now.time - then.time
	if h.kept == 0 || elapsed > settledView {
		return
	}
	rate := math.Abs(now.Middle.Unrotate(then.Middle).Angle()) / elapsed
	rate, h.turnRate = max(rate, h.turnRate), rate
	if rate < leastTurnRate {
		return
	}
	slide := sideSlip * rate * (now.Origin.Dist(then.Origin) + chord)
	doubt := [3]float64{slide, slide, turnSlip * rate * elapsed}
	for _, coarse := range [...]bool{true, true, false, false} {
		shift, turn := match(then, now, doubt, coarse)
		for i := range h.kept {
			v := &h.views[i]
			v.Origin, v.Middle = v.Origin.Sub(now.Origin).Rotate(turn).Add(now.Origin).Add(shift), v.Middle.Rotate(turn)
		}
	}
}

// match returns the shift, and the turn about the present origin, that bring the old surfaces nearer to the present
// points. It is one robust least-squares step, held back by the doubt in x, y and heading.
func match(then, now *view, doubt [3]float64, coarse bool) (shift, turn geom.Vec) {
	var normal [3][4]float64 // the normal equations, with their right-hand side
	for i, d := range doubt {
		normal[i][i] = 1 / (d * d)
	}
	for i := 0; i < len(now.free); i += 1 + len(now.free)/matchedBeams {
		point, ok := now.hit(i)
		if !ok {
			continue
		}
		on, across, ok := then.surface(point)
		if !ok {
			continue
		}
		fit, misfit := fineFit, point.Sub(on).Dot(across)
		if coarse {
			fit = coarseFit * (1 + now.free[i]/2)
		}
		weight := fit / (fit*fit + misfit*misfit)
		row := [4]float64{across.X, across.Y, on.Sub(now.Origin).Cross(across), misfit}
		for j := range normal {
			for k, x := range row {
				normal[j][k] += weight * weight * row[j] * x
			}
		}
	}
	// The doubt makes the equations positive definite, so they need no pivoting.
	for j := range normal {
		for i := range normal {
			if factor := normal[i][j] / normal[j][j]; i != j {
				for k := range normal[i] {
					normal[i][k] -= factor * normal[j][k]
				}
			}
		}
	}
	return geom.Vec{X: normal[0][3] / normal[0][0], Y: normal[1][3] / normal[1][1]}, geom.Unit(normal[2][3] / normal[2][2])
}

// hit returns where a beam ended, if it is one of the view's and had an echo within reach.
func (v *view) hit(beam int) (geom.Vec, bool) {
	if beam < 0 || beam >= len(v.free) || !(v.free[beam] > 0 && v.free[beam] < reach) {
		return geom.Vec{}, false
	}
	return v.Point(float64(beam), v.free[beam]), true
}

// surface returns a point and the normal of what the view saw in the direction of a place, unless that was an edge.
func (v *view) surface(place geom.Vec) (on, across geom.Vec, ok bool) {
	beam, distance := v.Locate(place)
	middle, spread := int(math.Round(beam)), int(math.Ceil(v.beamsAcross(chord, distance)))
	a, okA := v.hit(middle - spread)
	b, okB := v.hit(middle + spread)
	length := a.Dist(b)
	if !okA || !okB || length == 0 || length > 6*float64(spread)*math.Abs(v.Step)*distance {
		return on, across, false
	}
	return a.Lerp(b, 0.5), geom.Vec{X: a.Y - b.Y, Y: b.X - a.X}.Scale(1 / length), true
}
