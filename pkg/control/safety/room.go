package safety

import (
	"math"

	"modnav/pkg/geom"
)

// clearOfWalls is the clearance that a robot must once have had to be held to the whole margin. One that is put
// down nearer to a wall cannot leave without swinging an end nearer still.
const clearOfWalls = 0.07

// ClearanceHistory follows the most clearance that a robot has had since it was put down. The zero value has just been put down.
type ClearanceHistory struct {
	PutDown geom.Pose

	placed, moved bool
	most          float64
}

// Note takes in the clearance at a pose. Until the robot has moved only the latest counts, since the first is from
// before its sensors have all been heard.
func (r *ClearanceHistory) Note(pose geom.Pose, clearance float64) {
	const noticeable = 0.02 // metres, or radians
	if !r.placed {
		r.placed, r.PutDown = true, pose
	}
	r.moved = r.moved || pose.Position().Dist(r.PutDown.Position())+math.Abs(geom.Wrap(pose.Yaw-r.PutDown.Yaw)) > noticeable
	if !r.moved || clearance > r.most {
		r.most = clearance
	}
}

// MarginShare is the multiple of the usual margin that a body keeps. A corner can find its way between the sparse points
// of rangers, as a disc cannot.
func (r *ClearanceHistory) MarginShare(body geom.Footprint, rangeOnly bool) float64 {
	switch {
	case body.Corners() == nil:
		return 1
	case rangeOnly:
		return geom.Clamp(r.most/clearOfWalls, 1, 1.8)
	default:
		return geom.Clamp(r.most/clearOfWalls, 0.15, 1)
	}
}
