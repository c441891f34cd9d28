package objective

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/planning/zone"
	"modnav/pkg/ros/bus"
)

// restrictions are the zones and the speed limits that people have set.
type restrictions struct {
	zones   zone.Zones
	unknown bool
	fence   []geom.Vec // all of it, in the map frame
	margin  float64    // that the fence was made for, or 0 if it is yet to be

	speedLimit, maxSpeed float64 // 0 for none
}

func (o *objective) listenForRestrictions() {
	r := &o.restrictions
	bus.Subscribe(o.node, topics.SpeedLimit, func(m *msgs.SpeedLimit) {
		limit := m.SpeedLimit
		if m.Percentage {
			limit *= o.settings.Robot.MaxSpeed / 100
		}
		if limit < 0 {
			o.node.Log().Warn("ignored a speed limit below zero; send 0 to lift the limit")
			return
		}
		r.speedLimit = limit
	})
	bus.Subscribe(o.node, topics.MaxSpeed, func(m *msgs.MaxSpeed) { r.maxSpeed = m.Speed })
	r.unknown = o.settings.Zoned
	bus.Subscribe(o.node, topics.Zones, func(m *msgs.Zones) {
		zones, lacking := m.Zones()
		r.zones = zones
		r.unknown = lacking != ""
		r.margin = 0
	})
}

// restrict fills in what the restrictions ask at this tick. Odom is the odometry's frame in the map's.
func (o *objective) restrict(s *msgs.Surroundings, odom geom.Pose, out *zone.Constraints) {
	r, robot := &o.restrictions, &o.settings.Robot
	out.Unknown, out.SpeedLimit = r.unknown, lowest(r.speedLimit, r.maxSpeed)
	if r.zones == (zone.Zones{}) {
		return
	}
	place, margin := odom.Apply(s.Pose.Position()), zone.Margin(s.RangeOnly())
	out.SpeedLimit = lowest(out.SpeedLimit, r.zones.SpeedLimit(robot, place, margin))
	out.Leaving = o.routed() && o.route.Cause == msgs.CauseInZone || r.zones.Bars(place)
	if r.margin != margin {
		r.fence, r.margin = r.zones.Fence(margin/2), margin
	}
	if out.Leaving {
		return
	}
	reach, turn := trajectory.Reach(robot), geom.Unit(odom.Yaw)
	for _, point := range r.fence {
		if offset := point.Sub(place); offset.Dot(offset) < reach*reach {
			out.Fence = append(out.Fence, point.Sub(odom.Position()).Unrotate(turn))
		}
	}
}

// lowest returns the lowest of some speed limits. Both 0 and +Inf mean none.
func lowest(limits ...float64) (least float64) {
	for _, limit := range limits {
		if limit > 0 && !math.IsInf(limit, 1) && (least == 0 || limit < least) {
			least = limit
		}
	}
	return least
}
