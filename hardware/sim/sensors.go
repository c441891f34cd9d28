package sim

import (
	"math"
	"slices"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

// Scan fills ranges, which has room for every beam, with what one of the robot's lidars reports now, in the order
// in which it reports them. Following REP 117, -Inf is too near and +Inf is no echo.
func (b *Body) Scan(index int, ranges []float32) {
	lidar := &b.Robot.Lidars[index]
	for i, truth := range b.fans[index].cast(b.World, b.pose.Compose(lidar.Pose), b.now, beyond(lidar.MaxRange)) {
		ranges[i] = float32(b.reading(truth, lidar.MinRange, lidar.MaxRange, lidar.Noise))
	}
	if lidar.UpsideDown != lidar.Clockwise {
		slices.Reverse(ranges)
	}
}

// Range returns what one sensor of one of the robot's ranger groups reports now, with infinities as in Scan.
func (b *Body) Range(group, sensor int) float64 {
	g := &b.Robot.Rangers[group]
	if b.noise.Float64() < g.Dropout {
		return math.Inf(1)
	}
	b.cone.cast(b.World, b.pose.Compose(g.Poses[sensor]), g.Cone, b.now, beyond(g.MaxRange), g.Kind == robots.Sonar)
	if g.MaxIncidence > 0 && b.cone.facing < math.Cos(g.MaxIncidence) {
		return math.Inf(1)
	}
	return b.reading(b.cone.nearest, g.MinRange, g.MaxRange, g.Noise)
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
