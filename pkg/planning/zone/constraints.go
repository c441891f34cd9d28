package zone

import (
	"modnav/pkg/geom"
)

// Constraints are what the zones and the speed limits ask of the controller at one tick. The zero value asks nothing.
type Constraints struct {
	Fence      []geom.Vec // nearby, in the odometry frame: points that the body must not reach
	SpeedLimit float64    // 0 for none but the robot's
	Leaving    bool       // the robot is on its way out of a keep-out zone, so there is no fence
	Unknown    bool       // zones are switched on but have not arrived, so the robot must stand
}

// Fenced returns obstacles' points together with the fence's, in a buffer if there is a fence.
func (c *Constraints) Fenced(points []geom.Vec, buffer *[]geom.Vec) []geom.Vec {
	if len(c.Fence) == 0 {
		return points
	}
	*buffer = append(append((*buffer)[:0], points...), c.Fence...)
	return *buffer
}
