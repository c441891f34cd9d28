package fusion

import (
	"cmp"
	"math"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

// serveClearing answers Nav2's requests to clear part of a costmap, under the names that its servers offer and those that
// its Python client asks for. Both costmaps show the one grid.
func (f *fusion) serveClearing() {
	robot := msgs.PoseStamped{Header: msgs.Header{FrameID: f.settings.BaseFrame}}
	for _, view := range [...][2]string{{"local_costmap", f.settings.OdomFrame}, {"global_costmap", f.settings.MapFrame}} {
		costmap, frame := view[0], view[1]
		for _, name := range []string{"clear_except_" + costmap, "clear_costmap_except_region"} {
			bus.Serve(f.node, costmap+"/"+name, func(r *msgs.ClearCostmapExceptRegionRequest, reply func(*msgs.ClearCostmapExceptRegionResponse)) {
				reply(&msgs.ClearCostmapExceptRegionResponse{Success: f.clearSquare(frame, robot, float64(r.ResetDistance), false)})
			})
		}
		for _, name := range []string{"clear_around_" + costmap, "clear_costmap_around_robot"} {
			bus.Serve(f.node, costmap+"/"+name, func(r *msgs.ClearCostmapAroundRobotRequest, reply func(*msgs.ClearCostmapAroundRobotResponse)) {
				reply(&msgs.ClearCostmapAroundRobotResponse{Success: f.clearSquare(frame, robot, float64(r.ResetDistance), true)})
			})
		}
		for _, name := range []string{"clear_around_pose_" + costmap, "clear_costmap_around_pose"} {
			bus.Serve(f.node, costmap+"/"+name, func(r *msgs.ClearCostmapAroundPoseRequest, reply func(*msgs.ClearCostmapAroundPoseResponse)) {
				reply(&msgs.ClearCostmapAroundPoseResponse{Success: f.clearSquare(frame, r.Pose, r.ResetDistance, true)})
			})
		}
	}
}

// clearSquare forgets what was sensed inside a square, or outside it. Its sides lie along the axes of a frame.
func (f *fusion) clearSquare(frame string, centre msgs.PoseStamped, side float64, inside bool) (done bool) {
	name := cmp.Or(tf.Frame(centre.Header.FrameID), frame)
	axes, aligned := f.frameInOdom(frame)
	origin, placed := f.frameInOdom(name)
	square := geom.At(origin.Apply(centre.Pose.Planar().Position()), axes.Yaw)
	switch {
	case !aligned:
		f.node.Log().Warn("cleared nothing: " + f.suite.Frames.Missing(f.settings.OdomFrame, frame))
	case !placed:
		f.node.Log().Warn("cleared nothing: " + f.suite.Frames.Missing(f.settings.OdomFrame, name))
	case !geom.Finite(square.X, square.Y) || !(side >= 0):
		f.node.Log().Warn("cleared nothing: the request needs a finite pose, and a reset_distance of 0 or more")
	default:
		f.grid.Clear(func(point geom.Vec) bool {
			local := square.Local(point)
			return max(math.Abs(local.X), math.Abs(local.Y)) <= side/2 == inside
		})
		f.publishChanges()
		return true
	}
	return false
}

func (f *fusion) frameInOdom(frame string) (geom.Pose, bool) {
	if frame == f.settings.BaseFrame { // a base may publish odometry and no tf
		return f.suite.At(f.node.Now())
	}
	return f.suite.Frames.Pose(f.settings.OdomFrame, frame, tf.Latest)
}
