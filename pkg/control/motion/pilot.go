package motion

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// Why the pilot chose its speed.
const (
	AtPace      = ""
	Turning     = "turning to the heading"
	Braking     = "keeping room to brake"
	Reversing   = "reversing, with no room to turn"
	Manoeuvring = "making room to turn"
	Listening   = "measuring the wall alongside"
	Leaving     = "easing away from a wall"
	Boxed       = "no room to move"
)

const (
	creep       = 0.05 // m/s; many bases ignore less
	leastSpin   = 0.2  // rad/s on the spot, likewise
	stopToTurn  = 1.2  // the heading error at which the robot turns on the spot
	turnGap     = 0.03
	patience    = 0.6 // seconds held up before manoeuvring
	searchPause = 3.0 // after a shunt has found no way, in which simple manoeuvres are tried
)

// The pilot keeps a wider margin than the guard, so that the guard seldom has to act.
var (
	pilotMargin = Margin{Still: pointError + 0.01, PerSpeed: 0.03}
	tightMargin = Margin{Still: pointError + 0.002, PerSpeed: 0.03}
)

// TickPeriod is the time between control decisions: short enough for a few centimetres of travel.
func TickPeriod(r *robot.Robot) float64 { return geom.Clamp(0.04/r.MaxSpeed, 1.0/40, 1.0/15) }

// Pilot turns a heading and a pace into a velocity that leaves room to brake. It does not choose the way.
type Pilot struct {
	Blind Blindness

	underWay    bool
	departure   departure
	last        geom.Velocity
	lastTime    float64
	heldFor     float64
	heldAt      geom.Pose
	reversing   bool
	turnSign    float64 // nonzero while turning the long way round
	manoeuvre   geom.Velocity
	until       float64
	shunt       shunt
	searchAfter float64
}

// Steer returns the velocity for a heading in the odometry frame, and why it is slower than the pace, if
// it is. A negative pace asks to travel along the heading tail first; zero only to face it.
func (p *Pilot) Steer(s *CollisionChecker, now, heading, pace float64) (geom.Velocity, string) {
	elapsed := geom.Clamp(now-p.lastTime, 0, 2*TickPeriod(s.robot))
	command, why := p.choose(s, now, geom.Wrap(heading-s.start.Yaw), pace, elapsed)
	command = s.robot.OutsideDeadBand(command)
	p.last, p.lastTime = command, now
	return command, why
}

func (p *Pilot) choose(s *CollisionChecker, now, offset, pace, elapsed float64) (geom.Velocity, string) {
	r, hold := s.robot, 3*TickPeriod(s.robot)
	if pace != 0 {
		if command, leaving := p.departure.steer(s, p.Blind.Behind, elapsed); leaving && command.Speed == 0 {
			return command, Boxed
		} else if leaving {
			return command, Leaving
		}
	}
	if now < p.until && s.Allows(p.manoeuvre, hold, tightMargin) {
		return p.manoeuvre, Manoeuvring
	}
	if command, shunting := p.shunt.steer(s, s.start.Yaw+offset, elapsed); shunting && pace > 0 {
		return command, Manoeuvring
	}
	if p.shunt.failed {
		p.shunt.failed, p.searchAfter, p.heldFor, p.heldAt = false, now+searchPause, patience, s.start.Pose
	}
	p.until = 0
	if command, leaving := p.setOff(s, offset, pace); leaving {
		return command, Manoeuvring
	}
	heading, forwards := s.start.Yaw+offset, pace > 0
	why := AtPace
	if offset = p.wayRound(s, offset, pace); pace < 0 || p.reversing {
		offset, pace, why = geom.Wrap(offset+math.Pi), -min(math.Abs(pace), r.MaxReverseSpeed), Reversing
	}
	if paceShare(offset) < 0.8 && why == AtPace {
		why = Turning
	}
	// Lagging motors carry a turn on, so it is steered by where that will leave the robot.
	wanted := Pursue(r, offset-r.MotorLag*s.start.TurnRate, pace)
	if math.Abs(wanted.Speed) < creep {
		wanted.TurnRate = math.Copysign(min(max(math.Abs(wanted.TurnRate), leastSpin), r.MaxTurnRate), offset)
	}
	wanted.Speed = p.attainable(s, wanted.Speed, elapsed)

	command := fastest(s, wanted, hold)
	if command != wanted {
		why = Braking
	}
	if moved := p.heldAt.Inverse().Compose(s.start.Pose); moved.Position().Len() > creep*patience || math.Abs(moved.Yaw) > leastSpin*patience {
		p.heldFor, p.heldAt = 0, s.start.Pose
	}
	if command != wanted {
		p.heldFor += elapsed
	}
	if p.heldFor < patience {
		return command, why
	}
	if p.Blind.Beside && forwards {
		if turn, seconds := glance(s); seconds > 0 {
			p.manoeuvre, p.until, p.heldFor = turn, now+seconds, 0
			return turn, Manoeuvring
		}
	}
	if forwards && now > p.searchAfter {
		p.shunt.begin(s, heading)
		p.heldFor = 0
		return geom.Velocity{}, Manoeuvring
	}
	manoeuvre, found := makeRoom(s, offset, pace)
	if !found {
		return command, Boxed
	}
	p.manoeuvre, p.until, p.heldFor = manoeuvre, now+manoeuvreFor, 0
	return manoeuvre, Manoeuvring
}

