package pioneer

import (
	"math"
	"time"

	"modnav/hardware/pioneer/protocol"
	"modnav/pkg/geom"
)

const (
	topSpeed = 2.2 // of any model
	// Statuses may be held up and then come together.
	longestBacklog = 200 * time.Millisecond
)

// An odometer makes one continuous pose of the firmware's counters, which wrap round and may start anew.
type odometer struct {
	pose geom.Pose
	unit float64

	counters protocol.State
	counted  time.Time
	anchored bool // the next counters continue these
	doubted  bool // the last ones were refused
}

// reconnect expects new counters. What the robot drove on a link that stayed open is added first. A driver that
// has just started counts that from zero, which is where the driver before it most likely began.
func (o *odometer) reconnect(g *handshakeInfo) {
	o.unit, o.anchored = g.model.PositionUnit, false
	if g.before != nil {
		o.pose, o.counters = o.pose.Compose(o.step(g.before)), *g.before
	}
}

// advance reports false for a leap that no robot could make: the checksum is weak, and lets some damage through.
// If the next status agrees with the leap, the counters have been reset.
func (o *odometer) advance(s *protocol.State, arrived time.Time) bool {
	step := o.step(s)
	possible := step.Position().Len() <= topSpeed*(arrived.Sub(o.counted)+longestBacklog).Seconds()
	switch {
	case !o.anchored:
	case possible:
		o.pose = o.pose.Compose(step)
	case !o.doubted:
		o.doubted = true
		return false
	}
	o.counters = *s
	o.counted = arrived
	o.anchored = true
	o.doubted = false
	return true
}

// step is the motion since the last counters, as the robot saw it from there.
func (o *odometer) step(s *protocol.State) geom.Pose {
	const headingUnit = 2 * math.Pi / protocol.HeadingUnits
	shift := geom.Vec{
		X: math.Remainder(float64(s.X)-float64(o.counters.X), protocol.PositionUnits),
		Y: math.Remainder(float64(s.Y)-float64(o.counters.Y), protocol.PositionUnits),
	}
	from := geom.Pose{Yaw: float64(o.counters.Heading) * headingUnit}
	return from.Inverse().Compose(geom.At(shift.Scale(o.unit), float64(s.Heading)*headingUnit))
}
