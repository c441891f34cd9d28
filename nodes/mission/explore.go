package mission

import (
	"fmt"
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/explore"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
)

// A MapSaver saves a map in place of the one that it was given before, and returns the file's name.
type MapSaver func(*grid.Map) (string, error)

const (
	// lidarWait is how long a robot that has odometry may go without a map. A lidar must spin up first.
	lidarWait = 20.0
	// The floor counts as mapped once the robot has stood this long, and longer for a large map, which comes less often.
	mapWait, mapWaitPerCell = 2.5, 2e-6
	// The planner forgets what the robot left long ago, so it is led along the map by places this far apart.
	leadSpacing, leadTolerance = 6.0, 1.0
	// frontierPatience is the wait for a shut way, while there is more to do elsewhere.
	frontierPatience = 4.0
	// mostStalls is how many trips in a row may end with a robot that cannot move.
	mostStalls = 3
)

// An exploration is the part of a task that picks its own goals, until the floor is mapped and the robot is back.
type exploration struct {
	keep     MapSaver // may be nil
	explorer *explore.Explorer
	home     geom.Pose
	chart    *grid.Map // the latest
	located  float64   // since when the robot's pose is known

	trip     *explore.Trip // nil on the way home
	leads    []geom.Vec    // the places still to pass
	standing bool          // no frontier is left, unless a fresher map shows one
	until    float64
	back     bool // the last trip was the one home
	stalls   int
	missed   []*explore.Trip
	notes    string // what was left unmapped
}

// seeksFrontier is false on the way home, and for a task that does not explore.
func (x *exploration) seeksFrontier() bool { return x != nil && x.trip != nil }

// beginExploring is called once, when the node starts.
func (m *mission) beginExploring(keep MapSaver) {
	t := &task{client: noClient{}, exploration: &exploration{keep: keep}}
	bus.Subscribe(m.node, topics.Map, func(message *msgs.OccupancyGrid) {
		if m.task == t {
			m.onMap(message)
		}
	})
	m.task, m.status.State = t, msgs.MissionActive
}

func (m *mission) onMap(message *msgs.OccupancyGrid) {
	x := m.task.exploration
	chart, err := message.Map()
	if err != nil {
		m.node.Log().Warn("the map is not used: " + err.Error())
		return
	}
	chart.MakeTrinary()
	x.chart = chart
	if m.goal.Active && x.trip != nil && !x.trip.Open(chart) {
		m.chooseTrip()
	}
}

// watchExpedition is the tick of an exploring robot that is not driving.
func (m *mission) watchExpedition() {
	x, now := m.task.exploration, m.elapsed()
	switch {
	case x.explorer != nil:
		if now >= x.until {
			m.chooseTrip()
		}
	case !m.locate():
		x.located, m.status.Warning = now, "waiting to explore, since "+m.unlocated()
	case x.chart == nil && now-x.located > lidarWait:
		m.end(outcome{cause: invalid, reason: fmt.Sprintf("exploring needs a lidar, and %s has made no map from %s in %g s",
			m.settings.Robot.Name, strings.Join(m.settings.ScanTopics, " or "), lidarWait)})
	case x.chart == nil:
		m.status.Warning = "waiting to explore, since there is no map yet"
	case m.driver.Fault != "" || m.driver.Header.Stamp == msgs.Time{}:
		m.status.Warning = "waiting to explore, since " + m.driverTrouble()
	default:
		m.setOutExploring()
	}
}

func (m *mission) setOutExploring() {
	x := m.task.exploration
	// Nobody should wait for a map that cannot be kept.
	if _, err := x.save(); err != nil {
		m.end(outcome{cause: invalid, reason: err.Error()})
		return
	}
	x.home = m.pose
	x.explorer = explore.New(m.settings.Robot.Footprint, m.pose.Position(), m.settings.ExploreRadius)
	m.node.Log().Info(fmt.Sprintf("exploring within %g m of %s", m.settings.ExploreRadius, msgs.PlaceName(m.pose.Position())))
	m.chooseTrip()
}

