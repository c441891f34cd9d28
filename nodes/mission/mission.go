// Package mission owns the goal. It takes requests, hands the other nodes one waypoint at a time, and ends
// every request exactly once: reached, cancelled, or given up with the reason in a sentence.
package mission

import (
	"cmp"
	"fmt"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
)

const (
	period       = 0.05
	reportTicks  = 4   // between signs of life
	framesWait   = 3.0 // for tf and odometry, which may start after the goal is sent
	longestFault = 5.0
)

type mission struct {
	node     bus.Node
	settings *nodes.Settings
	base     *sensors.Set
	goals    bus.Publisher[msgs.Goal]
	statuses bus.Publisher[msgs.MissionStatus]
	rechecks bus.Publisher[msgs.Recheck]
	errands  errands
	courses  bus.Publisher[msgs.Route]

	// Time is counted in ticks, so that neither a pause nor a jump of the clock uses up anyone's patience.
	ticks int

	paused         bool
	task           *task // nil when idle
	goal           msgs.Goal
	told           msgs.Goal // as published
	status         msgs.MissionStatus
	leg            leg
	pose           geom.Pose // in the map frame, when last known
	odomInMap      geom.Pose // likewise
	driver         msgs.DriverStatus
	whereabouts    msgs.LocalizerStatus // stays at zero under someone else's localiser
	relocalization *relocalization      // nil unless the task waits for the robot to be found
	localised      bool                 // someone has spoken on amcl_pose
	amclStandIn    amclStandIn
	poseError      float64
	course         msgs.Route
	battery        battery
	lastDock       *nodes.Dock // with the robot's own pose on it
}

// A leg is what is known of the drive to the present waypoint.
type leg struct {
	arrival         arrival
	progressChecker progressChecker
	search          search
	run             run
	held            bool    // the robot was there already, and nobody has been asked to move it
	healthy         float64 // when the driver last had no fault
	heard           float64 // when it last reported at all
	silent          bool    // the planner is
	waitTold        bool    // the log has been told of this wait
	cramped         bool    // the coordinator has lacked room since the robot last drove freely
}

// Start runs the mission on n. If the settings say to explore it sets about that, and gives the map to keep.
func Start(n bus.Node, s *nodes.Settings, keep MapSaver) error {
	m := &mission{
		node: n, settings: s, poseError: -1,
		base:     sensors.Listen(n, sensors.Sources{OdomFrame: s.OdomFrame, BaseFrame: s.BaseFrame, OdomTopic: s.OdomTopic}, &s.Robot, nil),
		goals:    bus.Advertise(n, topics.Goal),
		statuses: bus.Advertise(n, topics.MissionStatus),
		rechecks: bus.Advertise(n, topics.Recheck),
		courses:  bus.Advertise(n, topics.Course),
	}
	bus.Subscribe(n, topics.GoalPose, m.onGoalPose)
	bus.Subscribe(n, topics.CancelGoal, func(*msgs.Empty) { m.cancel() })
	bus.Subscribe(n, topics.Directions, m.onDirections)
	bus.Subscribe(n, topics.Decision, m.onDecision)
	bus.Subscribe(n, topics.Route, m.onRoute)
	bus.Subscribe(n, topics.DriverStatus, m.onDriverStatus)
	bus.Subscribe(n, topics.LocalizerStatus, m.onLocalizerStatus)
	bus.Subscribe(n, topics.AMCLPose, m.onPose)
	if s.ROS1 {
		m.serveMoveBase()
	} else {
		m.serveErrands()
		m.serveNav2()
	}
	n.Every(period, m.tick)
	n.OnShutdown(func() { m.end(outcome{cause: interrupted, reason: "navigation is shutting down"}) })
	if s.ExploreRadius > 0 {
		m.beginExploring(keep)
	}
	// A mission that starts again after a crash withdraws the goal of the last.
	m.publishGoal()
	m.publishStatus()
	return nil
}

