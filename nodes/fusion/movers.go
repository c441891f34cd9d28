package fusion

import (
	"modnav/msgs"
	"modnav/pkg/sensors"
)

type movers struct{}

// track takes in a scan, and returns which beams hit a mover, or nil if none did.
func (*movers) track(*sensors.Sensor) []bool { return nil }

// at appends the movers as they are at a time.
func (*movers) at(_ float64, list []msgs.Mover) []msgs.Mover { return list }
