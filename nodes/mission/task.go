package mission

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/tf"
)

// Limits far above real use. A request beyond them is refused.
const (
	MaxWaypoints = 10_000
	MaxDistance  = 10_000.0 // metres from the robot to a waypoint
)

// A task is one request: a goal, waypoints to visit in order, or a routine.
type task struct {
	poses   []msgs.PoseStamped // as they were sent
	through bool               // only the last pose needs a stop and a heading
	lenient bool               // a pose that cannot be reached is passed over
	waits   []float64          // how long to stand at each pose; nil for no waits
	names   []string           // of the poses, if they have any
	laps    uint32             // still to go after this one
	index   int
	client  client

	refusal   error   // why the request makes no sense, if whoever made the task found that it does not
	allowance float64 // the longest that it may take, if above 0
	routine   routine // nil if the poses are visited in turn
	local     bool    // it goes by the odometry alone, so it does not matter whether the robot is lost
	success   string  // what to log in place of an arrival

	exploration *exploration // nil unless the task picks its own goals, and has no poses

	places        []geom.Pose // the poses in the map frame; nil until they could be transformed
	began         float64
	recoveries    int
	driftEstimate driftEstimate
	missed        map[int]outcome // by index, at the latest attempt
	misses        []miss          // of every lap, in order
	restUntil     float64
}

type miss struct {
	index int
	outcome
}

// A client is whoever waits for a task.
type client interface {
	report(*task)
	finish(*task, outcome)
}

// noClient is the client of a goal that came by topic.
type noClient struct{}

func (noClient) report(*task)          {}
func (noClient) finish(*task, outcome) {}

// An outcome is how a leg or a task ended. The zero value is success.
type outcome struct {
	cause  cause
	reason string
	code   uint8 // one of the causes in msgs, where there is a place to name
	place  geom.Vec
}

type cause int

const (
	reached cause = iota
	cancelled
	interrupted
	invalid
	noTransform
	noRoute
	noProgress
	fault
	timedOut
	anyOther // stands for the rest, in a table of codes
)

func (o outcome) state() uint8 {
	switch o.cause {
	case reached:
		return msgs.MissionReached
	case cancelled:
		return msgs.MissionCancelled
	default:
		return msgs.MissionGaveUp
	}
}

func (t *task) check(method nodes.Method) error {
	switch {
	case t.refusal != nil:
		return t.refusal
	case t.routine != nil && method != nodes.Full:
		return fmt.Errorf("the method %s only drives to goals; use the method %s", method, nodes.Full)
	case t.local:
		return nil
	case len(t.poses) == 0:
		return errors.New("the request has no poses")
	case len(t.poses) > MaxWaypoints:
		return fmt.Errorf("the request has %d poses; the limit is %d", len(t.poses), MaxWaypoints)
	case t.index < 0 || t.index >= len(t.poses):
		return fmt.Errorf("the request starts at index %d but has %d poses", t.index, len(t.poses))
	}
	for i := range t.poses {
		if p := t.poses[i].Pose.Planar(); !geom.Finite(p.X, p.Y, p.Yaw) {
			return fmt.Errorf("%s holds NaN or infinity", t.name(i))
		}
	}
	return nil
}

func (t *task) name(index int) string {
	if t.names != nil {
		return t.names[index]
	}
	if len(t.poses) == 1 {
		return "the goal"
	}
	return fmt.Sprintf("waypoint %d", index)
}

