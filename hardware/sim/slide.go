package sim

import (
	"math"

	"modnav/pkg/geom"
)

// PushClear moves a body that touches something by about the least that frees it. Called after every short step, it
// makes the body slide along what it drives into. The odometry follows the push, as if the wheels never slipped.
func (b *Body) PushClear() {
	const directions, least, most, growth = 32, 0.0005, 0.1, 1.4
	for reach := least; reach < most; reach *= growth {
		var push geom.Vec
		widest := 0.0
		for i := range directions {
			step := geom.Unit(2 * math.Pi * float64(i) / directions).Scale(reach)
			if gap := b.World.Clearance(b.Robot.Footprint, b.pose.Compose(geom.At(step, 0)), b.now, most); gap > widest {
				push, widest = step, gap
			}
		}
		if widest > 0 {
			b.pose, b.odometer.pose = b.pose.Compose(geom.At(push, 0)), b.odometer.pose.Compose(geom.At(push, 0))
			return
		}
	}
}
