package tracking

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	// To show a place free, beams must pass it by this much, and on either side by sideMargin.
	depthMargin, sideMargin = 0.08, 0.03
	// farMargin, in deviations of its usual noise, is added at a lidar's greatest range, towards which that grows as a square.
	farMargin = 8
	// aimError is how far a scan may be out in heading when the robot is not turning.
	aimError = 0.006
	// Beyond this share of a lidar's range, no echo may only mean a faint one.
	sureRange = 0.8
)

// A view is what one scan showed.
type view struct {
	scan.Fan
	time     float64
	aim      float64 // how far out its heading may be
	maxRange float64
	noise    float64
	free     []float64 // along each beam: +Inf with no echo, negative where that is only inferred, and zero where it told nothing
}

func (v *view) set(s *scan.Scan) {
	v.Fan = s.Fan
	v.time = s.Time
	v.maxRange = s.MaxRange
	v.noise = s.Noise
	v.free = slices.Grow(v.free[:0], len(s.Rays))[:len(s.Rays)]
	for i := range s.Rays {
		switch ray := &s.Rays[i]; ray.Evidence {
		case scan.Echo:
			v.free[i] = ray.Range
		case scan.Silence:
			v.free[i] = math.Inf(1)
		case scan.Inferred:
			v.free[i] = -ray.Range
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

func (v *view) margin(distance float64) float64 {
	return depthMargin + farMargin*v.noise*distance*distance/(v.maxRange*v.maxRange)
}

// about returns the beams that may have met a place, given how far out of aim the place itself may be, and its
// distance. There are none if some would lie outside the scan.
func (v *view) about(place geom.Vec, aim float64) (beams []float64, distance float64) {
	beam, distance := v.Locate(place)
	spread := (sideMargin/distance + v.aim + aim) / math.Abs(v.Step)
	first, last := math.Floor(beam-spread), math.Ceil(beam+spread)
	if !(first >= 0 && last < float64(len(v.free))) {
		return nil, distance
	}
	return v.free[int(first) : int(last)+1], distance
}

// freeEvidence is how well a scan shows that a place was free.
type freeEvidence int

const (
	noEvidence freeEvidence = iota
	bySilence               // no echo came, as none does from a dark or slanted surface either
	byEcho                  // from something behind it
)

// showsFree says whether every beam near a place went well past it. One that grazed a wall or slipped by
// a corner is not enough.
func (v *view) showsFree(place geom.Vec, aim float64) freeEvidence {
	beams, distance := v.about(place, aim)
	// The gap between two legs is only inferred to be open, which will do if neither scan was skewed by a turn.
	past := distance + v.margin(distance)
	silent := 0
	steady := max(v.aim, aim) < 3*aimError
	for _, free := range beams {
		if free < past && !(steady && -free > past) {
			return noEvidence
		}
		if math.IsInf(free, 1) || free < 0 {
			silent++
		}
	}
	switch {
	case silent < len(beams)/2:
		return byEcho
	case len(beams) > 0 && distance < sureRange*v.maxRange:
		return bySilence
	default:
		return noEvidence
	}
}

// showsEmpty reports whether the view would have met something in a disc, had it been there.
func (v *view) showsEmpty(centre geom.Vec, radius float64) bool {
	beams, distance := v.about(centre, radius/centre.Dist(v.Origin))
	hides := func(free float64) bool { return free < distance+radius }
	return len(beams) > 0 && distance < sureRange*v.maxRange && !slices.ContainsFunc(beams, hides)
}

// showsOnly reports whether the view sees all round a thing, up to a radius, and has no other echo there.
func (v *view) showsOnly(centre geom.Vec, size, radius float64) bool {
	distance := centre.Dist(v.Origin)
	beams, _ := v.about(centre, math.Asin(min(1, 0.7*radius/distance)))
	step := math.Abs(v.Step) * distance
	for i, free := range beams {
		if aside := math.Abs(float64(i-len(beams)/2)) * step; aside > size && free < distance+radius/2 {
			return false
		}
	}
	return len(beams) > 0
}

// showsSolid reports whether some beam near a place ended there.
func (v *view) showsSolid(place geom.Vec, aim float64) bool {
	beams, distance := v.about(place, aim)
	margin := v.margin(distance)
	for _, free := range beams {
		if math.Abs(free-distance) < margin {
			return true
		}
	}
	return false
}

// towards returns how far the beam that is nearest to a place was free, and the place's distance.
func (v *view) towards(place geom.Vec) (free, distance float64) {
	beam, distance := v.Locate(place)
	if !(beam >= 0 && beam <= float64(len(v.free)-1)) {
		return 0, distance
	}
	return v.free[int(beam+0.5)], distance
}

// hitBefore returns what the view saw in the direction of a place, if that was in front of it, within a depth.
func (v *view) hitBefore(place geom.Vec, depth float64) (geom.Vec, bool) {
	free, distance := v.towards(place)
	return v.Origin.Lerp(place, free/distance), free > 0 && free < distance-depthMargin && free > distance-depth
}
