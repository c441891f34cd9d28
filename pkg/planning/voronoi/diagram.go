// Package voronoi plans routes on the generalised Voronoi diagram of a set of obstacles.
//
// Obstacles are given by points on their outlines, called sites. A Diagram keeps the sites' Delaunay
// triangulation exactly, as they come and go, at a cost that does not depend on their number. Each triangle is
// a Voronoi vertex, and each side is a gate: the Voronoi edge between two sites, as wide as they are apart.
// The edges whose gates the robot fits through are the roadmap. A Planner searches it for a way, and then
// pulls that way taut. Neither may be used by two goroutines at once.
package voronoi

import (
	"fmt"
	"math"
	"math/bits"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	// Extent is how far from its origin, in metres along either axis, a diagram reaches.
	Extent = 100_000.0
	// MaxSites is the most sites that a map's outline may need.
	MaxSites = 5_000_000

	millimetre = 0.001
	// leastRadius stands in for any smaller one, since walls are only rows of sites.
	leastRadius = 0.025
	// widestSpacing keeps clearances true to a centimetre or so for large robots too.
	widestSpacing = 0.25
)

// Diagram is the Voronoi diagram of a changing set of sites, with its roadmap for a disc.
type Diagram struct {
	mesh
	origin geom.Vec
	disc   float64 // the radius that was asked for
	radius float64 // half the narrowest gate on the roadmap

	walls *grid.Map // nil in an open plane
	slack float64   // how far in front of the map's cells their outline may lie

	visited marks // for Within
	pending []int32
}

// New returns the diagram of an open plane about an origin, for a disc of the given radius.
func New(origin geom.Vec, radius float64) *Diagram {
	radius = max(radius, leastRadius)
	return &Diagram{mesh: newMesh(0), origin: origin, disc: radius, radius: radius}
}

// OfMap returns the diagram of a map, for a disc of the given radius. Every cell that is not free is solid,
// and so is all beyond the map's edge. The diagram keeps the map, which must not change.
func OfMap(m *grid.Map, radius float64) (*Diagram, error) {
	radius = max(radius, leastRadius)
	spacing := min(radius, widestSpacing)
	d := &Diagram{
		origin: m.Origin.Position(),
		disc:   radius,
		// A gate may span a passage at a slant, by up to half the spacing, and so overstate its width.
		radius: math.Hypot(radius, spacing/4),
		walls:  m,
		slack:  min(m.Resolution, spacing/4),
	}
	if diagonal := math.Hypot(float64(m.Width), float64(m.Height)) * m.Resolution; !(diagonal < Extent) {
		return nil, fmt.Errorf("the map is %.4g m across, and the limit is %g m: check its resolution", diagonal, Extent)
	}
	sites, ok := outline(m, spacing, d.slack, MaxSites)
	if !ok {
		return nil, fmt.Errorf("the map's walls need over %d outline points: remove its speckle, or crop it", MaxSites)
	}
	// Coarse to fine along the walls keeps both the walks and the runs of flips short.
	d.mesh = newMesh(len(sites) + len(sites)/8)
	for stride := 1 << bits.Len(uint(len(sites))); stride > 0; stride /= 2 {
		for i := stride - 1; i < len(sites); i += 2 * stride {
			d.Add(sites[i])
		}
	}
	return d, nil
}

// Add puts in a site, to the nearest millimetre, and repairs the diagram round it. A site that is added twice
// must be removed twice. One beyond Extent, or not finite, is ignored.
func (d *Diagram) Add(site geom.Vec) {
	if d.covers(site) {
		d.insert(d.snap(site))
	}
}

// Remove undoes one Add of the same point, and reports whether there was one.
func (d *Diagram) Remove(site geom.Vec) bool { return d.covers(site) && d.remove(d.snap(site)) }

// Roadmap appends the two ends of each passable Voronoi edge. Those inside the map's obstacles are left out,
// and so are those that run off to more than the given clearance.
func (d *Diagram) Roadmap(ends []geom.Vec, farthest float64) []geom.Vec {
	for i, opposite := range d.twin {
		e := int32(i)
		if opposite < e || d.from[e] == none || !d.passable(e) {
			continue
		}
		a, b := d.vertex(e), d.vertex(opposite)
		if max(a.Clearance, b.Clearance) <= farthest && (d.walls == nil || !d.walls.At(d.walls.Cell(a.At)).Solid()) {
			ends = append(ends, a.At, b.At)
		}
	}
	return ends
}

