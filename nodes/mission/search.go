package mission

import (
	"cmp"
	"fmt"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/geom"
)

const (
	flicker     = 0.3 // a route lost for less than this is not missed
	lookTime    = 3.0 // for a second look to bring a route, or the pose to settle
	secondLooks = 4
	headway     = 1.0 // coming this much nearer than ever earns the second looks back
)

// lateLooks are the shares of its patience after which a waiting robot looks again. Sonar is slow to unsay an echo,
// and a way that was found shut elsewhere may be open by now.
var lateLooks = [...]float64{0.3, 0.6, 0.9}

// search follows the planner's answers. Only a planner that keeps saying "no route" ends a goal: without
// one the network carries on.
type search struct {
	patience float64

	cause    uint8
	place    geom.Vec
	reason   string
	failing  bool // no route reaches the goal
	stopped  bool // and none leads to where the robot is to wait
	everOpen bool

	since, answered float64
	looked          bool // since the route was lost
	looks           int
	lateLooks       int
	nearest         float64

	// A way that opens for a moment does not start the wait again. Moving on does.
	waited   float64
	waitedAt geom.Vec
}

func (s *search) note(now float64, r *msgs.Route, position geom.Vec) {
	if s.cause == msgs.CauseYielding { // which the planner does only a few times
		s.waited = 0
	} else if s.waiting() {
		s.waited += min(now-s.answered, nodes.PlannerPatience)
		s.waitedAt = position
	} else if !s.failing && position.Dist(s.waitedAt) > nodes.MovedOn {
		s.waited = 0
	}
	if !r.Whole() && !s.failing {
		s.since, s.looked = now, false
	}
	s.cause = r.Cause
	s.place = r.Place
	s.reason = r.Reason
	s.failing = !r.Whole()
	s.stopped = !r.Found
	s.everOpen = s.everOpen || r.Whole()
	s.answered = now
}

// waiting reports whether the robot stands for something that may go away.
func (s *search) waiting() bool { return s.stopped && msgs.MayClear(s.cause) }

// shutFor leaves out any wait before the way was last open.
func (s *search) shutFor() float64 { return min(s.waited, s.answered-s.since) }

func (s *search) judge(now, distance float64) verdict {
	if distance < s.nearest-headway {
		s.nearest = distance
		s.looks = 0
		s.lateLooks = 0
	}
	lost := s.answered - s.since
	switch {
	case !s.failing || now-s.since < flicker:
	case msgs.MapRulesOut(s.cause) && !s.everOpen:
		return verdict{giveUp: s.reason}
	case !s.looked && s.looks < secondLooks:
		s.looked, s.looks = true, s.looks+1
		return verdict{lookAgain: true}
	case !s.stopped || lost < lookTime:
	case !s.waiting():
		return verdict{giveUp: cmp.Or(s.reason, "there is no route to the goal")}
	case s.lateLooks < len(lateLooks) && s.waited >= lateLooks[s.lateLooks]*s.patience && s.patience > lookTime:
		s.lateLooks++
		return verdict{lookAgain: true}
	case s.waited >= s.patience:
		return verdict{giveUp: fmt.Sprintf("after waiting for %.0f s, %s", s.waited, s.reason)}
	}
	return verdict{}
}