func (m *mission) elapsed() float64 { return float64(m.ticks) * period }

func (m *mission) onGoalPose(p *msgs.PoseStamped) {
	if m.accepting() {
		m.begin(&task{poses: []msgs.PoseStamped{*p}, client: noClient{}})
	}
}

func (m *mission) cancel() { m.end(outcome{cause: cancelled, reason: "the goal was cancelled"}) }

func (m *mission) onDirections(d *msgs.Directions) {
	if m.goal.Active && !m.leg.held && d.GoalID == m.goal.ID && (d.Active || m.goal.Way == msgs.WayPlanned) {
		m.leg.arrival.announced, m.status.Remaining = d.Arrived, d.Remaining
	}
}

func (m *mission) onDecision(d *msgs.Decision) {
	freely := d.Velocity.Speed > m.settings.Robot.MaxSpeed/2
	m.leg.cramped = d.LimitCode == trajectory.Boxed || m.leg.cramped && !freely
}

func (m *mission) onRoute(r *msgs.Route) {
	if m.goal.Active && r.GoalID == m.goal.ID && m.settings.Method != nodes.MNN {
		m.leg.search.note(m.elapsed(), r, m.pose.Position())
	}
}

func (m *mission) onDriverStatus(s *msgs.DriverStatus) {
	if s.Fault == "" || m.driver.Fault == "" { // a fault is reported as it begins
		m.leg.healthy = m.elapsed()
	}
	m.driver, m.leg.heard = *s, m.elapsed()
	if s.Fault != "" && s.Fatal && m.goal.Active {
		m.end(outcome{cause: fault, reason: s.Fault})
	}
}

func (m *mission) tick() {
	m.ticks++
	m.watchForAMCL()
	if m.task != nil {
		m.watchTask(m.task)
	}
	if m.ticks%reportTicks == 0 {
		m.publishStatus()
		if m.goal.Active {
			m.publishGoal() // the driver stops the robot if these cease
		}
		if m.task != nil && m.task.places != nil {
			m.task.client.report(m.task)
		}
	}
}

func (m *mission) watchTask(t *task) {
	switch {
	case t.allowance > 0 && m.elapsed()-t.began > t.allowance:
		m.end(outcome{cause: timedOut, reason: fmt.Sprintf("the time allowance of %g s has run out%s", t.allowance, m.hindrance())})
	case m.relocalization != nil:
		m.watchRelocalization()
	case m.goal.Active && m.goal.Way != msgs.WayPlanned:
		m.watchCourse()
	case m.goal.Active:
		m.watch()
	case t.exploration != nil:
		m.watchExpedition()
	case t.places == nil:
		m.setOut()
	default:
		m.locate()
		if t.routine == nil && m.elapsed() >= t.restUntil {
			m.nextLeg()
		}
	}
	if m.task == t && t.routine != nil && t.places != nil && m.relocalization == nil {
		t.routine.step()
	}
}

// watch decides whether the present leg is over.
func (m *mission) watch() {
	now, l := m.elapsed(), &m.leg
	located := m.locate()
	m.reckon()
	if x := m.task.exploration; x != nil {
		x.explorer.Follow(m.pose.Position())
	}
	if located && l.arrival.reached(now, m.offset(), m.base.Velocity) {
		m.endLeg(outcome{})
		return
	}
	if l.held {
		l.search.answered = now // nobody has asked
	}
	if l.held && !l.arrival.within(m.offset(), 1) {
		l.held, l.arrival.announced = false, false
		m.publishGoal()
	}
	if now-l.healthy > longestFault {
		m.end(outcome{cause: fault, reason: m.driverTrouble()})
		return
	}
	silent := m.settings.Plans() && now-l.search.answered > nodes.PlannerPatience
	waiting, here := l.search.waiting() && !silent, m.pose.Position()
	m.warn(silent, waiting)
	lost := l.search.judge(now, m.offset().distance)
	stuck := l.progressChecker.judge(now, m.pose, waiting)
	switch {
	case lost.giveUp != "":
		m.endLeg(outcome{cause: noRoute, reason: lost.giveUp, code: l.search.cause, place: l.search.place})
	case stuck.giveUp != "":
		reason := "at " + msgs.PlaceName(here) + " " + stuck.giveUp + m.hindrance()
		m.endLeg(outcome{cause: noProgress, reason: reason, code: msgs.CauseStuck, place: here})
	case lost.lookAgain && m.task.exploration.seeksFrontier():
		// To doubt what shuts the way is to drive at it again, and frontiers often lie behind glass.
	case lost.lookAgain || stuck.lookAgain:
		m.task.recoveries++
		m.rechecks.Publish(&msgs.Recheck{Doubt: true})
	}
}

