package voronoi

import (
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	// Spacing is about how far apart the points of a route are, in metres.
	Spacing = 0.1

	// easing is how fast, in metres a metre, the clearance that is asked for may grow after a narrow place.
	// A route therefore runs straight between two of them, and does not visit the alcoves in between.
	easing = 0.25
	// play is the share of a passage's spare room that is given up for straightness.
	play = 0.1
	// stride is the farthest that a point moves in one pull.
	stride = 0.25
	// stretchPoints is the number of points that share one look for nearby sites.
	stretchPoints = 8

	leastPulls, mostPulls = 2, 12
	// settled is the movement of the most restless point at which pulling stops.
	settled = 0.04
)

// A band turns a rough path into a route. Each pull slides every point sideways, so that the whole is as
// short as it can be while it keeps the preferred clearance, or the centre line where there is no room for that.
type band struct {
	diagram   *Diagram
	preferred float64
	easing    float64

	points, spare []geom.Vec
	sections      []section
	near          []geom.Vec // the sites near each stretch, one stretch after another
	seenTriangles marks
	seenSites     marks
	pending       []int32
}

// A section is the line across the route on which one point may move. Offsets are positive to the left.
type section struct {
	forward     geom.Vec
	first, last int     // its sites in band.near
	clearance   float64 // to be kept here
	low, high   float64 // the offsets that keep it
	curve       float64 // the route's own offset from a straight line, as if it were unrolled
	offset      float64
}

// tighten returns the route for a path between two terminals. It is valid until the next call.
func (b *band) tighten(path []geom.Vec, start, goal terminal) []geom.Vec {
	b.points = resample(b.points[:0], path)
	for pull := 1; len(b.points) > 2; pull++ {
		b.survey()
		cramped := b.chooseClearances(start.clearance, goal.clearance)
		b.bound()
		moved := b.pullTaut()
		b.points = untangle(b.points)
		if pull == mostPulls || pull >= leastPulls && moved < settled && !cramped {
			break
		}
		b.points, b.spare = resample(b.spare[:0], b.points), b.points
	}
	return b.points
}

// resample appends evenly spaced points along a path, with both its ends.
func resample(points, path []geom.Vec) []geom.Vec {
	length := geom.PathLength(path)
	count := math.Ceil(length / Spacing)
	points = append(points, path[0])
	leg, passed, legLength := 0, 0.0, 0.0
	for i := 1.0; i < count; i++ {
		along := i * length / count
		for passed+legLength < along && leg+1 < len(path) {
			leg++
			passed, legLength = passed+legLength, path[leg].Dist(path[leg-1])
		}
		points = append(points, path[leg-1].Lerp(path[leg], (along-passed)/legLength))
	}
	return append(points, path[len(path)-1])
}

// untangle drops the points at which a path doubles back. Sections cross on the inside of a sharp corner, so
// points that slide far along them overtake each other.
func untangle(points []geom.Vec) []geom.Vec {
	kept := points[:1]
	for _, p := range points[1:] {
		for n := len(kept); n > 1; n-- {
			before, after := kept[n-1].Sub(kept[n-2]), p.Sub(kept[n-1])
			if before.Dot(after) > 0 {
				break
			}
			kept = kept[:n-1]
		}
		kept = append(kept, p)
	}
	return kept
}

// survey lays out the sections, and finds the sites that can matter to each.
func (b *band) survey() {
	d, n := b.diagram, len(b.points)
	b.sections = slices.Grow(b.sections[:0], n)[:n]
	b.near = b.near[:0]
	reach := b.preferred + stride + stretchPoints/2*Spacing
	site := d.siteNear(d.snap(b.points[0]))
	for from := 0; from < n; from += stretchPoints {
		to, first := min(from+stretchPoints, n), len(b.near)
		centre := b.points[(from+to)/2]
		var clearance float64
		site, clearance = d.nearest(centre, site)
		if clearance < reach {
			b.gather(d.walk(d.sites[site].edge, d.snap(centre)), centre, reach)
		}
		for i := from; i < to; i++ {
			along := b.points[min(i+2, n-1)].Sub(b.points[max(i-2, 0)])
			b.sections[i] = section{forward: along.Scale(1 / (along.Len() + 1e-12)), first: first, last: len(b.near)}
		}
	}
}

// gather adds to near the sites within reach of a centre in the triangle of e, less those behind walls.
func (b *band) gather(e int32, centre geom.Vec, reach float64) {
	d := b.diagram
	b.seenTriangles.clear(len(d.from) / 3)
	b.seenSites.clear(len(d.sites))
	b.seenTriangles.add(e / 3)
	b.pending = append(b.pending[:0], e, next(e), prev(e))
	wall := min(d.radius, widestSpacing) // sites no farther apart than this hide what is behind them
	for len(b.pending) > 0 {
		e := pop(&b.pending)
		p := d.place(d.from[e]).Sub(centre)
		if p.Dot(p) < reach*reach && b.seenSites.add(d.from[e]) {
			b.near = append(b.near, p.Add(centre))
		}
		across := d.twin[e]
		if across == none || b.seenTriangles.has(across/3) {
			continue
		}
		q := d.place(d.from[across]).Sub(centre)
		if side := q.Sub(p); side.Dot(side) <= wall*wall {
			continue
		}
		if gap := (geom.Vec{}).NearestOnSegment(p, q); gap.Dot(gap) < reach*reach {
			b.seenTriangles.add(across / 3)
			b.pending = append(b.pending, next(across), prev(across))
		}
	}
}

