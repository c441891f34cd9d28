package slam

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/perception/scan"
)

const (
	// A robot that has lost the thread is looked for where it can have driven, up to this distance, at any heading.
	slipReach = 2.0
	// It is there if this much more of the scan fits, and this share of what usually does.
	clearlyBetter, asUsual = 0.3, 0.85
	// The thread is lost if the scan and the latest view contradict each other by this much.
	torn = 0.11
	// There was none to lose if less than this share usually fitted, as in a crowd.
	leastThread = 0.3
	// carriedBy is the deviation of how far a robot that is not found there has been moved.
	carriedBy = 4.0
)

// speedEstimate knows how fast the robot drives.
type speedEstimate struct{ time, top float64 }

// reach takes in a step of the odometry, and returns a length far beyond what the robot has ever driven in its time.
func (p *speedEstimate) reach(step geom.Pose, time float64) float64 {
	const slack, leastTop = 0.15, 0.3
	length, seconds := step.Position().Len(), math.Abs(time-p.time)
	plausible := slack + 3*max(p.top, leastTop)*seconds
	p.time = time
	// The top speed rises quickly and falls slowly.
	speed := min(length, plausible) / max(seconds, 0.1)
	p.top += max(0.2*(speed-p.top), 0.002*(speed-p.top))
	return plausible
}

// follow moves the robot to where a scan fits the last few metres.
func (m *Mapper) follow(s *scan.Scan, step geom.Pose) {
	from, usual := m.robot, m.wheels.UsualFit()
	follow := m.wheels.Follow
	reach := m.speedEstimate.reach(step, s.Time)
	if step.Position().Len() > reach {
		follow = m.wheels.FollowJump
	}
	match := follow(&m.local, m.points, from, step)
	m.robot = match.Estimate
	if !m.wheels.Doubts(match) || usual < leastThread {
		return
	}
	contradiction := m.contradiction(s, match.Pose)
	if contradiction < torn/10 { // there is only much that is new, as beyond a door
		return
	}
	index := matching.NewIndex(near(m.local.Points(), from.Pose.Position(), searchRange))
	for _, peak := range index.Search(m.points, matching.Query{
		Centre: from.Pose, Radius: min(reach, slipReach), Turn: math.Pi, Least: 0.5, Rival: 0.85, Most: 4,
	}) {
		found := m.local.Refine(m.points, matching.Estimate{Pose: peak.Pose, Covariance: peakDoubt})
		better := found.Fit > max(match.Fit+clearlyBetter, asUsual*usual) && found.Fit*float64(len(m.points)) > leastShared
		// Any room is much like itself turned half round, so the greater the turn, the plainer the contradiction must be.
		called := contradiction > torn*math.Abs(geom.Wrap(found.Pose.Yaw-match.Pose.Yaw))/(math.Pi/2)
		if better && called && m.contradiction(s, found.Pose) < torn/2 {
			m.robot = found.Estimate
			return
		}
	}
	if contradiction < torn {
		return
	}
	// What follows is mapped on its own, until a closure says where it belongs.
	m.robot = from
	m.tears++
	m.finishSubmap()
	m.recent, m.suggested = nil, nil
	clear(m.viewed)
	m.begin(m.driven().Compose(matching.Estimate{Covariance: matching.Deviations(carriedBy, carriedBy, math.Pi/2)}))
}

// contradiction is the share that a scan from a pose and the latest view each see through of the other. What is seen
// through only one way counts for little, since a door that opens or someone who steps up to the lidar does that.
func (m *Mapper) contradiction(s *scan.Scan, robot geom.Pose) float64 {
	views := m.latest().views
	then, now := views[len(views)-1], newView(s, robot)
	gone, come := now.shareThrough(then), then.shareThrough(now)
	return min(gone, come) + max(gone, come)/4
}

// shareThrough is the share of another view's echoes that v sees through.
func (v *view) shareThrough(other *view) float64 {
	const fewest = 60
	through := 0
	for _, e := range other.echoes {
		if v.seesThrough(e.vec().Rotate(other.heading).Add(other.pose.Position())) {
			through++
		}
	}
	return float64(through) / float64(max(fewest, len(other.echoes)))
}
