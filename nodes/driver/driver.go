// Package driver owns the base, and guards it. It passes on only commands from which the footprint can still
// brake, stops the base when anything that driving depends on fails, and says why.
package driver

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/safety"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
)

const (
	zerosFor     = 0.5 // after a goal; then silence leaves cmd_vel to teleoperation
	statusPeriod = 0.5
	blockedAfter = 1.0
)

// Base is whatever moves the robot.
type Base interface {
	Drive(geom.Velocity)
	Status() msgs.BaseStatus
}

type driver struct {
	node     bus.Node
	settings *nodes.Settings
	base     Base
	suite    *sensors.Set
	watchdog *watchdog
	period   float64
	checks   *checks

	surroundings msgs.Surroundings
	forecast     motion.DelayCompensator
	checker      *safety.Checker
	scene        safety.Scene

	command  geom.Velocity
	teleop   geom.Velocity
	moving   bool    // the base's last command was not zero
	passedAt float64 // by the stamps' clock, so that a slow simulation is not blocked sooner
	// By the steady clock:
	sentAt, quietAt, reportedAt, teleopUntil float64

	told             loggedFaults
	status, reported msgs.DriverStatus
	out              bus.Publisher[msgs.DriverStatus]
}

// Start runs the node. Its first command is zero, in case a driver before it died while the robot moved.
func Start(n bus.Node, s *nodes.Settings, base Base) error {
	s = new(*s) // since its limits may be lowered
	d := &driver{
		node: n, settings: s, base: base, period: motion.TickPeriod(&s.Robot),
		quietAt: n.Steady() + zerosFor, told: loggedFaults{started: n.Steady()}, out: bus.Advertise(n, topics.DriverStatus),
	}
	d.suite = sensors.Listen(n, s.Sources, &s.Robot, func(sensor *sensors.Sensor) { d.suite.Show(d.checks.Inspector, sensor) })
	d.checks = newChecks(n, &s.Robot, d.suite)
	d.checker = safety.NewChecker(&s.Robot)
	d.watchdog = newWatchdog(n, s, d.suite)
	bus.Subscribe(n, topics.Surroundings, func(m *msgs.Surroundings) {
		bus.Copy(&d.surroundings, m)
		d.watchdog.stallTracker.surroundingsAt = n.Now()
	})
	bus.Subscribe(n, topics.Command, d.onCommand)
	if s.TeleopTopic != "" {
		bus.Subscribe(n, topics.CmdVel.Named(s.TeleopTopic), d.onTeleop)
	}
	n.EverySteady(watchPeriod(d.period), d.onTimer)
	n.OnTimeJump(func() {
		d.forecast.Reset()
		d.stop()
	})
	n.OnShutdown(d.stop)
	d.stop()
	return nil
}

func (d *driver) onCommand(m *msgs.Command) {
	if !d.watchdog.stallTracker.accept(d.node.Now(), m) {
		return
	}
	d.command = d.settings.Robot.Limit(m.Velocity)
	d.check()
	if d.watchdog.active && d.status.Fault == "" {
		d.status.Commands++
		if d.drive() != d.command {
			d.status.Guarded++
		}
	}
}

func (d *driver) onTimer() {
	d.check()
	now := d.node.Steady()
	switch driving := d.watchdog.active && d.status.Fault == ""; {
	case d.teleoperated():
		d.teleoperate()
	case driving && now-d.sentAt > 1.6*d.period:
		d.drive() // the last command again, checked against the newest data
	case !driving && (now < d.quietAt || d.moving): // a goal may begin and end between two looks
		d.stop()
	}
	if d.watchdog.active {
		d.quietAt = now + zerosFor
	} else if !d.teleoperated() {
		d.passedAt = d.node.Now()
		d.checker.PutDown()
	}
	d.review()
	d.report(now)
}

