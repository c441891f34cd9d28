package voronoi

// A mesh is the Delaunay triangulation of the sites, the dual of their Voronoi
// diagram. Triangle t owns half-edges 3t, 3t+1 and 3t+2, anticlockwise. Four
// far sites frame all the others, so every real site is interior.
type mesh struct {
	sites []site
	from  []int32 // half-edge -> the site it leaves; none in a spare triangle
	twin  []int32 // half-edge -> the opposite half-edge; none on the frame

	spareSites     []int32
	spareTriangles []int32
	suspects       []int32 // half-edges that may break the Delaunay rule

	// Walks begin at the latest site or, from afar, at a site from a tile near
	// the target, so their length does not depend on the size of the map.
	latest    int32 // one of the frame's only while there is no other
	landmarks map[point]int32
}

type site struct {
	point
	edge  int32 // any half-edge that leaves it
	count int32 // how often it was added; 0 for a spare site
}

const (
	none       = -1
	frameSites = 4
	frameReach = 1 << 28 // millimetres; keeps the predicates' terms within 64 bits
	tileShift  = 13      // tiles are about 8 m across
)

func next(e int32) int32 {
	if e%3 == 2 {
		return e - 2
	}
	return e + 1
}

func prev(e int32) int32 {
	if e%3 == 0 {
		return e + 2
	}
	return e - 1
}

func (p point) tile() point { return point{p.x >> tileShift, p.y >> tileShift} }

// newMesh returns the bare frame, with room for the given number of sites.
func newMesh(room int) mesh {
	const r = frameReach
	room += frameSites
	return mesh{
		sites: append(make([]site, 0, room),
			site{point{-r, -r}, 0, 1}, site{point{r, -r}, 1, 1}, site{point{r, r}, 2, 1}, site{point{-r, r}, 5, 1}),
		from:      append(make([]int32, 0, 6*room), 0, 1, 2, 0, 2, 3),
		twin:      append(make([]int32, 0, 6*room), none, none, 3, 2, none, none),
		landmarks: map[point]int32{},
	}
}

// tail is where half-edge e begins.
func (m *mesh) tail(e int32) point { return m.sites[m.from[e]].point }

// around is the next half-edge anticlockwise that leaves the same site as e.
func (m *mesh) around(e int32) int32 { return m.twin[prev(e)] }

