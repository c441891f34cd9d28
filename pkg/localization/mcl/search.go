package mcl

import (
	"math"

	"modnav/pkg/geom"
)

// An agreement is how readings compare with the map, as shares of them. The rest stop short of all that is mapped, as
// they do at any box or person, and so say nothing against a pose.
type agreement struct {
	explained float64 // end on something mapped
	contrary  float64 // pass through something mapped
}

var searchSpread = Spread{Position: 0.45, Heading: 0.28}

const (
	// A belief is in doubt from this share of contrary readings.
	doubtful = 0.12
	// A search widens by this much for each metre driven since the belief last fitted well, up to a limit.
	widening, widestSearch = 0.15, 1.2
	goodFit                = 0.7

	// A search is judged by the logarithm of its odds against the belief.
	searchWins, searchLoses = 9.0, -6.0
	// The winner must also have had this many fewer readings against it. Stray echoes go against both alike.
	clearLead = 15.0
	// A search that wins by a leap may have found a place that only looks alike, until it has fitted for this far.
	leap, probation = 0.5, 8.0
	// A belief that has been in trouble must fit for this far. That nothing more goes against it is not enough: in a like
	// room the filter soon finds a pose from which every echo might be of something unmapped.
	reprieve = 0.5
	// These are in rounds.
	longestSearch, searchPause, suspectAfter, lostAfter = 10.0, 2.0, 1.0, 12.0
)

// A search is a wide second cloud that competes with the belief: from the start, since a given pose may be
// wrong, and again whenever readings go against it. Better odds alone do not win, because a wide cloud can
// always find some wall that looks like an unmapped box.
type search struct {
	*cloud
	active   bool
	odds     float64
	lead     float64 // in contrary readings
	patience float64 // rounds until the search ends, or the next may begin
	astray   float64 // metres since the belief fitted well
	trouble  float64 // rounds for which more has gone against the belief than for it
	unproven float64 // metres for which the belief has yet to explain most echoes
	lost     bool
}

func (s *search) reset(belief *cloud) {
	*s = search{cloud: s.cloud}
	s.begin(belief)
}

func (s *search) begin(belief *cloud) {
	s.scatter(belief.mean.pose(), Spread{min(searchSpread.Position+widening*s.astray, widestSearch), searchSpread.Heading})
	s.active = true
	s.odds = 0
	s.lead = 0
	s.patience = longestSearch
	s.fit = belief.fit
}

func (s *search) follow(step geom.Pose, fit agreement) {
	if fit.explained > goodFit {
		s.unproven = max(0, s.unproven-step.Position().Len())
	}
	s.astray += step.Position().Len()
	if s.active {
		s.move(step)
	}
}

// challenge takes in a reading, for which the belief had the given evidence, and returns the cloud to believe.
func (s *search) challenge(belief *cloud, reading *echoModel, evidence float64) *cloud {
	s.watch(belief.fit)
	inDoubt := belief.fit.contrary > doubtful
	s.patience -= worth
	if !s.active {
		if !inDoubt || s.patience > 0 {
			return belief
		}
		s.begin(belief)
	}
	s.odds += s.take(reading) - evidence
	s.lead += belief.latest.contrary - s.latest.contrary
	switch {
	case s.odds > searchWins && s.lead > clearLead && inDoubt && s.fit.contrary < belief.fit.contrary/2:
		if belief.mean.pose().Position().Dist(s.mean.pose().Position()) > leap {
			s.unproven = probation
		}
		belief, s.cloud = s.cloud, belief
		s.active, s.patience = false, 1
	case s.odds < searchLoses || s.patience < 0 && (inDoubt || s.astray == 0) || s.agrees(belief):
		s.active, s.patience = false, searchPause
	}
	return belief
}

// agrees reports whether the search has closed in on the belief.
func (s *search) agrees(belief *cloud) bool {
	offset := belief.mean.pose().Inverse().Compose(s.mean.pose())
	spread := s.spread()
	return offset.Position().Len()+spread.Position < 0.1 && math.Abs(offset.Yaw)+spread.Heading < 0.05
}

func (s *search) watch(fit agreement) {
	switch {
	case fit.explained > goodFit && fit.contrary < doubtful:
		s.astray, s.trouble = 0, max(0, s.trouble-4*worth)
	case fit.contrary > max(doubtful, fit.explained/2):
		s.trouble = min(s.trouble+worth, lostAfter)
		if s.trouble > suspectAfter {
			s.unproven = max(s.unproven, reprieve)
		}
	default:
		s.trouble = max(0, s.trouble-worth/2)
	}
	s.lost = s.trouble == lostAfter || s.lost && s.trouble > 0
}
