package gazebo

import (
	"math"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/msgs/topics"
)

// A camera is one depth_camera.
type camera struct {
	robots.Camera
	Frame, Topic string
}

func camerasOf(r *robots.Spec) (all []camera) {
	images, _ := sim.DepthTopics(r)
	for i, c := range r.Cameras {
		// Gazebo's pixels are square, so the field of view sets the number of rows.
		c.Height = max(2, int(math.Round(float64(c.Width)*math.Tan(c.VerticalFOV/2)/math.Tan(c.FOV/2))))
		c.MinRange = max(c.MinRange, nearestRange)
		all = append(all, camera{Camera: c, Frame: sim.CameraFrame(i), Topic: images[i]})
	}
	return all
}

// InfoTopic is where its calibration is published.
func (c camera) InfoTopic() string { return topics.CameraInfoOf(c.Topic).Name }

// hasHeights reports whether heights matter to a robot. If not, its world is built low, so that it shows from above.
func hasHeights(r *robots.Spec) bool { return r.Height > 0 || len(r.Cameras) > 0 }

func wallHeight(r *robots.Spec) float64 {
	if hasHeights(r) {
		return sim.WallHeight
	}
	return lowWall
}
