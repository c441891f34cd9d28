package planner

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

const (
	// Slides are counted in steps, so that cells are not placed anew with every pose. They are no longer than this.
	slideStep, longestSlide = 0.15, 0.6
	// A pose that is less sure than this is a lost robot's, whose error is no slide.
	lostBeyond = 1.0
)

// onPose notes how far a lidar robot's pose may have slid, as it can along a corridor. A door's jamb that is seen that
// far from its place must not shut the door. Rangers have a wide tolerance already.
func (w *world) onPose(m *msgs.PoseWithCovarianceStamped) {
	c := &m.Pose.Covariance
	covariance := matching.Matrix{{c[0], c[1]}, {c[6], c[7]}}
	deviation := covariance.Spread()
	var slide geom.Vec
	if deviation < lostBeyond && !w.rangeOnly {
		length := min(longestSlide, slideStep*math.Floor(2*deviation/slideStep))
		slide = covariance.Axis().Scale(length)
	}
	if min(slide.Dist(w.slide), slide.Add(w.slide).Len()) < 0.9*slideStep {
		return
	}
	w.slide = slide
	for i := range w.cells {
		if c := &w.cells[i]; w.driven-c.drivenThen < recent {
			w.unplace(c)
		}
	}
}

// repeatsWall reports whether a cell may be a mapped wall, seen with the error of the sensor and of the pose.
func (w *world) repeatsWall(c *cell) bool {
	tolerance := wallTolerance(w.rangeOnly, c.Vague)
	steps := math.Round(w.slide.Len() / slideStep)
	for i := -steps; i <= steps; i++ {
		if w.walls.Clearance(c.at.Add(w.slide.Scale(i/max(1, steps))), tolerance) < tolerance {
			return true
		}
	}
	return false
}

// wallTolerance is how near to a mapped wall a sensed point must be to count as that same wall, seen with the
// error of the sensor and of the localiser.
func wallTolerance(rangeOnly, vague bool) float64 {
	switch {
	case vague:
		return 0.4
	case rangeOnly:
		return 0.25
	}
	return 0.15
}
