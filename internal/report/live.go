package report

import (
	"time"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
)

const (
	// The sensed cells go out whole, so that a viewer may miss any. The more there are, the less often.
	cellsPeriod, periodPerCell = 0.5, 1e-4
	scanInterval               = 0.13 // no more are shown
	liveEvents                 = 100
	// catchingUp is for how long a node that has slept hears of what happened earlier, and would give that the wrong time.
	catchingUp = 0.5
)

// Live feeds the page of a running robot.
type Live struct {
	*observer
	painter  painter
	post     func(part string, value any)
	started  time.Time
	framedAt float64
	cellsDue float64
}

// A frame is the part of the stream that the others lead up to.
type frame struct {
	Time       float64  `json:"time"`
	Stamp      int64    `json:"stamp"` // in Unix milliseconds, but never set back
	Behaviours []string `json:"behaviours"`
	Moment     moment   `json:"moment"`
	Reading    reading  `json:"reading"`
	Choice     choice   `json:"choice"`
}

// Follow listens on n. Post is given each part of the page when it has changed, and must not keep the value.
func Follow(n bus.Node, s *nodes.Settings, post func(part string, value any)) *Live {
	settings := *s
	settings.DepthTopics = nil // which are costly to read again, and show in the sensed cells
	l := &Live{observer: observe(n, &settings, false), post: post, started: time.Now()}
	l.suite.Interval = scanInterval
	post("setup", l.setup())
	n.OnTimeJump(func() { // as when the node wakes
		if l.now()-l.framedAt > catchingUp {
			l.deafUntil = l.now() + catchingUp
		}
		l.decided, l.perceived = false, perceived{}
		*l.cells.change() = cells{}
		l.route.change().Points = nil
	})
	return l
}

// Map is the latest, or nil. It is never changed.
func (l *Live) Map() *grid.Map { return l.floor.value }

// HasGoal reports whether the mission was at work when it was last heard.
func (l *Live) HasGoal() bool { return l.mission == msgs.MissionActive }

// Frame posts the present moment.
func (l *Live) Frame() {
	now := frame{Time: l.now(), Stamp: l.started.UnixMilli() + time.Since(l.started).Milliseconds(), Moment: l.moment(), Behaviours: l.behaviours}
	l.framedAt = now.Time
	now.Reading, _ = l.reading()
	now.Choice, _ = l.choice()
	if l.floor.changed {
		l.post("map", l.painter.floor(*l.floor.take()))
	}
	if l.zones.changed {
		zones, _ := l.painter.zones(l.zones.take())
		l.post("zones", zones)
	}
	if l.route.changed {
		l.post("route", l.takeRoute())
	}
	if l.cells.changed && now.Time >= l.cellsDue {
		present := l.cells.take().present()
		l.post("cells", pointsOf(present, 0))
		l.cellsDue = now.Time + cellsPeriod + periodPerCell*float64(len(present))
	}
	if l.events.changed {
		all := *l.events.take()
		l.post("events", all[max(0, len(all)-liveEvents):])
	}
	l.post("now", &now)
}