// Vertex is a place where Voronoi edges meet: the centre of an empty circle through three sites.
type Vertex struct {
	At        geom.Vec
	Clearance float64
}

// vertex returns the Voronoi vertex of the triangle that e belongs to.
func (d *Diagram) vertex(e int32) Vertex {
	a := d.place(d.from[e])
	b, c := d.place(d.from[next(e)]).Sub(a), d.place(d.from[prev(e)]).Sub(a)
	centre := geom.Vec{X: c.Y*b.Dot(b) - b.Y*c.Dot(c), Y: b.X*c.Dot(c) - c.X*b.Dot(b)}.Scale(0.5 / b.Cross(c))
	return Vertex{At: a.Add(centre), Clearance: centre.Len()}
}

// passable reports whether the gate e is on the roadmap.
func (d *Diagram) passable(e int32) bool {
	width := 2 * d.radius / millimetre
	return d.twin[e] != none && float64(squaredSpan(d.tail(e), d.tail(next(e)))) >= width*width
}

// Clearance is the distance from a point within Extent to the nearest site, or +Inf if there is none.
func (d *Diagram) Clearance(p geom.Vec) float64 {
	_, clearance := d.nearest(p, d.siteNear(d.snap(p)))
	return clearance
}

// Within appends the sites that lie within a radius of a point, and every corner of the map's walls there.
func (d *Diagram) Within(points []geom.Vec, centre geom.Vec, radius float64) []geom.Vec {
	points = d.sitesWithin(points, centre, radius)
	if d.walls != nil {
		points = d.walls.Outline(points, centre, radius)
	}
	return points
}

// sitesWithin relies on the sites in a disc being joined to each other by Delaunay edges.
func (d *Diagram) sitesWithin(points []geom.Vec, centre geom.Vec, radius float64) []geom.Vec {
	site, distance := d.nearest(centre, d.siteNear(d.snap(centre)))
	if distance > radius {
		return points
	}
	d.visited.clear(len(d.sites))
	d.visited.add(site)
	d.pending = append(d.pending[:0], site)
	for len(d.pending) > 0 {
		site = pop(&d.pending)
		points = append(points, d.place(site))
		for first, e := d.sites[site].edge, d.sites[site].edge; ; {
			neighbour := d.from[next(e)]
			if neighbour >= frameSites && d.visited.add(neighbour) && d.place(neighbour).Dist(centre) <= radius {
				d.pending = append(d.pending, neighbour)
			}
			e = d.around(e)
			if e == first {
				break
			}
		}
	}
	return points
}

// nearest returns the site that is nearest to p, and its distance. Stepping from any site to a nearer
// Delaunay neighbour always leads there.
func (d *Diagram) nearest(p geom.Vec, guess int32) (int32, float64) {
	if guess < frameSites {
		return guess, math.Inf(1)
	}
	target := d.snap(p)
	least := squaredSpan(d.sites[guess].point, target)
	for from := int32(none); from != guess; {
		from = guess
		for first, e := d.sites[from].edge, d.sites[from].edge; ; {
			neighbour := d.from[next(e)]
			if span := squaredSpan(d.sites[neighbour].point, target); span < least && neighbour >= frameSites {
				guess, least = neighbour, span
			}
			e = d.around(e)
			if e == first {
				break
			}
		}
	}
	return guess, math.Sqrt(float64(least)) * millimetre
}

func (d *Diagram) covers(p geom.Vec) bool {
	return math.Abs(p.X-d.origin.X) <= Extent && math.Abs(p.Y-d.origin.Y) <= Extent
}

func (d *Diagram) snap(p geom.Vec) point {
	p = p.Sub(d.origin).Scale(1 / millimetre)
	return point{int32(math.Floor(p.X + 0.5)), int32(math.Floor(p.Y + 0.5))}
}

func (d *Diagram) place(site int32) geom.Vec {
	p := d.sites[site].point
	return geom.Vec{X: d.origin.X + float64(p.x)*millimetre, Y: d.origin.Y + float64(p.y)*millimetre}
}