func (d *driver) check() {
	base := d.base.Status()
	d.status.Fault, d.status.Fatal = base.Fault, base.Fatal
	if base.Fault == "" {
		d.status.Fault = d.watchdog.fault()
	}
	if d.checks.unsafe != "" {
		d.status.Fault, d.status.Fatal = d.checks.unsafe, true
	}
}

// drive sends the latest command, as far as the guard allows.
func (d *driver) drive() geom.Velocity {
	safe := d.watchdog.limit(d.command)
	if safe != (geom.Velocity{}) && !d.settings.Unguarded {
		d.survey(d.surroundings.Unseen)
		safe = d.checker.Guard(safe)
	}
	if safe != (geom.Velocity{}) || safe == d.command {
		d.passedAt = d.node.Now()
	}
	d.send(safe)
	return safe
}

// survey gathers the raw ranges as well as fusion's, so that a fault in fusion cannot blind the guard.
func (d *driver) survey(unseen []geom.Vec) {
	r, now := &d.settings.Robot, d.node.Now()
	pose, _ := d.suite.At(now) // the watchdog has vouched for the odometry
	start := d.forecast.After(r, now, motion.State{Pose: pose, Velocity: d.suite.Velocity})
	margin := d.suite.Margin()
	solid := append(d.scene.Solid[:0], d.surroundings.Points...)
	for _, sensor := range d.suite.Sensors {
		if !sensor.Alive(now) {
			continue
		}
		tooNear := sensor.Kind != scan.Lidar && sensor.Rays[0].Evidence == scan.TooNear
		if tooNear && d.suite.BlindZoneCovered(sensor) {
			continue
		}
		travel := pose.Position().Dist(sensor.Base.Position()) + r.MaxSpeed*margin
		within := motion.Horizon(r) + sensor.Mount.Len() + travel
		solid = sensor.Surface(solid, within, nil)
		if sensor.Relief != nil {
			solid = sensor.Relief.Surface(solid, within)
		}
		// Too near to measure may be touching, which matters for a ranger that looks ahead or behind.
		if tooNear && math.Abs(math.Cos(sensor.Bearing)) > 0.5 {
			solid = append(solid, sensor.Rays[0].Origin)
		}
	}
	d.scene = safety.Scene{
		Start: start, Solid: solid, Unseen: unseen, TimeMargin: margin, RangeOnly: !d.suite.HasLidar(),
		People: d.surroundings.People(), Lead: now - d.watchdog.stallTracker.surroundingsAt + r.CommandDelay,
	}
	d.scene.Berth = d.watchdog.berth
	d.checker.Load(&d.scene)
}

func (d *driver) stop() {
	d.command, d.passedAt = geom.Velocity{}, d.node.Now()
	d.send(d.command)
}

func (d *driver) send(v geom.Velocity) {
	d.sentAt, d.moving = d.node.Steady(), v != geom.Velocity{}
	d.forecast.Sent(&d.settings.Robot, d.node.Now(), v)
	d.checks.sent(v)
	d.base.Drive(v)
}

func (d *driver) report(now float64) {
	s := &d.status
	s.Blocked = (d.watchdog.active || d.teleoperated()) && d.node.Now()-d.passedAt > blockedAfter
	_, s.Late = d.watchdog.lateness()
	due := now-d.reportedAt >= statusPeriod
	if due {
		s.Warning, s.ClockOffsets = d.watchdog.warning(), clockOffsets(s.ClockOffsets[:0], d.suite)
	}
	if !due && s.Fault == d.reported.Fault && s.Fatal == d.reported.Fatal && s.Blocked == d.reported.Blocked && s.Late == d.reported.Late &&
		s.Mismatch == d.reported.Mismatch {
		return
	}
	d.logChanges()
	s.Header = msgs.HeaderAt(d.node.Now(), d.settings.BaseFrame)
	s.LocatedFor = max(0, now-d.watchdog.firstLocatedAt)
	d.reported, d.reportedAt = *s, now
	d.out.Publish(s)
}
