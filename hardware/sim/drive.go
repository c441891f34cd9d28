package sim

import (
	"cmp"
	"math"
	"math/rand/v2"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

// An axis is how a base follows one part of its commands. It shares no code with the nodes' model of a base.
type axis struct {
	lowest, highest float64
	acceleration    float64
	deadBand, lag   float64
}

// gearChange is how long a car that has come to rest stands, before it can set off either way.
const gearChange = 0.03

// A chassis is a base's three axes, and what ties a car's turning to its speed.
type chassis struct {
	ahead, side, turning axis
	radius               float64 // a car's tightest turn, or 0
	resting              float64 // what is left of a gear change
}

func chassisOf(r *robots.Spec) chassis {
	return chassis{
		ahead:   axis{-r.MaxReverseSpeed, r.MaxSpeed, r.MaxAcceleration, r.DeadBand.Speed, r.MotorLag},
		side:    axis{-r.MaxSideSpeed, r.MaxSideSpeed, r.MaxAcceleration, r.DeadBand.Speed, r.MotorLag},
		turning: axis{-r.MaxTurnRate, r.MaxTurnRate, r.MaxTurnAcceleration, r.DeadBand.TurnRate, r.MotorLag},
		radius:  r.MinTurnRadius,
	}
}

func (d *chassis) accept(v geom.Velocity) geom.Velocity {
	v.Speed = d.ahead.accept(v.Speed)
	v.Side = d.side.accept(v.Side)
	v.TurnRate = d.turning.accept(v.TurnRate)
	return d.withinLock(v)
}

// withinLock turns a car no faster than its front wheels allow.
func (d *chassis) withinLock(v geom.Velocity) geom.Velocity {
	if d.radius > 0 {
		v.TurnRate = math.Copysign(min(math.Abs(v.TurnRate), math.Abs(v.Speed)/d.radius), v.TurnRate)
	}
	return v
}

func (d *chassis) follow(now, target geom.Velocity, seconds float64) geom.Velocity {
	next := geom.Velocity{
		Speed:    d.ahead.follow(now.Speed, target.Speed, seconds),
		Side:     d.side.follow(now.Side, target.Side, seconds),
		TurnRate: d.turning.follow(now.TurnRate, target.TurnRate, seconds),
	}
	if d.radius == 0 {
		return next
	}
	if d.resting > 0 {
		d.resting -= seconds
		return geom.Velocity{}
	}
	// It cannot stop turning at once, and cannot turn without rolling.
	rolling := max(0, math.Abs(now.TurnRate)-d.turning.acceleration*seconds) * d.radius
	if direction := math.Copysign(1, now.Speed); now.Speed != 0 && next.Speed*direction <= rolling {
		next.Speed = rolling * direction
		if rolling == 0 {
			d.resting = gearChange
		}
	}
	return d.withinLock(next)
}

// accept returns what the base makes of a command.
func (a axis) accept(command float64) float64 {
	if math.Abs(command) < a.deadBand {
		return 0
	}
	return geom.Clamp(command, a.lowest, a.highest)
}

// follow returns the velocity a short time later.
func (a axis) follow(now, target, seconds float64) float64 {
	if a.lag > 0 {
		target += (now - target) * math.Exp(-seconds/a.lag)
	}
	most := a.acceleration * seconds
	return geom.Clamp(target, now-most, now+most)
}

// Below this, in m/s and in rad/s, encoders count nothing. A lagging motor never quite comes to rest.
const standing = 0.001

// An odometer is what the wheels make of the base's motion.
type odometer struct {
	pose                                   geom.Pose
	distanceScale, turnScale, turnPerMetre float64
	sideScale                              float64
	twistError                             geom.Velocity
	habits                                 robots.BaseHabits
	noise                                  *rand.Rand
}

func newOdometer(r *robots.Spec, start geom.Pose, noise *rand.Rand) odometer {
	o := odometer{
		pose:          start,
		distanceScale: 1 + noise.NormFloat64()*r.OdometryDrift/2,
		turnScale:     1 + noise.NormFloat64()*r.OdometryDrift/2,
		turnPerMetre:  noise.NormFloat64() * r.OdometryDrift / 10,
		habits:        r.BaseHabits,
		noise:         noise,
	}
	if r.MaxSideSpeed > 0 { // rollers slip more than tyres do
		o.sideScale = 1 + noise.NormFloat64()*r.OdometryDrift
	}
	return o
}

func (o *odometer) scaled(v geom.Velocity) geom.Velocity {
	return geom.Velocity{
		Speed: v.Speed * o.distanceScale, Side: v.Side * o.sideScale,
		TurnRate: v.TurnRate*o.turnScale + (v.Speed+v.Side)*o.turnPerMetre,
	}
}

// twist is what is reported of a true velocity.
func (o *odometer) twist(v geom.Velocity) geom.Velocity {
	reported := o.scaled(v)
	if max(v.Linear().Len(), math.Abs(v.TurnRate)) > standing {
		reported.Speed += o.twistError.Speed
		reported.TurnRate += o.twistError.TurnRate
	}
	return reported
}

func (o *odometer) roll(v geom.Velocity, seconds float64) {
	o.pose = o.pose.Advance(o.scaled(v), seconds)
	if slip := o.habits.Slip; slip != (robots.Slip{}) {
		driven, turned := v.Linear().Len()*seconds, math.Abs(v.TurnRate)*seconds
		turnVariance := slip.Turn*slip.Turn*turned + slip.TurnPerDistance*slip.TurnPerDistance*driven
		along := geom.Unit(math.Atan(v.Side / cmp.Or(v.Speed, standing)))
		slipped := along.Scale(o.noise.NormFloat64() * slip.Distance * math.Sqrt(driven))
		o.pose = o.pose.Compose(geom.At(slipped, o.noise.NormFloat64()*math.Sqrt(turnVariance)))
	}
	// It is drawn here, so that looking at the odometry does not change a run.
	if deviation := o.habits.TwistNoise; deviation != (geom.Velocity{}) {
		o.twistError.Speed = o.noise.NormFloat64() * deviation.Speed
		o.twistError.TurnRate = o.noise.NormFloat64() * deviation.TurnRate
	}
}
