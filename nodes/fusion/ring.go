package fusion

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
)

const (
	// echoes is how many of a ranger's readings count, which bridges those that are lost.
	echoes = 3
	// periodStep is how finely the sampling period of fdes is kept.
	periodStep = 0.005
)

// A ring is how the published methods sense: by each ranger's latest readings, with no grid between.
type ring struct {
	recent [sensors.MaxSensors]struct {
		readings [echoes]echo
		count    int
	}
}

// An echo keeps its direction in the odometry frame, so that it stays in the right sector while the robot turns.
type echo struct{ direction, distance float64 }

// startPaperMethod gives the rangers to a ring and, under fdes, lets the coordinator set the period.
func (f *fusion) startPaperMethod() {
	f.ring = &ring{}
	if f.settings.Method != nodes.FDES {
		return
	}
	f.sampling = f.settings.Papers.FDES.Period
	bus.Subscribe(f.node, topics.Decision, func(m *msgs.Decision) {
		if m.Period > 0 {
			f.sampling = min(m.Period, f.settings.Papers.FDES.Period)
		}
	})
	f.node.Every(periodStep, func() {
		if f.node.Now()-f.lastTick >= f.sampling-periodStep/2 {
			f.tick()
		}
	})
}

func (r *ring) add(s *sensors.Sensor) {
	distance := s.Rays[0].Range
	if !s.Rays[0].Solid() {
		distance = math.Inf(1)
	}
	recent := &r.recent[s.Index]
	recent.readings[recent.count%echoes] = echo{s.Base.Yaw + s.Bearing, distance}
	recent.count++
}

// drawRing fills in the sectors by the rule of Silva and Ribeiro: the sonar, or the infrared where that is too near
// to measure. A robot with only one of the two uses that. It reports false for a robot with a lidar or a camera, whose sectors
// come from the grid.
func (f *fusion) drawRing(now float64) bool {
	var nearest [scan.Infrared + 1][msgs.SectorCount]float64
	var watched [scan.Infrared + 1]bool
	for i := range msgs.SectorCount {
		nearest[scan.Sonar][i], nearest[scan.Infrared][i] = math.Inf(1), math.Inf(1)
	}
	p, body := &f.surroundings, &f.settings.Robot.Footprint
	for _, s := range f.suite.Sensors {
		if !s.Alive(now) {
			continue
		}
		if s.Kind == scan.Lidar || s.Kind == scan.Depth {
			return false
		}
		watched[s.Kind] = true
		recent, inset := &f.ring.recent[s.Index], max(0, -body.Distance(s.Mount))
		for _, e := range recent.readings[:min(recent.count, echoes)] {
			sector := &nearest[s.Kind][msgs.SectorOf(e.direction-p.Pose.Yaw)]
			*sector = min(*sector, geom.Clamp(e.distance-inset, 0, e.distance))
		}
	}
	for i, sonar := range nearest[scan.Sonar] {
		infrared := nearest[scan.Infrared][i]
		p.Sectors[i] = min(sonar, infrared)
		if watched[scan.Sonar] && watched[scan.Infrared] && !math.IsInf(sonar, 1) {
			p.Sectors[i] = mnn.Fuse(sonar, infrared)
		}
		if p.Sectors[i] >= sectorRange {
			p.Sectors[i] = math.Inf(1)
		}
	}
	return true
}
