package robotfile

import (
	"modnav/hardware/robots"
	"modnav/internal/yamlfile"
	"modnav/pkg/geom"
)

const (
	maxParts       = 64
	maxClockOffset = 1e6
)

func readBaseHabits(f yamlfile.Fields, body geom.Footprint) robots.BaseHabits {
	h := robots.BaseHabits{ClockOffset: f.Get("clock_offset").FloatOr(0, -maxClockOffset, maxClockOffset)}
	for _, item := range f.Get("parts").List(maxParts) {
		t := item.Tuple("[x, y, radius]", 3)
		centre := geom.Vec{X: t[0].Coordinate(), Y: t[1].Coordinate()}
		checkAboard(item, centre, body)
		h.Parts = append(h.Parts, robots.Part{Centre: centre, Radius: t[2].Float(0.0001, maxReach)})
	}
	if slip := f.Get("odometry_slip"); slip.Present() {
		t := slip.Tuple("[m per √m, rad per √rad, rad per √m]", 3)
		h.Slip = robots.Slip{Distance: t[0].Float(0, 1), Turn: t[1].Float(0, 1), TurnPerDistance: t[2].Float(0, 1)}
	}
	if noise := f.Get("odometry_noise"); noise.Present() {
		t := noise.Tuple("[speed, turn rate]", 2)
		h.TwistNoise = geom.Velocity{Speed: t[0].Float(0, 10), TurnRate: t[1].Float(0, 10)}
	}
	return h
}

func readLidarHabits(f yamlfile.Fields) robots.LidarHabits {
	h := robots.LidarHabits{
		Latency:     f.Get("latency").FloatOr(0, 0, 5),
		Jitter:      f.Get("jitter").FloatOr(0, 0, 5),
		Loss:        readShare(f.Get("loss")),
		Dropout:     readShare(f.Get("dropout")),
		MixedPixels: readShare(f.Get("mixed_pixels")),
		Speckle:     readShare(f.Get("speckle")),
	}
	if spelling := f.Get("no_return"); spelling.Present() {
		h.NoReturn = spelling.OneOf(robots.WritesInf, robots.WritesNaN, robots.WritesZero)
	}
	if sweep := f.Get("sweep"); sweep.Present() {
		h.Sweep = sweep.OneOf(robots.StampAtStart, robots.StampAtEnd)
	}
	return h
}

func readShare(v yamlfile.Value) float64 { return v.FloatOr(0, 0, 1) }
