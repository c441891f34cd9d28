package emulator

import (
	"math"

	"modnav/hardware/pioneer/protocol"
	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

// An axis holds the firmware's limits on driving or on turning, in metres or radians.
type axis struct{ top, acceleration, braking float64 }

type limits struct{ straight, turning axis }

var defaultLimits = limits{
	straight: axis{top: 0.75, acceleration: 0.3, braking: 0.3},
	turning:  axis{top: 100 * protocol.Degree, acceleration: 100 * protocol.Degree, braking: 100 * protocol.Degree},
}

func (a *axis) setRamp(signed float64) {
	if signed > 0 {
		a.acceleration = signed
	} else if signed < 0 {
		a.braking = -signed
	}
}

func (a *axis) ramp(now, target float64) float64 {
	if now*(target-now) < 0 {
		return a.braking
	}
	return a.acceleration
}

// impose puts the firmware's limits in place of the robot file's.
func (l *limits) impose(body *sim.Body, target geom.Velocity) {
	r, now := &body.Robot, body.Velocity()
	r.MaxSpeed = l.straight.top
	r.MaxReverseSpeed = l.straight.top
	r.MaxTurnRate = l.turning.top
	r.MaxAcceleration = l.straight.ramp(now.Speed, target.Speed)
	r.MaxTurnAcceleration = l.turning.ramp(now.TurnRate, target.TurnRate)
}

func (e *Emulator) receive(c protocol.Command, argument float64) {
	e.heardAt = e.steps
	switch {
	case e.synced > int(protocol.Sync2):
		e.obey(c, argument)
	case int(c) != e.synced:
		e.synced = 0
	case c == protocol.Sync2:
		e.synced++
		e.send(e.robot.Config.Identity.Payload())
	default:
		e.synced++
		e.send(c.Alone())
	}
}

func (e *Emulator) obey(c protocol.Command, argument float64) {
	r := &e.robot
	capped := func(ceiling uint16) float64 {
		return math.Copysign(min(math.Abs(argument), float64(ceiling)), argument)
	}
	switch c {
	case protocol.Open:
		r.Open = true
		e.origin, _ = r.Body.Odometry()
	case protocol.Close:
		r.Open = false
		r.Motors = false
		r.Wanted = geom.Velocity{}
		e.synced = 0
		e.sonarOn = false
		e.limits = defaultLimits
	case protocol.Enable:
		r.Motors = argument != 0 && !r.StopButton && !r.MotorsBroken
	case protocol.Sonar:
		e.sonarOn = argument != 0
	case protocol.RequestConfig:
		e.send(r.Config.Payload())
	case protocol.Stop:
		r.Wanted = geom.Velocity{}
	case protocol.Speed:
		r.Wanted.Speed = argument * protocol.Millimetre
	case protocol.TurnRate:
		r.Wanted.TurnRate = argument * protocol.Degree
	case protocol.SetMaxSpeed:
		e.limits.straight.top = math.Abs(capped(r.Config.TopSpeed)) * protocol.Millimetre
	case protocol.SetMaxTurnRate:
		e.limits.turning.top = math.Abs(capped(r.Config.TopTurnRate)) * protocol.Degree
	case protocol.SetAcceleration:
		e.limits.straight.setRamp(capped(r.Config.TopAcceleration) * protocol.Millimetre)
	case protocol.SetTurnAcceleration:
		e.limits.turning.setRamp(capped(r.Config.TopTurnAcceleration) * protocol.Degree)
	default:
	}
}
