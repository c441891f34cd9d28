package mission

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
)

const (
	// A detection this far from where the dock should be is of something else.
	farthestDetection, widestDetection = 1.0, math.Pi / 4
	// No detection counts as farther than this from the estimate, so that a wild one cannot swing the robot.
	longestPull, widestPull = 0.05, 0.1
)

// A dockEstimate is where the detections put a dock.
type dockEstimate struct {
	inMap   geom.Pose // by the database, and then as it was seen before the approach
	looking bool      // the estimate follows the detector, and not the map

	pose          geom.Pose   // in the odometry's frame
	gaze          []geom.Pose // the first measurements
	first, latest float64
	doubt         string // why the last detection was not used
}

// add takes the median of the first measurements, and then gives each new one a weight.
func (s *dockEstimate) add(now float64, pose geom.Pose, weight float64) {
	s.latest, s.doubt = now, ""
	if len(s.gaze) == 0 {
		s.first = now
	}
	if now-s.first < gazeTime {
		s.gaze = append(s.gaze, pose)
		s.pose = median(s.gaze)
		return
	}
	shift := pose.Position().Sub(s.pose.Position())
	turn := geom.Clamp(geom.Wrap(pose.Yaw-s.pose.Yaw), -widestPull, widestPull)
	shift = shift.Scale(min(1, longestPull/shift.Len()))
	s.pose = geom.At(s.pose.Position().Add(shift.Scale(weight)), geom.Wrap(s.pose.Yaw+weight*turn))
}

func median(poses []geom.Pose) geom.Pose {
	var parts [3][]float64
	for _, p := range poses {
		for i, value := range [...]float64{p.X, p.Y, poses[0].Yaw + geom.Wrap(p.Yaw-poses[0].Yaw)} {
			parts[i] = append(parts[i], value)
		}
	}
	return geom.Pose{X: geom.Median(parts[0]), Y: geom.Median(parts[1]), Yaw: geom.Wrap(geom.Median(parts[2]))}
}

func (s *dockEstimate) trouble() string {
	return "the dock is not seen: " + cmp.Or(s.doubt, "nothing arrives on "+topics.DetectedDockPose.Name)
}

func (d *docking) lookByMap() {
	if !d.dockEstimate.looking {
		d.dockEstimate.add(d.elapsed(), d.odomInMap.Inverse().Compose(d.dockEstimate.inMap), d.kind.Smoothing)
	}
}

func (d *docking) onDetection(p *msgs.PoseStamped) {
	if !d.dockEstimate.looking || d.state == msgs.DockStaging {
		return
	}
	pose, err := d.detected(p)
	if err != nil {
		d.dockEstimate.doubt = "the pose on " + topics.DetectedDockPose.Name + " " + err.Error()
		return
	}
	d.dockEstimate.add(d.elapsed(), pose, d.kind.Smoothing)
}

// detected returns the dock's pose in the odometry's frame, from that of its marker.
func (d *docking) detected(p *msgs.PoseStamped) (geom.Pose, error) {
	s, clock := d.settings, d.node.Now()+d.base.ClockOffset()
	stamp := cmp.Or(p.Header.Stamp.Seconds(), clock)
	if age := clock - stamp; age > d.kind.DetectionTimeout {
		return geom.Pose{}, fmt.Errorf("is %.1f s old", age)
	}
	parent, frame, placed := d.lookup(s.OdomFrame, p.Header.FrameID, stamp, d.base.PoseAt(stamp-d.base.ClockOffset()))
	if !placed {
		return geom.Pose{}, fmt.Errorf("cannot be placed: %s", d.base.Frames.Missing(s.OdomFrame, p.Header.FrameID))
	}
	marker, level := frame.Marker(p.Pose, d.kind.Heading)
	if !level {
		return geom.Pose{}, errors.New("gives no heading; check it, and the dock type's external_detection_rotation")
	}
	pose := parent.Compose(marker).Compose(geom.At(d.kind.Offset, 0))
	off := d.task.places[0].Inverse().Compose(d.odomInMap.Compose(pose))
	if off.Position().Len() > farthestDetection || math.Abs(off.Yaw) > widestDetection {
		return geom.Pose{}, fmt.Errorf("is %.2f m and %.2f rad from where the dock should be", off.Position().Len(), math.Abs(off.Yaw))
	}
	return pose, nil
}
