package mission

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/pkg/control/safety"
	"modnav/pkg/geom"
	"modnav/pkg/planning/course"
	"modnav/pkg/robot"
)

// exactTolerance only sets the crawl at which an exact course ends.
const exactTolerance = 0.05

// paces are the least progress along a course, and the time for it. A robot that may not swerve gives up soon.
var paces = map[uint8]struct{ headway, patience float64 }{
	msgs.WayPath:   {0.2, longestStand},
	msgs.WayExact:  {0.005, 2},
	msgs.WayTeleop: {0, math.Inf(1)},
}

// A run is what is known of the drive along a course.
type run struct {
	least, since float64 // the least of the course that has remained, and since when
}

// driveCourse starts a leg along a route of the mission's own.
func (m *mission) driveCourse(goal msgs.Goal, route []robot.Waypoint) {
	m.goal, m.goal.ID, m.goal.Active = goal, m.goal.ID+1, true
	m.beginLeg(0)
	m.status.Remaining = course.Length(&m.settings.Robot, route)
	m.leg.run = run{least: math.Inf(1), since: m.elapsed()}
	if len(route) > 0 {
		m.publishCourse(route)
	}
	m.publishGoal()
	m.publishStatus()
}

// driveExactly starts a leg along a route in the odometry's frame, which the robot may not leave. A speed of 0 is its own.
func (m *mission) driveExactly(route []robot.Waypoint, speed float64, berth safety.Berth) {
	end := route[len(route)-1].Pose
	m.driveCourse(msgs.Goal{Way: msgs.WayExact, Pose: end, Tolerance: exactTolerance, SpeedLimit: speed, Berth: berth}, route)
}

func (m *mission) publishCourse(route []robot.Waypoint) {
	m.course.Header, m.course.GoalID, m.course.Found = m.goalHeader(), m.goal.ID, true
	m.course.SetWaypoints(route)
	m.courses.Publish(&m.course)
}

// watchCourse decides whether a leg that nobody planned is over.
func (m *mission) watchCourse() {
	now := m.elapsed()
	l := &m.leg
	pace := paces[m.goal.Way]
	m.locate()
	m.reckon()
	if m.status.Remaining < l.run.least-pace.headway {
		l.run.least, l.run.since = m.status.Remaining, now
	}
	if m.driver.Fault != "" {
		l.run.since += period
	}
	switch {
	case now-l.healthy > longestFault:
		m.end(outcome{cause: fault, reason: m.driverTrouble()})
	case m.goal.Way == msgs.WayExact && l.arrival.announced && atRest(m.base.Velocity),
		m.goal.Way == msgs.WayPath && l.arrival.reached(now, m.offset(), m.base.Velocity):
		m.endLeg(outcome{})
	case now-l.run.since > pace.patience:
		here := m.pose.Position()
		reason := fmt.Sprintf("at %s the robot has made no progress for %.0f s%s", msgs.PlaceName(here), pace.patience, m.hindrance())
		m.endLeg(outcome{cause: noProgress, reason: reason, code: msgs.CauseStuck, place: here})
	}
}

// odometry is the robot's pose in the odometry's frame.
func (m *mission) odometry() geom.Pose { return m.base.PoseAt(m.node.Now()) }

// oneLeg is the part of a routine that ends with its only leg.
type oneLeg struct{ *mission }

func (o oneLeg) legEnded(result outcome) { o.end(result) }
