package sim

import (
	"math"

	"modnav/pkg/geom"
)

// A tree is a hierarchy of bounding discs, through which a query meets near surfaces first and skips most others.
type tree struct {
	surfaces []surface
	branches []branch // depth first: a branch's first child follows it
}

type branch struct {
	centre geom.Vec
	radius float64
	second int32 // the other child; 0 in a leaf
	first  int32 // a leaf's surfaces
	count  int32
}

const leafSize = 4

// A query looks at surfaces.
type query interface {
	// wants reports whether anything inside the disc could change the answer so far.
	wants(centre geom.Vec, radius float64) bool
	meet(surface)
}

func newTree(surfaces []surface) tree {
	t := tree{surfaces: surfaces}
	if len(surfaces) > 0 {
		t.grow(0, len(surfaces))
	}
	return t
}

func (t *tree) grow(from, to int) {
	part, at := t.surfaces[from:to], len(t.branches)
	low, high := bounds(part)
	b := branch{centre: low.Lerp(high, 0.5), first: int32(from), count: int32(len(part))}
	for _, s := range part {
		b.radius = max(b.radius, max(s.a.Dist(b.centre), s.b.Dist(b.centre))+s.radius)
	}
	t.branches = append(t.branches, b)
	if len(part) <= leafSize {
		return
	}
	axis := geom.Vec{X: 1}
	if high.Y-low.Y > high.X-low.X {
		axis = geom.Vec{Y: 1}
	}
	split := 0
	for i, s := range part {
		if s.a.Lerp(s.b, 0.5).Sub(b.centre).Dot(axis) < 0 {
			part[i], part[split] = part[split], s
			split++
		}
	}
	if split == 0 || split == len(part) {
		split = len(part) / 2
	}
	t.grow(from, from+split)
	t.branches[at].second = int32(len(t.branches))
	t.grow(from+split, to)
}

func bounds(surfaces []surface) (low, high geom.Vec) {
	low = geom.Vec{X: math.Inf(1), Y: math.Inf(1)}
	high = geom.Vec{X: math.Inf(-1), Y: math.Inf(-1)}
	for _, s := range surfaces {
		low = geom.Vec{X: min(low.X, min(s.a.X, s.b.X)-s.radius), Y: min(low.Y, min(s.a.Y, s.b.Y)-s.radius)}
		high = geom.Vec{X: max(high.X, max(s.a.X, s.b.X)+s.radius), Y: max(high.Y, max(s.a.Y, s.b.Y)+s.radius)}
	}
	return low, high
}

// search shows q the surfaces that it wants, roughly in order of their distance from a point.
func (t *tree) search(from geom.Vec, q query) {
	if len(t.branches) > 0 {
		t.descend(0, from, q)
	}
}

func (t *tree) descend(at int32, from geom.Vec, q query) {
	b := &t.branches[at]
	if !q.wants(b.centre, b.radius) {
		return
	}
	if b.second == 0 {
		for _, s := range t.surfaces[b.first : b.first+b.count] {
			q.meet(s)
		}
		return
	}
	near, far := at+1, b.second
	if u, v := t.branches[near].centre.Sub(from), t.branches[far].centre.Sub(from); u.Dot(u) > v.Dot(v) {
		near, far = far, near
	}
	t.descend(near, from, q)
	t.descend(far, from, q)
}
