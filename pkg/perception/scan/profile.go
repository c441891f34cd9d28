package scan

import (
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	// The wheels take a step of this height, and a ramp of this slope. Noise is allowed for besides.
	highestStep, steepestRamp = 0.03, 0.15
	rampRun                   = 0.25 // over which a slope is measured
	narrowestHole             = 0.05
	headroom                  = 0.03
	ownMargin                 = 0.02
	// widestFloorGap is how far apart two points of the floor may be, for what lies between to count as floor.
	widestFloorGap = 0.25
	featureDepth   = 0.1 // points of a column that are this near in range are one feature

	// Features are placed as far off as the noise of the range is under placingNoise, within these bounds.
	placingNoise, leastReach, mostReach = 0.03, 2.0, 6.0
)

// A sample is the point in one bin of a column.
type sample struct {
	Point
	r, height float64 // above the floor's plane
	row       int
}

// A walk follows the ground outwards along each column, and sorts the points into floor, obstacles and drops.
type walk struct {
	*Relief
	cloud *Cloud
	index int     // of the column
	eye   float64 // the sensor's height above the floor

	ground   sample  // the latest point of the floor, at the height to which the ground has been followed
	slope    float64 // as last measured, for a ramp that ends at a wall or at the end of the view
	passed   float64 // the range of the farthest point so far
	unbroken bool    // no drop has come since that point

	post struct { // the obstacle that is being gathered
		sum      geom.Vec
		r, count float64
		layers   Layers
	}
	dropAt float64 // where the latest ray to be marked went through the floor

	bumps, bumpCount float64
}

func (v *Relief) classify(cloud *Cloud, body *geom.Footprint) {
	w := walk{Relief: v, cloud: cloud, eye: cloud.Height - v.Floor.at(cloud.Mount)}
	// A range's noise grows with its square, and shows in the floor's heights by the slant of the rays.
	v.Reach = geom.Clamp(math.Sqrt(placingNoise*max(w.eye, highestStep)/v.Floor.roughness), leastReach, mostReach)
	v.Features = v.Features[:0]
	v.Blind = math.Inf(1)
	for w.index = range v.columns {
		c := &v.columns[w.index]
		w.gather(c, body)
		w.follow(c)
		v.Blind = min(v.Blind, c.blind)
	}
	if w.bumpCount > enoughFloor {
		const perDeviation = 1.13 // the mean size of a difference: √2 √(2/π)
		v.Floor.gauged++
		v.Floor.roughness += max(1/v.Floor.gauged, 0.2) * (w.bumps/w.bumpCount/perDeviation - v.Floor.roughness)
	}
	_, width := v.view()
	v.AllRound = width > 1.05*math.Pi
	// A cloud with no floor in it may have had that filtered out, but an image has all that its camera looks at.
	v.WatchesFloor = !v.AllRound && v.Blind < watchedWithin && (v.Floor.Found || len(cloud.Edge) > 0)
}

// gather makes the column's profile, of the points that are not the robot's own, and notes what the column can see.
func (w *walk) gather(c *column, body *geom.Footprint) {
	w.profile = w.profile[:0]
	hidden, farthestOwn := -1, body.Reach()+w.cloud.Mount.Len()+ownMargin
	for row, bin := range &c.bins {
		if bin == noReturn {
			continue
		}
		c.widen(row)
		p, r := w.cloud.Points[uint32(bin)], rangeIn(bin)
		height := w.heightOf(p)
		if r > farthestOwn || height < highestStep || body.Distance(p.flat().Add(w.cloud.Mount)) > ownMargin {
			w.profile = append(w.profile, sample{p, r, height, row})
		} else if len(w.profile) == 0 {
			hidden = row
		}
	}
	c.floor = 0
	c.open = 0
	c.blind = math.Inf(1)
	c.sound = false
	if c.low > c.high {
		return
	}
	c.open = w.Reach
	lowest := max(c.low, hidden+1)
	if lowest < rows/2 && w.eye > 0 {
		c.blind = -w.eye / slopeOf(lowest)
	}
	if p := w.profile; len(p) > 2 && p[0].row <= lowest+2 {
		upright := p[2].height-p[0].height > 2*math.Abs(p[2].r-p[0].r)
		c.sound = math.Abs(p[0].height) < w.tolerance(p[0].r) || upright && p[0].height > 0
		if c.sound && !upright {
			c.blind = max(c.blind, p[0].r)
		}
	}
}

// noise is about the most by which the sensor errs in the height of the floor at a range.
func (w *walk) noise(r float64) float64 { return 3 * w.Floor.roughness * r }

