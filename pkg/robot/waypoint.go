package robot

import (
	"math"

	"modnav/pkg/geom"
)

// Gear is how the body gets to a waypoint from the one before.
type Gear uint8

// The gears.
const (
	// Free is forwards, where there is so much room that the body's heading does not matter.
	Free Gear = iota
	Forward
	Reverse
	Spin
	Sideways
)

// Waypoint is one pose of a route.
type Waypoint struct {
	geom.Pose
	Gear Gear
	// Clearance is from the nearest obstacle to the turning centre. Where the heading matters, it is that of a disc
	// as wide as the body with as much room to spare.
	Clearance float64
}

// Stride is the length of the step from a pose to a waypoint. A turn on the spot counts as the way of the farthest point.
func (r *Robot) Stride(from geom.Pose, to Waypoint) float64 {
	if to.Gear == Spin {
		return r.Footprint.Reach() * math.Abs(geom.Wrap(to.Yaw-from.Yaw))
	}
	return to.Position().Sub(from.Position()).Len()
}

// Spins reports whether the robot can turn on the spot.
func (r *Robot) Spins() bool { return r.Drive() != Car }
