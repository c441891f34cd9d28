package tracking

import (
	"slices"

	"modnav/pkg/geom"
)

const (
	smallest, largest = 0.15, 0.6 // a mover's radius
	topSpeed          = 2.5

	// Between turns a walker's velocity drifts by this much in a second. A turn is caught by its innovation.
	wander    = 0.25
	surprise  = 9.0   // a squared innovation, in variances
	veerSpeed = 1.0   // the deviation of the velocity after one
	fitFloor  = 0.003 // no centre is known better
	// rangeNoise is a lidar's. A larger residual means that the thing is no disc.
	rangeNoise = 0.015

	// A lidar at shin height sees a person as two thin things that swing about a centre.
	widestLeg, stride, gait = 0.25, 0.3, 0.1 // stride is the person's radius, and gait the centre's deviation

	fitPoints = 24
	fitRounds = 4
)

// A track is a disc followed by a constant-velocity Kalman filter, whose two axes share one covariance.
type track struct {
	centre, velocity geom.Vec
	pp, pv, vv       float64 // the covariance of position and velocity
	radius           float64
	radiusWeight     float64 // the inverse of its variance
	thinShare        float64 // of its recent points, those on something as thin as a leg

	time     float64     // of the state
	seen     float64     // when it was last measured
	proved   float64     // when free space last showed it moving
	stirred  float64     // when its surface was last found not to have stood still
	proofs   int         // by echo
	origin   geom.Vec    // where it was born
	face     [5]geom.Vec // and its surface then
	moving   bool        // confirmed
	finished bool
}

// newTrack starts on the points of a segment, as seen from a place.
func newTrack(time float64, from geom.Vec, points []geom.Vec, thin bool) track {
	first, last, middle := points[0], points[len(points)-1], points[len(points)/2]
	radius, depth := geom.Clamp(first.Dist(last)/2, smallest, largest), middle.Sub(from)
	t := track{
		centre: middle.Add(depth.Scale(radius / depth.Len())), radius: radius, radiusWeight: 1 / (0.1 * 0.1),
		vv: topSpeed * topSpeed / 4, time: time, face: samples(points), seen: time, proved: time, stirred: time,
	}
	if thin {
		t.thinShare = 1
	}
	t.centre, t.pp = t.measure(points, 0.2)
	t.origin = t.centre
	return t
}

func (t *track) predict(time float64) {
	dt, q := max(0, time-t.time), wander*wander
	t.centre, t.time = t.centre.Add(t.velocity.Scale(dt)), t.time+dt
	t.pp += dt * (2*t.pv + dt*(t.vv+q*dt/3))
	t.pv += dt * (t.vv + q*dt/2)
	t.vv += q * dt
}

// gate is how far from its predicted outline the mover may be, had it turned since it was last seen.
func (t *track) gate() float64 { return min(0.5, 0.08+topSpeed*(t.time-t.seen)) }

func (t *track) update(points []geom.Vec) {
	centre, variance := t.measure(points, t.gate())
	innovation := centre.Sub(t.centre)
	if innovation.Dot(innovation) > surprise*(t.pp+variance) {
		// It turned a moment ago: long enough for the error to have grown as large as it is.
		since := max(t.time-t.seen, innovation.Len()/topSpeed, 0.04)
		t.pp += veerSpeed * veerSpeed * since * since
		t.pv += veerSpeed * veerSpeed * since
		t.vv += veerSpeed * veerSpeed * 1.5
	}
	total := t.pp + variance
	t.centre = t.centre.Add(innovation.Scale(t.pp / total))
	t.velocity = t.velocity.Add(innovation.Scale(t.pv / total))
	if speed := t.velocity.Len(); speed > topSpeed {
		t.velocity = t.velocity.Scale(topSpeed / speed)
	}
	t.pp, t.pv, t.vv = t.pp*variance/total, t.pv*variance/total, t.vv-t.pv*t.pv/total
	t.seen = t.time
}

