package slam

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/perception/scan"
)

const (
	// A robot that has lost the thread is looked for where it can have driven, up to this distance.
	slipReach = 2.0
	// And at the headings that it can have turned to. Any room is much like itself turned half round.
	turnSlack, fastestTurn = 0.5, 4.0
	// It is there if this much more of the scan fits, and this share of what usually does.
	clearlyBetter, asUsual = 0.3, 0.85
	// A scan is in doubt if this much less of it fits than is usual.
	leastLoss = 0.15
	// The thread is lost if that loss, times the contradiction, comes to this. A door or a person brings either alone.
	torn = 0.8
	// A pose that is found again has less contradiction than this.
	strayCells = 1.0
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
	turn := min(math.Pi, turnSlack+fastestTurn*math.Abs(s.Time-m.speedEstimate.time))
	reach := m.speedEstimate.reach(step, s.Time)
	if step.Position().Len() > reach {
		follow = m.wheels.FollowJump
	}
	match := follow(&m.local, m.points, from, step)
	m.robot = match.Estimate
	loss := usual - match.Fit
	if loss < leastLoss {
		return
	}
	rift := loss * m.contradiction(s, match.Pose)
	if rift < torn/10 { // there is only much that is new, as beyond a door
		return
	}
	index := matching.NewIndex(near(m.local.Points(), from.Pose.Position(), searchRange))
	for _, peak := range index.Search(m.points, matching.Query{
		Centre: from.Pose, Radius: min(reach, slipReach), Turn: turn, Least: 0.5, Rival: 0.85, Most: 4,
	}) {
		found := m.local.Refine(m.points, matching.Estimate{Pose: peak.Pose, Covariance: peakDoubt})
		better := found.Fit > max(match.Fit+clearlyBetter, asUsual*usual) && found.Fit*float64(len(m.points)) > leastShared
		if better && m.contradiction(s, found.Pose) < strayCells {
			m.robot = found.Estimate
			return
		}
	}
	if rift < torn {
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

// contradiction is how much a scan from a pose and its lidar's latest view each see through of the other. What is seen
// through only one way counts for little, since a door that opens or shuts does that. Another lidar's view would not do:
// at another height it shows other things.
func (m *Mapper) contradiction(s *scan.Scan, robot geom.Pose) float64 {
	last, known := m.viewed[s.Mount]
	if !known {
		return 0
	}
	moved := last.from.Pose().Inverse().Compose(m.latest().Pose).Compose(robot)
	gone := m.seenThrough(newView(s, moved), last.outline, geom.Pose{})
	come := m.seenThrough(last.view, m.outline, last.from.pose.Compose(moved))
	return min(gone, come) + max(gone, come)/5
}

// seenThrough adds up the squares in which a view sees through an outline, each by the worth of what was there.
// Counting the points would make much of what is near, and nothing of what tells two corridors apart.
func (m *Mapper) seenThrough(v *view, outline []matching.Point, frame geom.Pose) (sum float64) {
	cells, heading := map[[2]int]float64{}, geom.Unit(frame.Yaw)
	for thing, large := range things(outline) {
		worth := m.small.worth(large)
		for _, p := range thing {
			at := p.Placed(frame.Position(), heading).At
			if cell := coverageCellOf(at); worth > cells[cell] && v.seesThrough(at) {
				sum += worth - cells[cell]
				cells[cell] = worth
			}
		}
	}
	return sum
}
