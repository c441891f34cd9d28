package scan

import (
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	// longestSegment is the part of a sweep, in seconds, over which the robot's velocity is taken to be steady.
	longestSegment = 0.03
	mostSegments   = 32
	mostRays       = 40_000

	// A lidar that loses the echoes of this share of its beams, and all the rest, in one scan has failed.
	blindingShare = 0.25
)

// A ray has one of these only while its scan is being conditioned.
const (
	lost Evidence = Inferred + 1 + iota // no return, where the scan before had an echo
	own                                 // from the robot itself
	lone                                // an echo with no witness
)

func (c *Conditioner) addSweep(r *Reading, odometry Odometry) {
	whole := c.restoreSpan(r)
	c.Geometry = whole.Geometry
	c.classify(whole.Ranges)
	c.place(&whole, odometry)
	c.measureNoise()
	c.findOwnEchoes()
	c.findLoneEchoes()
	c.findCrop()
	c.inferGaps()
}

// restoreSpan gives back the silent beams that some drivers trim from both ends of a scan.
func (c *Conditioner) restoreSpan(r *Reading) Reading {
	whole := *r
	if len(c.Rays) == 0 || c.Kind != Lidar || r.Mount != c.Mount || !(math.Abs(r.Step/c.Step-1) < 0.5) {
		return whole
	}
	// The bearings are not wrapped, so their difference is that of the driver's angles.
	before := math.Floor((r.Bearing-c.Bearing)/r.Step + 0.01)
	count := math.Floor(float64(len(c.Rays)-1)*c.Step/r.Step+0.01) + 1
	before = max(0, before)
	after := max(0, count-before-float64(len(r.Ranges)))
	if before+after < 2 || !(before+float64(len(r.Ranges)) <= count+2) || count > mostRays {
		return whole
	}
	total := int(before+after) + len(r.Ranges)
	c.padded = slices.Grow(c.padded[:0], total)[:total]
	clear(c.padded)
	copy(c.padded[int(before):], r.Ranges)
	whole.Ranges = c.padded
	whole.Bearing = r.Bearing - before*r.Step
	whole.Time = r.Time - before*r.BeamTime
	return whole
}

// classify makes one of every driver's ways of saying "no return": 0, NaN, +Inf, the greatest range or an error code.
func (c *Conditioner) classify(ranges []float32) {
	known := len(c.Rays)
	c.Rays = slices.Grow(c.Rays, max(0, len(ranges)-known))[:len(ranges)]
	clear(c.Rays[min(known, len(ranges)):])
	nearest, farthest := max(c.MinRange, math.SmallestNonzeroFloat32), c.MaxRange
	solid, plain, losses := 0, 0, 0
	for i, raw := range ranges {
		ray := &c.Rays[i]
		switch r := float64(raw); {
		case r >= nearest && r < farthest:
			ray.Range, ray.Evidence = r, Echo
			solid++
			if r > 2*nearest && r < 0.8*farthest {
				plain++
			}
		case math.IsInf(r, -1):
			ray.Range, ray.Evidence = nearest, TooNear
			solid++
		case ray.Evidence == Echo:
			ray.Evidence = lost
			losses++
		default:
			ray.Range, ray.Evidence = farthest, Silence
		}
	}
	if solid > 0 {
		c.echoes = plain
	}
	c.Blind = solid == 0 && float64(c.echoes) > blindingShare*float64(len(ranges))
	if c.Blind {
		losses = len(ranges)
	}
	c.noteValid(1 - float64(losses)/float64(len(ranges)))
}

// place aims each ray from where the robot was when it was taken.
func (c *Conditioner) place(r *Reading, odometry Odometry) {
	last := len(c.Rays) - 1
	duration := r.BeamTime * float64(last)
	c.Time = r.Time + duration/2
	c.Base = odometry.PoseAt(c.Time)
	var knots [mostSegments + 1]struct {
		ray    int
		origin geom.Vec
		yaw    float64
	}
	segments := min(1+int(math.Abs(duration)/longestSegment), mostSegments, last)
	for k := range segments + 1 {
		knot, base := &knots[k], c.Base
		knot.ray = k * last / segments
		if duration != 0 {
			base = odometry.PoseAt(r.Time + r.BeamTime*float64(knot.ray))
		}
		knot.origin = base.Apply(r.Mount)
		knot.yaw = c.Base.Yaw + geom.Wrap(base.Yaw-c.Base.Yaw)
	}
	first, end := &knots[0], &knots[segments]
	// A robot that turns as fast as its lidar would leave the rays in no order.
	turn := geom.Clamp((end.yaw-first.yaw)/float64(last), -math.Abs(r.Step)/2, math.Abs(r.Step)/2)
	c.Fan = Fan{
		Origin: c.Base.Apply(r.Mount), Middle: geom.Unit(c.Base.Yaw + c.Axis()),
		Step: r.Step + turn, Drift: end.origin.Sub(first.origin).Scale(1 / float64(last)), Last: float64(last),
	}
	for k := range segments {
		from, to := &knots[k], &knots[k+1]
		count := float64(to.ray - from.ray)
		origin, drift := from.origin, to.origin.Sub(from.origin).Scale(1/count)
		direction := geom.Unit(from.yaw + r.Bearing + r.Step*float64(from.ray))
		step := geom.Unit(r.Step + (to.yaw-from.yaw)/count)
		rays := c.Rays[from.ray : to.ray+1]
		for i := range rays {
			rays[i].Origin, rays[i].Direction = origin, direction
			origin, direction = origin.Add(drift), direction.Rotate(step)
		}
		steady := c.Base.Yaw + turn*(float64(to.ray)-c.Fan.Last/2)
		c.Fan.Error = max(c.Fan.Error, math.Abs(to.yaw-steady))
	}
}
