package tracking

import (
	"math"

	"modnav/pkg/geom"
)

const (
	viewPeriod = 0.095
	keptViews  = 8
	oldestView = 1.7 // seconds
	// settledView is the age by which the slowest mover has left its place.
	settledView = 0.35
	// A scan takes a period to sweep and its stamp is often out by as much, so a turning robot's is out of aim by
	// about this share of the turn between scans. The doubt falls by the same share with each scan.
	skew = 0.7
	// What lies more than this behind a mover's front is not the mover, but something that it hid.
	deepest = 0.45
)

// A history is one lidar's recent views, newest first.
type history struct {
	views   [keptViews]view
	kept    int
	aligner aligner
	corners []geom.Vec // of the latest view
	// Of the latest scan, kept or not:
	yaw, swing float64
	turnRate   float64 // between the latest two views
}

// aim notes a scan's heading, and returns how far out it may be.
func (h *history) aim(yaw float64) float64 {
	if h.kept > 0 {
		h.swing = skew * max(math.Abs(geom.Wrap(yaw-h.yaw)), h.swing)
	}
	h.yaw = yaw
	return aimError + h.swing
}

func (h *history) due(time float64) bool { return h.kept == 0 || time-h.views[0].time >= viewPeriod }

func (h *history) add(v *view) {
	oldest := h.views[keptViews-1]
	copy(h.views[1:], h.views[:])
	h.views[0], h.kept = oldest, min(h.kept+1, keptViews)
	h.views[0].copyFrom(v)
}

// samples returns the middle of a surface, and points near each end and between.
func samples(points []geom.Vec) [5]geom.Vec {
	n := len(points)
	return [...]geom.Vec{points[n/2], points[n/8], points[n-1-n/8], points[n/3], points[n-1-n/3]}
}

// moved says how well the past shows that a surface of the present view has moved: part of it stands where
// there was nothing, or has drawn back from where there is now nothing.
func (h *history) moved(now *view, points []geom.Vec) (best freeEvidence) {
	ends := samples(points)
	for age := 1; age <= h.kept; age *= 2 {
		then := &h.views[age-1]
		elapsed := now.time - then.time
		if elapsed > oldestView {
			break
		}
		for _, point := range ends[:3] {
			best = max(best, then.showsFree(point, now.aim))
			if left, ok := then.hitBefore(point, min(topSpeed*elapsed, deepest)); ok {
				best = max(best, now.showsFree(left, then.aim))
			}
			if best == byEcho {
				return best
			}
		}
	}
	return best
}

// stood reports whether nearly all of a surface was in its place at times too far apart for a mover, even one
// that has turned back.
func (h *history) stood(now *view, points []geom.Vec) bool {
	const mayBeNew = 1
	if h.crept(now, points) {
		return false
	}
	fresh := 0
	for _, point := range samples(points) {
		if !h.heldTwice(now, point) {
			fresh++
			if fresh > mayBeNew {
				return false
			}
		}
	}
	return true
}

// crept reports whether the oldest view had nothing where part of a surface now is. A slow thing stays within the margins
// from view to view, and one that slides along its own face, as a trolley does, is new only towards one end.
func (h *history) crept(now *view, points []geom.Vec) bool {
	then := &h.views[max(0, h.kept-1)]
	if h.kept == 0 || now.time-then.time >= oldestView {
		return false
	}
	for i, point := range samples(points) {
		atEdge := within(point, points[0], depthMargin) || within(point, points[len(points)-1], depthMargin)
		if (i == 0 || !atEdge) && then.showsFree(point, now.aim) != noEvidence {
			return true
		}
	}
	return false
}

// usuallyHit reports whether, in most views, the beam towards a place ended there.
func (h *history) usuallyHit(place geom.Vec) bool {
	hits := 0
	for i := range h.kept {
		then := &h.views[i]
		if free, distance := then.towards(place); math.Abs(free-distance) < then.margin(distance) {
			hits++
		}
	}
	return 2*hits > h.kept
}

func (h *history) heldTwice(now *view, point geom.Vec) bool {
	latest := now.time
	for i := range h.kept {
		if then := &h.views[i]; latest-then.time >= settledView && then.showsSolid(point, now.aim) {
			if latest != now.time {
				return true
			}
			latest = then.time
		}
	}
	return false
}
