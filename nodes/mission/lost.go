package mission

import (
	"modnav/msgs"
	"modnav/pkg/geom"
)

const (
	// After its pose has been lost or exchanged, the robot stands this long while the sensors show it where it is.
	standFor = 1.0
	// A lost robot drives no faster than this, and needs to get only this near to a lookout.
	carefulSpeed, lookoutTolerance = 0.4, 0.5
)

// A relocalization is the time for which a task waits for the robot to know where it is.
type relocalization struct {
	until           float64 // it stands till then
	lookout         geom.Vec
	progressChecker progressChecker // by the odometry, since the pose on the map may leap
}

func (m *mission) onLocalizerStatus(s *msgs.LocalizerStatus) {
	before := m.whereabouts
	m.whereabouts = *s
	relocated := s.Relocations != before.Relocations
	if relocated {
		m.rechecks.Publish(&msgs.Recheck{Forget: true})
	}
	switch {
	case m.task == nil || m.task.places == nil || m.task.local:
	case s.Lost && !s.Searching:
		m.end(outcome{cause: noTransform, reason: s.Reason})
	case relocated || s.Lost != before.Lost:
		m.beginRelocalization()
	}
}

// beginRelocalization stops the robot, and keeps the task.
func (m *mission) beginRelocalization() {
	now := m.elapsed()
	if m.relocalization == nil {
		m.task.recoveries++
		m.relocalization = &relocalization{progressChecker: newProgressChecker(now, m.base.PoseAt(m.node.Now()), m.settings)}
	}
	m.relocalization.until, m.goal.Active, m.status.Warning = now+standFor, false, m.whereabouts.Reason
	m.status.Waiting, m.status.Cause = false, msgs.CauseNone
	m.leg = leg{healthy: now, heard: now}
	m.publishGoal()
	m.publishStatus()
}

// watchRelocalization sends the robot from lookout to lookout, and takes up the task once it is found.
func (m *mission) watchRelocalization() {
	d, now := m.relocalization, m.elapsed()
	m.locate()
	switch stuck := d.progressChecker.judge(now, m.base.PoseAt(m.node.Now()), false); {
	case now < d.until:
	case !m.whereabouts.Lost:
		m.relocalization, m.status.Warning = nil, ""
		m.goal.ID++
		m.resume()
	case now-m.leg.healthy > longestFault:
		m.end(outcome{cause: fault, reason: m.driverTrouble()})
	case stuck.giveUp != "":
		m.end(outcome{cause: noTransform, reason: "the robot is lost, and cannot get to where it could see more; give its pose on initialpose"})
	case !m.goal.Active || d.lookout != m.whereabouts.Lookout:
		d.lookout, m.status.Warning = m.whereabouts.Lookout, m.whereabouts.Reason
		m.goal = msgs.Goal{
			ID: m.goal.ID + 1, Active: true, Pose: geom.At(d.lookout, 0), Tolerance: lookoutTolerance, SpeedLimit: carefulSpeed,
		}
		m.publishGoal()
	}
}