// begin replaces the present task, unless the new one makes no sense.
func (m *mission) begin(t *task) {
	t.began = m.elapsed()
	if err := t.check(m.settings.Method); err != nil {
		refusal := outcome{cause: invalid, reason: err.Error()}
		if m.task == nil {
			m.goal.ID++
			m.conclude(t, refusal)
		} else {
			m.node.Log().Warn("refused a goal: " + refusal.reason)
			t.client.finish(t, refusal)
		}
		return
	}
	if old := m.task; old != nil {
		replaced := outcome{cause: interrupted, reason: "a new goal replaced this one"}
		old.client.finish(old, m.closeExpedition(old.exploration, replaced))
	}
	m.task = t
	t.missed = map[int]outcome{}
	m.leg = leg{}
	m.goal, m.relocalization = msgs.Goal{ID: m.goal.ID + 1}, nil
	m.status = msgs.MissionStatus{State: msgs.MissionActive}
	m.setOut()
	if m.task != nil && !m.goal.Active {
		m.publishGoal() // stand still while waiting for the frames
		m.publishStatus()
	}
}

// setOut starts the first leg, as soon as the robot and the poses can be placed.
func (m *mission) setOut() {
	failure := m.place(m.task)
	switch {
	case failure.cause == reached && m.whereabouts.Lost && !m.task.local:
		m.beginRelocalization()
	case failure.cause == reached:
		m.resume()
	case failure.cause == invalid || m.elapsed()-m.task.began > framesWait:
		m.end(failure)
	}
}

// place transforms a task's poses, once, so that it does not matter how long tf remembers their stamps.
func (m *mission) place(t *task) outcome {
	s := m.settings
	if w := &m.whereabouts; w.Lost && !w.Searching && !t.local {
		return outcome{cause: noTransform, reason: w.Reason}
	}
	if !m.locate() {
		return outcome{cause: noTransform, reason: m.unlocated()}
	}
	places := make([]geom.Pose, len(t.poses))
	for i, p := range t.poses {
		if m.whereabouts.Lost && p.Header.FrameID != "" && tf.Frame(p.Header.FrameID) != s.MapFrame {
			return outcome{cause: noTransform, reason: "the robot is lost, so it can take a goal only in the frame " + s.MapFrame}
		}
		frame, ok := m.frameInMap(p.Header)
		if !ok {
			return outcome{cause: noTransform, reason: t.name(i) + " cannot be placed: " + m.base.Frames.Missing(s.MapFrame, p.Header.FrameID)}
		}
		places[i] = frame.Compose(p.Pose.Planar())
		if away := places[i].Position().Dist(m.pose.Position()); away > MaxDistance {
			return outcome{cause: invalid, reason: fmt.Sprintf("%s is %.3g m away; the limit is %g m", t.name(i), away, MaxDistance)}
		}
	}
	t.places, t.driftEstimate = places, newDriftEstimate(m.pose)
	return outcome{}
}

func (m *mission) startLeg() {
	t := m.task
	for t.through && t.index < len(t.poses)-1 && t.places[t.index].Position().Dist(m.pose.Position()) <= m.settings.GoalTolerance {
		t.index++
	}
	passing := t.through && t.index < len(t.poses)-1
	goal := msgs.Goal{
		ID: m.goal.ID, Pose: t.places[t.index], Passing: passing, Tolerance: m.settings.GoalTolerance,
		HasYaw: !passing && t.poses[t.index].Pose.Orientation != msgs.Quaternion{},
	}
	m.driveTo(goal, m.settings.Patience)
	if !m.leg.held {
		m.node.Log().Info(fmt.Sprintf("driving to %s at (%.2f, %.2f) in %s",
			t.name(t.index), goal.Pose.X, goal.Pose.Y, m.settings.MapFrame))
	}
}

// driveTo starts a leg, on which a shut way is waited for with the given patience.
func (m *mission) driveTo(goal msgs.Goal, patience float64) {
	m.goal, m.goal.Active = goal, true
	m.beginLeg(patience)
	if m.leg.arrival.alreadyThere(m.offset(), m.base.Velocity) {
		// Leaving the end of the leg to the ticks bounds the work on endless laps of such poses.
		m.leg.held, m.leg.arrival.announced = true, true
	}
	m.publishGoal()
	m.publishStatus()
}