// weigh takes in what the past says of its motion. Silence counts towards confirming it only once some place
// where it was first seen is empty too.
func (t *track) weigh(p proof, now *view) {
	if p == noProof {
		return
	}
	vacated := func(place geom.Vec) bool { return now.showsFree(place, now.aim) != noProof }
	if t.proved = t.time; p == byEcho || slices.ContainsFunc(t.face[:], vacated) {
		t.proofs++
	}
	t.moving = t.moving || t.proofs >= proofsNeeded && t.centre.Dist(t.origin) > travelNeeded && t.velocity.Len() > speedNeeded
}

func (t *track) legged() bool { return t.thinShare > 0.3 }

// measure returns the centre that the points suggest, and its variance.
func (t *track) measure(points []geom.Vec, doubt float64) (centre geom.Vec, variance float64) {
	if !t.legged() {
		return t.fit(points, doubt)
	}
	t.radius, t.radiusWeight = stride, 1/(gait*gait)
	return points[0].Lerp(points[len(points)-1], 0.5), gait * gait
}

// fit finds the disc that the points lie on, by Gauss-Newton steps from the track's own, which may be out by
// the given distance. It refines the radius, and returns the centre and its variance. Each round listens
// less to outlying points, which belong to a wall or another mover.
func (t *track) fit(points []geom.Vec, doubt float64) (centre geom.Vec, variance float64) {
	const noise2 = rangeNoise * rangeNoise
	centre, radius := t.centre, t.radius
	skip, hold := 1+len(points)/fitPoints, noise2/(doubt*doubt)
	radiusHold, radiusGain := t.radiusWeight*noise2, 0.0
	for round, scale := 0, doubt; round < fitRounds; round, scale = round+1, max(scale/2, 2*rangeNoise) {
		// The normal equations, with the centre's block apart so that the radius can be eliminated.
		xx, xy, yy, rr := hold, 0.0, hold, radiusHold
		pull, radiusPull := t.centre.Sub(centre).Scale(hold), (t.radius-radius)*radiusHold
		var coupling geom.Vec
		misfit := 0.0
		for i := 0; i < len(points); i += skip {
			offset := points[i].Sub(centre)
			distance := offset.Len() + 1e-9
			out, residual := offset.Scale(1/distance), distance-radius
			weight := scale * scale / (scale*scale + residual*residual)
			xx, xy, yy, rr = xx+weight*out.X*out.X, xy+weight*out.X*out.Y, yy+weight*out.Y*out.Y, rr+weight
			coupling, pull = coupling.Add(out.Scale(weight)), pull.Add(out.Scale(weight*residual))
			radiusPull, misfit = radiusPull+weight*residual, misfit+weight*residual*residual
		}
		determinant := xx*yy - xy*xy
		solve := func(v geom.Vec) geom.Vec {
			return geom.Vec{X: yy*v.X - xy*v.Y, Y: xx*v.Y - xy*v.X}.Scale(1 / determinant)
		}
		information := rr - coupling.Dot(solve(coupling))
		change := geom.Clamp(radius+(radiusPull-coupling.Dot(solve(pull)))/information, smallest, largest) - radius
		centre, radius = centre.Add(solve(pull.Sub(coupling.Scale(change)))), radius+change

		shape := max(0, misfit/(rr-radiusHold)-noise2)
		lever := solve(coupling)
		variance = fitFloor*fitFloor + 4*shape + noise2*((xx+yy)/determinant+lever.Dot(lever)/information)/2
		radiusGain = (information - radiusHold) / (noise2 + 10*shape)
	}
	t.radius, t.radiusWeight = radius, min(t.radiusWeight+radiusGain, 1/(0.003*0.003))
	return centre, variance
}

// holds reports whether a point that is seen from a place is on the mover.
func (t *track) holds(from, point geom.Vec) bool {
	return point.Dist(t.centre) < t.radius+skin && (t.legged() || point.Dist(from) < t.centre.Dist(from)+t.radius/2)
}

// twins reports whether two tracks follow the same thing.
func (t *track) twins(other *track) bool {
	apart := t.centre.Dist(other.centre)
	return apart < smallest && t.velocity.Dist(other.velocity) < 0.3 || apart < stride+gait && t.legged() && other.legged()
}
