package geom

import (
	"errors"
	"math"
	"slices"
)

// Footprint is a convex outline about the origin of its frame: a disc or a polygon.
type Footprint struct {
	corners          []Vec // anticlockwise; none for a disc
	edges            []edge
	reach, halfWidth float64
}

type edge struct {
	from, along Vec
	normal      Vec // outward
	length2     float64
}

// Disc returns a round footprint.
func Disc(radius float64) Footprint { return Footprint{reach: radius, halfWidth: radius} }

// Polygon returns the footprint with the given corners, in either order, and perhaps closed by a repeat
// of the first. It fails unless they make a convex outline with some area.
func Polygon(corners []Vec) (Footprint, error) {
	corners = slices.Compact(slices.Clone(corners))
	if n := len(corners); n > 1 && corners[0] == corners[n-1] {
		corners = corners[:n-1]
	}
	area := 0.0
	for i, corner := range corners {
		area += corner.Sub(corners[0]).Cross(corners[(i+1)%len(corners)].Sub(corners[0])) / 2
	}
	if !(math.Abs(area) > 1e-9) {
		return Footprint{}, errors.New("needs at least three corners, in order round an area")
	}
	if area < 0 {
		slices.Reverse(corners)
	}
	f := Footprint{corners: corners}
	for i, corner := range corners {
		along := corners[(i+1)%len(corners)].Sub(corner)
		normal := Vec{X: along.Y, Y: -along.X}.Scale(1 / along.Len())
		if slices.ContainsFunc(corners, func(c Vec) bool { return c.Sub(corner).Dot(normal) > 1e-6 }) {
			return Footprint{}, errors.New("is not convex: list the corners in order, with no dents")
		}
		f.edges = append(f.edges, edge{corner, along, normal, along.Dot(along)})
		f.reach = max(f.reach, corner.Len())
		f.halfWidth = max(f.halfWidth, math.Abs(corner.Y))
	}
	return f, nil
}

// Corners returns a polygon's corners, anticlockwise, and nil for a disc. The caller must not change them.
func (f Footprint) Corners() []Vec { return f.corners }

// Outline returns corners for drawing: a polygon's own, or points round a disc.
func (f Footprint) Outline() []Vec {
	if f.corners != nil {
		return slices.Clone(f.corners)
	}
	outline := make([]Vec, 32)
	for i := range outline {
		outline[i] = Unit(2 * math.Pi * float64(i) / float64(len(outline))).Scale(f.reach)
	}
	return outline
}

// Reach is the distance to the farthest point, and so the room needed to turn on the spot.
func (f Footprint) Reach() float64 { return f.reach }

// Extent is how far the outline reaches along a unit vector.
func (f Footprint) Extent(direction Vec) float64 {
	if f.corners == nil {
		return f.reach
	}
	extent := math.Inf(-1)
	for _, corner := range f.corners {
		extent = max(extent, corner.Dot(direction))
	}
	return extent
}

// HalfWidth is the room needed on the wider side to drive straight.
func (f Footprint) HalfWidth() float64 { return f.halfWidth }

// Capsule returns a stretch of the x axis, and a radius about it that holds the outline. It suits a long body far
// better than the turning circle does.
func (f Footprint) Capsule() (back, front, radius float64) {
	inset := 0.6 * f.halfWidth // less would overstate the ends, and more the sides
	radius = math.Hypot(f.halfWidth, inset)
	if f.reach <= radius {
		return 0, 0, f.reach
	}
	return min(0, inset-f.Extent(Vec{X: -1})), max(0, f.Extent(Vec{X: 1})-inset), radius
}

// Rim is the distance from the origin, which must be inside, to the outline along a unit vector.
func (f Footprint) Rim(direction Vec) float64 {
	rim := f.reach
	for _, e := range f.edges {
		if closing := direction.Dot(e.normal); closing > 0 {
			rim = min(rim, e.from.Dot(e.normal)/closing)
		}
	}
	return rim
}

// Distance is the exact distance from the outline to a point, and is negative inside.
func (f Footprint) Distance(point Vec) float64 {
	if f.corners == nil {
		return point.Len() - f.reach
	}
	depth, outside2 := math.Inf(-1), math.Inf(1)
	for i := range f.edges {
		e := &f.edges[i]
		offset := point.Sub(e.from)
		height := offset.Dot(e.normal)
		if height > depth {
			depth = height
		}
		if height > 0 {
			gap := point.Sub(e.from.Add(e.along.Scale(Clamp(offset.Dot(e.along)/e.length2, 0, 1))))
			if gap2 := gap.Dot(gap); gap2 < outside2 {
				outside2 = gap2
			}
		}
	}
	if depth <= 0 {
		return depth
	}
	return math.Sqrt(outside2)
}
