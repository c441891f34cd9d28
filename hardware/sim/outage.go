package sim

import (
	"math"

	"modnav/pkg/geom"
)

// An Outage spoils a share of the lidars' beams and the rangers' readings that look into one sector, from a time on.
type Outage struct {
	At, Until      float64 // it never ends if Until is 0
	Bearing, Width float64 // of the sector, in the robot's frame
	Loss           float64
}

// loses draws whether a reading along a bearing is lost now.
func (b *Body) loses(bearing float64) bool {
	for _, o := range b.outages {
		if b.now >= o.At && (o.Until == 0 || b.now < o.Until) && math.Abs(geom.Wrap(bearing-o.Bearing)) <= o.Width/2 && b.chance(o.Loss) {
			return true
		}
	}
	return false
}
