package localizer

import (
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/localization/locator"
)

const (
	// A lost robot drives no further than this to tell places apart, and less where none fits.
	longestSearch, longestUnmatched = 60.0, 5.0
	// A lookout is left for the next when the robot is this near, or has got nowhere for this long.
	nearLookout, stalledAfter = 0.7, 6.0
	trailStep                 = 0.5

	ambiguous = "the robot is lost: what it sees fits more than one place on the map"
	unmatched = "the robot is lost: its ranges fit nowhere on the map"
	lookingOn = "; with a goal it moves carefully until it knows"
	needsPose = "; give its pose on initialpose"
)

// A search is where a lost robot has looked, and where it should next. Its places are in the odometry's frame.
type search struct {
	driving bool // the robot has a goal
	zoned   bool // by a site that has come since the start
	tried   []geom.Vec
	last    geom.Vec // where it last got somewhere
	since   float64
}

// reportSearch publishes the locator's state, if that has changed.
func (l *localizer) reportSearch(position geom.Vec, relocated bool) {
	status := msgs.LocalizerStatus{Relocations: l.status.Relocations}
	if relocated {
		status.Relocations++
	}
	if l.lidar.State() == locator.Located {
		l.search.tried = l.search.tried[:0]
	} else {
		l.chooseLookout(&status, l.status.Searching && !relocated && position.Dist(l.status.Lookout) > nearLookout)
	}
	status.Header = l.status.Header
	if status != l.status {
		l.report(status)
	}
}

func (l *localizer) chooseLookout(status *msgs.LocalizerStatus, keep bool) {
	cause, longest := ambiguous, longestSearch
	if l.lidar.State() == locator.Unmatched {
		cause, longest = unmatched, longestUnmatched
	}
	switch {
	case l.settings.Zoned || l.search.zoned: // a robot that does not know where it is cannot keep to them
		cause += ", and it may not search among zones"
	case l.lidar.Astray() > longest:
	case keep:
		status.Lookout, status.Searching = l.status.Lookout, true
	default:
		tried := make([]geom.Vec, len(l.search.tried))
		for i, place := range l.search.tried {
			tried[i] = l.best.Apply(place)
		}
		status.Lookout, status.Searching = l.lidar.Lookout(l.settings.Robot.Footprint.HalfWidth(), tried)
		l.search.since = l.node.Steady()
	}
	status.Lost, status.Reason = true, cause+needsPose
	if status.Searching {
		status.Reason = cause + lookingOn
	}
}

// steer notes where a searching robot has been, and gives it another lookout if it cannot get to this one.
func (l *localizer) steer(odometry geom.Pose) {
	s, now := &l.search, l.node.Steady()
	switch position := odometry.Position(); {
	case !l.status.Searching:
	case position.Dist(s.last) > trailStep:
		s.tried = append(s.tried, position)
		s.last = position
		s.since = now
	case !s.driving:
		s.since = now
	case now-s.since > stalledAfter:
		s.tried = append(s.tried, l.best.Local(l.status.Lookout))
		status := msgs.LocalizerStatus{Relocations: l.status.Relocations}
		l.chooseLookout(&status, false)
		l.report(status)
	}
}
