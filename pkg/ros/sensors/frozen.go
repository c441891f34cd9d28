package sensors

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

// freezeDetector follows a lidar whose scans are all the same.
type freezeDetector struct {
	ranges []float32
	began  bool
	from   geom.Pose // where the robot was for the first of them
}

// frozen reports whether a lidar's driver is sending its last scan again under new stamps: not one beam has changed,
// though the robot has moved. It goes by measured poses, since one carried on would overshoot a stop.
func (s *Sensor) frozen(ranges []float32, stamp float64, odometry *Odometry) bool {
	const noticeable = 0.03 // metres
	same := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
	r := &s.freezeDetector
	if !s.alive || len(s.Rays) == 0 || s.Kind != scan.Lidar || !slices.EqualFunc(ranges, r.ranges, same) || featureless(&s.Scan) {
		r.ranges, r.began = append(r.ranges[:0], ranges...), false
		return false
	}
	if !r.began {
		r.began, r.from = true, odometry.measuredAt(s.stamp-s.ClockOffset)
	}
	return odometry.measuredAt(stamp-s.ClockOffset).Position().Dist(r.from.Position()) > noticeable
}

// featureless reports whether a faultless lidar could see the same after driving on: every echo lies on a straight
// wall to one side or the other, or all are at one distance, which is how some drivers say that there is none.
func featureless(s *scan.Scan) bool {
	const flat = 0.005
	var first, left, right float64
	corridor, ring := true, true
	agrees := func(reference *float64, value float64) bool {
		if *reference == 0 {
			*reference = value
		}
		return math.Abs(value-*reference) < flat
	}
	for i := 0; i < len(s.Rays) && (corridor || ring); i++ {
		ray := &s.Rays[i]
		if ray.Evidence != scan.Echo {
			continue
		}
		wall, aside := &left, ray.Range*math.Sin(s.Bearing+s.Step*float64(i))
		if aside < 0 {
			wall = &right
		}
		corridor, ring = corridor && agrees(wall, aside), ring && agrees(&first, ray.Range)
	}
	return corridor || ring
}
