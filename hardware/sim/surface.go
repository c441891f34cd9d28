package sim

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// A surface is a straight edge from a to b or, if it has a radius, a disc about a, which then equals b.
type surface struct {
	a, b   geom.Vec
	radius float64
}

// A frame is a pose with its sine and cosine worked out.
type frame struct{ origin, heading geom.Vec }

func frameOf(p geom.Pose) frame { return frame{origin: p.Position(), heading: geom.Unit(p.Yaw)} }

func (f frame) local(point geom.Vec) geom.Vec { return point.Sub(f.origin).Unrotate(f.heading) }

func (s surface) in(f frame) surface {
	return surface{a: f.local(s.a), b: f.local(s.b), radius: s.radius}
}

// hit returns how far a ray from the origin, along a unit vector, goes before it meets s, or +Inf.
func (s surface) hit(ray geom.Vec) float64 {
	left := ray.Cross(s.a)
	if s.radius > 0 {
		if chord2 := s.radius*s.radius - left*left; chord2 >= 0 {
			if along, half := ray.Dot(s.a), math.Sqrt(chord2); along+half >= 0 {
				return max(0, along-half)
			}
		}
		return math.Inf(1)
	}
	// Two edges that share a corner agree on which side of the ray it lies, so no ray slips between them.
	if other := ray.Cross(s.b); left*other <= 0 && left != other {
		if distance := s.a.Cross(s.b) / (other - left); distance >= 0 {
			return distance
		}
	}
	return math.Inf(1)
}

// An outline is a footprint at a pose.
type outline struct {
	frame
	shape geom.Footprint
}

func placeOutline(shape geom.Footprint, at geom.Pose) outline {
	return outline{frame: frameOf(at), shape: shape}
}

// gap is the exact distance to a surface. Zero or less is contact.
func (o *outline) gap(s surface) float64 {
	s = s.in(o.frame)
	corners := o.shape.Corners()
	if s.radius > 0 || corners == nil {
		return o.shape.Distance(geom.Vec{}.NearestOnSegment(s.a, s.b)) - s.radius
	}
	gap, along := min(o.shape.Distance(s.a), o.shape.Distance(s.b)), s.b.Sub(s.a)
	p := corners[len(corners)-1]
	for _, q := range corners {
		edge := q.Sub(p)
		if along.Cross(p.Sub(s.a))*along.Cross(q.Sub(s.a)) < 0 && edge.Cross(s.a.Sub(p))*edge.Cross(s.b.Sub(p)) < 0 {
			return 0
		}
		gap, p = min(gap, q.Dist(q.NearestOnSegment(s.a, s.b))), q
	}
	return gap
}

// solidCell takes the outside of the map to be open.
func solidCell(m *grid.Map, col, row int) bool {
	return m.Contains(col, row) && m.Cells[row*m.Width+col].Solid()
}

// mapSurfaces returns the borders between solid and open cells in a window of the map, joined where they run straight.
func mapSurfaces(m *grid.Map, left, bottom, right, top int) []surface {
	left = max(left, 0)
	bottom = max(bottom, 0)
	right = min(right, m.Width)
	top = min(top, m.Height)
	if left > right || bottom > top {
		return nil
	}
	var surfaces []surface
	origin := frameOf(m.Origin)
	corner := func(col, row int) geom.Vec {
		return geom.Vec{X: float64(col), Y: float64(row)}.Scale(m.Resolution).Rotate(origin.heading).Add(origin.origin)
	}
	upright := make([]int, right-left+1) // the length so far of the border on each column's left
	for row := bottom; row <= top; row++ {
		level, before := 0, solidCell(m, left-1, row)
		for col := left; col <= right; col++ {
			here := solidCell(m, col, row)
			if col < right && here != solidCell(m, col, row-1) {
				level++
			} else if level > 0 {
				surfaces = append(surfaces, surface{a: corner(col-level, row), b: corner(col, row)})
				level = 0
			}
			if run := &upright[col-left]; row < top && here != before {
				*run++
			} else if *run > 0 {
				surfaces, *run = append(surfaces, surface{a: corner(col, row-*run), b: corner(col, row)}), 0
			}
			before = here
		}
	}
	return surfaces
}
