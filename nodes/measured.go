package nodes

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

// AsMeasured returns a node's own copy of the settings, whose robot keeps to the limits that the driver finds it to have.
func (s *Settings) AsMeasured(n bus.Node) *Settings {
	own, described := new(*s), s.Robot
	bus.Subscribe(n, topics.DriverStatus, func(m *msgs.DriverStatus) { own.Robot = m.Limits.Lowered(described) })
	return own
}
