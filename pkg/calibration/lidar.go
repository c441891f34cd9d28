package calibration

import (
	"fmt"
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/perception/scan"
)

const (
	// Two scans are matched after this much motion: little while the mounting is in doubt, so that any guess is near.
	shortStride, longStride = 0.15, 0.4
	// They are too far apart after this much, or this long.
	longestStride, longestPair = 1.2, 10.0

	fewestPoints, trialPoints, matchedPoints = 15, 50, 200
	leastFit, goodFit                        = 0.4, 0.6
)

// anyMotion leaves a match to the scans alone.
var anyMotion = matching.Deviations(0.3, 0.3, 0.1)

// A moment is what is known of the robot when a scan was taken.
type moment struct {
	time     float64
	base     geom.Pose
	velocity geom.Velocity
	clock    float64 // how far the lidar's clock was taken to be ahead of the odometry's
}

// Lidar measures a lidar's mounting, its clock and the odometry's scale, from the motion that its scans show.
type Lidar struct {
	handEye
	Frame string

	from    moment
	started bool
	surface matching.Surface // of the scan at from, in the lidar's own frame

	echoes          []geom.Vec
	outline, sample []matching.Point
}

// NewLidar returns one for a lidar whose scans are placed by the given mount. It keeps up to capacity pairs of them.
func NewLidar(frame string, given Mount, capacity int) *Lidar {
	l := &Lidar{Frame: frame}
	l.handEye.start(given, capacity)
	return l
}

// Rest forgets the latest scan, so that the next begins a pair.
func (l *Lidar) Rest() { l.started = false }

// Add takes in a scan, and reports whether it was far enough from the last to be matched. Clock is how far the lidar's
// was taken to be ahead of the odometry's when the scan was placed.
func (l *Lidar) Add(s *scan.Scan, odometry scan.Odometry, clock float64) (matched bool) {
	step, wanted := l.from.base.Inverse().Compose(s.Base), shortStride
	if l.settled() {
		wanted = longStride
	}
	elapsed := s.Time - l.from.time
	paired := l.started && elapsed > 0 && elapsed < longestPair && stride(step) < longestStride
	if paired && stride(step) < wanted {
		return false
	}
	const half = 0.04
	about := odometry.PoseAt(s.Time - half).Inverse().Compose(odometry.PoseAt(s.Time + half))
	now := moment{s.Time, s.Base, geom.Velocity{Speed: about.X, Side: about.Y, TurnRate: about.Yaw}.Scale(1 / (2 * half)), clock}
	l.echoes = s.Echoes(l.echoes[:0])
	heading := geom.Unit(l.Given.Yaw)
	for i, echo := range l.echoes {
		l.echoes[i] = echo.Sub(l.Given.Position()).Unrotate(heading)
	}
	l.outline = matching.Outline(l.outline[:0], l.echoes, geom.Vec{})
	if paired && min(len(l.outline), len(l.surface.Points())) >= fewestPoints {
		l.match(pair{from: l.from, to: now, wheels: step})
	}
	l.from, l.started = now, true
	l.surface.Reset()
	l.surface.Add(l.outline, geom.Pose{})
	return paired
}

// match finds how the lidar has moved. Unless the mounting is known, that may be any way, and mirrored.
func (l *Lidar) match(p pair) {
	refine := func(guess geom.Pose) matching.Match {
		return l.surface.Refine(l.sample, matching.Estimate{Pose: guess, Covariance: anyMotion})
	}
	expected := l.expect(&p, &l.x)
	l.sample = matching.Sample(l.sample[:0], l.outline, trialPoints)
	best := refine(expected)
	if !l.settled() || best.Fit < goodFit {
		const clearlyBetter, plainTurn = 0.04, 0.02
		back := expected.Position().Scale(-1)
		for i, guess := range [...]geom.Pose{
			geom.At(back, expected.Yaw), geom.At(geom.Vec{}, expected.Yaw),
			geom.At(expected.Position(), -expected.Yaw), geom.At(back, -expected.Yaw),
		} {
			if i >= 2 && math.Abs(expected.Yaw) < plainTurn {
				break
			}
			if m := refine(guess); m.Fit > best.Fit+clearlyBetter {
				best = m
			}
		}
	}
	l.sample = matching.Sample(l.sample[:0], l.outline, matchedPoints)
	best = refine(best.Pose)
	// Wheels that turn under a lidar that stands still are slipping, which says nothing of either.
	const slipping = 0.2
	if best.Fit > leastFit && stride(best.Pose) > slipping*stride(expected) {
		l.add(p, &best)
	}
}

// ScaleFindings appends an odometry that is further out than a robot file's drift allows.
func (l *Lidar) ScaleFindings(list []Finding, drift float64) []Finding {
	const leastTolerance, fewest = 0.015, 12 // pairs
	distance, turn := l.Scales()
	for _, scale := range [...]struct {
		Measure
		what, cause string
	}{{distance, "distances", "the wheels' size"}, {turn, "turns", "the wheels' spacing"}} {
		// The drift is two deviations of a scale.
		if len(l.pairs) >= fewest && scale.Less(1).Beyond(max(leastTolerance, 1.25*drift)) {
			list = append(list, Finding{
				Key:    "odometry_drift",
				Text:   fmt.Sprintf("the odometry's %s are %.3f times what %s shows, though odometry_drift is %g", scale.what, scale.Value, l.Frame, drift),
				Lines:  []string{fmt.Sprintf("odometry_drift: %.2f", min(0.5, math.Abs(scale.Value-1)+0.005))},
				Remedy: "correct " + scale.cause + " in the base's driver",
			})
		}
	}
	return list
}
