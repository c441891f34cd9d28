package localizer

import (
	"modnav/msgs"
	"modnav/pkg/localization/locator"
	"modnav/pkg/localization/matching"
	"modnav/pkg/planning/grid"
)

// useMap serves a map, and localises on it from now on. The pose is kept as a first guess, as AMCL keeps it: where the
// ranges do not bear it out, a lidar searches the new map.
func (l *localizer) useMap(saved *grid.Map) {
	l.saved = saved
	l.lidar.Locator = locator.New(saved)
	l.filter = nil
	l.byRangers = false
	l.maps.Publish(msgs.OccupancyGridOf(msgs.HeaderAt(l.node.Now(), l.settings.MapFrame), saved))
	if !l.placed {
		return
	}
	l.status.Relocations++ // so that what was sensed on the old map is forgotten
	odometry, _ := l.suite.At(l.node.Now())
	if l.status.Lost || !saved.Contains(saved.Cell(l.best.Apply(odometry.Position()))) {
		l.forget()
		l.reportLost("the map has changed, and the robot's place on it is not known" + needsPose)
		return
	}
	l.pending = &seed{Estimate: matching.Estimate{Pose: l.best, Covariance: l.covariance}, ofOdom: true}
	l.tick()
}