// chooseClearances sets the clearance that each section is to keep. It reports whether some point is now
// nearer to a site than the robot can be.
func (b *band) chooseClearances(atStart, atGoal float64) (cramped bool) {
	radius, n := b.diagram.radius, len(b.points)
	step := b.points[0].Dist(b.points[1])
	// possible is the clearance that point i can have, if it grows at a slope from either end.
	possible := func(i int, slope float64) float64 {
		return min(atStart+slope*step*float64(i), atGoal+slope*step*float64(n-1-i))
	}
	for i := range b.sections {
		s := &b.sections[i]
		left, right := math.Inf(1), math.Inf(1)
		for _, site := range b.near[s.first:s.last] {
			offset := site.Sub(b.points[i])
			if squared := offset.Dot(offset); s.forward.Cross(offset) > 0 {
				if squared < left {
					left = squared
				}
			} else if squared < right {
				right = squared
			}
		}
		left, right = math.Sqrt(left), math.Sqrt(right)
		s.clearance = min(b.preferred, (1-play)*(left+right)/2+play*radius)
		cramped = cramped || min(left, right) < min(radius, possible(i, easing))-millimetre
	}
	b.sections[0].clearance = min(b.preferred, atStart)
	b.sections[n-1].clearance = min(b.preferred, atGoal)
	for i := 1; i < n; i++ {
		b.sections[i].clearance = min(b.sections[i].clearance, b.sections[i-1].clearance+b.easing*step)
	}
	for i := n - 2; i >= 0; i-- {
		b.sections[i].clearance = min(b.sections[i].clearance, b.sections[i+1].clearance+b.easing*step)
	}
	// Whatever the easing says, keep the radius as soon as the ends allow, and a little more, since the
	// line between two points passes nearer than either.
	least := math.Hypot(radius, Spacing/2)
	for i := range b.sections {
		b.sections[i].clearance = max(b.sections[i].clearance, min(least, possible(i, 2*easing)))
	}
	return cramped
}

// bound sets the offsets between which each point keeps its clearance.
func (b *band) bound() {
	for i := 1; i < len(b.points)-1; i++ {
		s := &b.sections[i]
		low, high := math.Inf(-1), math.Inf(1)
		for _, site := range b.near[s.first:s.last] {
			offset := site.Sub(b.points[i]).Unrotate(s.forward)
			squared := s.clearance*s.clearance - offset.X*offset.X
			if squared <= 0 {
				continue
			}
			if width := math.Sqrt(squared); offset.Y > 0 {
				if offset.Y-width < high {
					high = offset.Y - width
				}
			} else if offset.Y+width > low {
				low = offset.Y + width
			}
		}
		if low > high {
			low = (low + high) / 2
			high = low
		}
		s.low = geom.Clamp(low, -stride, stride)
		s.high = geom.Clamp(high, -stride, stride)
	}
}

// pullTaut moves the points within their bounds, and returns the largest move. With the route unrolled, the
// shortest line is a string between two rows of pegs: from each peg that holds it, it runs as far as one
// straight line can.
func (b *band) pullTaut() (moved float64) {
	sections, last := b.sections, len(b.points)-1
	for i := 1; i < last; i++ {
		bending := sections[i].forward.Cross(b.points[i-1].Add(b.points[i+1]).Sub(b.points[i].Scale(2)))
		sections[i+1].curve = 2*sections[i].curve - sections[i-1].curve + bending
	}
	for from := 0; from < last; {
		height := sections[from].curve + sections[from].offset
		to, slope := straightRun(sections[from:], height)
		for i := 1; i <= to; i++ {
			sections[from+i].offset = height + slope*float64(i) - sections[from+i].curve
		}
		from += to
	}
	for i := 1; i < last; i++ {
		s := &sections[i]
		b.points[i] = b.points[i].Add(geom.Vec{Y: s.offset}.Rotate(s.forward))
		moved = max(moved, math.Abs(s.offset))
	}
	return moved
}

// straightRun returns the section at which a string from the given height in the first one next bends or
// ends, and its slope until then.
func straightRun(sections []section, height float64) (to int, slope float64) {
	least, most := math.Inf(-1), math.Inf(1)
	leastAt, mostAt := 0, 0
	for i := 1; i < len(sections); i++ {
		s, per := &sections[i], 1/float64(i)
		low, high := (s.curve+s.low-height)*per, (s.curve+s.high-height)*per
		if low > most {
			return mostAt, most
		}
		if high < least {
			return leastAt, least
		}
		if low >= least {
			least, leastAt = low, i
		}
		if high <= most {
			most, mostAt = high, i
		}
	}
	return leastAt, least // the last section has no play, so this is it
}
