package slam

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/localization/posegraph"
)

const (
	widestWindow = 60.0
	// searchRange is how far from a submap its points are used in a search.
	searchRange = 14.0
	// A closure needs this many points in common, and this share of those that were looked for.
	leastClosed, leastScore = 120.0, 0.3
	// It may see through this many for each of those, and no rival may have this share of its merit.
	mostAgainst, rivalShare = 0.12, 0.8
	// Across a tear it may see through only this many: the robot may be in a like room that is not on the map to rival it.
	mostAgainstAdrift = 0.04
	// In a merit, a point that is seen through cancels this many that are shared.
	seenThroughCost = 4
	// A suggestion waits for this many submaps to be confirmed.
	patience, mostConfirmations = 8, 5
	// A closure is taken back if this many submaps running conflict with the old map, before this many have agreed.
	refuted, proven = 2, 15
	// mostCost is the most that a closure may add to the graph's cost, for each time that it was found.
	mostCost = 75.0
)

// loopCloser is what is known of loops.
type loopCloser struct {
	suggested []closure
	trial     *trial
	loops     int
	ending    bool // there will be no more submaps to confirm a suggestion
}

// A closure is a pose of a submap on a much older one, found by a search.
type closure struct {
	old, latest *submap
	matching.Estimate
	window float64
	adrift bool // a tear lies between the two
}

// A trial is a closure that has been made, and may yet be taken back.
type trial struct {
	since, until      int // the serials of the first submap on this side of the loop, and the last that agreed
	agreed, conflicts int
}

// window is the radius of a search, which is generous: a loop that is missed only gets worse.
func (c candidate) window() float64 { return 0.5 + 3*c.radius }

// close ties a finished submap to the older map.
func (m *Mapper) close(r *recent) {
	paths := m.graph.Paths(&r.Node, everywhere)
	candidates, edges := m.candidates(r.submap, paths), len(m.graph.Edges())
	agreed, conflicts := m.link(r, candidates, mostLinks/2)
	if slices.ContainsFunc(m.graph.Edges()[edges:], func(e *posegraph.Edge) bool { return e.Strain() > 6 }) {
		m.graph.Optimise(3, 0.01)
	}
	m.judge(r.submap, agreed, conflicts)
	unsure := slices.DeleteFunc(candidates, candidate.sure)
	m.suggested = slices.DeleteFunc(m.suggested, func(c closure) bool { return c.latest.serial < r.serial-patience })
	for searches := 0; searches < 2 && len(unsure) > 0; searches++ {
		place := m.placeAround(unsure[0], paths)
		c, found := m.search(place, unsure[0], r.submap)
		if found && m.suggest(c) {
			m.link(r, m.candidates(r.submap, m.graph.Paths(&r.Node, 8*linkRange)), mostLinks/2)
			break
		}
		unsure = slices.DeleteFunc(unsure, func(c candidate) bool { return slices.Contains(place, c.submap) })
	}
	if len(m.graph.Edges()) != edges {
		paths = m.graph.Paths(&r.Node, everywhere)
	}
	m.doubt = paths[0].Inverse().Covariance
}

// placeAround returns a candidate and the submaps that are much more surely tied to it than to the latest.
func (m *Mapper) placeAround(c candidate, fromLatest []posegraph.Path) []*submap {
	place := []*submap{c.submap}
	reach := linkRange + min(c.window(), widestWindow)
	for i, path := range m.graph.Paths(&c.Node, reach) {
		s := m.submaps[i]
		apart := fromLatest[i].Covariance.YawSpread() > path.Covariance.YawSpread()
		if path.Found && apart && s != c.submap && s.serial < m.recent[0].serial && path.Covariance.Spread() < 1 {
			place = append(place, s)
		}
	}
	return place
}

// search looks for the last few metres of driving in a place, whose frame is that of its first submap.
func (m *Mapper) search(place []*submap, c candidate, latest *submap) (closure, bool) {
	var target matching.Surface
	for _, s := range place {
		target.Add(near(s.points, geom.Vec{}, searchRange), s.in(c.submap))
	}
	points, stretch := m.lastStretch()
	sample := matching.Sample(nil, points, 2*mostPoints)
	query := matching.Query{
		Centre: latest.in(c.submap), Radius: min(c.window(), widestWindow), Turn: 0.05 + 2*c.turn,
		Least: leastScore, Rival: 0.7, Most: 6,
	}
	var best matching.Match
	var merit, rival, shared, against float64
	peaks := matching.NewIndex(target.Points()).Search(points, query)
	for _, peak := range peaks {
		match := target.Refine(sample, matching.Estimate{Pose: peak.Pose, Covariance: peakDoubt})
		common := match.Fit * float64(len(points))
		seen := (through(points, match.Pose, place...) + through(target.Points(), match.Pose.Inverse(), stretch...)) / 2
		worth := common - seenThroughCost*seen
		if !matching.SamePlace(match.Pose, best.Pose) {
			rival = max(rival, min(merit, worth))
		}
		if worth > merit {
			best = match
			merit = worth
			shared = common
			against = seen
		}
	}
	estimate := measurement(best)
	allowed := mostAgainst
	if c.adrift {
		allowed = mostAgainstAdrift
	}
	if shared < leastClosed || against > allowed*shared || rival > rivalShare*merit || estimate.Covariance.Spread() > 0.15 {
		return closure{}, false
	}
	at := c.Pose.Apply(best.Pose.Position())
	old := c.submap
	for _, s := range place {
		if s.centre().Dist(at) < old.centre().Dist(at) {
			old = s
		}
	}
	estimate = matching.Estimate{Pose: c.in(old)}.Compose(estimate)
	// Both sides are several submaps, and less rigid than one.
	estimate.Covariance = estimate.Covariance.Add(bending.Scale(16))
	return closure{old: old, latest: latest, Estimate: estimate, window: query.Radius, adrift: c.adrift}, true
}

