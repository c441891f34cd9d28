package slam

import (
	"cmp"
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/localization/posegraph"
)

const (
	// Submaps are compared if their centres may lie within this distance.
	linkRange = 5.0
	mostLinks = 4
	// A link needs this many points in common.
	leastShared = 50.0
	// Two submaps conflict if they see through this many points for each that they have in common.
	conflict = 0.25

	// Errors that repeat themselves grow with the distance, and not with its root as a covariance has it.
	driftPerMetre, veerPerMetre = 0.005, 0.0004
)

var (
	// bending is what a link is in doubt by because submaps are not quite rigid.
	bending = matching.Deviations(0.008, 0.008, 0.001)
	// peakDoubt is how far from its place a fit may start.
	peakDoubt = matching.Deviations(0.15, 0.15, 0.03)
)

// A candidate is an older submap that the latest may overlap.
type candidate struct {
	*submap
	distance     float64
	radius, turn float64 // within which the latest's pose on it is known
	adrift       bool    // a tear lies between the two
}

// sure reports whether a fit will find the place with no search.
func (c candidate) sure() bool { return c.radius+linkRange*c.turn < 1.5*matching.Reach }

// candidates lists the nearest first.
func (m *Mapper) candidates(latest *submap, paths []posegraph.Path) (all []candidate) {
	centre := latest.centre()
	for _, s := range m.submaps[1:latest.Index()] {
		path := &paths[s.Index()]
		if !path.Found || len(s.points) == 0 {
			continue
		}
		doubt := path.Inverse().Covariance
		c := candidate{
			submap: s, distance: s.centre().Dist(centre), adrift: spansTear(doubt),
			radius: 3*doubt.Spread() + driftPerMetre*path.Length, turn: 3*doubt.YawSpread() + veerPerMetre*path.Length,
		}
		if c.distance < linkRange+min(c.window(), widestWindow) {
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	return all
}

// link ties a submap to the nearest of those that it surely overlaps. It returns how many agree with it and how many
// conflict, leaving out those just before it.
func (m *Mapper) link(r *recent, candidates []candidate, most int) (agreed, conflicts int) {
	var sample []matching.Point
	tried := 0
	for _, c := range candidates {
		tied := slices.ContainsFunc(r.Edges(), func(e *posegraph.Edge) bool { return e.Other(&r.Node) == &c.Node })
		if tied || !c.sure() || c.distance > linkRange || c.serial >= r.serial-recentSubmaps {
			continue
		}
		tried++
		if agreed == most || tried > 2*most {
			break
		}
		sample = matching.Sample(sample[:0], c.points, 2*mostPoints)
		match := r.surface.Refine(sample, matching.Estimate{Pose: c.in(r.submap), Covariance: peakDoubt})
		shared := match.Fit * float64(len(c.points))
		against := through(c.points, match.Pose, r.submap) + through(r.points, match.Pose.Inverse(), c.submap)
		switch {
		case against > max(conflict*2*shared, leastShared):
			conflicts++
		case shared >= leastShared:
			agreed++
			m.graph.Connect(&posegraph.Edge{From: &r.Node, To: &c.Node, Estimate: measurement(match), Doubtful: true})
		}
	}
	return agreed, conflicts
}

// measurement is what a match says without its prior.
func measurement(m matching.Match) matching.Estimate {
	blind := matching.Deviations(2, 2, 1)
	return matching.Estimate{Pose: m.Pose, Covariance: m.Information.Add(blind.Inverse()).Inverse().Add(bending)}
}

// through estimates how many of some points, whose frame has a pose in that of the first submap, the submaps see through.
func through(points []matching.Point, pose geom.Pose, submaps ...*submap) float64 {
	const tested, everyOtherView = 100, 2
	sample := matching.Sample(nil, points, tested)
	views := make([]int, len(sample))
	for _, s := range submaps {
		on := submaps[0].in(s).Compose(pose)
		heading := geom.Unit(on.Yaw)
		for i, p := range sample {
			if views[i] < 2 {
				views[i] += s.viewsThrough(p.Placed(on.Position(), heading).At, everyOtherView)
			}
		}
	}
	seen := slices.DeleteFunc(views, func(count int) bool { return count < 2 })
	return float64(len(seen)*len(points)) / float64(max(1, len(sample)))
}

// relink gives every submap more links, from the graph's present poses.
func (m *Mapper) relink() {
	var r recent
	for _, s := range m.submaps[1:] {
		candidates := m.candidates(s, m.graph.Paths(&s.Node, 8*linkRange))
		r.submap = s
		r.surface.Reset()
		r.surface.Add(s.points, geom.Pose{})
		m.link(&r, candidates, mostLinks)
	}
	m.graph.Optimise(20, 1e-4)
}

// near returns the points within a distance of a place.
func near(points []matching.Point, place geom.Vec, distance float64) []matching.Point {
	return slices.DeleteFunc(slices.Clone(points), func(p matching.Point) bool { return p.At.Dist(place) > distance })
}

// everywhere is a length that no path exceeds.
var everywhere = math.Inf(1)
