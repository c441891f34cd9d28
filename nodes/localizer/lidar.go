package localizer

import (
	"fmt"
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/localization/locator"
	"modnav/pkg/localization/matching"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/sensors"
)

const (
	// After lidarSilence with no scan, rangers take over. A scan older than that is not joined to another lidar's.
	lidarSilence = 1.0
	// A scan is matched once the robot has moved or turned this much, and this long has passed. At rest one is looked
	// at now and then, since a robot that is carried does not know that it moves.
	scanDistance, scanTurn, scanTime, restingTime = 0.08, 0.06, 0.08, 0.3
	// A first pose that is sent as the node starts has this long to arrive, and save a search.
	poseWait = 0.15
	// A pose that changes by this much is another place altogether.
	relocatedBy, relocatedAround = 1.0, 0.6
)

// anywhere is the covariance of a pose that serves only to move by.
var anywhere = matching.Deviations(10, 10, math.Pi)

type lidarState struct {
	*locator.Locator
	heardAt  float64 // by the steady clock
	lookedAt float64
	base     geom.Pose // the odometry at the latest match
	scan     locator.Scan
	echoes   []geom.Vec
}

func (l *localizer) onScan(s *sensors.Sensor) {
	lidar := &l.lidar
	lidar.heardAt = l.node.Steady()
	if !l.placed && lidar.heardAt-l.startedAt < poseWait {
		return
	}
	if l.byRangers {
		l.byRangers = false
		lidar.Suggest(matching.Estimate{Pose: l.best.Compose(s.Base), Covariance: l.covariance}, s.Base)
	}
	moved := apart(s.Base, lidar.base, scanDistance, scanTurn)
	waited := math.Abs(s.Time - lidar.lookedAt)
	if !lidar.Awaits() && (waited < scanTime || !moved && waited < restingTime) {
		return
	}
	lidar.lookedAt = s.Time
	l.gather(s)
	if !moved && !lidar.Changed(&lidar.scan) {
		return
	}
	lidar.base = s.Base
	lidar.Add(&lidar.scan, s.Base)
	l.follow(s)
}

// gather joins the latest scans of all the lidars, in the frame of the robot at the newest.
func (l *localizer) gather(newest *sensors.Sensor) {
	lidar := &l.lidar
	lidar.scan.Reset()
	for _, s := range l.suite.Sensors {
		if s.Kind != scan.Lidar || len(s.Rays) == 0 || math.Abs(newest.Time-s.Time) > lidarSilence {
			continue
		}
		then := newest.Base.Inverse().Compose(s.Base)
		heading := geom.Unit(then.Yaw)
		lidar.echoes = s.Echoes(lidar.echoes[:0])
		for i, echo := range lidar.echoes {
			lidar.echoes[i] = echo.Rotate(heading).Add(then.Position())
		}
		lidar.scan.Add(lidar.echoes, then.Apply(s.Mount))
	}
}

// follow publishes what the locator has made of a scan.
func (l *localizer) follow(s *sensors.Sensor) {
	estimate, located := l.lidar.Estimate(), l.lidar.State() == locator.Located
	relocated := !l.placed || apart(l.best.Compose(s.Base), estimate.Pose, relocatedBy, relocatedAround)
	if p := estimate.Pose; located && (relocated || l.status.Lost) {
		found := fmt.Sprintf("found the robot at (%.2f, %.2f), heading %.2f", p.X, p.Y, p.Yaw)
		if l.placed && !l.status.Lost {
			l.node.Log().Warn("the robot was not where it was taken to be: searched the map, and " + found)
		} else {
			l.node.Log().Info(found)
		}
	}
	l.best = l.lidar.Correction()
	l.covariance = estimate.Covariance
	l.placed = true
	if !located {
		l.covariance = anywhere
	}
	if relocated {
		l.corrector.Shown = l.best
		l.corrector.Publish()
	}
	l.reportSearch(estimate.Pose.Position(), relocated)
	// Nav2's client sends its initial pose until it hears one back, and its first is usually lost.
	if spoken := l.pose.Header.FrameID != ""; located || spoken {
		l.publishPose(s.Time, s.Base)
	}
}