// lastStretch returns the recent submaps, the latest first, and their points in its frame.
func (m *Mapper) lastStretch() ([]matching.Point, []*submap) {
	var surface matching.Surface
	var stretch []*submap
	for _, r := range slices.Backward(m.recent) {
		stretch = append(stretch, r.submap)
		surface.Add(r.points, r.in(stretch[0]))
	}
	return near(surface.Points(), geom.Vec{}, searchRange), stretch
}

// placed returns where the closure would put its submap.
func (c closure) placed() geom.Pose { return c.old.Pose.Compose(c.Pose) }

// confirms reports whether two closures would move the robot alike.
func (c closure) confirms(other closure) bool {
	step := other.latest.in(c.latest)
	miss := matching.Difference(c.placed().Compose(step), other.placed())
	return math.Hypot(miss[0], miss[1]) < 0.25+0.03*step.Position().Len() && math.Abs(miss[2]) < 0.05
}

// suggest makes a closure if enough earlier ones confirm it: the wider the search, the more chance has had its chance.
func (m *Mapper) suggest(c closure) bool {
	group := slices.DeleteFunc(slices.Clone(m.suggested), func(earlier closure) bool {
		return earlier.latest == c.latest || !earlier.confirms(c)
	})
	group, m.suggested = append(group, c), append(m.suggested, c)
	needed := min(mostConfirmations, 1+int(math.Log2(1+c.window)))
	if m.ending {
		needed /= 2
	}
	if !c.adrift && c.placed().Position().Dist(c.latest.Pose.Position()) < matching.Reach {
		needed = 1 // it moves too little to do harm
	}
	if len(group) < needed || !m.accept(group) {
		return false
	}
	m.suggested = nil
	return true
}

// accept adds closures to the graph, unless it cannot be bent to them.
func (m *Mapper) accept(group []closure) bool {
	last := group[len(group)-1]
	moved := last.placed().Position().Dist(last.latest.Pose.Position())
	cost, poses := m.graph.Cost(), make([]geom.Pose, len(m.submaps))
	for i, s := range m.submaps {
		poses[i] = s.Pose
	}
	var edges []*posegraph.Edge
	for _, c := range group {
		edges = append(edges, &posegraph.Edge{From: &c.old.Node, To: &c.latest.Node, Estimate: c.Estimate})
		m.graph.Connect(edges[len(edges)-1])
	}
	m.graph.Optimise(10, 0.01)
	if !(m.graph.Cost() < cost+mostCost*float64(len(group))) {
		m.graph.Disconnect(func(e *posegraph.Edge) bool { return slices.Contains(edges, e) })
		for i, s := range m.submaps {
			s.Pose = poses[i]
		}
		return false
	}
	for _, e := range edges {
		e.Doubtful = true
	}
	if moved > matching.Reach {
		m.loops++
		m.trial = &trial{since: group[0].latest.serial, until: last.latest.serial}
	}
	return true
}

func (m *Mapper) onTrial(s *submap) bool {
	return m.trial != nil && (s.serial >= m.trial.since-1 || slices.ContainsFunc(s.Edges(), m.sinceTrial))
}

func (m *Mapper) sinceTrial(e *posegraph.Edge) bool {
	return max(m.submaps[e.From.Index()].serial, m.submaps[e.To.Index()].serial) >= m.trial.since
}

// judge follows a closure up. Two corridors may be alike for a while, but then the robot drives through a wall of the
// old map, and all that has been linked since is taken back.
func (m *Mapper) judge(latest *submap, agreed, conflicts int) {
	t := m.trial
	switch {
	case t == nil:
		return
	case conflicts > agreed:
		t.conflicts++
	case agreed > 0:
		t.agreed++
		t.conflicts = 0
		t.until = latest.serial
	}
	if t.conflicts == refuted {
		m.graph.Disconnect(func(e *posegraph.Edge) bool { return e.Doubtful && m.sinceTrial(e) })
		m.graph.Optimise(10, 0.01)
		m.loops--
	}
	if t.conflicts == refuted || t.agreed == proven || latest.serial > t.until+patience {
		m.trial = nil
	}
}
