package matching

import (
	"math"

	"modnav/pkg/geom"
)

const (
	// memory is the number of steps over which the wheels' errors are averaged.
	memory = 50.0
	// calibrationLength is the distance over which their steady errors are, and no step counts for more than
	// longestLesson of it.
	calibrationLength, longestLesson = 50.0, 0.3
	// surprise is the squared Mahalanobis distance beyond which a step is a slip or a jump, and no lesson.
	surprise = 16.0
	// A match is doubted if its fit falls to this share of the usual. Another replaces it if better by this much.
	doubtedFit, betterFit = 0.85, 0.08
	// The wheels are overruled only for this many more points that fit, which is more than a passer-by gives.
	leastGain = 8.0
	// And only by a match of this share of the scan. Some turn or other fits less of any new view by chance.
	leastFit = 0.35
	// A fit finds a turn of about half this by itself.
	missedTurn = 0.18
)

// unsure is the doubt in a step that the wheels do not vouch for.
var unsure = Deviations(0.1, 0.1, 0.1)

// Wheels measures what odometry is worth while the robot drives, from how its steps differ from those that scans show.
// It learns the scales of driving and of turning, a veer and the slant of a lidar that is mounted askew, and then the
// size of the errors that remain. The zero value trusts the wheels little.
type Wheels struct {
	// variance is that of a step's error ahead, sideways and in yaw, as a share of the first guess, less one.
	variance Vector
	// Of the distance that the scans could measure: its sum, and what they added to it, in each direction.
	driven float64
	added  Vector
	// Likewise of the turning.
	turned, addedTurn float64

	last        geom.Pose // the latest step, as matched
	usualMisfit float64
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
	const priorLength = 5.0
	share := step.X / (w.driven + priorLength)
	e := Estimate{Pose: Vector{share * w.added[0], share * w.added[1], share*w.added[2] + w.overturn(step)}.Added(step)}
	for i, deviation := range firstGuess(step) {
		e.Covariance[i][i] = deviation * deviation * (1 + w.variance[i])
	}
	return e
}

// overturn is how much farther the robot turns in a step than the wheels say.
func (w *Wheels) overturn(step geom.Pose) float64 {
	const priorTurn = 1.0
	return step.Yaw * w.addedTurn / (w.turned + priorTurn)
}

// Follow returns where the robot is on a surface, given where it was, the odometry's step since, and a scan's points.
// If the scan contradicts the wheels, as when they slip, jump or report the wrong sign, it goes by the scan.
func (w *Wheels) Follow(s *Surface, points []Point, from Estimate, step geom.Pose) Match {
	motion := w.Predict(step)
	prior := from.Compose(motion)
	m := s.Refine(points, prior)
	if m.Fit < doubtedFit*w.UsualFit() || prior.Covariance.Inverse().Norm(Difference(m.Pose, prior.Pose)) > surprise/2 {
		m = w.reconsider(s, points, from, motion, m)
	}
	matched := from.Pose.Inverse().Compose(m.Pose)
	w.learn(step, motion, matched, m.Information.Through(Rotation(-from.Pose.Yaw)))
	w.last = matched
	w.usualMisfit += 0.2 * (w.UsualFit() - m.Fit)
	return m
}

// UsualFit is the mean Fit of the last few matches. The first is expected to fit fully.
func (w *Wheels) UsualFit() float64 { return 1 - w.usualMisfit }

// FollowJump is Follow for a step that is longer than the robot can have driven. The robot is taken to have gone on as
// before, unless the scan shows otherwise. Where the scan is blind, the doubt is as large as the jump.
func (w *Wheels) FollowJump(s *Surface, points []Point, from Estimate, step geom.Pose) Match {
	jump := Difference(step, w.last)
	doubt := Matrix{{jump[0] / 2}, {jump[1] / 2}}
	motion := Estimate{Pose: w.last, Covariance: doubt.Mul(doubt.Transpose()).Add(unsure)}
	return overrule(s, points, from, s.Refine(points, from.Compose(motion)), step, geom.Pose{})
}

// reconsider tries the other things that the robot may have done, with little faith in any.
func (w *Wheels) reconsider(s *Surface, points []Point, from, motion Estimate, best Match) Match {
	freed := s.Refine(points, from.Compose(Estimate{Pose: motion.Pose, Covariance: motion.Covariance.Add(unsure)}))
	if freed.Fit > best.Fit && freed.excludes(best.Pose) {
		best = freed
	}
	backwards := geom.At(motion.Pose.Position().Scale(-1), motion.Pose.Yaw)
	best = overrule(s, points, from, best, w.last, backwards, geom.Pose{})
	for turn := missedTurn; turn < 2.5*missedTurn && best.Fit < doubtedFit*w.UsualFit(); turn += missedTurn {
		best = overrule(s, points, from, best, Vector{2: turn}.Added(motion.Pose), Vector{2: -turn}.Added(motion.Pose))
	}
	return best
}

// overrule returns the match from one of some steps that is clearly better than the best so far, or else that.
func overrule(s *Surface, points []Point, from Estimate, best Match, steps ...geom.Pose) Match {
	gain := max(betterFit, leastGain/float64(max(1, len(points))))
	for _, step := range steps {
		m := s.Refine(points, from.Compose(Estimate{Pose: step, Covariance: unsure}))
		if m.Fit > max(best.Fit+gain, leastFit) && m.excludes(best.Pose) {
			best = m
		}
	}
	return best
}

// excludes reports whether the points themselves tell a match from another pose. A better fit alone does not: along a
// bare corridor, standing still always fits best, since nothing new comes into view.
func (m *Match) excludes(other geom.Pose) bool {
	// Beyond its reach a match says no more than at it.
	apart := Difference(m.Pose, other)
	share := min(1, 0.1/math.Hypot(apart[0], apart[1]))
	return m.Information.Norm(Vector{share * apart[0], share * apart[1], apart[2]}) > surprise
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
	// A long step may be a jump that the scan could not see, and counts for no more than a usual one.
	weight := min(1, longestLesson/distance)
	sign, raw := math.Copysign(weight, step.X), Difference(matched, step)
	kept := 1 - weight*seen[0]*distance/calibrationLength
	w.driven = kept*w.driven + weight*seen[0]*distance
	raw[0] += miss[0]/seen[0] - miss[0] // as the scan alone would have had it
	raw[2] -= w.overturn(step)
	for i := range raw {
		w.added[i] = kept*w.added[i] + sign*seen[0]*raw[i]
	}
	w.learnTurn(step, miss[2], seen[2])
}

// learnTurn takes in by how much a match turned farther than was predicted, and the share of that which the scan could see.
func (w *Wheels) learnTurn(step geom.Pose, miss, seen float64) {
	const plainTurn = 0.1 // a smaller one may be mostly noise
	sign := geom.Clamp(step.Yaw/plainTurn, -1, 1)
	turn := seen * sign * step.Yaw
	kept := 1 - turn/calibrationLength
	w.addedTurn = kept*w.addedTurn + sign*(miss+seen*w.overturn(step))
	w.turned = kept*w.turned + turn
}
