package driver

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/ros/sensors"
)

// Towards a failed sensor's view, or this near to it, the robot drives at no more than this share of its top speed.
const blindSlack, blindShare = math.Pi / 8, 0.5

// limit slows a command for whatever is late or has failed, short of a fault.
func (w *watchdog) limit(v geom.Velocity) geom.Velocity {
	odometry := lateShare(w.suite.Late(), w.suite.Patience())
	if odometry < 1 && v != (geom.Velocity{}) {
		v = holdArc(w.suite.Velocity, v, odometry)
	}
	late, _ := w.lateness()
	share := min(late, w.failedSensorShare(v))
	r := &w.settings.Robot
	top := r.MaxSpeed
	if v.Speed < 0 {
		top = r.MaxReverseSpeed
	}
	if math.Abs(v.Speed) > share*top {
		v = v.Scale(share * top / math.Abs(v.Speed))
	}
	if math.Abs(v.Side) > share*r.MaxSideSpeed {
		v = v.Scale(share * r.MaxSideSpeed / math.Abs(v.Side))
	}
	return v
}

// lateness returns the share of its top speed that the robot keeps for the latest stream, and its name if it is late.
func (w *watchdog) lateness() (share float64, stream string) {
	share = 1
	consider := func(name string, its float64) {
		if its < share {
			share, stream = its, name
		}
	}
	consider("the odometry", lateShare(w.suite.Late(), w.suite.Patience()))
	consider("the range data", lateShare(w.suite.RangesLate()))
	consider("the depth data", lateShare(w.suite.DepthLate()))
	if w.active && w.localiser.Beats() > 0 { // a person needs no localiser, and a static transform has no beats
		consider("the localiser", lateShare(w.localiser.Late(w.node.Now()), localiserPatience))
	}
	return share, stream
}

// lateShare is the share of its top speed that the robot keeps while a stream is late. It falls to nothing as the
// watchdog's patience runs out.
func lateShare(late, patience float64) float64 {
	return geom.Clamp((patience-late)/(patience-sensors.Jitter), 0, 1)
}

// holdArc keeps a robot that has no news of its own motion to the arc that it was last known to be on. Whether or not
// the base still hears the commands, it is then somewhere along the way that the guard checks.
func holdArc(known, wanted geom.Velocity, share float64) geom.Velocity {
	if along := known.Linear(); along != (geom.Vec{}) {
		share = geom.Clamp(wanted.Linear().Dot(along)/along.Dot(along), 0, share)
	}
	return known.Scale(share)
}

func (w *watchdog) failedSensorShare(v geom.Velocity) float64 {
	bearing := 0.0
	if v.Linear() != (geom.Vec{}) {
		bearing = math.Atan2(v.Side, v.Speed)
	}
	for _, sensor := range w.suite.Sensors {
		if !sensor.Alive(w.node.Now()) && sensor.Faces(bearing, blindSlack) {
			return blindShare
		}
	}
	return 1
}
