package mission

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
	"modnav/pkg/site"
)

// errands are the goals that are given by the name of a place, a route or a dock.
type errands struct {
	out    bus.Publisher[msgs.Errand]
	latest msgs.Errand
}

// An errand is the client of such a goal.
type errand struct {
	*mission
	serial uint32
	route  site.Itinerary
}

func (m *mission) serveErrands() {
	m.errands.out = bus.Advertise(m.node, topics.Errand)
	bus.Subscribe(m.node, topics.GoalName, m.onGoalName)
	bus.Subscribe(m.node, topics.Site, func(s *site.Site) {
		bus.Copy(&m.settings.Site, s)
		m.publishErrand()
	})
	m.publishErrand()
}

func (m *mission) publishErrand() {
	m.errands.latest.Names = m.settings.GoalNames()
	m.errands.out.Publish(&m.errands.latest)
}

func (m *mission) onGoalName(message *msgs.String) {
	name := strings.TrimSpace(message.Data)
	e := &errand{mission: m, serial: m.errands.latest.Serial + 1}
	t := e.taskFor(name)
	t.client = e
	if m.paused {
		t.refusal = errors.New(pausedReason)
	}
	if m.task == nil || t.check(m.settings.Method) == nil { // a refusal leaves the present task, and its errand
		m.errands.latest = msgs.Errand{Serial: e.serial, Name: name, State: msgs.MissionActive}
	}
	m.begin(t)
	if m.task == t {
		e.report(t)
	}
}

func (e *errand) taskFor(name string) *task {
	route, found := e.settings.Site.Route(name)
	if _, dock := e.settings.Docks()[name]; !found && dock {
		e.route = site.Itinerary{Stops: []site.Stop{{Place: site.Place{Name: name}}}, Laps: 1}
		return e.dockTask(&msgs.DockRobotGoal{UseDockID: true, DockID: name, NavigateToStagingPose: true})
	}
	if !found {
		return &task{refusal: fmt.Errorf("the site has no place, route or dock %.100q; it has %.500q", name, strings.Join(e.settings.GoalNames(), ", "))}
	}
	e.route, e.route.Stops = route, slices.Clone(route.Stops)
	t := &task{lenient: true, laps: route.Laps - 1}
	for _, stop := range route.Stops {
		pose := msgs.PoseStamped{Pose: msgs.PoseOf(stop.Pose)}
		if !stop.HasYaw {
			pose.Pose.Orientation = msgs.Quaternion{}
		}
		t.poses = append(t.poses, pose)
		t.waits = append(t.waits, stop.Wait)
		t.names = append(t.names, stop.Name)
	}
	return t
}

func (e *errand) report(t *task) {
	if e.note(t) {
		e.publishErrand()
	}
}

func (e *errand) finish(t *task, o outcome) {
	if latest := &e.errands.latest; e.note(t) {
		latest.State = o.state()
		latest.Reason = o.reason
		latest.Wait = 0
		e.publishErrand()
	}
}

// note brings the latest errand up to date, and reports false if that is another one by now.
func (e *errand) note(t *task) bool {
	latest, stops := &e.errands.latest, e.route.Stops
	if latest.Serial != e.serial || len(stops) == 0 {
		return latest.Serial == e.serial
	}
	index := min(t.index, len(stops)-1)
	latest.Place, latest.Stop, latest.Stops = stops[index].Name, uint32(index+1), uint32(len(stops))
	latest.Lap, latest.Wait, latest.Misses = e.route.Laps-t.laps, 0, uint32(len(t.misses))
	if e.elapsed() < t.restUntil {
		latest.Wait = stops[index].Wait
	}
	if len(t.misses) > 0 {
		miss := t.misses[len(t.misses)-1]
		latest.Missed = stops[miss.index].Name + ": " + miss.reason
	}
	return true
}
