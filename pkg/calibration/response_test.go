package calibration

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

var described = robot.Robot{
	Footprint: geom.Disc(0.25), MaxSpeed: 1, MaxReverseSpeed: 0.3, MaxTurnRate: 1.5, MaxAcceleration: 1.5, MaxTurnAcceleration: 3,
	CommandDelay: 0.1, MotorLag: 0.05,
}

// A plant is a base that the model does not describe: a ramp ahead of a speed loop that overshoots, with noisy odometry at 20 Hz.
type plant struct {
	up, down, delay float64
	timeout         float64

	ramp, speed, slope float64
	milliseconds       int
	sent               []command
}

// drive gives the speed that a hand asks for each second, once or over and over, and reviews as a driver does.
func (p *plant) drive(r *Response, period int, speeds ...float64) {
	const dt, frequency, damping = 0.001, 30.0, 0.6
	noise := rand.New(rand.NewPCG(1, uint64(p.milliseconds)))
	for i := range 1000 * len(speeds) {
		p.milliseconds++
		now, target := float64(p.milliseconds)*dt, 0.0
		if i%period == 0 {
			p.sent = append(p.sent, command{from: now, Velocity: geom.Velocity{Speed: speeds[i/1000]}})
			r.Command(now, geom.Velocity{Speed: speeds[i/1000]})
		}
		for len(p.sent) > 1 && p.sent[1].from+p.delay < now {
			p.sent = p.sent[1:]
		}
		if age := now - p.sent[0].from - p.delay; age > 0 && (p.timeout == 0 || age < p.timeout) {
			target = p.sent[0].Speed
		}
		p.ramp = geom.Clamp(target, p.ramp-p.down*dt, p.ramp+p.up*dt)
		p.slope += dt * (frequency*frequency*(p.ramp-p.speed) - 2*damping*frequency*p.slope)
		p.speed += dt * p.slope
		if i%50 == 0 {
			r.Odometry(now, geom.Velocity{Speed: p.speed + 0.015*noise.NormFloat64()*min(1, math.Abs(p.speed)/0.01)}, false)
			r.Review()
		}
	}
}

func TestWeakBrakesAreKnownAfterOneStopAndNotForgotten(t *testing.T) {
	r, p := NewResponse(&described, liveSamples), &plant{up: 1.5, down: 0.5, delay: 0.1}
	p.drive(r, 50, 0, 1, 1)
	assert.Equal(t, described, r.Limits(), "starting shows nothing")
	p.drive(r, 50, 0, 0, 0)
	assert.InDelta(t, 0.45, r.Limits().MaxAcceleration, 0.05)
	for range 30 {
		p.drive(r, 50, 0.1, 0.12)
	}
	limits := r.Limits()
	assert.InDelta(t, 0.45, limits.MaxAcceleration, 0.05)
	assert.Less(t, limits.MaxSpeed, 0.8)
	findings := r.Findings(nil)
	require.Len(t, findings, 1)
	assert.Contains(t, findings[0].String(), "brakes at only 0.5")
}

func TestAWeakStartCountsAsWeakBrakesUntilAStop(t *testing.T) {
	r, p := NewResponse(&described, liveSamples), &plant{up: 0.5, down: 3, delay: 0.1}
	p.drive(r, 50, 0, 1, 1, 1)
	assert.InDelta(t, 0.45, r.Limits().MaxAcceleration, 0.05)
	p.drive(r, 50, 0, 1, 1, 0, 1)
	assert.Equal(t, described.MaxAcceleration, r.Limits().MaxAcceleration)
	assert.Contains(t, r.Findings(nil)[0].Text, "speeds up at only")
}

// A keyboard sends one command for each key, and the base gives up on it.
func TestCommandsThatRunOutAreNoFault(t *testing.T) {
	r, p := NewResponse(&described, bagSamples), &plant{up: 1.5, down: 1.5, delay: 0.1, timeout: 0.5}
	p.drive(r, 1000, 0, 0.5, 0.6, 0, 0.3, 0.7, 0.2, 0.6, 0, 0.4, 0)
	r.Conclude()
	assert.Empty(t, r.Findings(nil))
	for trait, want := range map[Trait]float64{CommandTimeout: 0.5, Braking: 1.5, ResponseTime: 0.14} {
		m, shown := r.Measure(trait)
		assert.True(t, shown, "trait %d", trait)
		assert.InEpsilon(t, want, m.Value, 0.15, "trait %d", trait)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	r := NewResponse(&described, liveSamples)
	for i := range 100_000 {
		now, v := float64(i)*0.02, geom.Velocity{}
		if i > 50_000 { // till then its motors are off
			v.Speed = 0.5
		}
		r.Command(now, geom.Velocity{Speed: 0.5 + 1e-6*float64(i%2)})
		r.Odometry(now, v, false)
		r.Review()
	}
	assert.Less(t, cap(r.commands)+cap(r.samples)+cap(r.still), 10*liveSamples)
	assert.Empty(t, r.Findings(nil))
}