func (m *mission) beginLeg(patience float64) {
	now, away := m.elapsed(), m.offset()
	m.status.Remaining = away.distance
	m.leg = leg{
		arrival:         arrival{passing: m.goal.Passing, tolerance: offset{m.goal.Tolerance, m.settings.YawTolerance}},
		progressChecker: newProgressChecker(now, m.pose, m.settings),
		search:          search{patience: patience, nearest: away.distance, answered: now},
		healthy:         now, heard: now,
	}
}

// endLeg goes on to the next waypoint, if there is one and the task allows it.
func (m *mission) endLeg(o outcome) {
	t := m.task
	if t.exploration != nil {
		m.endExploringLeg(o)
		return
	}
	if t.routine != nil {
		t.routine.legEnded(o)
		return
	}
	if doubt := m.whereabouts.Reason; o.cause == reached && doubt != "" && !m.goal.Passing {
		m.end(outcome{cause: noTransform, reason: "the robot cannot tell whether it is at " + t.name(t.index) + ": " + doubt})
		return
	}
	delete(t.missed, t.index)
	if o.cause != reached {
		t.noteMiss(o)
		if len(t.poses) > 1 {
			o.reason = t.name(t.index) + ": " + o.reason
		}
		if !t.lenient || len(t.missed) == len(t.poses) {
			m.end(o)
			return
		}
		m.node.Log().Warn("passing over " + o.reason)
	} else if t.waits != nil && t.waits[t.index] > 0 {
		m.node.Log().Info(fmt.Sprintf("standing at %s for %g s", t.name(t.index), t.waits[t.index]))
		t.restUntil = m.elapsed() + t.waits[t.index]
		m.stand()
		return
	}
	m.nextLeg()
}

// noteMiss bounds the misses of endless laps: once there are many, it keeps only those of waypoints not yet listed.
func (t *task) noteMiss(o outcome) {
	t.missed[t.index] = o
	if len(t.misses) < MaxWaypoints || !slices.ContainsFunc(t.misses, func(m miss) bool { return m.index == t.index }) {
		t.misses = append(t.misses, miss{t.index, o})
	}
}

func (m *mission) nextLeg() {
	t := m.task
	t.index++
	if t.index == len(t.poses) {
		if t.laps == 0 {
			m.end(outcome{})
			return
		}
		t.index, t.laps = 0, t.laps-1
	}
	m.goal.ID++
	m.startLeg()
}

// end stops the robot and closes the present task, if there is one.
func (m *mission) end(o outcome) {
	if t := m.task; t != nil {
		m.task = nil
		m.relocalization = nil
		m.goal.Active = false
		m.publishGoal()
		m.conclude(t, m.closeExpedition(t.exploration, o))
	}
}

func (m *mission) conclude(t *task, o outcome) {
	if mismatch := m.driver.Mismatch; mismatch != "" && o.cause >= noTransform && o.cause != fault {
		o.reason += "; that may be because " + mismatch
	}
	m.status.State = o.state()
	m.status.Reason = o.reason
	m.status.Warning = ""
	m.status.Doing = ""
	m.status.Waiting = false
	m.status.Cause = o.code
	m.status.Place = o.place
	switch {
	case o.cause == reached && t.exploration != nil:
		m.status.Remaining = 0
		m.status.Warning = t.exploration.notes
		m.status.Doing = "explored the floor, and came back"
		m.node.Log().Info(strings.TrimSuffix(m.status.Doing+"; "+m.status.Warning, "; "))
	case o.cause == reached && t.success != "":
		m.status.Remaining, m.status.Doing = 0, t.success
		m.node.Log().Info(t.success)
	case o.cause == reached:
		m.status.Remaining, m.status.Warning = 0, m.caveat()
		o.reason = m.announceArrival()
	case o.cause == cancelled:
		m.node.Log().Info(o.reason)
	default:
		m.node.Log().Warn("gave up: " + o.reason)
	}
	m.publishStatus()
	t.client.finish(t, o)
}
