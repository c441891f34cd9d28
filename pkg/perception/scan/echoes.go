package scan

import (
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	firstNoise, leastNoise = 0.02, 0.002
	noiseSamples           = 60

	// Neighbouring echoes lie on one surface if their ranges differ by no more than this relief, their noise, and
	// what this slope adds between two beams.
	relief, steepest = 0.02, 3.0

	// witnessedFor is how many scans a lone echo waits for another. A chair's leg may fall between the beams of most.
	witnessedFor = 4
	mostLone     = 256
)

// measureNoise follows the second differences of neighbouring ranges, which on a smooth surface are only noise.
func (c *Conditioner) measureNoise() {
	const perDeviation = 1.95 // the mean size of a second difference: √6 √(2/π)
	sum := 0.0
	count := 0.0
	edge := 4*perDeviation*c.Noise + relief
	for i := 1; i < len(c.Rays)-1; i += 1 + len(c.Rays)/noiseSamples {
		before := &c.Rays[i-1]
		ray := &c.Rays[i]
		after := &c.Rays[i+1]
		bend := math.Abs(before.Range - 2*ray.Range + after.Range)
		if before.Evidence == Echo && ray.Evidence == Echo && after.Evidence == Echo && bend < edge {
			sum, count = sum+bend, count+1
		}
	}
	if count > 0 {
		c.Noise = max(leastNoise, c.Noise+count/(count+2*noiseSamples)*(sum/count/perDeviation-c.Noise))
	}
}

// tolerance is the most by which the ranges of neighbouring rays on one surface differ, as a constant and a share.
func (c *Conditioner) tolerance() (constant, share float64) {
	return relief + 4*c.Noise, steepest * math.Abs(c.Step)
}

// findOwnEchoes marks those from within the body. Near the rim noise could put one on either side, so there it goes by
// its neighbours on the same surface too.
func (c *Conditioner) findOwnEchoes() {
	const neighbours = 3
	doubt := 3 * c.Noise
	farthest := c.body.Reach() + c.Mount.Len() + doubt
	constant, _ := c.tolerance()
	for i := range c.Rays {
		ray := &c.Rays[i]
		if ray.Range > farthest || !ray.Solid() {
			continue
		}
		direction := geom.Unit(c.Bearing + c.Step*float64(i))
		gap := c.body.Distance(c.Mount.Add(direction.Scale(ray.Range)))
		if math.Abs(gap) < doubt {
			sum, count := 0.0, 0.0
			for _, other := range c.Rays[max(0, i-neighbours):min(len(c.Rays), i+neighbours+1)] {
				if (other.Solid() || other.Evidence == own) && math.Abs(other.Range-ray.Range) < constant {
					sum, count = sum+other.Range, count+1
				}
			}
			gap = c.body.Distance(c.Mount.Add(direction.Scale(sum / count)))
		}
		if gap < 0 {
			ray.Evidence = own
		}
	}
}

// findLoneEchoes marks those that have no second witness: a neighbour on the same surface, or an earlier scan.
func (c *Conditioner) findLoneEchoes() {
	constant, share := c.tolerance()
	c.lone.turn()
	rays := c.Rays
	for i := 0; i < len(rays); i++ {
		ray := &rays[i]
		if ray.Evidence != Echo {
			continue
		}
		tolerance := constant + share*ray.Range
		if i+1 < len(rays) && rays[i+1].Evidence == Echo && math.Abs(rays[i+1].Range-ray.Range) < tolerance {
			i++ // each is the other's witness
			continue
		}
		if c.continues(i, -1, tolerance) || c.continues(i, 1, tolerance) {
			continue
		}
		if c.mixed(i) || !c.lone.witnessed(ray.End(), constant+math.Abs(c.Step)*ray.Range) {
			ray.Evidence = lone
		}
	}
}

// measured returns the range of a ray that had an echo from outside the body, and otherwise NaN.
func (c *Conditioner) measured(i int) float64 {
	if i < 0 || i >= len(c.Rays) || !c.Rays[i].Solid() && c.Rays[i].Evidence != lone {
		return math.NaN()
	}
	return c.Rays[i].Range
}

// continues reports whether an echo lies on the surface that the rays to one side of it met. That may be a wall at a
// grazing angle, along which it is the inverse of the range that changes evenly.
func (c *Conditioner) continues(i, side int, tolerance float64) bool {
	r := c.Rays[i].Range
	next := c.measured(i + side)
	beyond := c.measured(i + 2*side)
	inLine := 1 / (2/next - 1/beyond)
	return math.Abs(r-next) < tolerance || math.Abs(r-inLine) < tolerance
}

// mixed reports whether an echo lies between an edge on one side and the background on the other. A beam that meets
// both reads anywhere between them, scan after scan, so no earlier one can be its witness.
func (c *Conditioner) mixed(i int) bool {
	if i == 0 || i == len(c.Rays)-1 {
		return false
	}
	r := c.Rays[i].Range
	return (c.Rays[i-1].Range < r) != (c.Rays[i+1].Range < r)
}

// loneEchoes are those of the latest few scans, newest first.
type loneEchoes [witnessedFor + 1][]geom.Vec

func (l *loneEchoes) turn() {
	oldest := l[witnessedFor]
	copy(l[1:], l[:])
	l[0] = slices.Grow(oldest[:0], mostLone)
}

// witnessed notes an echo, and reports whether an earlier scan had one within a distance of it.
func (l *loneEchoes) witnessed(point geom.Vec, within float64) bool {
	if len(l[0]) < mostLone {
		l[0] = append(l[0], point)
	}
	for _, earlier := range l[1:] {
		for _, other := range earlier {
			if offset := other.Sub(point); offset.Dot(offset) < within*within {
				return true
			}
		}
	}
	return false
}
