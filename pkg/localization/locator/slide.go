package locator

import (
	"math"

	"modnav/pkg/geom"
)

const (
	// Shifts are tried in these steps, up to this far, and again after this much driving.
	slideStep, longestSlide, slideEvery = 0.1, 1.0, 0.25
	// slideMargin is the cost that a shift must save, besides what it is unlikely by.
	slideMargin = 2.5
)

// slide tries the pose at other places along the direction in which it is unsure. In a corridor one door's jamb is all
// that says how far along the robot is, and a match is not drawn to it from further than its reach.
func (l *Locator) slide(s *Scan) {
	deviation := l.belief.Covariance.Spread()
	steps := math.Floor(min(3*deviation, longestSlide) / slideStep)
	if steps < 3 || l.unslid < slideEvery {
		return
	}
	l.unslid = 0
	own := l.mapCache.tally(s, l.belief.Pose, 2*matchedPoints)
	if own.cost() <= slideMargin || own.share(explained) < 0.7 { // or a row of pallets would be taken for the wall
		return
	}
	from := l.belief.Pose
	axis := l.belief.Covariance.Axis()
	least := own.cost() - slideMargin
	for i := -steps; i <= steps; i++ {
		shift := i * slideStep
		pose := geom.At(from.Position().Add(axis.Scale(shift)), from.Yaw)
		cost := l.mapCache.tally(s, pose, 2*matchedPoints).cost() + shift*shift/(2*deviation*deviation)
		if cost < least {
			l.belief.Pose, least = pose, cost
		}
	}
}
