package fusion

import (
	"modnav/msgs"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/ros/sensors"
)

// movers follows what moves in the lidars' scans, so that it stays off the grid.
type movers struct{ tracker tracking.Tracker }

// track takes in a scan, and returns which beams hit a mover, or nil if none did.
func (m *movers) track(s *sensors.Sensor) []bool {
	return m.tracker.Add(&tracking.Scan{
		Lidar: s.Index, Time: s.Stamp(), Base: s.Base, Mount: s.Mount,
		Beams: s.Beams, Ranges: s.Ranges, Lost: s.Lost, MaxRange: s.MaxRange,
	})
}

// at appends the movers as they are at a time.
func (m *movers) at(time float64, list []msgs.Mover) []msgs.Mover {
	m.tracker.Movers(time, func(mover tracking.Mover) { list = append(list, msgs.Mover(mover)) })
	return list
}
