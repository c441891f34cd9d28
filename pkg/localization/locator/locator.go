// Package locator finds a robot with a lidar on a saved map, and keeps its pose there. It needs no first pose.
//
// Lidar odometry carries the pose, and each scan is matched to the map. A pose that comes into doubt is put in a
// contest with every other place that fits what the robot has lately seen. Until one place beats all the rest the
// robot is lost, and the locator says where it should go to tell them apart. The same inputs give the same result.
package locator

import (
	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/planning/grid"
)

// State is what the pose is worth.
type State uint8

// The states.
const (
	// Unplaced: there is no pose at all.
	Unplaced State = iota
	// Located: the pose can be relied on.
	Located
	// Ambiguous: the pose fits, but so do others, or too little is in sight. It serves only to move by.
	Ambiguous
	// Unmatched: no place fits. The pose is the least bad.
	Unmatched
)

// A claim is why a pose that is in doubt should be believed.
type claim uint8

const (
	none     claim = iota
	severed        // it was right until the view changed all at once
	given          // someone said so, and the ranges have yet to agree
	shaken         // it was right, and then much of the view changed
	followed       // it has been confirmed, and tracked since
)

const (
	matchedPoints = 150
	// Scans in a row must go against a pose this often before it is put to a contest.
	patience = 3
	// A contest is held again after this much driving; a radian of turning counts as a metre.
	contestEvery = 1.0
	// A severed pose is tried again for this far, in case the lidar was only covered.
	severedFor = 3.0
	// A pose that has been followed smoothly for this far is kept while it is plausible, even if another place fits
	// better. Furniture is moved more often than a robot is, unnoticed.
	probation = 10.0
	// A match that moves the pose further than this, as a squared Mahalanobis distance, has fitted some other surface.
	gate = 12.0
)

var (
	// mapError is how far a good map's walls are from where a lidar sees them.
	mapError = matching.Deviations(0.05, 0.05, 0.02)
	// leastDoubt is that of any pose that is given.
	leastDoubt = matching.Deviations(0.2, 0.2, 0.08)
)

// Scan is what the robot's lidars see at one moment, in its own frame. The zero value is empty.
type Scan struct {
	points []matching.Point
	from   []geom.Vec // the sensor that saw each point
}

// Reset empties the scan, and keeps its memory.
func (s *Scan) Reset() { s.points, s.from = s.points[:0], s.from[:0] }

// Add takes in one lidar's echoes, in the order of its beams.
func (s *Scan) Add(echoes []geom.Vec, sensor geom.Vec) {
	s.points = matching.Outline(s.points, echoes, sensor)
	for len(s.from) < len(s.points) {
		s.from = append(s.from, sensor)
	}
}

// Locator is the estimate for one robot on one map.
type Locator struct {
	mapCache *mapCache
	odometry odometry
	sample   []matching.Point

	state  State
	belief matching.Estimate
	claim  claim
	former matching.Estimate // the pose that the claim is for, while the robot is lost
	rival  *geom.Pose        // the map's pose on itself that takes the belief to its best rival

	views    views
	troubled int     // scans
	wait     float64 // driving until the next contest
	unslid   float64 // driving since shifts were last tried
	proven   float64 // driving since the pose was last in doubt
	astray   float64 // driving since the robot was last located
}

// New returns a locator for a map.
func New(m *grid.Map) *Locator { return &Locator{mapCache: &mapCache{cells: m}} }

// Suggest gives the pose at which the odometry read as given. It holds until a scan goes against it.
func (l *Locator) Suggest(pose matching.Estimate, odometry geom.Pose) {
	l.Forget()
	pose.Covariance = pose.Covariance.Add(leastDoubt)
	l.state = Located
	l.belief = pose
	l.claim = given
	l.odometry.restart(odometry)
}

// Forget drops the pose, so that the next scan searches the whole map.
func (l *Locator) Forget() {
	l.state = Unplaced
	l.claim = none
	l.rival = nil
	l.views = nil
	l.troubled = 0
	l.wait = 0
	l.astray = 0
	l.odometry.started = false
}

// State is what the pose is worth.
func (l *Locator) State() State { return l.state }

// Estimate is the robot's pose on the map at the latest scan. Its covariance holds only if it is Located.
func (l *Locator) Estimate() matching.Estimate {
	cell := l.mapCache.cells.Resolution / 3
	return matching.Estimate{Pose: l.belief.Pose, Covariance: l.belief.Covariance.Add(matching.Deviations(cell, cell, 0.005))}
}

// Correction is the pose of the odometry's frame on the map.
func (l *Locator) Correction() geom.Pose { return l.belief.Pose.Compose(l.odometry.wheelsAt.Inverse()) }

// Awaits reports whether the next scan is wanted at once, to find a pose or to check one that has been given.
func (l *Locator) Awaits() bool { return l.wait <= 0 && (l.state == Unplaced || l.claim == given) }

// Astray is how far the robot has driven since it was last located.
func (l *Locator) Astray() float64 { return l.astray }

// Changed reports whether a robot that stands still has something new to see, as when it has been carried.
func (l *Locator) Changed(s *Scan) bool {
	l.sample = matching.Sample(l.sample[:0], s.points, matchedPoints)
	return l.Awaits() || l.troubled > 0 || l.odometry.changed(l.sample, len(s.points))
}

// Add takes in a scan that was made where the odometry read as given.
func (l *Locator) Add(s *Scan, odometry geom.Pose) {
	l.sample = matching.Sample(l.sample[:0], s.points, matchedPoints)
	step, how := l.odometry.follow(s.points, l.sample, odometry)
	l.move(step)
	switch {
	case how == broken:
		l.sever()
	case how == jolted && l.claim == followed:
		l.claim, l.wait = shaken, 0
	case how == jolted:
		l.wait = 0
	}
	if l.state != Unplaced {
		l.match()
	}
	if l.state == Located && l.claim == followed {
		l.slide(s)
		l.watch(s)
		if l.troubled < patience {
			return
		}
		l.views = nil
	}
	l.views.add(s, l.odometry.pose)
	if l.wait <= 0 {
		l.hold(l.views.merged(l.odometry.pose))
		l.troubled, l.wait = 0, contestEvery
	}
}

func (l *Locator) move(step matching.Estimate) {
	l.belief = l.belief.Compose(step)
	l.wait -= stride(step.Pose)
	l.unslid += stride(step.Pose)
	if l.state == Located {
		l.proven += step.Pose.Position().Len()
		return
	}
	l.former = l.former.Compose(step)
	l.astray += step.Pose.Position().Len()
	if l.astray > severedFor {
		l.claim = none
	}
}

// sever takes the robot to have been carried, or its odometry to have jumped.
func (l *Locator) sever() {
	if l.state == Located {
		l.former, l.claim = l.belief, severed
	}
	l.state = Unplaced
	l.views = nil
	l.wait = 0
	l.astray = 0
}

func (l *Locator) match() {
	fitted := l.mapCache.refine(l.belief.Pose, l.sample, l.belief)
	if l.belief.Disagreement(matching.Estimate{Pose: fitted.Pose, Covariance: mapError}) > gate {
		return
	}
	l.belief = fitted
	if l.state == Located {
		l.mapCache.learnDepth(fitted.Pose)
	}
}

// watch counts the scans in a row that go against the pose.
func (l *Locator) watch(s *Scan) {
	if l.wait <= 0 && l.mapCache.tally(s, l.belief.Pose, matchedPoints).amiss() {
		l.troubled++
	} else {
		l.troubled = 0
	}
}