// attainable limits a speed to what the robot can gain in the time since the last command, or in a tick. Not every
// base limits its own acceleration, and the forecast counts on the limit.
func (p *Pilot) attainable(s *CollisionChecker, speed, elapsed float64) float64 {
	gain := max(s.robot.MaxAcceleration*max(elapsed, TickPeriod(s.robot)), creep)
	return geom.Clamp(speed, min(p.last.Speed, s.start.Speed, 0)-gain, max(p.last.Speed, s.start.Speed, 0)+gain)
}

// wayRound returns the turn to make towards a heading behind the robot, which may be the longer one, and
// starts or ends reversing where neither fits.
func (p *Pilot) wayRound(s *CollisionChecker, offset, pace float64) float64 {
	longWay := offset - math.Copysign(2*math.Pi, offset)
	gap := turnGap
	if p.reversing {
		gap *= 2
	}
	switch {
	case math.Abs(offset) < math.Pi/2 && offset*p.turnSign >= 0 || pace < 0:
		p.reversing, p.turnSign = false, 0
	case offset*p.turnSign < 0 && s.CanTurn(longWay, gap/2):
		return longWay
	case s.CanTurn(offset, gap):
		p.reversing, p.turnSign = false, math.Copysign(1, offset)
	case math.Abs(offset) > 2 && s.CanTurn(longWay, gap):
		p.reversing, p.turnSign = false, math.Copysign(1, longWay)
		return longWay
	default:
		p.reversing, p.turnSign = pace > 0 && s.robot.MaxReverseSpeed > 0 && math.Abs(offset) > 2, 0
	}
	return offset
}

// fastest keeps the turn and lowers the speed until the robot can brake; failing that, it gives up the turn.
func fastest(s *CollisionChecker, wanted geom.Velocity, hold float64) geom.Velocity {
	if s.Allows(wanted, hold, pilotMargin) {
		return wanted
	}
	// Any speed lower than the base can reach within the hold gives the same motion.
	safe, unsafe := wanted, wanted.Speed
	safe.Speed = s.robot.Approach(s.start.Velocity, geom.Velocity{}, hold).Speed
	if safe.Speed*wanted.Speed <= 0 || math.Abs(safe.Speed) > math.Abs(wanted.Speed) {
		safe.Speed = 0
	}
	if !s.Allows(safe, hold, pilotMargin) {
		for _, share := range [...]float64{1, 0.4} {
			if turn := (geom.Velocity{TurnRate: share * wanted.TurnRate}); s.Allows(turn, hold, tightMargin) {
				return turn
			}
		}
		return geom.Velocity{}
	}
	for range 3 {
		middle := geom.Velocity{Speed: (safe.Speed + unsafe) / 2, TurnRate: wanted.TurnRate}
		if s.Allows(middle, hold, pilotMargin) {
			safe = middle
		} else {
			unsafe = middle.Speed
		}
	}
	return safe
}