func (w *walk) tolerance(r float64) float64 { return highestStep + w.noise(r) }

func (w *walk) follow(c *column) {
	w.ground = sample{}
	w.slope = 0
	w.passed = 0
	w.unbroken = false
	w.dropAt = math.Inf(-1)
	for i := range w.profile {
		s := &w.profile[i]
		w.missFloor(c, i, s.row)
		level, isFloor := w.levelAt(i)
		switch above := s.height - level; {
		case isFloor && !w.inHole(i):
			w.addFloor(c, i, level)
		case isFloor || above < 0:
			w.addDrop(c, i)
		case above < w.cloud.Top+headroom && s.r < w.Reach && w.witnessed(i, w.tolerance(s.r)):
			w.addToPost(c, s)
		}
		w.passed = max(w.passed, s.r)
	}
	w.missFloor(c, len(w.profile), c.high)
	w.endPost()
}

// missFloor marks a drop where the floor ends in silence: the rays from the point before the given one up to a row had
// no return, though they should have met it well within the sensor's range.
func (w *walk) missFloor(c *column, next, row int) {
	const fewestRows, wellWithin = 4, 0.6
	g := &w.ground
	if !w.WatchesFloor || !w.unbroken || w.profile[next-1].row != g.row || row-g.row <= fewestRows {
		return
	}
	for _, index := range [...]int{w.index - 1, w.index + 1} { // one column alone may lie between the rays
		if slices.Min(w.column(index).bins[g.row+2:g.row+fewestRows+1]) != noReturn {
			return
		}
	}
	wide := -slopeOf(row-1)*(g.r+widestFloorGap) < w.eye-g.height
	placed := c.floor>>max(0, int(g.r/floorStep)-1) != 0 // the rays are close enough here to tell where it ends
	if wide && placed && g.r < wellWithin*w.Floor.farthest {
		w.unbroken, c.open = false, min(c.open, g.r)
		w.addFeature(g.flat(), Drop)
	}
}

// levelAt returns the height of the ground at a point, and whether the point lies on it. Along the floor the ground
// follows any gentle slope. Across a gap it follows only the slope of the surface beyond, and across what is not floor
// it stays level. So it goes up a ramp, but not onto a box.
func (w *walk) levelAt(i int) (level float64, isFloor bool) {
	s := &w.profile[i]
	rise := s.height - w.ground.height
	run := max(0, s.r-w.passed)
	tolerance := w.tolerance(s.r)
	most := steepestRamp * run
	switch {
	case math.Abs(rise) > tolerance+most:
		return w.ground.height, false
	case run > rampRun:
		if slope, measured := w.slopeFrom(i, geom.Clamp(run/2, rampRun, 2*rampRun)); measured {
			w.slope = slope
		}
		most = max(0, math.Copysign(1, rise)*w.slope*run)
	case w.passed-w.ground.r > featureDepth:
		most = 0
	default:
		rise /= 2 // or it would follow the noise
	}
	level = w.ground.height + geom.Clamp(rise, -most, most)
	return level, math.Abs(s.height-level) <= tolerance
}

// slopeFrom fits a line to some length of the surface that leads on from a point, if it is gentle and has no step in it.
// It returns as much of the slope as noise cannot explain.
func (w *walk) slopeFrom(i int, length float64) (slope float64, measured bool) {
	const mostRows = 32
	from, surface := &w.profile[i], w.profile[i:min(i+mostRows, len(w.profile))]
	surface = surface[:1+slices.IndexFunc(surface, func(s sample) bool { return s.r-from.r >= length })]
	if len(surface) == 0 {
		return 0, false
	}
	var run, rise, square, product float64
	for _, s := range surface {
		x, y := s.r-from.r, s.height-from.height
		run += x
		rise += y
		square += x * x
		product += x * y
	}
	count, noise := float64(len(surface)), w.noise(from.r)
	square -= run * run / count
	slope = (product - run*rise/count) / square
	stepped := slices.ContainsFunc(surface, func(s sample) bool {
		return math.Abs(s.height-from.height-rise/count-slope*(s.r-from.r-run/count)) > highestStep/3+noise
	})
	if stepped || math.Abs(slope) > steepestRamp {
		return 0, false
	}
	return math.Copysign(max(0, math.Abs(slope)-noise/math.Sqrt(square)/2), slope), true
}

