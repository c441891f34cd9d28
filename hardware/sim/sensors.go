package sim

import (
	"math"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

// No false echo is further away than this.
const speckleReach = 3.0

// Range returns what one sensor of one of the robot's ranger groups reports now. Following REP 117, -Inf is too near
// and +Inf is no echo.
func (b *Body) Range(group, sensor int) float64 {
	g := &b.Robot.Rangers[group]
	if b.loses(g.Poses[sensor].Yaw) {
		return math.NaN()
	}
	if b.noise.Float64() < g.Dropout {
		return math.Inf(1)
	}
	by := sense{light, g.Z}
	if g.Kind == robots.Sonar {
		by.medium = sound
	}
	b.cone.cast(b.World, b.pose.Compose(g.Poses[sensor]), g.Cone, b.now, beyond(g.MaxRange), by)
	path := b.cone.nearest
	if b.chance(g.Speckle) {
		return b.falseEcho(path, g.MinRange, g.MaxRange)
	}
	if g.MaxIncidence > 0 && b.cone.facing < math.Cos(g.MaxIncidence) {
		if !b.chance(g.Multipath) {
			return math.Inf(1)
		}
		path *= 1.2 + 0.8*b.noise.Float64()
	}
	return b.reading(path, g.MinRange, g.MaxRange, g.Noise)
}

// chance draws nothing for a habit that the robot lacks, so that its runs do not depend on which habits there are.
func (b *Body) chance(p float64) bool { return p > 0 && b.noise.Float64() < p }

func (b *Body) falseEcho(truth, nearest, farthest float64) float64 {
	if truth < nearest {
		return math.Inf(-1)
	}
	return nearest + b.noise.Float64()*max(0, min(truth, farthest, speckleReach)-nearest)
}

func beyond(maxRange float64) float64 { return math.Nextafter(maxRange, math.Inf(1)) }

func (b *Body) reading(truth, nearest, farthest, deviation float64) float64 {
	switch {
	case truth < nearest:
		return math.Inf(-1)
	case truth > farthest:
		return math.Inf(1)
	default:
		return geom.Clamp(truth+deviation*b.noise.NormFloat64(), nearest, farthest)
	}
}
