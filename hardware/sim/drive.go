package sim

import (
	"math"
	"math/rand/v2"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

// An axis is how a base follows commands, ahead or in turning. It shares no code with the nodes' model of a base.
type axis struct {
	lowest, highest float64
	acceleration    float64
	deadBand, lag   float64
}

func axesOf(r *robots.Spec) (ahead, turning axis) {
	return axis{-r.MaxReverseSpeed, r.MaxSpeed, r.MaxAcceleration, r.DeadBand.Speed, r.MotorLag},
		axis{-r.MaxTurnRate, r.MaxTurnRate, r.MaxTurnAcceleration, r.DeadBand.TurnRate, r.MotorLag}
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
	twistError                             geom.Velocity
	habits                                 robots.BaseHabits
	noise                                  *rand.Rand
}

func newOdometer(r *robots.Spec, start geom.Pose, noise *rand.Rand) odometer {
	return odometer{
		pose:          start,
		distanceScale: 1 + noise.NormFloat64()*r.OdometryDrift/2,
		turnScale:     1 + noise.NormFloat64()*r.OdometryDrift/2,
		turnPerMetre:  noise.NormFloat64() * r.OdometryDrift / 10,
		habits:        r.BaseHabits,
		noise:         noise,
	}
}

func (o *odometer) scaled(v geom.Velocity) geom.Velocity {
	return geom.Velocity{Speed: v.Speed * o.distanceScale, TurnRate: v.TurnRate*o.turnScale + v.Speed*o.turnPerMetre}
}

// twist is what is reported of a true velocity.
func (o *odometer) twist(v geom.Velocity) geom.Velocity {
	reported := o.scaled(v)
	if max(math.Abs(v.Speed), math.Abs(v.TurnRate)) > standing {
		reported.Speed += o.twistError.Speed
		reported.TurnRate += o.twistError.TurnRate
	}
	return reported
}

func (o *odometer) roll(v geom.Velocity, seconds float64) {
	o.pose = o.pose.Advance(o.scaled(v), seconds)
	if slip := o.habits.Slip; slip != (robots.Slip{}) {
		driven, turned := math.Abs(v.Speed)*seconds, math.Abs(v.TurnRate)*seconds
		turnVariance := slip.Turn*slip.Turn*turned + slip.TurnPerDistance*slip.TurnPerDistance*driven
		o.pose = o.pose.Compose(geom.Pose{
			X:   o.noise.NormFloat64() * slip.Distance * math.Sqrt(driven),
			Yaw: o.noise.NormFloat64() * math.Sqrt(turnVariance),
		})
	}
	// It is drawn here, so that looking at the odometry does not change a run.
	if deviation := o.habits.TwistNoise; deviation != (geom.Velocity{}) {
		o.twistError.Speed = o.noise.NormFloat64() * deviation.Speed
		o.twistError.TurnRate = o.noise.NormFloat64() * deviation.TurnRate
	}
}
