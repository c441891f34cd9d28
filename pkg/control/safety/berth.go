package safety

import "modnav/pkg/geom"

const (
	// dockGive is how far the points of a dock's face may lie inside the docked body, through noise and the error of
	// the dock's pose. What lies deeper is something else.
	dockGive = 0.05
	// dockFlank is how far the face goes on beside the body: past the widest margin at a creep.
	dockFlank = 0.08
)

// Berth is where the robot stands when it is docked. There the body may touch the dock's face, and nothing else.
type Berth struct {
	Active bool
	// Pose is that of the turning centre. It heads into the dock, whichever end of the robot leads.
	Pose      geom.Pose
	Backwards bool
}

// yield returns where a point counts as being. One on the dock's face counts as a little beyond it, so that the
// robot can close the margin and still cannot ram the dock.
func (b *Berth) yield(body *geom.Footprint, point geom.Vec) geom.Vec {
	lead := geom.Vec{X: 1}
	if b.Backwards {
		lead.X = -1
	}
	face, local := body.Extent(lead), b.Pose.Local(point)
	if local.X < face-dockGive || max(local.Y, -local.Y) > body.HalfWidth()+dockFlank {
		return point
	}
	local.X = max(local.X, face+dockFlank)
	return b.Pose.Apply(local)
}
