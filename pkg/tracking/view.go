package tracking

import (
	"math"

	"modnav/pkg/geom"
)

const (
	// To show a place free, beams must pass it by this much, and on either side by sideMargin.
	depthMargin, sideMargin = 0.08, 0.03
	// aimError is how far two scans may disagree in heading, through odometry and timing.
	aimError = 0.012
)

// A view is what one scan showed to be free.
type view struct {
	time   float64
	origin geom.Vec
	middle geom.Vec  // the direction halfway between the first beam and the last
	step   float64   // the signed angle between beams
	free   []float64 // along each beam; zero where it told nothing
}

func (v *view) set(s *Scan) {
	last := len(s.Beams) - 1
	v.time, v.origin = s.Time, s.Base.Apply(s.Mount)
	v.step = s.Beams[last/2+1].Unrotate(s.Beams[last/2]).Angle()
	v.middle = geom.Unit(s.Base.Yaw + s.Beams[last/2].Angle() + v.step*float64(last%2)/2)
	v.free = append(v.free[:0], s.Ranges...)
	for i, r := range v.free {
		switch {
		case r >= 0 && r <= s.MaxRange:
		case r > 0 && !s.Lost[i]:
			v.free[i] = s.MaxRange
		default:
			v.free[i] = 0
		}
	}
}

func (v *view) copyFrom(other *view) {
	free := append(v.free[:0], other.free...)
	*v = *other
	v.free = free
}

// locate returns the beam, with its fraction, that points at a place, and the place's distance. The beam may
// lie outside the scan.
func (v *view) locate(place geom.Vec) (beam, distance float64) {
	offset := place.Sub(v.origin)
	return offset.Unrotate(v.middle).Angle()/v.step + float64(len(v.free)-1)/2, offset.Len()
}

// beamsAcross returns how many beams either side of its centre a disc covers.
func (v *view) beamsAcross(radius, distance float64) float64 {
	if radius >= distance {
		return math.Pi / math.Abs(v.step)
	}
	return math.Asin(radius/distance) / math.Abs(v.step)
}

// showsFree reports whether every beam near a place went well past it. One that grazed a wall or slipped by
// a corner is not enough.
func (v *view) showsFree(place geom.Vec) bool {
	beam, distance := v.locate(place)
	spread := (sideMargin/distance + aimError) / math.Abs(v.step)
	first, last := math.Floor(beam-spread), math.Ceil(beam+spread)
	if !(first >= 0 && last < float64(len(v.free))) {
		return false
	}
	for _, free := range v.free[int(first) : int(last)+1] {
		if free < distance+depthMargin {
			return false
		}
	}
	return true
}

// hitBefore returns what the view saw in the direction of a place, if that was in front of it, within a depth.
func (v *view) hitBefore(place geom.Vec, depth float64) (geom.Vec, bool) {
	beam, distance := v.locate(place)
	if !(beam >= 0 && beam <= float64(len(v.free)-1)) {
		return geom.Vec{}, false
	}
	free := v.free[int(beam+0.5)]
	return v.origin.Lerp(place, free/distance), free > 0 && free < distance-depthMargin && free > distance-depth
}

const (
	viewPeriod = 0.095
	keptViews  = 8
	oldestView = 1.7 // seconds
)

// A history is one lidar's recent views, newest first.
type history struct {
	views [keptViews]view
	kept  int
}

func (h *history) due(time float64) bool { return h.kept == 0 || time-h.views[0].time >= viewPeriod }

func (h *history) add(v *view) {
	oldest := h.views[keptViews-1]
	copy(h.views[1:], h.views[:])
	h.views[0], h.kept = oldest, min(h.kept+1, keptViews)
	h.views[0].copyFrom(v)
}

// showsMotion reports whether a surface point of the present view is on something that has moved: it stands
// where there was nothing, or has drawn back from where there is now nothing.
func (h *history) showsMotion(now *view, point geom.Vec) bool {
	for age := 1; age <= h.kept; age *= 2 {
		then := &h.views[age-1]
		elapsed := now.time - then.time
		if elapsed > oldestView {
			break
		}
		if then.showsFree(point) {
			return true
		}
		if left, ok := then.hitBefore(point, topSpeed*elapsed); ok && now.showsFree(left) {
			return true
		}
	}
	return false
}
