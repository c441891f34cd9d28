package objective

import (
	"modnav/msgs"
	"modnav/pkg/geom"
)

// subgoals are how the method fdes follows a route: by heading for the first two that it has not yet passed.
type subgoals struct {
	first  geom.Vec // of the route that passed counts in
	count  int
	passed int
}

// aim moves on past a subgoal that is within reach, or farther than the next, as one inside an unmapped obstacle
// will come to be. At the end both aims are the last.
func (s *subgoals) aim(places []geom.Vec, pose geom.Pose, reach float64) (first, second msgs.Aim, remaining float64) {
	if places[0] != s.first || len(places) != s.count {
		*s = subgoals{first: places[0], count: len(places)}
	}
	last := len(places) - 1
	for ; ; s.passed++ {
		first, second = aimAt(places[s.passed], pose), aimAt(places[min(s.passed+1, last)], pose)
		if s.passed == last || first.Distance >= reach && second.Distance >= first.Distance {
			return first, second, first.Distance + geom.PathLength(places[s.passed:])
		}
	}
}
