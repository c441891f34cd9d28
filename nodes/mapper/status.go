package mapper

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bus"
)

const (
	restartReason = "the mapper has restarted and lost its map, so places in the old one are not where they were"
	adriftReason  = "it seems to have been carried, and has not since driven far enough through a place that it has mapped"
	// restartNotice is how long it says so, and thereby refuses goals.
	restartNotice = 1.0
)

// add maps a scan, and says what is worth knowing of it.
func (m *mapper) add(s *scan.Scan) {
	loops, tears := m.slam.Loops(), m.slam.Tears()
	m.slam.Add(s)
	switch log := m.node.Log(); {
	case m.slam.Tears() > tears:
		log.Warn("the scans have broken off, as if the robot had been carried: its pose may be metres out until it " +
			"has driven some way through a place that it has mapped")
		m.status.Relocations++ // so what was sensed before is forgotten
		m.publishStatus()
	case m.slam.Loops() > loops:
		log.Info("closed a loop")
	case m.slam.Loops() < loops:
		log.Warn("took back the latest loop closure, since what came after it contradicts the map")
	}
	reason := ""
	if m.slam.Adrift() {
		reason = adriftReason
	}
	if !m.status.Lost && reason != m.status.Reason {
		m.status.Reason = reason
		m.publishStatus()
	}
}

// watchForRestart ends a goal that was given on an earlier map. The driver has then been located for longer than this
// node has run.
func (m *mapper) watchForRestart() {
	const fastestClock = 1.001 // of another host
	began, noticedAt := m.node.Steady(), -1.0
	bus.Subscribe(m.node, topics.DriverStatus, func(driver *msgs.DriverStatus) {
		switch age := m.node.Steady() - began; {
		case noticedAt < 0 && m.slam.Started() && !m.replaced && driver.LocatedFor > fastestClock*age:
			noticedAt = age
			m.node.Log().Warn(restartReason)
			m.status = msgs.LocalizerStatus{Lost: true, Reason: restartReason, Relocations: m.status.Relocations + 1}
			m.publishStatus()
		case m.status.Lost && age > noticedAt+restartNotice:
			m.status.Lost, m.status.Reason = false, ""
			m.publishStatus()
		}
	})
}

func (m *mapper) publishStatus() {
	m.status.Header = msgs.HeaderAt(m.node.Now(), m.settings.MapFrame)
	m.statuses.Publish(&m.status)
}