// warn keeps the status's warning up to date, and logs each as it begins.
func (m *mission) warn(silent, waiting bool) {
	const silence = "the planner is silent, so there is no route to follow"
	s, l := &m.status, &m.leg
	if silent && !l.silent {
		m.node.Log().Warn("driving on, though " + silence)
	}
	s.Waiting = waiting && l.search.waited >= flicker
	if s.Waiting && !l.waitTold {
		m.node.Log().Info(fmt.Sprintf("waiting for up to %g s, since %s", l.search.patience, l.search.reason))
	}
	l.silent, l.waitTold = silent, s.Waiting || l.waitTold && l.search.waited > 0
	sidetracked := l.search.cause == msgs.CauseYielding || l.search.cause == msgs.CauseInZone
	if sidetracked && s.Cause != l.search.cause {
		m.node.Log().Info(l.search.reason)
	}
	s.Warning = ""
	s.Cause = msgs.CauseNone
	s.Place = geom.Vec{}
	switch {
	case silent:
		s.Warning = silence
	case s.Waiting, sidetracked:
		s.Warning = l.search.reason
		s.Cause = l.search.cause
		s.Place = l.search.place
	}
}

func (m *mission) driverTrouble() string {
	if m.elapsed()-m.leg.heard > longestFault/2 || m.driver.Fault == "" {
		return "the driver node is not running, or cannot be heard"
	}
	return m.driver.Fault
}

// hindrance ends a sentence about a lack of progress with its likeliest cause.
func (m *mission) hindrance() string {
	switch {
	case m.driver.Fault != "":
		return ": " + m.driver.Fault
	case m.leg.search.failing:
		return ": " + m.leg.search.reason
	case m.goal.HasYaw && m.leg.arrival.announced && m.offset().distance <= m.goal.Tolerance:
		return ": it is at the goal but cannot settle on the final heading"
	case m.driver.Blocked || m.leg.cramped:
		return ": it has no room to move or turn safely"
	case m.driver.Warning != "" || m.status.Warning != "":
		return ": " + cmp.Or(m.driver.Warning, m.status.Warning)
	default:
		return ""
	}
}

func (m *mission) goalHeader() msgs.Header {
	if m.goal.Way == msgs.WayExact {
		return msgs.HeaderAt(m.node.Now(), m.settings.OdomFrame)
	}
	return msgs.HeaderAt(m.node.Now(), m.settings.MapFrame)
}

func (m *mission) publishGoal() {
	m.told = m.goal
	m.told.Header, m.told.Active = m.goalHeader(), m.goal.Active && !m.leg.held
	m.told.Berth.Active = m.told.Berth.Active && m.told.Active
	m.goals.Publish(&m.told)
}

func (m *mission) publishStatus() {
	m.status.Header, m.status.GoalID = msgs.HeaderAt(m.node.Now(), m.settings.MapFrame), m.goal.ID
	m.status.PoseError, m.status.Waited = m.poseError, 0
	if m.status.Waiting {
		m.status.Waited = m.leg.search.shutFor()
	}
	if m.task != nil {
		m.status.Doing = m.doing(m.task)
	}
	m.statuses.Publish(&m.status)
}
