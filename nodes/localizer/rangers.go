package localizer

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/localization/mcl"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/sensors"
)

const (
	// A ranger is heard again once the robot has moved or turned this much, and this long has passed.
	newDistance, newTurn, newTime = 0.08, 0.08, 0.15
	// After a new pose is given, each is heard this often without motion.
	firstEchoes = 6
	// posePeriod is the least time between messages on amcl_pose.
	posePeriod = 0.2

	astrayReason   = "the robot is lost: its ranges do not fit the map there" + needsPose
	suspectReason  = "its ranges have not been fitting the map" + needsPose
	unplacedReason = "the robot has no lidar to search the map with, so it needs a first pose" + needsPose
)

// onRange takes in the reading of a ranger, on a robot that has no lidar or whose lidar is silent.
func (l *localizer) onRange(s *sensors.Sensor) {
	if !l.placed {
		// A lidar would have spoken by now.
		if !l.status.Lost && float64(s.Beats())*s.Period() > 2*lidarSilence {
			l.reportLost(unplacedReason)
		}
		return
	}
	if !l.byRangers && l.status.Lost {
		if l.status.Searching {
			l.reportLost("the robot is lost, and its lidar has fallen silent" + needsPose)
		}
		return
	}
	if !l.byRangers {
		l.takeOver(s.Base)
	}
	if !l.motionFilter.admit(s) {
		return
	}
	l.filter.Move(s.Base)
	if s.Rays[0].Evidence == scan.Echo {
		l.filter.AddEcho(s.Base, mcl.Echo{Mount: geom.At(s.Mount, s.Bearing), Cone: s.Cone, Range: s.Rays[0].Range})
	}
	l.best, l.covariance = l.filter.Correction(), l.filter.Covariance()
	l.reportFit()
	if math.Abs(s.Time-l.pose.Header.Stamp.Seconds()) >= posePeriod {
		l.publishPose(s.Time, s.Base)
	}
}

// reportFit says how the ranges fit the map, when that changes.
func (l *localizer) reportFit() {
	status := msgs.LocalizerStatus{Lost: l.filter.Lost(), Relocations: l.status.Relocations}
	switch {
	case status.Lost:
		status.Reason = astrayReason
	case l.filter.Suspect():
		status.Reason = suspectReason
	}
	if l.status.Lost && !status.Lost {
		l.node.Log().Info("the robot is no longer lost")
	}
	if status.Reason != l.status.Reason {
		l.report(status)
	}
}

func (l *localizer) takeOver(odometry geom.Pose) {
	if l.filter == nil {
		l.filter = mcl.New(l.saved, l.settings.Robot.OdometryDrift, l.node.Rand())
	}
	spread := mcl.Spread{Position: l.covariance.Spread(), Heading: l.covariance.YawSpread()}
	l.filter.Reset(l.best.Compose(odometry), spread, odometry)
	l.byRangers = true
	clear(l.motionFilter)
}

// motionFilter picks the readings that say something new. One repeated from the same place repeats the map's
// errors too, and would make the filter sure of them. It has an entry for each sensor.
type motionFilter []lastReading

type lastReading struct {
	base  geom.Pose
	stamp float64
	count int
}

func (n *motionFilter) admit(s *sensors.Sensor) bool {
	for len(*n) <= s.Index {
		*n = append(*n, lastReading{})
	}
	last := &(*n)[s.Index]
	moved := apart(s.Base, last.base, newDistance, newTurn)
	if last.count > 0 && s.Stamp()-last.stamp < newTime || last.count >= firstEchoes && !moved {
		return false
	}
	*last = lastReading{base: s.Base, stamp: s.Stamp(), count: last.count + 1}
	return true
}
