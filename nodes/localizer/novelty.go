package localizer

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/sensors"
)

const (
	// A sensor is heard again once the robot has moved or turned this much, and this long has passed.
	newDistance, newTurn, newTime = 0.08, 0.08, 0.15
	// After a new pose is given, each sensor is heard this often without motion.
	firstScans, firstEchoes = 10, 6
)

// novelty picks the readings that say something new. One repeated from the same place repeats the map's
// errors too, and would make the filter sure of them.
type novelty struct{ last []hearing } // by sensor

type hearing struct {
	base  geom.Pose
	stamp float64
	count int
}

func (n *novelty) reset() { clear(n.last) }

func (n *novelty) admit(s *sensors.Sensor) bool {
	for len(n.last) <= s.Index {
		n.last = append(n.last, hearing{})
	}
	last, first := &n.last[s.Index], firstEchoes
	if s.Kind == scan.Lidar {
		first = firstScans
	}
	moved := s.Base.Position().Dist(last.base.Position()) >= newDistance || math.Abs(geom.Wrap(s.Base.Yaw-last.base.Yaw)) >= newTurn
	if last.count > 0 && s.Stamp()-last.stamp < newTime || last.count >= first && !moved {
		return false
	}
	*last = hearing{base: s.Base, stamp: s.Stamp(), count: last.count + 1}
	return true
}
