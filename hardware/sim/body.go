package sim

import (
	"math"
	"math/rand/v2"
	"slices"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

// longestStep bounds the time over which the base's velocity is taken to change linearly.
const longestStep = 0.005

// Body is a robot in a world, on a clock of its own that starts at zero. It is not stopped by what it touches:
// whoever runs it asks for Clearance. It is not safe for concurrent use.
type Body struct {
	Robot robots.Spec
	World *World

	now      float64
	pose     geom.Pose
	velocity geom.Velocity
	odometry geom.Pose

	target  geom.Velocity
	expires float64   // when the base gives up on target
	pending []command // sent, and not yet acted on

	distanceScale, turnScale, turnPerMetre float64

	noise *rand.Rand
	fans  []*fan
	cone  cone
}

type command struct {
	due      float64
	velocity geom.Velocity
}

// NewBody returns the scenario's robot, at rest at the start.
func NewBody(s *Scenario, seed uint64) *Body {
	noise, drift := rand.New(rand.NewPCG(seed, s.fingerprint())), s.Robot.OdometryDrift
	b := &Body{
		Robot: s.Robot, World: NewWorld(s),
		pose: s.Start, odometry: s.ToldStart(),
		expires:       math.Inf(1),
		distanceScale: 1 + noise.NormFloat64()*drift/2,
		turnScale:     1 + noise.NormFloat64()*drift/2,
		turnPerMetre:  noise.NormFloat64() * drift / 10,
		noise:         noise,
	}
	for _, lidar := range s.Robot.Lidars {
		b.fans = append(b.fans, newFan(lidar.FOV, lidar.Beams))
	}
	return b
}

// Time is how far the body has been advanced.
func (b *Body) Time() float64 { return b.now }

// Pose is the truth, which no node may see.
func (b *Body) Pose() geom.Pose { return b.pose }

// Velocity is the truth, which no node may see.
func (b *Body) Velocity() geom.Velocity { return b.velocity }

// Clearance is the true distance from the body to anything solid, or limit if that is less. Zero is contact.
func (b *Body) Clearance(limit float64) float64 {
	return b.World.Clearance(b.Robot.Footprint, b.pose, b.now, limit)
}

// Halt takes away the body's velocity, as an impact does.
func (b *Body) Halt() { b.velocity = geom.Velocity{} }

// Odometry is the pose and the velocity that the wheels report.
func (b *Body) Odometry() (geom.Pose, geom.Velocity) { return b.odometry, b.measure(b.velocity) }

func (b *Body) measure(v geom.Velocity) geom.Velocity {
	return geom.Velocity{Speed: v.Speed * b.distanceScale, TurnRate: v.TurnRate*b.turnScale + v.Speed*b.turnPerMetre}
}

// Command sends a velocity, which the base acts on after its delay. One that is not finite means stop.
func (b *Body) Command(v geom.Velocity) {
	if !geom.Finite(v.Speed, v.TurnRate) {
		v = geom.Velocity{}
	}
	if math.Abs(v.Speed) < b.Robot.DeadBand.Speed {
		v.Speed = 0
	}
	if math.Abs(v.TurnRate) < b.Robot.DeadBand.TurnRate {
		v.TurnRate = 0
	}
	b.pending = append(b.pending, command{due: b.now + b.Robot.CommandDelay, velocity: b.Robot.Limit(v)})
}

// AdvanceTo moves the body on to a later time.
func (b *Body) AdvanceTo(t float64) {
	for b.now < t {
		b.takeCommands()
		next := min(t, b.now+longestStep, b.expires)
		if len(b.pending) > 0 {
			next = min(next, b.pending[0].due)
		}
		b.roll(next - b.now)
		b.now = next
	}
}

func (b *Body) takeCommands() {
	for len(b.pending) > 0 && b.pending[0].due <= b.now {
		b.target = b.pending[0].velocity
		b.pending = slices.Delete(b.pending, 0, 1)
		if b.Robot.CommandTimeout > 0 {
			b.expires = b.now + b.Robot.CommandTimeout
		}
	}
	if b.expires <= b.now {
		b.target, b.expires = geom.Velocity{}, math.Inf(1)
	}
}

func (b *Body) roll(seconds float64) {
	before, wanted := b.velocity, b.target
	if b.Robot.MotorLag > 0 {
		left := math.Exp(-seconds / b.Robot.MotorLag)
		wanted.Speed += (before.Speed - wanted.Speed) * left
		wanted.TurnRate += (before.TurnRate - wanted.TurnRate) * left
	}
	speed, turn := b.Robot.MaxAcceleration*seconds, b.Robot.MaxTurnAcceleration*seconds
	b.velocity.Speed = geom.Clamp(wanted.Speed, before.Speed-speed, before.Speed+speed)
	b.velocity.TurnRate = geom.Clamp(wanted.TurnRate, before.TurnRate-turn, before.TurnRate+turn)
	mean := geom.Velocity{Speed: (before.Speed + b.velocity.Speed) / 2, TurnRate: (before.TurnRate + b.velocity.TurnRate) / 2}
	b.pose, b.odometry = b.pose.Advance(mean, seconds), b.odometry.Advance(b.measure(mean), seconds)
}
