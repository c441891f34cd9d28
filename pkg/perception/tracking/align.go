package tracking

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

// Wheels that skid miss a slide in each bend, and turn before the body does. Standing things would then seem to move.
const (
	// The usual error between two views, for each radian of the faster one's turn in that time.
	turnSlip = 0.3
	// Likewise in metres, for each metre driven and each radian a second.
	sideSlip = 0.05
	// Below this turn rate, odometry is as good as a match.
	leastTurnRate = 0.2

	// leastStep is the distance that a robot which turns on the spot is taken to drive between two views.
	leastStep = 0.03

	matchedBeams, matchedPoints = 360, 100
)

// An aligner is the memory that matching two views needs.
type aligner struct {
	echoes          []geom.Vec
	outline, sample []matching.Point
	surface         matching.Surface
}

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
	slide := sideSlip * rate * (now.Origin.Dist(then.Origin) + leastStep)
	a := &h.aligner
	a.surface.Reset()
	a.surface.Add(a.outlineOf(then, now.Origin), geom.Pose{})
	a.sample = matching.Sample(a.sample[:0], a.outlineOf(now, now.Origin), matchedPoints)
	slip := a.surface.Refine(a.sample, matching.Estimate{Covariance: matching.Deviations(slide, slide, turnSlip*rate*elapsed)}).Pose
	for i := range h.kept {
		v := &h.views[i]
		v.Origin, v.Middle = slip.Local(v.Origin.Sub(now.Origin)).Add(now.Origin), v.Middle.Unrotate(geom.Unit(slip.Yaw))
	}
}

// outlineOf lends the surfaces that a view shows within reach, measured from a place.
func (a *aligner) outlineOf(v *view, from geom.Vec) []matching.Point {
	a.echoes = a.echoes[:0]
	for beam := 0; beam < len(v.free); beam += 1 + (len(v.free)-1)/matchedBeams {
		if free := v.free[beam]; free > 0 && free < reach {
			a.echoes = append(a.echoes, v.Point(float64(beam), free).Sub(from))
		}
	}
	a.outline = matching.Outline(a.outline[:0], a.echoes, v.Origin.Sub(from))
	return a.outline
}
