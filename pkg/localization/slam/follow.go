package slam

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/perception/scan"
)

const (
	// A robot that has lost the thread is looked for within this distance, at any heading.
	slipReach = 2.0
	// The thread is lost if the scan and the latest view each see through this share of the other.
	torn = 0.25
	// carriedBy is the deviation of how far a robot that is not found there has been moved.
	carriedBy = 4.0
)

// follow moves the robot to where a scan fits the last few metres.
func (m *Mapper) follow(s *scan.Scan, step geom.Pose) {
	from := m.robot
	match := m.wheels.Follow(&m.local, m.points, from, step)
	m.robot = match.Estimate
	if !m.wheels.Doubts(match) || !m.contradicts(s, match.Pose) {
		return
	}
	index := matching.NewIndex(near(m.local.Points(), from.Pose.Position(), searchRange))
	for _, peak := range index.Search(m.points, matching.Query{
		Centre: from.Pose, Radius: slipReach, Turn: math.Pi, Least: 0.5, Rival: 0.85, Most: 4,
	}) {
		found := m.local.Refine(m.points, matching.Estimate{Pose: peak.Pose, Covariance: peakDoubt})
		if !m.wheels.Doubts(found) && !m.contradicts(s, found.Pose) {
			m.robot = found.Estimate
			return
		}
	}
	// What follows is mapped on its own, until a closure says where it belongs.
	m.robot = from
	m.finishSubmap()
	m.recent, m.suggested = nil, nil
	clear(m.viewed)
	m.begin(m.driven().Compose(matching.Estimate{Covariance: matching.Deviations(carriedBy, carriedBy, math.Pi/2)}))
}

// contradicts reports whether a scan from a pose cannot be of the place that the latest view shows. It must be so both
// ways: a door that opens, or someone who steps up to the lidar, does it only one way.
func (m *Mapper) contradicts(s *scan.Scan, robot geom.Pose) bool {
	views := m.latest().views
	then, now := views[len(views)-1], newView(s, robot)
	return min(now.shareThrough(then), then.shareThrough(now)) > torn
}

// shareThrough is the share of another view's echoes that v sees through.
func (v *view) shareThrough(other *view) float64 {
	const fewest = 30
	through := 0
	for _, e := range other.echoes {
		if v.seesThrough(e.vec().Rotate(other.heading).Add(other.pose.Position())) {
			through++
		}
	}
	return float64(through) / float64(max(fewest, len(other.echoes)))
}
