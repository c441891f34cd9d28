package msgs

import (
	"reflect"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
)

func init() {
	foreign[reflect.TypeFor[SpeedLimit]()] = "nav2_msgs/msg/SpeedLimit"
	foreign[reflect.TypeFor[CostmapFilterInfo]()] = "nav2_msgs/msg/CostmapFilterInfo"
}

// SpeedLimit is nav2_msgs/SpeedLimit. Zero lifts the limit.
type SpeedLimit struct {
	Header     Header
	Percentage bool // of the top speed; otherwise m/s
	SpeedLimit float64
}

// Usable reports whether the number is sound.
func (l *SpeedLimit) Usable() bool { return geom.Finite(l.SpeedLimit) }

// CostmapFilterInfo is nav2_msgs/CostmapFilterInfo.
type CostmapFilterInfo struct {
	Header           Header
	Type             uint8
	FilterMaskTopic  string
	Base, Multiplier float32
}

// MaxSpeed is the parameter max_speed, while it is lower than at the start.
type MaxSpeed struct {
	Speed float64 // 0 once it is not
}

// Usable reports whether the number is sound.
func (m *MaxSpeed) Usable() bool { return geom.Finite(m.Speed) }

// Zones is all the zones, from whatever source. A grid with no cells means that there is no such zone.
type Zones struct {
	Header  Header
	Lacking string        // why they are not all known, in a sentence; the robot stands until it is empty
	KeepOut OccupancyGrid // 100 in a zone
	Slow    OccupancyGrid // a percentage of the top speed, or 0 outside the zones
}

// ZonesOf returns zones as a message, which shares their cells.
func ZonesOf(header Header, z zone.Zones) *Zones {
	message := &Zones{Header: header}
	if z.KeepOut != nil {
		message.KeepOut = *OccupancyGridOf(header, z.KeepOut)
	}
	if z.Slow != nil {
		message.Slow = *OccupancyGridOf(header, z.Slow)
	}
	return message
}

// Zones returns a copy of the zones, or else why they cannot be relied on.
func (m *Zones) Zones() (z zone.Zones, lacking string) {
	lacking = m.Lacking
	read := func(g *OccupancyGrid) *grid.Map {
		if len(g.Data) == 0 {
			return nil
		}
		cells, err := g.Map()
		if err != nil {
			lacking = "the zones cannot be read: " + err.Error()
		}
		return cells
	}
	z = zone.Zones{KeepOut: read(&m.KeepOut), Slow: read(&m.Slow)}
	return z, lacking
}