// siteNear returns a site from which the walk to p is short.
func (m *mesh) siteNear(p point) int32 {
	const closeBy = 2000 * 2000
	best, least := m.latest, squaredSpan(m.sites[m.latest].point, p)
	tile := p.tile()
	for _, offset := range [...]point{{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		if least < closeBy {
			break
		}
		if s := m.landmarks[point{tile.x + offset.x, tile.y + offset.y}]; s >= frameSites && m.sites[s].count > 0 {
			if span := squaredSpan(m.sites[s].point, p); span < least {
				best, least = s, span
			}
		}
	}
	return best
}

// locate returns a half-edge of the triangle that holds p.
func (m *mesh) locate(p point) int32 { return m.walk(m.sites[m.siteNear(p)].edge, p) }

// walk goes from the triangle of e to the one that holds p. In a Delaunay
// triangulation, crossing any edge that hides p cannot cycle.
func (m *mesh) walk(e int32, p point) int32 {
	if orient(m.tail(e), m.tail(next(e)), p) < 0 {
		e = m.twin[e]
	}
	for {
		n, v := next(e), prev(e)
		apex := m.tail(v)
		switch {
		case orient(m.tail(n), apex, p) < 0:
			e = m.twin[n]
		case orient(apex, m.tail(e), p) < 0:
			e = m.twin[v]
		default:
			return e
		}
	}
}

// exit returns the side by which the segment from p to q leaves the triangle of e, or none if it ends there.
func (m *mesh) exit(e int32, p, q point) int32 {
	hides := func(e int32) bool { return orient(m.tail(e), m.tail(next(e)), q) < 0 }
	for range 3 {
		if hides(e) && !hides(prev(e)) {
			if hides(next(e)) && orient(p, q, m.tail(next(e))) < 0 {
				return next(e)
			}
			return e
		}
		e = next(e)
	}
	return none
}

// cornerAt returns the site at p if that is a corner of e's triangle, or none.
func (m *mesh) cornerAt(e int32, p point) int32 {
	for range 3 {
		if m.tail(e) == p {
			return m.from[e]
		}
		e = next(e)
	}
	return none
}

func (m *mesh) insert(p point) {
	ab := m.locate(p)
	if s := m.cornerAt(ab, p); s != none {
		m.sites[s].count++
		return
	}
	s := m.newSite(p)
	bc, ca := next(ab), prev(ab)
	a, b, c := m.from[ab], m.from[bc], m.from[ca]
	outAB, outBC, outCA := m.twin[ab], m.twin[bc], m.twin[ca]

	// If p lies on an edge, one of the three new triangles is flat. Its apex
	// is then inside its neighbour's circle, so the first flip removes it.
	t := ab - ab%3
	u := m.newTriangle()
	v := m.newTriangle()
	m.setTriangle(t, a, b, s)
	m.setTriangle(u, b, c, s)
	m.setTriangle(v, c, a, s)
	m.join(t, outAB)
	m.join(u, outBC)
	m.join(v, outCA)
	m.join(t+1, u+2)
	m.join(u+1, v+2)
	m.join(v+1, t+2)

	m.suspects = append(m.suspects, t, u, v)
	for len(m.suspects) > 0 {
		if e := pop(&m.suspects); m.illegal(e) {
			t, u := m.flip(e)
			m.suspects = append(m.suspects, t+1, u) // the two edges that now face s
		}
	}
	m.latest = s
	m.landmarks[p.tile()] = s
}

// remove undoes one insert of p and reports whether there was one.
func (m *mesh) remove(p point) bool {
	s := m.cornerAt(m.locate(p), p)
	if s == none {
		return false
	}
	m.sites[s].count--
	if m.sites[s].count > 0 {
		return true
	}

	// Flip spokes away until three are left.
	spoke := m.sites[s].edge
	m.latest = 0
	for m.around(m.around(m.around(spoke))) != spoke {
		before := m.tail(prev(m.twin[spoke]))
		tip := m.tail(next(spoke))
		after := m.tail(prev(spoke))
		if orient(before, tip, after) <= 0 || orient(p, before, after) < 0 {
			spoke = m.around(spoke)
			continue
		}
		m.latest = max(m.latest, m.from[next(spoke)])
		t, u := m.flip(spoke)
		m.suspects = append(m.suspects, u, u+1, u+2)
		spoke = t + 1
	}

	second := m.around(spoke)
	third := m.around(second)
	rims := [3]int32{next(spoke), next(second), next(third)}
	outs := [3]int32{m.twin[rims[0]], m.twin[rims[1]], m.twin[rims[2]]}
	t := spoke - spoke%3
	m.latest = max(m.latest, m.from[rims[0]], m.from[rims[1]], m.from[rims[2]])
	m.setTriangle(t, m.from[rims[0]], m.from[rims[1]], m.from[rims[2]])
	for i, out := range outs {
		m.join(t+int32(i), out)
	}
	m.freeTriangle(second - second%3)
	m.freeTriangle(third - third%3)
	m.spareSites = append(m.spareSites, s)
	if m.landmarks[p.tile()] == s {
		m.landmarks[p.tile()] = m.latest
	}

	m.suspects = append(m.suspects, t, t+1, t+2)
	for len(m.suspects) > 0 {
		if e := pop(&m.suspects); m.from[e] != none && m.illegal(e) {
			t, u := m.flip(e)
			m.suspects = append(m.suspects, t, t+1, u, u+1)
		}
	}
	return true
}

// illegal reports whether the apex of e's triangle lies inside the circle of the triangle across e.
func (m *mesh) illegal(e int32) bool {
	o := m.twin[e]
	return o != none && inCircle(m.tail(o), m.tail(e), m.tail(prev(o)), m.tail(prev(e)))
}

// flip replaces edge a-b of triangles a,b,c and b,a,d by c-d. It returns the
// first half-edges of the new triangles c,a,d and d,b,c.
func (m *mesh) flip(ab int32) (t, u int32) {
	ba := m.twin[ab]
	bc, ca, ad, db := next(ab), prev(ab), next(ba), prev(ba)
	a, b, c, d := m.from[ab], m.from[ba], m.from[ca], m.from[db]
	outBC, outCA, outAD, outDB := m.twin[bc], m.twin[ca], m.twin[ad], m.twin[db]
	t, u = ab-ab%3, ba-ba%3
	m.setTriangle(t, c, a, d)
	m.setTriangle(u, d, b, c)
	m.join(t, outCA)
	m.join(t+1, outAD)
	m.join(u, outDB)
	m.join(u+1, outBC)
	m.join(t+2, u+2)
	return t, u
}

func (m *mesh) setTriangle(t, a, b, c int32) {
	m.from[t], m.from[t+1], m.from[t+2] = a, b, c
	m.sites[a].edge, m.sites[b].edge, m.sites[c].edge = t, t+1, t+2
}

func (m *mesh) join(e, opposite int32) {
	m.twin[e] = opposite
	if opposite != none {
		m.twin[opposite] = e
	}
}

func (m *mesh) newSite(p point) int32 {
	if len(m.spareSites) == 0 {
		m.sites = append(m.sites, site{point: p, count: 1})
		return int32(len(m.sites) - 1)
	}
	s := pop(&m.spareSites)
	m.sites[s] = site{point: p, count: 1}
	return s
}

func (m *mesh) newTriangle() int32 {
	if len(m.spareTriangles) > 0 {
		return pop(&m.spareTriangles)
	}
	m.from = append(m.from, none, none, none)
	m.twin = append(m.twin, none, none, none)
	return int32(len(m.from) - 3)
}

func (m *mesh) freeTriangle(t int32) {
	m.from[t], m.from[t+1], m.from[t+2] = none, none, none
	m.spareTriangles = append(m.spareTriangles, t)
}
