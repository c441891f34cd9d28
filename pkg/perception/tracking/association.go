package tracking

import (
	"math"

	"modnav/pkg/geom"
)

// associate gives each piece to the track that it suits best.
func (t *Tracker) associate() {
	for i := range t.pieces {
		p, least := &t.pieces[i], 1.0
		for j := range t.tracks {
			k := &t.tracks[j]
			if !within(p.middle, k.position, largestRadius+widestGate) {
				continue
			}
			misfit := k.misfit(p.middle)
			if !k.confirmed || k.hidden() { // it must not take from one that is sure of its own
				misfit = 0.3 + 0.7*misfit
			}
			if misfit < least {
				p.owner, least = k, misfit
			}
		}
	}
}

// An association is what a scan shows of one track.
type association struct {
	points []geom.Vec // in the order of their beams
	widest *segment
	alone  bool // no wall is where its body would be
	free   bool // what suits it best is not part of a wall
}

// gather collects a track's pieces, and lets go of those that turn out to be something else's.
func (t *Tracker) gather(k *track) association {
	var best *piece
	for i := range t.pieces {
		if p := &t.pieces[i]; p.owner == k && (best == nil || k.misfit(p.middle) < k.misfit(best.middle)) {
			best = p
		}
	}
	c := association{points: t.claimed[:0], alone: true, free: best != nil && k.spans(best.segment)}
	for i := range t.pieces {
		p := &t.pieces[i]
		if p.owner != k {
			continue
		}
		c.alone = c.alone && (k.spans(p.segment) || !within(p.middle, k.position, stride))
		if t.foreign(k, p, best) {
			p.owner = nil
			continue
		}
		c.points, p.owned = append(c.points, p.own()...), true
		if c.widest == nil || p.width > c.widest.width {
			c.widest = p.segment
		}
	}
	t.claimed = c.points
	return c
}

// foreign reports whether a piece is no part of a track, given the one that suits it best.
func (t *Tracker) foreign(k *track, p, best *piece) bool {
	switch {
	case k.legged() && !within(p.middle, best.middle, 2*stride-thinnestLeg): // a third leg
		return true
	case k.legged() && p.length() > 2*largestRadius: // a wall
		return true
	case !k.spans(p.segment): // a wall, or more than one mover
		return k.spans(best.segment) && !k.legged() || t.past.stood(&t.now, p.own())
	default:
		planted := !k.hidden() && within(p.middle, k.position, k.radius()+thinnestLeg) && p.length() < widestLeg // as a foot is
		return k.velocity.Len() > 2*walking && !planted && t.past.stood(&t.now, p.points)
	}
}

// looksHuman reports whether an association looks like someone's legs. From the side one hides the other, so one will do if
// it strides, or in a crowd.
func (t *Tracker) looksHuman(k *track, c *association) bool {
	if !k.legged() || k.width < thinnestLeg {
		return false
	}
	return c.alone && (t.InCrowd() || k.strides() || twoLegs(c.points, t.now.Origin))
}

// twoLegs reports whether points, seen from a place, make two lobes as wide as legs, with a gap or a crease between.
func twoLegs(points []geom.Vec, from geom.Vec) bool {
	// The least gap across the line of sight. A step along it counts by what is more than a leg's own curve and noise.
	const crease, curve = 0.025, 0.08
	parting := 0
	longest := 0.0
	sight := geom.Unit(points[0].Sub(from).Angle())
	for i := 1; i < len(points); i++ {
		between := points[i].Sub(points[i-1]).Unrotate(sight)
		if step := math.Abs(between.Y) + max(0, math.Abs(between.X)-curve); step > longest {
			parting, longest = i, step
		}
	}
	leg := func(points []geom.Vec) bool {
		if len(points) < fewestHits {
			return false
		}
		first, last := points[0].Sub(from), points[len(points)-1].Sub(from)
		beams := float64(len(points))
		width := math.Abs(first.Cross(last)) / last.Len() * beams / (beams - 1)
		return width > thinnestLeg && width < widestLeg && longest > crease+width/beams
	}
	return leg(points[:parting]) && leg(points[parting:])
}
