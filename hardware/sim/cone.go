package sim

import (
	"math"

	"modnav/pkg/geom"
)

// A cone finds the nearest solid point that a ranger faces.
type cone struct {
	frame            // x is the axis
	edge    geom.Vec // the left one
	nearest float64
	facing  float64 // the cosine of the angle between the axis and the surface's normal at that point
}

// cast leaves limit in nearest if there is nothing nearer.
func (c *cone) cast(w *World, sensor geom.Pose, angle, t, limit float64, by sense) {
	*c = cone{frame: frameOf(sensor), edge: geom.Unit(angle / 2), nearest: limit, facing: 1}
	w.search(c.origin, t, by, c)
}

// outside is how far a point lies beyond the line of the nearer edge.
func (c *cone) outside(p geom.Vec) float64 { return math.Abs(p.Y)*c.edge.X - p.X*c.edge.Y }

func (c *cone) wants(centre geom.Vec, radius float64) bool {
	centre = c.local(centre)
	return c.outside(centre) <= radius && centre.Len()-radius < c.nearest
}

// A surface is convex, so its nearest point in the cone is its nearest of all, or else lies on an edge of the cone.
func (c *cone) meet(s surface) {
	s = s.in(c.frame)
	closest := geom.Vec{}.NearestOnSegment(s.a, s.b)
	distance := max(0, closest.Len()-s.radius)
	if distance >= c.nearest {
		return
	}
	if distance == 0 || closest.X > 0 && c.outside(closest) <= 0 {
		c.nearest, c.facing = distance, 1 // a corner, or a face that is square to some ray of the cone
		return
	}
	for _, ray := range [2]geom.Vec{c.edge, {X: c.edge.X, Y: -c.edge.Y}} {
		if r := s.hit(ray); r < c.nearest {
			normal := geom.Vec{X: s.b.Y - s.a.Y, Y: s.a.X - s.b.X}
			if s.radius > 0 {
				normal = s.a.Sub(ray.Scale(r))
			}
			c.nearest, c.facing = r, math.Abs(normal.X)/normal.Len()
		}
	}
}