// leastDip is how far under the ground a ray must end to show a hole. One that comes in at a slant crosses a wide hole
// with hardly a dip.
func (w *walk) leastDip(r float64) float64 {
	return geom.Clamp(narrowestHole*w.eye/r, highestStep/3, highestStep) + w.noise(r)
}

// inHole reports whether a point lies under the floor both before and behind it, as none does on a ramp or by a sill.
func (w *walk) inHole(i int) bool {
	const rowsOn = 4
	s, level := &w.profile[i], min(0, w.ground.height)
	dip := level - s.height
	return w.ground.r > 0 && dip > w.leastDip(s.r) &&
		slices.ContainsFunc(w.profile[i:min(i+rowsOn+1, len(w.profile))], func(next sample) bool { return next.height > level-dip/3 })
}

func (w *walk) addFloor(c *column, i int, level float64) {
	s := &w.profile[i]
	c.bins[s.row] = floorReturn
	if w.unbroken && s.r-w.ground.r < widestFloorGap && s.r < w.Reach {
		c.floor |= stepsBetween(int(w.ground.r/floorStep+0.5), int(s.r/floorStep-0.5))
		if before := &w.profile[i-1]; before.row == w.ground.row {
			w.bumps += math.Abs(s.height-before.height) / s.r
			w.bumpCount++
		}
	}
	w.ground, w.unbroken, w.Floor.farthest = *s, true, max(w.Floor.farthest, s.r)
	w.ground.height = level
}

// addDrop marks where a ray went through the floor, and where it ended. The brink is the last floor before it.
func (w *walk) addDrop(c *column, i int) {
	s := &w.profile[i]
	through := s.r * (w.eye - w.ground.height) / (w.eye - s.height)
	if !(through > 0 && through < w.Reach) || !w.witnessed(i, w.leastDip(s.r)) {
		return
	}
	if w.unbroken && through-w.ground.r < widestFloorGap {
		through = min(through, w.ground.r)
	}
	w.unbroken, c.open = false, min(c.open, through)
	if through-w.dropAt > featureDepth {
		w.dropAt = through
		w.addFeature(s.flat().Scale(through/s.r), Drop)
	}
	// A ray that ends just under the floor has met the far side.
	if s.r-through < widestFloorGap {
		w.addFeature(s.flat(), Drop)
	}
}

// witnessed reports whether another ray met the same thing as a point that is off the ground, and is off it too: the one
// above, the one below or one beside.
func (w *walk) witnessed(i int, off float64) bool {
	s := &w.profile[i]
	side, spread := math.Copysign(1, s.height-w.ground.height), w.spread(s.r)
	agrees := func(r, height float64) bool {
		return math.Abs(r-s.r) < spread && math.Abs(height-s.height) < 2*spread && side*(height-w.ground.height) > off
	}
	for _, j := range [...]int{i - 1, i + 1} {
		if j >= 0 && j < len(w.profile) && agrees(w.profile[j].r, w.profile[j].height) {
			return true
		}
	}
	for _, index := range [...]int{w.index - 1, w.index + 1} {
		for _, bin := range w.column(index).bins[max(s.row-1, 0):min(s.row+2, rows)] {
			if bin < floorReturn && agrees(rangeIn(bin), w.heightOf(w.cloud.Points[uint32(bin)])) {
				return true
			}
		}
	}
	return false
}

func (w *walk) heightOf(p Point) float64 {
	return w.cloud.Height + float64(p.Z) - w.Floor.at(p.flat().Add(w.cloud.Mount))
}

// spread is the most by which the ranges of neighbouring rays on one surface differ.
func (w *walk) spread(r float64) float64 { return relief + steepest*columnAngle*r }

func (w *walk) addToPost(c *column, s *sample) {
	p := &w.post
	// Noise parts the points of a far face, but what is near must be placed exactly.
	if math.Abs(s.r-p.r) > min(featureDepth, w.spread(s.r)/2) {
		w.endPost()
	}
	if p.count == 0 {
		p.r = s.r
	}
	p.sum, p.count, p.layers = p.sum.Add(s.flat()), p.count+1, p.layers|1<<layerAt(s.height)
	c.open = min(c.open, s.r)
}

func (w *walk) endPost() {
	if p := &w.post; p.count > 0 {
		w.addFeature(p.sum.Scale(1/p.count), p.layers)
		p.sum, p.count, p.layers = geom.Vec{}, 0, 0
	}
}

func (w *walk) addFeature(local geom.Vec, layers Layers) {
	w.Features = append(w.Features, Feature{At: local.Rotate(w.heading).Add(w.Origin), Layers: layers})
}
