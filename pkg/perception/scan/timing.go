package scan

import (
	"cmp"
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	timingPoints = 48
	timingGap    = 0.09 // seconds between the two scans of a comparison, at least
	// A comparison counts if the surfaces' speeds along their normals differ by this much between its scans.
	leastContrast = 0.15
	// The latest comparisons are kept, and this many must agree before the timing is corrected, by this much or more.
	keptComparisons, enoughComparisons, leastCorrection = 15, 3, 0.025
	mostCorrection                                      = 1.0
	// placementError is how far apart, in metres, the odometry's own errors put two scans that are rightly timed.
	placementError = 0.02
)

// Timing measures how far a lidar's stamps are from the odometry's, which no arrival time can show: a clock that is
// behind looks like a slow link, and a late sweep stamped at its end like a prompt one stamped at its start. Scans that
// are placed at the wrong time disagree about a standing surface, by that error times the change in velocity.
type Timing struct {
	// Correction is what to add to the times of the readings.
	Correction float64

	then    float64
	points  []movingPoint
	pairs   []pair
	results []comparison // oldest first
}

// A movingPoint is an echo, and the velocity that it would have if it were fixed to the robot.
type movingPoint struct{ at, velocity geom.Vec }

// A pair is how far apart two scans put a surface, and how much of that each second of error would explain.
type pair struct{ misfit, slope float64 }

// A comparison is the correction that two scans ask for. Its weight is the mean square of its pairs' slopes.
type comparison struct{ correction, weight float64 }

// Add takes in a scan that was placed with the present correction.
func (t *Timing) Add(s *Scan, odometry Odometry) {
	elapsed := s.Time - t.then
	if elapsed >= 0 && elapsed < timingGap {
		return
	}
	const half = 0.03
	before, after := odometry.PoseAt(s.Time-half), odometry.PoseAt(s.Time+half)
	speed := after.Position().Sub(before.Position()).Scale(1 / (2 * half))
	turnRate := geom.Wrap(after.Yaw-before.Yaw) / (2 * half)
	velocityAt := func(point geom.Vec) geom.Vec {
		return speed.Add(point.Sub(s.Base.Position()).Rotate(geom.Vec{Y: turnRate}))
	}
	t.pairs = t.pairs[:0]
	for _, old := range t.points {
		change := old.velocity.Sub(velocityAt(old.at))
		if change.Len() < leastContrast {
			continue
		}
		if on, normal, found := s.surfaceTowards(old.at); found {
			t.pairs = append(t.pairs, pair{misfit: on.Sub(old.at).Dot(normal), slope: change.Dot(normal)})
		}
	}
	t.then, t.points = s.Time, t.points[:0]
	if result, found := t.compare(); found && t.correct(result) {
		return // this scan was placed by the old timing
	}
	for i := 0; i < len(s.Rays); i += 1 + len(s.Rays)/timingPoints {
		if ray := &s.Rays[i]; ray.Evidence == Echo {
			t.points = append(t.points, movingPoint{ray.End(), velocityAt(ray.End())})
		}
	}
}

// compare returns the correction that most of the pairs agree on, if there is one.
func (t *Timing) compare() (result comparison, found bool) {
	const fewest = 6
	t.pairs = slices.DeleteFunc(t.pairs, func(p pair) bool { return math.Abs(p.slope) < leastContrast })
	if len(t.pairs) < fewest {
		return result, false
	}
	var memory [timingPoints + 1]comparison
	misses := memory[:0]
	for _, p := range t.pairs {
		misses = append(misses, comparison{p.misfit / p.slope, 1})
		result.weight += p.slope * p.slope / float64(len(t.pairs))
	}
	miss, spread := medianAndSpread(misses)
	result.correction = t.Correction + miss
	return result, spread < 0.05+math.Abs(miss)/2
}

// correct notes a comparison, and reports whether the latest few have changed the correction.
func (t *Timing) correct(result comparison) bool {
	if len(t.results) == keptComparisons {
		t.results = slices.Delete(t.results, 0, 1)
	}
	t.results = append(t.results, result)
	var memory [keptComparisons]comparison
	results := append(memory[:0], t.results...)
	limitWeights(results)
	median, spread := medianAndSpread(results)
	// Weak comparisons can agree by chance, so their scatter alone is no measure of the doubt.
	doubt := max(4*spread/math.Sqrt(float64(len(t.results))), 3*placementError/math.Sqrt(totalWeight(results)))
	if len(t.results) < enoughComparisons || math.Abs(median-t.Correction) < max(leastCorrection, doubt) {
		return false
	}
	t.Correction = geom.Clamp(median, -mostCorrection, mostCorrection)
	return true
}

// limitWeights sorts comparisons, and lets none outweigh the third heaviest. A jump of the odometry seems a burst of
// speed, and makes two that would outvote all the rest.
func limitWeights(all []comparison) {
	slices.SortFunc(all, func(a, b comparison) int { return cmp.Compare(b.weight, a.weight) })
	limit := all[min(enoughComparisons, len(all))-1].weight
	for i := range all {
		all[i].weight = min(all[i].weight, limit)
	}
}

func totalWeight(all []comparison) (total float64) {
	for _, c := range all {
		total += c.weight
	}
	return total
}

// medianAndSpread sorts comparisons, and returns their median and half the range of the middle half, by weight.
func medianAndSpread(all []comparison) (median, spread float64) {
	slices.SortFunc(all, func(a, b comparison) int { return cmp.Compare(a.correction, b.correction) })
	quantile := func(share float64) float64 {
		i := 0
		for left := share * totalWeight(all); left > all[i].weight; i++ {
			left -= all[i].weight
		}
		return all[i].correction
	}
	return quantile(0.5), (quantile(0.75) - quantile(0.25)) / 2
}

// surfaceTowards returns a point and the normal of what a lidar met in the direction of a place, unless that was an edge.
func (s *Scan) surfaceTowards(place geom.Vec) (on, normal geom.Vec, found bool) {
	const chord = 0.04 // to either side
	ray, distance := s.Fan.Locate(place)
	spread := math.Ceil(chord / distance / math.Abs(s.Fan.Step))
	if !(ray >= spread && ray+spread <= s.Fan.Last) {
		return on, normal, false
	}
	a := &s.Rays[int(math.Round(ray-spread))]
	b := &s.Rays[int(math.Round(ray+spread))]
	along := b.End().Sub(a.End())
	length := along.Len()
	if a.Evidence != Echo || b.Evidence != Echo || length == 0 || length > 6*spread*math.Abs(s.Fan.Step)*distance {
		return on, normal, false
	}
	return a.End().Lerp(b.End(), 0.5), geom.Vec{X: -along.Y, Y: along.X}.Scale(1 / length), true
}
