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
	trail    trail
	drive    chassis
	odometer odometer

	target  geom.Velocity
	expires float64   // when the base gives up on target
	pending []command // sent, and not yet acted on
	carries []Carry   // still to come
	outages []Outage

	noise    *rand.Rand
	scanners []*scanner
	cone     cone
}

type command struct {
	due      float64
	velocity geom.Velocity
}

// NewBody returns the scenario's robot, at rest at the start.
func NewBody(s *Scenario, seed uint64) *Body {
	b := &Body{
		Robot: s.Robot, World: NewWorld(s), pose: s.Start, expires: math.Inf(1), carries: s.Carried, outages: s.Outages,
		noise: rand.New(rand.NewPCG(seed, s.fingerprint())),
	}
	b.drive = chassisOf(&b.Robot)
	b.odometer = newOdometer(&b.Robot, s.ToldStart(), b.noise)
	for i := range b.Robot.Lidars {
		lidar := &b.Robot.Lidars[i]
		b.scanners = append(b.scanners, newScanner(lidar, b.Robot.Parts))
		b.trail.span = max(b.trail.span, sweepTime(lidar))
	}
	b.trail.add(0, b.pose)
	return b
}

// Meet puts two bodies in each other's worlds. Their clocks must be kept together.
func (b *Body) Meet(other *Body) {
	b.World.robots, other.World.robots = append(b.World.robots, other), append(other.World.robots, b)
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
func (b *Body) Odometry() (geom.Pose, geom.Velocity) {
	return b.odometer.pose, b.odometer.twist(b.velocity)
}

// Command sends a velocity, which the base acts on after its delay. One that is not finite means stop.
func (b *Body) Command(v geom.Velocity) {
	if !v.Finite() {
		v = geom.Velocity{}
	}
	b.pending = append(b.pending, command{due: b.now + b.Robot.CommandDelay, velocity: b.drive.accept(v)})
}

// AdvanceTo moves the body on to a later time.
func (b *Body) AdvanceTo(t float64) {
	for b.now < t {
		b.takeCommands()
		next := min(t, b.now+longestStep, b.expires)
		if len(b.pending) > 0 {
			next = min(next, b.pending[0].due)
		}
		if len(b.carries) > 0 {
			next = min(next, b.carries[0].At)
		}
		b.roll(next - b.now)
		b.now = next
		if len(b.carries) > 0 && b.carries[0].At <= b.now {
			b.pose = b.carries[0].To
			b.velocity = geom.Velocity{}
			b.carries = b.carries[1:]
			b.trail = trail{span: b.trail.span}
		}
		b.trail.add(b.now, b.pose)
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
	before := b.velocity
	b.velocity = b.drive.follow(before, b.target, seconds)
	mean := before.Mean(b.velocity)
	b.pose = b.pose.Advance(mean, seconds)
	b.odometer.roll(mean, seconds)
}
