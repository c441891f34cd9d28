package sensors

import (
	"math"

	"modnav/pkg/geom"
)

const (
	patchWidth = 0.02 // neighbouring lidar hits within this are averaged, which cuts their noise
	patchDepth = 0.05 // unless they differ by this in range
	arcSpacing = 0.04
	// widestBeamGap is how far apart two beams may be for the space between them to count as seen.
	widestBeamGap = 0.15
)

// Surface appends the places, in the odometry frame, where the latest reading allows something solid within
// the given distance of the sensor: a lidar's hits, or all of a ranger's arc, which outlasts a lost echo or two.
// Skip, if not nil, leaves beams out.
func (s *Sensor) Surface(points []geom.Vec, within float64, skip []bool) []geom.Vec {
	if s.Kind != Lidar {
		if s.Silences >= TrustedSilence || s.Silences > 0 && math.IsInf(s.echo, -1) {
			return points
		}
		return s.arcFrom(s.echoBase, points, s.echo, within+s.echoBase.Position().Dist(s.Base.Position()))
	}
	origin, heading := s.Origin(), geom.Unit(s.Base.Yaw)
	usable := func(i int) bool { return s.Ranges[i] <= within && (skip == nil || !skip[i]) }
	for i := 0; i < len(s.Ranges); {
		if !usable(i) {
			i++
			continue
		}
		first, sum, count := s.nearest(i), geom.Vec{}, 0.0
		for ; i < len(s.Ranges) && usable(i); i++ {
			r := s.nearest(i)
			if count*math.Abs(s.layout.step)*first > patchWidth || math.Abs(r-first) > patchDepth {
				break
			}
			sum, count = sum.Add(s.Beams[i].Scale(r)), count+1
		}
		points = append(points, origin.Add(sum.Scale(1/count).Rotate(heading)))
	}
	return points
}

// nearest places what is too near to measure at the minimum range.
func (s *Sensor) nearest(beam int) float64 { return max(s.Ranges[beam], s.MinRange) }

// Arc appends points across a ranger's cone at the distance r, unless that is NaN or beyond within.
func (s *Sensor) Arc(points []geom.Vec, r, within float64) []geom.Vec {
	return s.arcFrom(s.Base, points, r, within)
}

func (s *Sensor) arcFrom(base geom.Pose, points []geom.Vec, r, within float64) []geom.Vec {
	if !(r <= within) {
		return points
	}
	r = max(r, s.MinRange)
	gaps := math.Ceil(s.Cone * r / arcSpacing)
	origin, ray := base.Apply(s.Mount), s.Beams[0].Rotate(geom.Unit(base.Yaw-s.Cone/2)).Scale(r)
	step := geom.Unit(s.Cone / max(gaps, 1))
	for range int(gaps) + 1 {
		points, ray = append(points, origin.Add(ray)), ray.Rotate(step)
	}
	return points
}

// BeamAt returns the fractional index of the lidar beam that looks along a direction in the base frame. It
// is past the last beam where the lidar is blind.
func (s *Sensor) BeamAt(direction geom.Vec) float64 {
	angle := direction.Unrotate(s.Beams[0]).Angle()
	if s.Beams[0].Cross(s.Beams[1]) < 0 {
		angle = -angle
	}
	if angle < 0 {
		angle += 2 * math.Pi
	}
	return angle / s.BeamStep()
}

// Depth is how far a lidar has seen empty space along a direction in the base frame: the shorter of the beams on
// either side of it. It is -Inf where the lidar is blind.
func (s *Sensor) Depth(direction geom.Vec) float64 {
	before, last := int(s.BeamAt(direction)), len(s.Ranges)-1
	after := before + 1
	if before >= last {
		if allRound := float64(last+2)*s.BeamStep() >= 2*math.Pi; !allRound {
			return math.Inf(-1)
		}
		before, after = last, 0
	}
	depth := math.Inf(-1)
	for _, beam := range [...]int{before, after} {
		if r := s.Ranges[beam]; r >= 0 && !s.Lost[beam] && (depth < 0 || r < depth) {
			depth = min(r, s.MaxRange, widestBeamGap/s.BeamStep())
		}
	}
	return depth
}

// BeamStep is the angle between a lidar's beams.
func (s *Sensor) BeamStep() float64 { return math.Abs(s.layout.step) }

// Understudied reports whether another live ranger watches the zone in which this one is too near to measure,
// as infrared does for sonar.
func (s *Suite) Understudied(sensor *Sensor) bool {
	for _, other := range s.Sensors {
		if other.Kind != Lidar && other.Alive(s.node.Now()) &&
			other.MinRange < sensor.MinRange && other.MaxRange >= sensor.MinRange &&
			other.Mount.Dist(sensor.Mount) < 0.1 && other.Beams[0].Dot(sensor.Beams[0]) > math.Cos(sensor.Cone/4) {
			return true
		}
	}
	return false
}
