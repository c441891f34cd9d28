package slam

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/localization/posegraph"
	"modnav/pkg/planning/grid"
)

const (
	// So many submaps are looked for on the whole of an old map.
	fewSought, mostSought = 12, 80
	// A submap is tied to an old map that shows this share of it.
	leastFit = 0.4
	// Walls within this distance of each other are the same wall.
	sameWall = 0.12
	// It takes this many views to put up a wall, and twice as many to take one down.
	witnesses = 3
)

// Changes is how a map differs from the one that it updates.
type Changes struct {
	Explored    int        // cells that were unknown
	Built, Gone []geom.Vec // the centres of those that have become occupied, and free
}

// Update lays a finished map on an old one, and returns the old one with what is new. From then on the mapper's
// frame is the old map's. What has not been seen again stays as it was.
func (m *Mapper) Update(old *grid.Map) (*grid.Map, *Changes, error) {
	if err := m.alignTo(old); err != nil {
		return nil, nil, err
	}
	m.canvas = newCanvas(old.Origin, old.Resolution)
	for _, s := range m.submaps {
		s.drawn = 0
	}
	m.Draw(math.MaxInt)
	seen, bounds, err := m.canvas.render(box{high: [2]int{old.Width, old.Height}})
	if err != nil {
		return nil, nil, err
	}
	merged, changes := m.canvas.merge(old, seen, bounds)
	return merged, changes, nil
}

// A placing is a way in which the new map may lie on the old.
type placing struct {
	poses []geom.Pose // of the submaps
	ties  []*posegraph.Edge
	merit float64
}

// placings returns the ways that are worth considering, the best first. It looks for a few submaps, and for more only
// if it must: a recording may touch the old map in just one spot.
func (m *Mapper) placings(old *grid.Map) (all []*placing) {
	walls := matching.SurfaceOf(old)
	index := matching.NewIndex(walls.Points())
	index.Confine(old)
	for _, count := range [...]int{min(fewSought, m.Submaps()), min(mostSought, m.Submaps())} {
		for i := range count {
			s := m.submaps[1+i*m.Submaps()/count]
			for _, peak := range index.Search(near(s.points, geom.Vec{}, searchRange), matching.Everywhere(0.6, 0.9, 4)) {
				tried := func(p *placing) bool { return matching.SamePlace(p.poses[s.Index()], peak.Pose) }
				if !slices.ContainsFunc(all, tried) {
					all = append(all, m.spread(s, peak.Pose, old, walls))
				}
			}
		}
		slices.SortStableFunc(all, func(a, b *placing) int { return cmp.Compare(b.merit, a.merit) })
		if len(all) > 0 && all[0].merit >= leastClosed {
			return all
		}
	}
	return nil
}

// place returns the one way in which the new map lies on the old.
func (m *Mapper) place(old *grid.Map) (*placing, error) {
	placings := m.placings(old)
	if len(placings) == 0 {
		return nil, errors.New("what it shows is not on the old map; record some metres of a place that the old map has")
	}
	best := placings[0]
	tied := best.ties[0].To.Index()
	for _, rival := range placings[1:] {
		if !matching.SamePlace(rival.poses[tied], best.poses[tied]) && rival.merit > rivalShare*best.merit {
			return nil, errors.New("what it shows fits more than one place on the old map; record more of what the old map has")
		}
	}
	return best, nil
}

// blame returns why a recording has no place on an old map. One that has none on its own map says nothing of the old.
func (m *Mapper) blame(refusal error) error {
	own, err := m.Map()
	if err != nil {
		return err
	}
	if _, err := m.place(own); err != nil {
		return errors.New("it shows too little to be placed on any map, even its own; record a longer drive, near walls and corners that the old map has")
	}
	return refusal
}

