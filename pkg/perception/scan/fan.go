package scan

import (
	"math"

	"modnav/pkg/geom"
)

// widestBeamGap is how far apart two beams may be for the space between them to count as seen.
const widestBeamGap = 0.15

// Fan finds the ray that looked at a place. It takes the robot's velocity to have been steady through the sweep.
type Fan struct {
	Origin, Middle geom.Vec // the origin and the direction halfway through
	Step           float64  // the signed angle between rays, the robot's own turn included
	Drift          geom.Vec // of the origin, from each ray to the next
	Last           float64  // the index of the last ray
	Error          float64  // the most that a ray's true direction differs from this
}

// Locate returns the ray, with its fraction, that points at a place, and the place's distance. The ray may lie outside
// the scan.
func (f *Fan) Locate(place geom.Vec) (ray, distance float64) {
	offset := place.Sub(f.Origin)
	ray = offset.Unrotate(f.Middle).Angle() / f.Step
	if f.Drift == (geom.Vec{}) {
		return ray + f.Last/2, offset.Len()
	}
	moved := offset.Sub(f.Drift.Scale(ray))
	distance = moved.Len()
	parallax := offset.Cross(moved) / (offset.Len()*distance + 1e-12)
	return ray + parallax/f.Step + f.Last/2, distance
}

// Point returns the place at a range along a ray.
func (f *Fan) Point(ray, r float64) geom.Vec {
	ray -= f.Last / 2
	return f.Origin.Add(f.Drift.Scale(ray)).Add(geom.Unit(ray * f.Step).Rotate(f.Middle).Scale(r))
}

// Shows reports whether a lidar's rays on both sides of a place seem empty up to within slack of it.
func (s *Scan) Shows(place geom.Vec, slack float64) bool {
	ray, distance := s.Fan.Locate(place)
	step, last := math.Abs(s.Fan.Step), len(s.Rays)-1
	before, after := last, 0
	if ray >= 0 && ray < s.Fan.Last {
		before, after = int(ray), int(ray)+1
	} else if allRound := (s.Fan.Last+2)*step >= 2*math.Pi; !allRound {
		return false
	}
	return distance-slack <= min(s.Rays[before].Range, s.Rays[after].Range, widestBeamGap/step)
}
