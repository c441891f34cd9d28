package driver

import (
	"math"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/geom"
)

// A person may drive where no sensor has looked, as off a bumper, at up to this speed and turn rate.
const creepSpeed, creepTurnRate = 0.1, 0.3

// onTeleop takes a person's command, for a base that can be reached only through the driver. A goal outranks it.
func (d *driver) onTeleop(m *msgs.Twist) {
	if d.watchdog.active {
		return
	}
	d.teleop, d.teleopUntil = m.Planar(), d.node.Steady()+nodes.TeleopLife
	if !d.teleop.Finite() {
		d.teleop = geom.Velocity{}
	}
	d.teleoperate()
}

func (d *driver) teleoperated() bool { return !d.watchdog.active && d.node.Steady() < d.teleopUntil }

// teleoperate needs only odometry and ranges: a person may drive a robot that is lost, or whose bumper is pressed.
func (d *driver) teleoperate() {
	wanted := d.watchdog.limit(d.settings.Robot.Limit(d.teleop))
	safe := geom.Velocity{}
	if wanted != safe && d.watchdog.blind() == "" {
		safe = d.guardTeleop(wanted)
	}
	if safe != (geom.Velocity{}) || wanted == safe {
		d.passedAt = d.node.Now()
	}
	d.send(safe)
}

// guardTeleop is the guard, but for unseen space, which the person can see: that slows the robot to a creep. Without
// fusion all space is unseen.
func (d *driver) guardTeleop(wanted geom.Velocity) geom.Velocity {
	share := min(1, creepSpeed/math.Abs(wanted.Speed), creepTurnRate/math.Abs(wanted.TurnRate))
	d.survey(nil)
	creep := d.checker.Guard(geom.Velocity{Speed: share * wanted.Speed, TurnRate: share * wanted.TurnRate})
	if d.watchdog.stallTracker.silence(d.node.Now(), false) != "" {
		return creep
	}
	d.survey(d.surroundings.Unseen)
	safe := d.checker.Guard(wanted)
	if math.Abs(safe.Speed) < math.Abs(creep.Speed) || safe == (geom.Velocity{}) {
		return creep
	}
	return safe
}
