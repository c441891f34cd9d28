package matching

import (
	"math"

	"modnav/pkg/geom"
)

const (
	// memory is the number of steps over which the wheels' errors are averaged.
	memory = 50.0
	// calibrationLength is the distance over which their scale and their veer are.
	calibrationLength = 50.0
	// surprise is the squared Mahalanobis distance beyond which a step is a slip or a jump, and no lesson.
	surprise = 16.0
	// A match is doubted if its fit falls to this share of the usual. Another replaces it if better by this much.
	doubtedFit, betterFit = 0.85, 0.08
	// The wheels are overruled only for this many more points that fit, which is more than a passer-by gives.
	leastGain = 8.0
)

// Wheels measures what odometry is worth while the robot drives, from how its steps differ from those that scans show.
// It learns a scale and a veer, and the size of the errors that remain. The zero value trusts the wheels little.
type Wheels struct {
	// variance is that of a step's error ahead, sideways and in yaw, as a share of the first guess, less one.
	variance Vector
	// Of the distance that the scans could measure: its sum, and what they added to it, ahead and in yaw.
	driven, stretched, veered float64

	last     geom.Pose // the latest step, as matched
	usualFit float64
}

// firstGuess is the deviation of a step's errors before anything is known. Some of each grows with the other's
// motion, since a scan is never quite of the moment of its odometry.
func firstGuess(step geom.Pose) Vector {
	distance, turn := step.Position().Len(), math.Abs(step.Yaw)
	slide := 0.002 + 0.15*distance + 0.1*turn
	return Vector{slide, slide, 0.002 + 0.2*turn + 0.1*distance}
}

// Predict returns the motion that a step of the odometry stands for, in the frame of the robot before it.
func (w *Wheels) Predict(step geom.Pose) Estimate {
	const priorLength = 2.0
	scale := 1 + w.stretched/(w.driven+priorLength)
	veer := w.veered / (w.driven + priorLength)
	e := Estimate{Pose: geom.At(step.Position().Scale(scale), step.Yaw+veer*step.X)}
	for i, deviation := range firstGuess(step) {
		e.Covariance[i][i] = deviation * deviation * (1 + w.variance[i])
	}
	return e
}

// Follow returns where the robot is on a surface, given where it was, the odometry's step since, and a scan's points.
// If the scan contradicts the wheels, as when they slip, jump or report the wrong sign, it goes by the scan.
func (w *Wheels) Follow(s *Surface, points []Point, from Estimate, step geom.Pose) Match {
	motion := w.Predict(step)
	prior := from.Compose(motion)
	m := s.Refine(points, prior)
	if m.Fit < doubtedFit*w.usualFit || prior.Covariance.Inverse().Norm(Difference(m.Pose, prior.Pose)) > surprise/2 {
		m = w.reconsider(s, points, from, motion, m)
	}
	matched := from.Pose.Inverse().Compose(m.Pose)
	w.learn(step, motion, matched, m.Information.Through(Rotation(-from.Pose.Yaw)))
	w.last = matched
	w.usualFit += 0.2 * (m.Fit - w.usualFit)
	return m
}

// Doubts reports whether a match that Follow has just returned fits much worse than those before it.
func (w *Wheels) Doubts(m Match) bool { return m.Fit < 0.6*w.usualFit }

// reconsider tries the other things that the robot may have done, with little faith in any.
func (w *Wheels) reconsider(s *Surface, points []Point, from, motion Estimate, best Match) Match {
	loose := Deviations(0.1, 0.1, 0.1)
	backwards := geom.At(motion.Pose.Position().Scale(-1), motion.Pose.Yaw)
	least := leastGain / float64(max(1, len(points)))
	needed := best.Fit + least
	for i, step := range [...]geom.Pose{motion.Pose, w.last, backwards, {}} {
		m := s.Refine(points, from.Compose(Estimate{Pose: step, Covariance: loose}))
		if m.Fit > needed {
			best = m
		}
		if i == 0 || m.Fit > needed {
			needed = best.Fit + max(least, betterFit)
		}
	}
	return best
}

// learn compares a step with its match, in each direction as far as the scan could measure it.
func (w *Wheels) learn(step geom.Pose, motion Estimate, matched geom.Pose, information Matrix) {
	const leastShare, slightest = 0.01, 0.005
	if step.Position().Len()+math.Abs(step.Yaw) < slightest {
		return
	}
	miss, guess := Difference(matched, motion.Pose), firstGuess(step)
	unaided := information.Add(Deviations(1, 1, 1)).Inverse()
	var seen Vector
	for i := range miss {
		expected := motion.Covariance[i][i]
		seen[i] = expected / (expected + unaided[i][i])
		// A step of expectation maximisation: what the scan could not see stays as it was.
		square := min(miss[i]*miss[i], surprise*expected) + (1-seen[i])*expected
		share := 1 + w.variance[i]
		share += (square/(guess[i]*guess[i]) - share) / memory
		w.variance[i] = max(leastShare, share) - 1
	}
	distance := math.Abs(step.X)
	if miss[0]*miss[0] > surprise*guess[0]*guess[0] || miss[2]*miss[2] > surprise*guess[2]*guess[2] {
		return
	}
	sign, raw := math.Copysign(1, step.X), Difference(matched, step)
	kept := max(0, 1-seen[0]*distance/calibrationLength)
	w.driven = kept*w.driven + seen[0]*distance
	w.stretched = kept*w.stretched + sign*(seen[0]*(raw[0]-miss[0])+miss[0])
	w.veered = kept*w.veered + sign*seen[0]*raw[2]
}