func (m *mission) chooseTrip() {
	x := m.task.exploration
	trip, limits := x.explorer.Next(x.chart, m.pose.Position())
	stood := x.standing
	x.trip, x.standing = trip, false
	switch {
	case trip != nil:
		x.back = false
		m.node.Log().Debug("driving to the frontier at " + msgs.PlaceName(trip.Frontier[0]))
		m.lead(trip.Path)
	case x.back:
		m.end(outcome{})
	case !stood:
		x.standing = true
		x.until = m.elapsed() + mapWait + mapWaitPerCell*float64(len(x.chart.Cells))
		m.stand()
	default:
		x.notes = x.unmapped(limits, m.settings.ExploreRadius)
		m.node.Log().Info("the floor is mapped; driving back to " + msgs.PlaceName(x.home.Position()))
		_ = m.keepMap(x) // it is tried again at the end, where a failure is the result
		m.lead(x.explorer.Way(x.chart, m.pose.Position(), x.home.Position()))
	}
}

// lead sets off along a path.
func (m *mission) lead(path []geom.Vec) {
	x := m.task.exploration
	x.leads = nil
	since, left := 0.0, geom.PathLength(path)
	for i := 1; i < len(path) && left > leadSpacing/2; i++ {
		step := path[i].Dist(path[i-1])
		since, left = since+step, left-step
		if since >= leadSpacing {
			x.leads, since = append(x.leads, path[i]), 0
		}
	}
	m.startExploringLeg()
}

func (m *mission) startExploringLeg() {
	x := m.task.exploration
	goal := msgs.Goal{ID: m.goal.ID + 1, Pose: x.home, HasYaw: true, Tolerance: m.settings.GoalTolerance}
	patience := m.settings.Patience
	if x.trip != nil {
		goal.Pose = geom.At(x.trip.Path[len(x.trip.Path)-1], x.trip.Heading)
		patience = min(patience, frontierPatience)
	}
	if len(x.leads) > 0 {
		goal = msgs.Goal{ID: goal.ID, Pose: geom.At(x.leads[0], 0), Passing: true, Tolerance: leadTolerance}
	}
	m.driveTo(goal, patience)
}

func (m *mission) endExploringLeg(o outcome) {
	x := m.task.exploration
	if o.cause == noProgress {
		x.stalls++
	} else if o.cause == reached {
		x.stalls = 0
	}
	switch {
	case o.cause == reached && len(x.leads) > 0:
		x.leads = x.leads[1:]
		m.startExploringLeg()
	case o.cause == reached && x.trip != nil:
		x.explorer.Arrived(x.trip)
		m.chooseTrip()
	case o.cause == reached:
		x.back = true
		m.chooseTrip() // a door may have opened on the way
	case x.trip != nil && x.stalls < mostStalls:
		m.node.Log().Info("leaving the frontier at " + msgs.PlaceName(x.trip.Frontier[0]) + " for now: " + o.reason)
		x.explorer.Failed(x.trip)
		x.missed = append(x.missed, x.trip)
		m.chooseTrip()
	case x.trip != nil:
		m.end(o)
	case len(x.leads) > 0: // the planner may know another way
		m.lead(nil)
	default:
		o.reason = "the floor is mapped, but the robot cannot come back: " + o.reason
		m.end(o)
	}
}

// unmapped says what the map lacks, or nothing if it is whole.
func (x *exploration) unmapped(limits explore.Limits, radius float64) string {
	var notes []string
	if limits.Radius {
		notes = append(notes, fmt.Sprintf("the floor goes on beyond the limit of %g m from the start", radius))
	}
	if limits.OpenSpace {
		notes = append(notes, fmt.Sprintf("open space over %g m from any wall was left", explore.FarthestFromWall))
	}
	for _, trip := range x.missed {
		if trip.Open(x.chart) {
			notes = append(notes, "the robot could not get to all that is unmapped, as at "+msgs.PlaceName(trip.Frontier[0]))
			break
		}
	}
	return strings.Join(notes, "; ")
}

func (x *exploration) save() (path string, err error) {
	if x.keep == nil {
		return "", nil
	}
	path, err = x.keep(x.chart)
	if err != nil {
		return "", fmt.Errorf("the map is not saved: %w", err)
	}
	return path, nil
}

// keepMap saves the map, and logs how that went.
func (m *mission) keepMap(x *exploration) error {
	path, err := x.save()
	if err != nil {
		m.node.Log().Error(err.Error())
	} else if path != "" {
		m.node.Log().Info("saved the map as " + path)
	}
	return err
}

// closeExpedition keeps the map, however the task has ended. A map that is lost turns success into failure.
func (m *mission) closeExpedition(x *exploration, o outcome) outcome {
	if x == nil || x.explorer == nil {
		return o
	}
	err := m.keepMap(x)
	if err != nil && o.cause == reached {
		return outcome{cause: fault, reason: err.Error()}
	}
	return o
}
