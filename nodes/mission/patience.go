package mission

import (
	"fmt"
	"math"

	"modnav/nodes"
	"modnav/pkg/geom"
)

// A verdict is what to do about a drive that may be failing. The zero value is to carry on.
type verdict struct {
	lookAgain bool
	giveUp    string // the reason
}

const (
	longestStand  = 20.0
	longestRound  = 60.0 // on old ground, beyond the time that retracing all of it would take
	patchSize     = 0.5
	slowManoeuvre = 2.5 // seconds
)

// progressChecker notices a robot that stays in one place or only goes over old ground. Distance to the goal plays
// no part, since the way out of a dead end leads away from it.
type progressChecker struct {
	stand     float64 // the longest time in one place
	stride    float64 // a move that counts as leaving a place
	patchTime float64 // to cross a patch at a crawl
	judged    float64
	place     geom.Pose
	lever     float64 // makes a move of a turn, since a long body is slow to come round
	visited   map[[2]int32]struct{}
	standing  timeout
	circling  timeout
}

func newProgressChecker(now float64, start geom.Pose, s *nodes.Settings) progressChecker {
	r, stand := &s.Robot, longestStand
	if s.Method == nodes.MNN {
		stand += float64(s.Papers.MNN.Patience) * slowManoeuvre // it finds a trap only by cycling in it
	}
	return progressChecker{
		stand:  stand,
		stride: min(0.4, 2*r.MaxSpeed), patchTime: patchSize / (0.3 * r.MaxSpeed),
		judged: now, place: start, lever: r.Footprint.Reach() / 2, visited: map[[2]int32]struct{}{},
		standing: timeout{since: now}, circling: timeout{since: now},
	}
}

// judge does not count time that is spent waiting.
func (p *progressChecker) judge(now float64, pose geom.Pose, waiting bool) verdict {
	if waiting {
		p.standing.since += now - p.judged
		p.circling.since += now - p.judged
	}
	p.judged = now
	position := pose.Position()
	if position.Dist(p.place.Position())+p.lever*math.Abs(geom.Wrap(pose.Yaw-p.place.Yaw)) > p.stride {
		p.place, p.standing = pose, timeout{since: now}
	}
	patch := [2]int32{int32(math.Floor(position.X / patchSize)), int32(math.Floor(position.Y / patchSize))}
	if _, old := p.visited[patch]; !old {
		p.visited[patch], p.circling = struct{}{}, timeout{since: now}
	}
	round := longestRound + float64(len(p.visited))*p.patchTime
	switch {
	case now-p.standing.since > p.stand:
		return verdict{giveUp: fmt.Sprintf("the robot has made no progress for %.0f s", p.stand)}
	case now-p.circling.since > round:
		return verdict{giveUp: fmt.Sprintf("the robot has only gone over old ground for %.0f s", round)}
	default:
		return verdict{lookAgain: p.standing.halfway(now, p.stand) || p.circling.halfway(now, round)}
	}
}

type timeout struct {
	since  float64
	warned bool
}

// halfway reports, once, that half of the time is up.
func (t *timeout) halfway(now, length float64) bool {
	due := !t.warned && now-t.since > length/2
	t.warned = t.warned || due
	return due
}
