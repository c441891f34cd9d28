package scan

import (
	"math"

	"modnav/pkg/geom"
)

const (
	// The floor is sought within groundError of where tf puts it. Where tf has only the base frame, it may be
	// highestBase under that, which is more than most axles' height and less than a stair's.
	groundError, highestBase = 0.06, 0.145
	// It is sought at so many tilts each way, of about a degree each.
	tilts, tiltStep = 4, 0.0175
	onPlane         = 0.03 // the most by which a point of the floor is off its plane
	enoughFloor     = 12   // points
	slowestLearning = 0.02 // the share by which a cloud still moves the plane, after many

	firstRoughness = 0.005
)

// Floor is the plane on which a sensor finds that the robot stands, in the base frame. It differs from tf's by the
// errors of the sensor's mounting, and by the height of the base frame itself. It is found once and then followed
// slowly, so that a lower floor which fills the view is not taken for it.
type Floor struct {
	Found  bool
	Height float64  // under the base frame's origin
	Slope  geom.Vec // the rise for each metre along x and along y

	roughness float64 // the deviation of its points' heights, for each metre of their range
	gauged    float64 // the number of clouds in which that was measured
	farthest  float64 // the range of any point of it so far
	fits      float64
	points    []floorPoint
}

type floorPoint struct {
	geom.Vec
	z float64
}

func (f *Floor) at(place geom.Vec) float64 { return f.Height + f.Slope.Dot(place) }

func (f *Floor) find(v *Relief, cloud *Cloud) {
	f.points = f.points[:0]
	for i := range v.columns {
		f.gather(&v.columns[i], cloud)
	}
	if !f.Found {
		f.search(cloud)
	}
	if f.Found {
		f.refine(cloud)
	}
}

// gather takes the ends of a column's first few level stretches that are low enough. Walls have none.
func (f *Floor) gather(c *column, cloud *Cloud) {
	const stretch, level, most = 0.15, 0.2, 4
	var from Point
	var began float32
	taken := 0
	for _, bin := range c.bins[:rows/2] {
		if bin == noReturn {
			continue
		}
		p, r := cloud.Points[uint32(bin)], float32(rangeIn(bin))
		if began > 0 && abs32(r-began) < stretch && abs32(p.Z-from.Z) < level*stretch {
			continue
		}
		z := cloud.Height + float64(p.Z)
		if r-began < stretch+began/3 && abs32(p.Z-from.Z) < level*(r-began) && began > 0 && z < cloud.Ground+groundError+tilts*tiltStep*float64(r) {
			f.points = append(f.points,
				floorPoint{from.flat().Add(cloud.Mount), cloud.Height + float64(from.Z)}, floorPoint{p.flat().Add(cloud.Mount), z})
			taken++
			if taken == most {
				return
			}
		}
		from, began = p, r
	}
}

// search takes the plane that most points vote for, unless that is a lower floor. Nearer points count for more, and so
// does a lesser tilt.
func (f *Floor) search(cloud *Cloud) {
	const step, window, heights = 0.01, 3, 60
	bottom, best := cloud.Ground+groundError-heights*step, 0.0
	var winner Floor
	for tilt := range (2*tilts + 1) * (2*tilts + 1) {
		slope := geom.Vec{X: float64(tilt%(2*tilts+1) - tilts), Y: float64(tilt/(2*tilts+1) - tilts)}.Scale(tiltStep)
		var votes, counts [heights]float64
		for _, p := range f.points {
			if i := (p.z - slope.Dot(p.Vec) - bottom) / step; i >= 0 && i < heights {
				votes[int(i)] += 1 / (1 + p.Dot(p.Vec))
				counts[int(i)]++
			}
		}
		for i := 0; i+window <= heights; i++ {
			score := (votes[i] + votes[i+1] + votes[i+2]) * (1 - 4*slope.Len())
			if score > best && counts[i]+counts[i+1]+counts[i+2] >= enoughFloor {
				best = score
				winner.Slope = slope
				winner.Height = bottom + (float64(i)+window/2.0)*step
			}
		}
	}
	if best > 0 && winner.Height >= cloud.lowestGround() {
		f.Found = true
		f.Slope = winner.Slope
		f.Height = winner.Height
	}
}

func (c *Cloud) lowestGround() float64 {
	if c.Grounded {
		return c.Ground - groundError
	}
	return c.Ground - highestBase
}

// refine moves the plane towards the least squares fit of the points that lie on it.
func (f *Floor) refine(cloud *Cloud) {
	const stiffness = 0.04 // m², so that a small patch leaves the tilt as it is
	var count, misfit, xx, xy, yy float64
	var centre, moment geom.Vec
	for _, p := range f.points {
		if off := p.z - f.at(p.Vec); math.Abs(off) < onPlane {
			count++
			misfit += off
			centre = centre.Add(p.Vec)
			moment = moment.Add(p.Scale(off))
			xx += p.X * p.X
			xy += p.X * p.Y
			yy += p.Y * p.Y
		}
	}
	if count < enoughFloor {
		return
	}
	misfit, centre = misfit/count, centre.Scale(1/count)
	moment = moment.Scale(1 / count).Sub(centre.Scale(misfit))
	xx = xx/count - centre.X*centre.X + stiffness
	xy = xy/count - centre.X*centre.Y
	yy = yy/count - centre.Y*centre.Y + stiffness
	tilt := geom.Vec{X: yy*moment.X - xy*moment.Y, Y: xx*moment.Y - xy*moment.X}.Scale(1 / (xx*yy - xy*xy))
	f.fits++
	share := max(1/f.fits, slowestLearning)
	f.Height = geom.Clamp(f.Height+share*(misfit-tilt.Dot(centre)), cloud.lowestGround(), cloud.Ground+groundError)
	f.Slope = f.Slope.Add(tilt.Scale(share))
}
