package tracking

import (
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	// PersonRadius is the least that a mover has, whatever little of it is seen.
	PersonRadius  = 0.25
	largestRadius = 0.6
	topSpeed      = 2.5
	// widestGate is how far from its predicted outline a mover is looked for, however long it has been hidden.
	widestGate = 0.5

	// What is narrower than widestLegs is taken for one leg or two. They lie within stride of the body's centre.
	thinnestLeg, widestLeg, widestLegs, stride = 0.07, 0.2, 0.4, 0.32

	// widestSwing is how far from the body's centre a leg's is, at most.
	widestSwing = 0.25
	// wander is the deviation of the change in a walker's velocity over a second, between turns.
	wander = 0.36
	// A measurement that is this many variances out means a turn, which changes the velocity by about this much.
	// Legs cannot turn at once, and the one that is out may be someone else's.
	surprising, discVeer, legsVeer = 14.0, 1.2, 0.4
	// Deviations of a centre: from a disc's outline, from both legs, and from one, which swings about it for gaitTime.
	discNoise, legsNoise, oneLegNoise, gaitTime = 0.005, 0.03, 0.12, 0.3
)

// A track follows one thing: a disc, or a body over a pair of legs.
type track struct {
	kalman
	width float64 // of the segments that show it
	looks float64 // that the width is the mean of

	time    float64 // of the state
	seen    float64 // when it was last measured
	stirred float64 // when it last was not standing
	proved  float64 // when it last gave evidence of being a mover

	origin     geom.Vec    // where it was born
	face       [5]geom.Vec // and its surface then
	proofs     int         // of motion
	likenesses int         // to a pair of legs
	steady     bool        // no measurement has surprised it, and nothing else has been near
	walked     bool        // far enough for there to be no doubt, so it is kept however long it stands
	fresh      bool        // what was last seen of it had not been standing there
	confirmed  bool
	finished   bool
}

// newTrack starts on a segment of a view.
func newTrack(now *view, s *segment) track {
	middle := s.points[len(s.points)/2]
	outwards := middle.Sub(now.Origin)
	t := track{width: min(s.width, 2*largestRadius), looks: 1, steady: true, face: samples(s.points), time: now.time, seen: now.time, stirred: now.time, proved: now.time}
	t.position = middle.Add(outwards.Scale(t.width / 2 / outwards.Len()))
	t.covariance.velocity = topSpeed * topSpeed / 4
	t.position, t.covariance.position = t.measure(s.points, now, gaitTime)
	t.origin = t.position
	return t
}

func (t *track) legged() bool { return t.width < widestLegs }

func (t *track) standing() bool { return t.seen-t.stirred > 2*settledView }

func (t *track) hidden() bool { return t.time-t.seen > settledView }

func (t *track) radius() float64 { return max(t.width/2, PersonRadius) }

func (t *track) advance(time float64) {
	t.predict(max(0, time-t.time), wander*wander)
	t.time = max(t.time, time)
}

// misfit is how badly a point suits the track, and is over 1 if it cannot be its own.
func (t *track) misfit(point geom.Vec) float64 {
	gate := min(widestGate, 0.08+topSpeed*(t.time-t.seen))
	distance := point.Dist(t.position)
	if t.legged() {
		return distance / (stride + gate)
	}
	return math.Abs(distance-t.width/2) / gate
}

// spans reports whether a segment may be of this track alone.
func (t *track) spans(s *segment) bool {
	return s.width < min(max(widestLegs, t.width)+widestLeg, 2*largestRadius)
}

// gauge takes in the width of the widest segment that shows the track. One that is partly hidden may be wider.
func (t *track) gauge(s *segment) {
	const memory = 30
	if s.whole && s.width < 2*largestRadius || s.width > t.width && t.spans(s) {
		t.looks = min(t.looks+1, memory)
		t.width += (min(s.width, t.width+widestLeg) - t.width) / t.looks
	}
}

// follow takes in the track's points of a scan, in the order of their beams.
func (t *track) follow(points []geom.Vec, now *view) {
	centre, noise := t.measure(points, now, t.time-t.seen)
	if t.surprise(centre, noise) > surprising {
		veer := discVeer
		if t.legged() {
			veer = legsVeer
		}
		t.loosen(veer*veer, max(t.time-t.seen, centre.Dist(t.position)/topSpeed))
		t.steady = false
	}
	t.update(centre, noise)
	if speed := t.velocity.Len(); speed > topSpeed {
		t.velocity = t.velocity.Scale(topSpeed / speed)
	}
	t.seen = t.time
}

