// Package matching is the one scan matcher, which lidar odometry, the localizer, SLAM and the tracker share.
//
// Outline turns a scan's echoes into points that face the sensor. A Surface holds such points from one scan, from
// many, or from a saved map. Refine fits points to a surface from a good guess, and Wheels.Follow does so from scan to
// scan, with odometry as a hint. An Index searches a window, or a whole map, for all the places that fit.
package matching

import (
	"math"

	"modnav/pkg/geom"
)

const (
	// Spacing is the usual distance between the points of an outline or a surface. It keeps a box beside the robot,
	// which takes many beams, from outweighing the far walls.
	Spacing = 0.08

	// A surface's direction is taken over this much to either side of a point.
	patchRadius = 0.16
	// Echoes farther apart than that lie on one surface if they are this nearly in line, and no farther than this.
	inLine, widestGap = 0.04, 1.5
)

// Point is a piece of a surface. Its normal is a unit vector that points into free space, so the two faces of a thin
// wall are never taken for each other.
type Point struct{ At, Normal geom.Vec }

// Placed returns the point in the parent of a frame, given by its position and the unit vector of its heading.
func (p Point) Placed(position, heading geom.Vec) Point {
	return Point{At: p.At.Rotate(heading).Add(position), Normal: p.Normal.Rotate(heading)}
}

// Outline appends the surfaces that a scan shows. The echoes are in the order of their beams, and in one frame with
// the sensor.
func Outline(points []Point, echoes []geom.Vec, sensor geom.Vec) []Point {
	for first := 0; first < len(echoes); {
		sum, end := echoes[first], first+1
		for end < len(echoes) && within(echoes[end], echoes[first], Spacing*0.75) {
			sum = sum.Add(echoes[end])
			end++
		}
		at := sum.Scale(1 / float64(end-first))
		normal, ok := normalAt(echoes, first, end, at, sensor)
		if ok {
			points = append(points, Point{At: at, Normal: normal})
		}
		first = end
	}
	return points
}

func within(a, b geom.Vec, distance float64) bool {
	offset := a.Sub(b)
	return offset.Dot(offset) < distance*distance
}

// normalAt returns the normal at a run of echoes, unless the scan does not show it.
func normalAt(echoes []geom.Vec, first, end int, at, sensor geom.Vec) (normal geom.Vec, ok bool) {
	for first > 0 && within(echoes[first-1], at, patchRadius) {
		first--
	}
	for end < len(echoes) && within(echoes[end], at, patchRadius) {
		end++
	}
	back := sensor.Sub(at)
	patch := echoes[first:end]
	if len(patch) < 3 || within(patch[0], patch[len(patch)-1], Spacing) {
		patch = sparseLine(echoes, (first+end)/2)
	}
	if patch == nil {
		// A post shows the sensor its face. Any other stray echo could belong to a wall at any angle.
		behind := func(i int) bool { return i < 0 || i >= len(echoes) || !within(echoes[i], sensor, back.Len()) }
		return back.Scale(1 / back.Len()), behind(first-1) && behind(end) && back.Len() > 0
	}
	normal = leastAxis(patch)
	if normal.Dot(back) < 0 {
		normal = normal.Scale(-1)
	}
	return normal, true
}

// sparseLine returns three echoes in a line that include the given one, as from a far or a grazed wall, or else nil.
func sparseLine(echoes []geom.Vec, i int) []geom.Vec {
	for _, first := range [...]int{i - 1, i - 2, i} {
		if first < 0 || first+3 > len(echoes) {
			continue
		}
		a := echoes[first]
		b := echoes[first+1]
		c := echoes[first+2]
		before, after := a.Dist(b), b.Dist(c)
		even := max(before, after) < min(widestGap, 3*min(before, after))
		if even && before+after > Spacing && within(b, b.NearestOnSegment(a, c), inLine) {
			return echoes[first : first+3]
		}
	}
	return nil
}

// leastAxis returns the unit vector along which some points spread least.
func leastAxis(points []geom.Vec) geom.Vec {
	var sum geom.Vec
	var xx, xy, yy float64
	for _, point := range points {
		p := point.Sub(points[0])
		sum = sum.Add(p)
		xx += p.X * p.X
		xy += p.X * p.Y
		yy += p.Y * p.Y
	}
	mean := sum.Scale(1 / float64(len(points)))
	xx -= sum.X * mean.X
	xy -= sum.X * mean.Y
	yy -= sum.Y * mean.Y
	return geom.Unit(math.Atan2(2*xy, xx-yy)/2 + math.Pi/2)
}

// Sample appends at most count of the points, evenly spread through them.
func Sample(sample, points []Point, count int) []Point {
	count = min(count, len(points))
	for i := range count {
		sample = append(sample, points[i*len(points)/count])
	}
	return sample
}
