package scan

import (
	"math"

	"modnav/pkg/geom"
)

const (
	patchWidth = 0.02 // neighbouring lidar hits within this are averaged, which cuts their noise
	patchDepth = 0.05 // unless they differ by this in range
	arcSpacing = 0.04
)

// Surface appends the places where the scan allows something solid within the given distance of the sensor: a lidar's
// hits, or all of a ranger's arc, which outlasts a lost echo or two. Skip, if not nil, leaves rays out.
func (s *Scan) Surface(points []geom.Vec, within float64, skip []bool) []geom.Vec {
	if s.Kind != Lidar {
		if !s.Heard.Solid() || s.Silences >= TrustedSilence || s.Silences > 0 && s.Heard.Evidence == TooNear {
			return points
		}
		return s.Arc(points, &s.Heard, within+s.Heard.Origin.Dist(s.Rays[0].Origin))
	}
	rays, step := s.Rays, math.Abs(s.Step)
	usable := func(i int) bool { return rays[i].Range <= within && rays[i].Solid() && (skip == nil || !skip[i]) }
	for i := 0; i < len(rays); {
		if !usable(i) {
			i++
			continue
		}
		first := rays[i].Range
		sum := rays[i].End()
		count := 1.0
		for i++; i < len(rays) && count*step*first <= patchWidth && usable(i) && math.Abs(rays[i].Range-first) <= patchDepth; i++ {
			sum, count = sum.Add(rays[i].End()), count+1
		}
		points = append(points, sum.Scale(1/count))
	}
	return points
}

// Arc appends points across a ranger's cone at the end of one of its rays, unless that lies beyond within.
func (s *Scan) Arc(points []geom.Vec, ray *Ray, within float64) []geom.Vec {
	if ray.Range > within {
		return points
	}
	gaps := math.Ceil(s.Cone * ray.Range / arcSpacing)
	offset := ray.Direction.Unrotate(geom.Unit(s.Cone / 2)).Scale(ray.Range)
	step := geom.Unit(s.Cone / max(gaps, 1))
	for range int(gaps) + 1 {
		points, offset = append(points, ray.Origin.Add(offset)), offset.Rotate(step)
	}
	return points
}

// Echoes appends the end of each of a lidar's echoes, in the frame of the robot at the scan's time.
func (s *Scan) Echoes(points []geom.Vec) []geom.Vec {
	at, heading := s.Base.Position(), geom.Unit(s.Base.Yaw)
	for i := range s.Rays {
		if ray := &s.Rays[i]; ray.Evidence == Echo {
			points = append(points, ray.End().Sub(at).Unrotate(heading))
		}
	}
	return points
}
