package gazebo

import (
	"fmt"
	"math"
	"slices"

	"modnav/hardware/robots"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/sensors"
)

const (
	beamHeight = 0.25 // in a world that is built low
	// Gazebo has no sonar, so a ranger is a fan of beams, about this far apart.
	rangerBeamStep = 0.05
	nearestRange   = 0.01
)

// A sensor is one gpu_lidar, which stands for a lidar or a ranger.
type sensor struct {
	robots.Lidar
	Frame, Topic string
	Sees         int
}

// ScanTopics lists those that a robot's sensors publish on.
func ScanTopics(r *robots.Spec) (names []string) {
	for _, s := range sensorsOf(r) {
		names = append(names, s.Topic)
	}
	return slices.Compact(names)
}

// sensorsOf names the frames as the built-in simulator does.
func sensorsOf(r *robots.Spec) (all []sensor) {
	counts := map[string]int{}
	add := func(kind string, s sensor) {
		s.Frame = fmt.Sprintf("%s_%d", kind, counts[kind])
		counts[kind]++
		if !hasHeights(r) {
			s.Z = beamHeight
		}
		// Gazebo looks through whatever is too near, and reports the way clear. So the blind zone ends inside the body.
		s.MinRange = max(nearestRange, min(s.MinRange, -r.Footprint.Distance(s.Pose.Position())))
		all = append(all, s)
	}
	for _, lidar := range r.Lidars {
		add("lidar", sensor{Lidar: lidar, Topic: topics.Scan.Name, Sees: opaque})
	}
	for _, group := range r.Rangers {
		s := sensor{Topic: RangerScans.Name, Sees: opaque, Lidar: robots.Lidar{
			Z: group.Z, MinRange: group.MinRange, MaxRange: group.MaxRange, Rate: group.Rate, Noise: group.Noise,
			FOV: geom.Clamp(group.Cone, 0.001, sensors.RangerCone-0.001),
		}}
		s.Beams = int(geom.Clamp(1+2*math.Round(s.FOV/2/rangerBeamStep), 5, sensors.RangerBeams-1))
		if group.Kind == robots.Sonar {
			s.Sees |= glass
		}
		for _, s.Pose = range group.Poses {
			add(group.Kind, s)
		}
	}
	return all
}

// Roll is about the sensor's own x axis.
func (s sensor) Roll() float64 {
	if s.UpsideDown {
		return math.Pi
	}
	return 0
}

func (s sensor) mount() msgs.Transform {
	t := msgs.TransformOf(s.Pose)
	t.Translation.Z = s.Z
	if q := t.Rotation; s.UpsideDown {
		t.Rotation = msgs.Quaternion{X: q.W, Y: q.Z}
	}
	return t
}
