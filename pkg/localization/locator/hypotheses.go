package locator

import (
	"cmp"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

const (
	// A pose in doubt is first looked for this far off, or further if it is that uncertain.
	nearRadius, widestRadius, nearTurn = 1.2, 5.0, 0.6
	// The search gives this many places, each with at least this share of the best one's score.
	mostPlaces, rivalShare, leastScore = 24, 0.75, 0.25
	nearlyAll, closeShare              = 0.95, 0.86

	// One place beats another if the points that favour it outweigh those that do not by this factor, and then by a
	// margin: a number of points, and a share of what is wrong with it too.
	odds, margin, marginShare = 2.0, 16.0, 0.15
)

// A hypothesis is a pose, and what each point says of it.
type hypothesis struct {
	matching.Estimate
	tally
	verdicts []verdict
}

// A comparison weighs hypotheses by one scan.
type comparison struct {
	*mapCache
	scan   *Scan
	sample []matching.Point
}

func (c *comparison) enter(pose matching.Estimate) *hypothesis {
	p := &hypothesis{Estimate: pose, verdicts: make([]verdict, len(c.scan.points))}
	heading := geom.Unit(pose.Pose.Yaw)
	for i, point := range c.scan.points {
		v := c.judge(point.Placed(pose.Pose.Position(), heading), pose.Pose.Apply(c.scan.from[i]))
		p.verdicts[i] = v
		p.tally[v]++
	}
	return p
}

// at returns the place to which a rough pose is drawn.
func (c *comparison) at(pose geom.Pose) *hypothesis {
	return c.enter(c.refine(pose, c.sample, matching.Estimate{Pose: pose, Covariance: leastDoubt}))
}

// beats compares two places point by point, so that clutter which both share counts for little.
func (p *hypothesis) beats(other *hypothesis) bool {
	var gained, lost float64
	for i, v := range p.verdicts {
		difference := costs[other.verdicts[i]] - costs[v]
		gained, lost = gained+max(0, difference), lost+max(0, -difference)
	}
	return gained > odds*lost+margin+marginShare*p.cost()
}

func (p *hypothesis) same(other *hypothesis) bool { return matching.SamePlace(p.Pose, other.Pose) }

func byCost(a, b *hypothesis) int { return cmp.Compare(a.cost(), b.cost()) }

// near returns the place at a pose, unless one near it is better.
func (c *comparison) near(pose matching.Estimate) *hypothesis {
	pose.Covariance = pose.Covariance.Add(leastDoubt)
	own := c.enter(c.refine(pose.Pose, c.sample, pose))
	if own.excellent() {
		return own
	}
	best := own
	radius := geom.Clamp(3*pose.Covariance.Spread(), nearRadius, widestRadius)
	turn := max(nearTurn, 3*pose.Covariance.YawSpread())
	pose.Covariance = pose.Covariance.Add(matching.Deviations(radius/2, radius/2, turn/2))
	query := matching.Query{Centre: pose.Pose, Radius: radius, Turn: turn, Least: leastScore, Rival: 0.8, Most: 8}
	for _, peak := range c.index().Search(c.scan.points, query) {
		p := c.enter(c.refine(peak.Pose, c.sample, pose))
		if p.cost() < best.cost() && p.plausible() && p.beats(own) {
			best = p
		}
	}
	return best
}

// everywhere returns the places of the whole map that fit best.
func (c *comparison) everywhere() (places []*hypothesis) {
	// A place that fits nearly all beats any that fits clearly less, and a search that may skip those is much quicker.
	peaks := c.index().Search(c.scan.points, matching.Everywhere(nearlyAll*closeShare, closeShare, mostPlaces))
	if len(peaks) == 0 || peaks[0].Score < nearlyAll || margin > (1-closeShare)*float64(len(c.scan.points)) {
		peaks = c.index().Search(c.scan.points, matching.Everywhere(leastScore, rivalShare, mostPlaces))
	}
	for _, peak := range peaks {
		places = append(places, c.at(peak.Pose))
	}
	return places
}

// hold decides, from all that the robot has seen while in doubt, where it is or that it is lost.
func (l *Locator) hold(scan *Scan) {
	c := &comparison{mapCache: l.mapCache, scan: scan, sample: matching.Sample(nil, scan.points, 2*matchedPoints)}
	if l.state == Located {
		l.former = l.belief
	}
	var claimant *hypothesis
	if l.claim != none {
		claimant = c.near(l.former)
		if l.stands(claimant) {
			l.settle(claimant, followed)
			return
		}
	}
	if l.claim == given && !claimant.troubling() && claimant.tally[unmapped] < fewestPoints {
		l.settle(claimant, given) // there is next to nothing to check it by
		return
	}
	places := c.everywhere()
	var present *hypothesis // the pose that the robot moves by
	if l.state == Ambiguous || l.state == Unmatched {
		present = c.at(l.belief.Pose)
		places = append(places, present)
	}
	if claimant != nil {
		places = append(places, claimant)
	}
	if len(places) == 0 {
		places = append(places, c.enter(matching.Estimate{Pose: l.mapCache.roomiest(), Covariance: leastDoubt}))
	}
	slices.SortStableFunc(places, byCost)
	l.decide(places, claimant, present)
}

// stands reports whether a claim is upheld with no look at the rest of the map.
func (l *Locator) stands(claimant *hypothesis) bool {
	switch l.claim {
	case followed:
		return !claimant.troubling() || l.proven > probation && claimant.plausible()
	case shaken:
		return claimant.excellent()
	case given:
		return claimant.good() && !claimant.amiss()
	default:
		return false
	}
}

// decide takes places in rising order of cost.
func (l *Locator) decide(places []*hypothesis, claimant, present *hypothesis) {
	best := places[0]
	unbeaten := func(p *hypothesis) bool { return p != nil && (p.same(best) || !best.plausible() || !best.beats(p)) }
	clear := best.plausible() && !slices.ContainsFunc(places, func(p *hypothesis) bool { return !p.same(best) && !best.beats(p) })
	switch {
	case l.claim >= given && claimant.plausible() && unbeaten(claimant):
		l.settle(claimant, followed)
	case l.claim == severed && claimant.excellent() && unbeaten(claimant) && l.astray < contestEvery:
		l.settle(claimant, followed)
	case l.claim == shaken && !claimant.troubling() && (unbeaten(claimant) || !best.excellent()):
		l.settle(claimant, followed)
	case clear:
		l.settle(best, followed)
	case l.claim == given && !claimant.troubling():
		l.settle(claimant, given)
	case present != nil && (present.same(best) || !best.beats(present)):
		l.guess(present, places)
	default:
		l.guess(best, places)
	}
}

func (l *Locator) settle(p *hypothesis, why claim) {
	if l.claim != followed || !matching.SamePlace(p.Pose, l.belief.Pose) {
		l.proven = 0
	}
	l.belief = p.Estimate
	l.state = Located
	l.claim = why
	l.rival = nil
	l.astray = 0
	if why == followed {
		l.views = nil
	}
}

func (l *Locator) guess(p *hypothesis, places []*hypothesis) {
	l.belief = p.Estimate
	l.state = Unmatched
	l.claim = min(l.claim, severed)
	l.rival = nil
	if !p.good() { // the older views may be what does not fit
		l.views = l.views[max(0, len(l.views)-mostViews/2):]
	}
	if len(p.verdicts) < 3*fewestPoints || places[0].plausible() {
		l.state = Ambiguous
	}
	if i := slices.IndexFunc(places, func(other *hypothesis) bool { return !other.same(p) && !p.beats(other) }); i >= 0 {
		l.rival = new(places[i].Pose.Compose(p.Pose.Inverse()))
	}
}