// measure returns the centre that points suggest, and its variance, some time after the last measurement.
func (t *track) measure(points []geom.Vec, now *view, elapsed float64) (centre geom.Vec, variance float64) {
	if !t.legged() {
		return fitCircle(points, t.position, t.width/2)
	}
	first, last := points[0], points[len(points)-1]
	centre = first.Lerp(last, 0.5)
	outwards := geom.Unit(centre.Sub(now.Origin).Angle())
	centre = centre.Add(outwards.Scale(thinnestLeg / 2)) // only the near sides are seen
	if first.Dist(last) > widestLeg {
		return centre, legsNoise * legsNoise
	}
	if now.showsOnly(centre, widestLeg/2, 2*widestSwing) { // the other leg can be nowhere but behind this one
		return centre.Add(outwards.Scale(widestSwing / 2)), 4 * legsNoise * legsNoise
	}
	if offset := t.position.Sub(centre); !within(t.position, centre, widestSwing) { // the body cannot have left its leg
		return centre.Add(offset.Scale(0.7 * widestSwing / offset.Len())), legsNoise * legsNoise
	}
	// Scans within one swing repeat its error, and so are worth only one between them.
	return centre, oneLegNoise * oneLegNoise * max(1, gaitTime/max(elapsed, 0.01))
}

// fitCircle finds the centre of a circle through points, by Gauss-Newton steps from a guess, and its variance.
func fitCircle(points []geom.Vec, centre geom.Vec, radius float64) (geom.Vec, float64) {
	const rounds, mostPoints, rangeNoise, damping = 3, 24, 0.015, 0.02
	variance := 0.0
	for range rounds {
		xx := damping
		xy := 0.0
		yy := damping
		misfit := 0.0
		total := 0.0
		var pull geom.Vec
		for i := 0; i < len(points); i += 1 + len(points)/mostPoints {
			offset := points[i].Sub(centre)
			distance := offset.Len() + 1e-9
			out, residual := offset.Scale(1/distance), distance-radius
			xx += out.X * out.X
			xy += out.X * out.Y
			yy += out.Y * out.Y
			pull = pull.Add(out.Scale(residual))
			misfit += residual * residual
			total++
		}
		determinant := xx*yy - xy*xy
		centre = centre.Add(geom.Vec{X: yy*pull.X - xy*pull.Y, Y: xx*pull.Y - xy*pull.X}.Scale(1 / determinant))
		// What noise does not explain is a shape that is no circle, and does not average out.
		shape := max(0, misfit/total-rangeNoise*rangeNoise)
		variance = discNoise*discNoise + 4*shape + rangeNoise*rangeNoise*(xx+yy)/determinant/2
	}
	return centre, variance
}

// strides reports whether a track has gone farther and faster than the outline of a static thing shifts.
func (t *track) strides() bool {
	return t.legged() && t.steady && !within(t.position, t.origin, PersonRadius) && t.velocity.Len() > 3*walking
}

// weigh takes in what the past says of its motion. Silence counts only once it has left where it was first seen.
func (t *track) weigh(p freeEvidence, now *view) {
	const proofsNeeded, travelNeeded, walkNeeded = 2, 0.08, 0.4
	if p == noEvidence {
		return
	}
	vacated := func(place geom.Vec) bool { return now.showsFree(place, now.aim) != noEvidence }
	t.proved = t.time
	if p == byEcho || t.strides() || slices.ContainsFunc(t.face[:], vacated) {
		t.proofs++
	}
	if t.proofs >= proofsNeeded && t.velocity.Len() > walking {
		travel := t.position.Dist(t.origin)
		t.confirmed = t.confirmed || travel > travelNeeded
		t.walked = t.walked || travel > walkNeeded
	}
}

// twins reports whether two tracks follow the same thing.
func (t *track) twins(other *track) bool {
	return within(t.position, other.position, PersonRadius) && within(t.velocity, other.velocity, 0.7)
}

func (t *track) mover(time float64) Mover {
	m := Mover{
		Position: t.position.Add(t.velocity.Scale(time - t.time)), Velocity: t.velocity, Radius: t.radius(),
		Unseen: t.time - t.seen, Deviation: math.Sqrt(t.covariance.position), Legs: t.legged(), Standing: t.standing(),
	}
	if m.Standing {
		m.Position, m.Velocity = t.position, geom.Vec{}
	}
	return m
}
