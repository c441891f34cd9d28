package sim

import (
	"math"
	"math/rand/v2"
	"slices"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

const (
	mixingStep  = 0.3 // a beam may mix two echoes that are further apart than this
	longestHole = 10  // beams
)

// A scanner is one lidar. Its beams are in the order in which it reports them.
type scanner struct {
	*robots.Lidar
	fan   *fan
	own   []float64 // the range to the robot's own parts; nil if it has none
	truth []float64
}

func newScanner(l *robots.Lidar, parts []robots.Part) *scanner {
	s := &scanner{Lidar: l, fan: newFan(l.FOV, l.Beams), truth: make([]float64, l.Beams)}
	if len(parts) > 0 {
		s.own = slices.Repeat([]float64{math.Inf(1)}, l.Beams)
	}
	for _, part := range parts {
		centre := l.Pose.Local(part.Centre)
		post := surface{a: centre, b: centre, radius: part.Radius}
		for i := range s.own {
			s.own[i] = min(s.own[i], post.hit(geom.Unit(s.bearing(i))))
		}
	}
	return s
}

// backwards reports whether the beams run clockwise, seen from above.
func (s *scanner) backwards() bool { return s.UpsideDown != s.Clockwise }

func (s *scanner) bearing(beam int) float64 {
	angle := s.FOV * (float64(beam)/float64(s.Beams-1) - 0.5)
	if s.backwards() {
		return -angle
	}
	return angle
}

// Scan fills ranges, which has room for every beam, with the scan that one of the robot's lidars completes now.
// Unless the lidar has a spelling of its own it follows REP 117: -Inf is too near, +Inf no echo and NaN a lost beam.
func (b *Body) Scan(index int, ranges []float32) {
	s := b.scanners[index]
	s.look(b)
	if s.MixedPixels > 0 {
		s.mixEdges(b.noise)
	}
	for k := range ranges {
		i := k // noise is drawn anticlockwise, so that the way a lidar is mounted does not change a run
		if s.backwards() {
			i = len(ranges) - 1 - k
		}
		if b.chance(s.Speckle) {
			ranges[i] = float32(b.falseEcho(s.truth[i], s.MinRange, s.MaxRange))
		} else {
			ranges[i] = float32(b.reading(s.truth[i], s.MinRange, s.MaxRange, s.Noise))
		}
		if len(b.outages) > 0 && b.loses(s.Pose.Yaw+s.bearing(i)) {
			ranges[i] = float32(math.NaN())
		}
	}
	if s.Dropout > 0 {
		s.dropBeams(ranges, b.noise)
	}
	if s.NoReturn != "" {
		s.respell(ranges)
	}
}

func (s *scanner) look(b *Body) {
	if s.Sweep != "" {
		s.sweep(b)
	} else {
		s.truth = s.fan.cast(b.World, b.pose.Compose(s.Pose), b.now, beyond(s.MaxRange), sense{light, s.Z})
		if s.backwards() {
			slices.Reverse(s.truth)
		}
	}
	for i, r := range s.own {
		s.truth[i] = min(s.truth[i], r)
	}
}

func (s *scanner) mixEdges(noise *rand.Rand) {
	before := s.truth[0]
	for i := 1; i < len(s.truth); i++ {
		here := s.truth[i]
		echoes := min(before, here) >= s.MinRange && max(before, here) <= s.MaxRange
		if echoes && math.Abs(here-before) > mixingStep && noise.Float64() < s.MixedPixels {
			s.truth[i-noise.IntN(2)] = before + noise.Float64()*(here-before)
		}
		before = here
	}
}

func (s *scanner) dropBeams(ranges []float32, noise *rand.Rand) {
	const meanHole = (1 + longestHole) / 2.0
	opening := s.Dropout / (s.Dropout + meanHole*(1-s.Dropout)) // so that holes take up that share of the beams
	left := 0
	for i := range ranges {
		if left == 0 && noise.Float64() < opening {
			left = 1 + noise.IntN(longestHole)
		}
		if left > 0 {
			ranges[i] = float32(math.NaN())
			left--
		}
	}
}

func (s *scanner) respell(ranges []float32) {
	var nothing float32
	switch s.NoReturn {
	case robots.WritesInf:
		nothing = float32(math.Inf(1))
	case robots.WritesNaN:
		nothing = float32(math.NaN())
	}
	for i, r := range ranges {
		if !geom.Finite(float64(r)) {
			ranges[i] = nothing
		}
	}
}
