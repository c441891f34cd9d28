package flank

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	wallReach = 0.8 // farther echoes say little about the wall alongside

	// The walls that are tried: every slant, at every gap from the body.
	slants, slantStep = 81, 0.01
	gaps, gapStep     = 100, 0.001

	// Misfits are in variances. An echo that misses by more than outlier came from something else, and a wall that
	// fits worse than the best by less than plausible may be the true one.
	outlier, plausible = 12.0, 7.0

	leastNoise  = 0.005
	wallSpacing = 0.01
)

// A wall is a straight line in the robot's frame.
type wall struct {
	normal   geom.Vec // from the robot towards the wall
	distance float64  // from the robot's centre
}

func (w wall) from(point geom.Vec) float64 { return w.distance - w.normal.Dot(point) }

// seenFrom returns the wall in the frame of a pose.
func (w wall) seenFrom(pose geom.Pose) wall {
	return wall{normal: w.normal.Unrotate(geom.Unit(pose.Yaw)), distance: w.from(pose.Position())}
}

// echo is the range of the wall's nearest point in a ranger's cone, and +Inf if the cone looks away from it.
func (w wall) echo(s *scan.Scan) float64 { return w.from(s.Mount) * obliquity(s, w.normal) }

// obliquity is the range at which a ranger hears a wall, for each metre between them.
func obliquity(s *scan.Scan, normal geom.Vec) float64 {
	return 1 / max(0, math.Cos(max(0, math.Abs(normal.Unrotate(geom.Unit(s.Bearing)).Angle())-s.Cone/2)))
}

// measure fits a wall on one side to what the rangers have heard, and keeps it if the echoes bear it out.
func (f *Flank) measure(side float64) {
	f.noise = f.scatter()
	var (
		touching [slants]wall
		misfits  [slants][gaps]float64
	)
	middle, step := side*math.Pi/2, slantStep
	if f.setOff { // the slant is known already, and the odometry has followed the turn since
		middle, step = f.wallFrom(f.stand).normal.Angle(), slantStep/8
	}
	best, least := wall{}, math.Inf(1)
	for i := range touching {
		normal := geom.Unit(middle + float64(i-slants/2)*step)
		touching[i] = wall{normal: normal, distance: f.body.Extent(normal)}
		f.addMisfits(&misfits[i], touching[i])
		for gap, misfit := range misfits[i] {
			if misfit < least {
				best, least = touching[i].behind(gap), misfit
			}
		}
	}
	if !f.borneOut(best, side) {
		return
	}
	nearest := make([]wall, 0, slants)
	for i := range touching {
		for gap, misfit := range misfits[i] {
			if misfit < least+plausible {
				nearest = append(nearest, touching[i].behind(gap))
				break
			}
		}
	}
	f.wall, f.measured, f.Wall = best, f.stand, f.Wall[:0]
	for length, x := wallTrustFor+f.body.Reach(), -wallTrustFor-f.body.Reach(); x < length; x += wallSpacing {
		room := math.Inf(1)
		for _, w := range nearest {
			room = min(room, w.from(geom.Vec{X: x})/math.Abs(w.normal.Y))
		}
		f.Wall = append(f.Wall, f.stand.Apply(geom.Vec{X: x, Y: side * room}))
	}
}

func (w wall) behind(gap int) wall {
	return wall{normal: w.normal, distance: w.distance + float64(gap)*gapStep}
}

func (l *listener) hearsNear() bool { return l.echo < wallReach }

// addMisfits adds up how badly the echoes fit a wall at each gap.
func (f *Flank) addMisfits(misfits *[gaps]float64, touching wall) {
	for i := range f.rangers {
		if l := &f.rangers[i]; l.hearsNear() {
			slope := obliquity(l.Scan, touching.normal)
			for gap := range misfits {
				misfits[gap] += l.missBy(touching.behind(gap).from(l.Mount)*slope, f.noise)
			}
		}
	}
}

// missBy is the misfit between a ranger's median echo and the range expected.
func (l *listener) missBy(expected, noise float64) float64 {
	const medianVariance = math.Pi / 2 // over that of a mean
	miss := expected - l.echo
	if math.IsInf(l.echo, -1) {
		miss = max(0, expected-l.MinRange)
	}
	if misfit := miss * miss * float64(l.echoes) / (medianVariance * noise * noise); misfit < outlier {
		return misfit
	}
	return outlier
}

// borneOut reports whether a wall explains at least two rangers' echoes, among them all that face it.
func (f *Flank) borneOut(w wall, side float64) bool {
	explained := 0
	for i := range f.rangers {
		switch l := &f.rangers[i]; {
		case l.hearsNear() && l.missBy(w.echo(l.Scan), f.noise) < outlier:
			explained++
		case sideOf(l.Scan) == side:
			return false
		}
	}
	return explained >= 2
}

// scatter is the standard deviation of one reading, over all the rangers that hear something they can measure.
func (f *Flank) scatter() float64 {
	sum, count := 0.0, 0.0
	for i := range f.rangers {
		l := &f.rangers[i]
		for _, r := range l.readings {
			// Only the far half is sure not to have been cut off, or to be the echo of a passer-by.
			if miss := r - l.echo; geom.Finite(miss) && miss > 0 && miss < 0.1 {
				sum, count = sum+miss*miss, count+1
			}
		}
	}
	return max(leastNoise, math.Sqrt(sum/max(count, 1)))
}