func (m *Mapper) alignTo(old *grid.Map) error {
	best, err := m.place(old)
	if err != nil {
		return m.blame(err)
	}
	m.graph.Disconnect(func(e *posegraph.Edge) bool { return e.From.Index() == 0 || e.To.Index() == 0 })
	for i, s := range m.submaps {
		s.Pose = best.poses[i]
	}
	for _, e := range best.ties {
		m.graph.Connect(e)
	}
	m.graph.Optimise(20, 1e-4)
	return nil
}

// spread fits one submap to the old map, and then each from its neighbour, so that the two maps may bend differently.
func (m *Mapper) spread(seed *submap, pose geom.Pose, old *grid.Map, walls *matching.Surface) *placing {
	p := &placing{poses: make([]geom.Pose, len(m.submaps))}
	reached := make([]bool, len(m.submaps))
	p.poses[seed.Index()], reached[seed.Index()], reached[0] = pose, true, true
	for queue := []*submap{seed}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		at, sample := &p.poses[s.Index()], matching.Sample(nil, s.points, mostPoints)
		match := walls.Refine(sample, matching.Estimate{Pose: *at, Covariance: peakDoubt})
		if match.Fit >= leastFit {
			*at = match.Pose
			p.ties = append(p.ties, &posegraph.Edge{From: &m.submaps[0].Node, To: &s.Node, Estimate: measurement(match), Doubtful: true})
			p.merit += match.Fit * float64(len(sample))
		}
		for _, point := range sample {
			if !hasNear(old, at.Apply(point.At), grid.Occupancy.Solid) {
				p.merit -= seenThroughCost
			}
		}
		for _, e := range s.Edges() {
			if next := m.submaps[e.Other(&s.Node).Index()]; !reached[next.Index()] {
				p.poses[next.Index()], reached[next.Index()] = at.Compose(next.in(s)), true
				queue = append(queue, next)
			}
		}
	}
	return p
}

// hasNear reports whether a map has a cell of some kind within sameWall of a place.
func hasNear(m *grid.Map, place geom.Vec, kind func(grid.Occupancy) bool) bool {
	col, row := m.Cell(place)
	reach := max(1, int(sameWall/m.Resolution))
	for r := row - reach; r <= row+reach; r++ {
		for c := col - reach; c <= col+reach; c++ {
			if kind(m.At(c, r)) {
				return true
			}
		}
	}
	return false
}

// merge takes the canvas's picture, which covers a box of the old map's cells.
func (c *canvas) merge(old, seen *grid.Map, bounds box) (*grid.Map, *Changes) {
	merged, changes := *seen, &Changes{}
	merged.Cells = slices.Clone(seen.Cells)
	wall := func(cell grid.Occupancy) bool { return cell > grid.Free }
	for i, now := range seen.Cells {
		col, row := i%seen.Width, i/seen.Width
		oldCol, oldRow := col+bounds.low[0], row+bounds.low[1]
		switch before := old.At(oldCol, oldRow); {
		case now == grid.Unknown || now == before:
			merged.Cells[i] = before
		case before == grid.Unknown:
			changes.Explored++
		case now == grid.Occupied && c.at(oldCol, oldRow).hits >= witnesses && !hasNear(old, seen.Centre(col, row), wall):
			changes.Built = append(changes.Built, seen.Centre(col, row))
		case now == grid.Free && c.vacated(oldCol, oldRow):
			changes.Gone = append(changes.Gone, seen.Centre(col, row))
		default:
			merged.Cells[i] = before
		}
	}
	return &merged, changes
}

// vacated reports whether views often passed a cell, and hardly any ended near it. A chair's leg is hit too seldom to
// be drawn, but that is no reason to take it off an old map.
func (c *canvas) vacated(col, row int) bool {
	reach, hits := max(1, int(sameWall/c.resolution)), 0
	for r := row - reach; r <= row+reach; r++ {
		for k := col - reach; k <= col+reach; k++ {
			hits += int(c.at(k, r).hits)
		}
	}
	return int(c.at(col, row).passes) >= 2*witnesses*(1+3*hits)
}
