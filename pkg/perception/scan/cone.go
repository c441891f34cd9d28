package scan

import (
	"math"

	"modnav/pkg/geom"
)

// TrustedSilence is the number of a ranger's readings with no echo, in a row, that show emptiness and not a lost echo.
const TrustedSilence = 3

// rangerDoubt is the most by which noise parts two of a ranger's readings of one thing.
const rangerDoubt = 0.08

func (c *Conditioner) addCone(r *Reading, odometry Odometry) {
	heardBefore := c.Kind != Lidar && len(c.Rays) > 0 && c.Rays[0].Solid()
	c.Geometry, c.Time, c.Base = r.Geometry, r.Time, odometry.PoseAt(r.Time)
	ray := Ray{Origin: c.Base.Apply(r.Mount), Direction: geom.Unit(c.Base.Yaw + r.Bearing)}
	for _, raw := range r.Ranges {
		distance, evidence := c.classifyCone(float64(raw))
		if evidence != Unknown && (ray.Evidence == Unknown || distance < ray.Range || evidence == TooNear) {
			ray.Range, ray.Evidence = distance, evidence
		}
	}
	c.Rays, c.Blind = append(c.Rays[:0], ray), ray.Evidence == Unknown
	c.Left = Ray{}
	if c.hearsPast(&ray) {
		c.Left = c.Heard
	}
	switch {
	case ray.Solid():
		c.repeated = c.hearsAgain(&ray)
		c.Lone = c.unbroken < TrustedSilence && !c.repeated
		c.unbroken++
		c.Heard, c.Silences = ray, 0
	case ray.Evidence == Silence:
		c.Silences, c.unbroken = c.Silences+1, 0
	}
	if c.Blind || heardBefore && !ray.Solid() {
		c.noteValid(0)
	} else {
		c.noteValid(1)
	}
}

// classifyCone reads one range. A ranger's NaN is a fault, since their drivers do not use it for no echo.
func (c *Conditioner) classifyCone(r float64) (float64, Evidence) {
	switch {
	case math.IsNaN(r):
		return 0, Unknown
	case r >= c.MaxRange, r == 0 && c.MinRange > 0:
		return c.MaxRange, Silence
	case r < c.MinRange:
		return c.MinRange, TooNear
	case c.withinBody(r + rangerDoubt/2):
		return 0, Unknown
	default:
		return r, Echo
	}
}

// withinBody reports whether all of a ranger's arc is.
func (c *Conditioner) withinBody(r float64) bool {
	if r > 2*c.body.Reach() {
		return false
	}
	for _, side := range [...]float64{0, -0.5, 0.5} {
		if c.body.Distance(c.Mount.Add(geom.Unit(c.Bearing+side*c.Cone).Scale(r))) > 0 {
			return false
		}
	}
	return true
}

// hearsAgain reports whether an echo may come from the same thing as the one before, given how the ranger has moved.
func (c *Conditioner) hearsAgain(ray *Ray) bool {
	moved := ray.Origin.Dist(c.Heard.Origin)
	return c.Heard.Solid() && c.Silences == 0 && math.Abs(ray.Range-c.Heard.Range) < moved+rangerDoubt
}

// hearsPast reports whether a reading is the first to prove that what was heard before is no longer in the cone.
func (c *Conditioner) hearsPast(ray *Ray) bool {
	if !c.repeated || c.Heard.Evidence != Echo || c.Silences >= TrustedSilence {
		return false
	}
	if ray.Evidence == Silence {
		return c.Silences+1 == TrustedSilence
	}
	return ray.Evidence == Echo && ray.Range > c.Heard.Range+ray.Origin.Dist(c.Heard.Origin)+2*rangerDoubt
}

// Covers reports whether this ranger watches the zone in which another is too near to measure, as infrared does for sonar.
func (s *Scan) Covers(other *Scan) bool {
	return s.Kind != Lidar && s.MinRange < other.MinRange && s.MaxRange >= other.MinRange &&
		s.Mount.Dist(other.Mount) < 0.1 && math.Abs(geom.Wrap(s.Bearing-other.Bearing)) < other.Cone/4
}
