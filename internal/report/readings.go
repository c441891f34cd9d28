package report

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/perception/tracking"
)

const (
	farthestHit = 15.0 // that is drawn
	hitSpacing  = 0.04
)

type reading struct {
	Hits   points  `json:"hits,omitempty"`
	Cones  numbers `json:"cones,omitempty"`  // x, y, axis, full angle, and range or NaN
	Movers numbers `json:"movers,omitempty"` // x, y, radius, and velocity
}

// perceived is what the page needs of fusion's picture, in the odometry frame.
type perceived struct {
	nearest float64
	known   bool
	movers  []tracking.Mover
	scratch []geom.Vec
}

func (s *perceived) note(m *msgs.Surroundings) {
	s.nearest = slices.Min(m.Sectors[:])
	s.known = true
	s.movers = append(s.movers[:0], m.Movers...)
}

// surfaces returns what the sensors see now, until the next call. A ranger's is its whole arc.
func (o *observer) surfaces(rangers bool) []geom.Vec {
	all := o.perceived.scratch[:0]
	for _, s := range o.suite.Sensors {
		switch {
		case !s.Alive(o.node.Now()):
		case s.Kind == scan.Depth:
			all = s.Relief.Surface(all, farthestHit)
		case s.Kind == scan.Lidar || rangers:
			all = s.Surface(all, farthestHit, nil)
		}
	}
	o.perceived.scratch = all
	return all
}

// clearance is from the rim. Fusion looks only as far as could matter to the robot, so beyond that it is by the readings.
func (o *observer) clearance(pose geom.Pose) float64 {
	if o.perceived.known && geom.Finite(o.perceived.nearest) {
		return o.perceived.nearest
	}
	body := &o.settings.Robot.Footprint
	heading := geom.Unit(pose.Yaw)
	least := math.Inf(1)
	for _, point := range o.surfaces(true) {
		if offset, within := point.Sub(pose.Position()), least+body.Reach(); offset.Dot(offset) < within*within {
			least = min(least, max(0, body.Distance(offset.Unrotate(heading))))
		}
	}
	return least
}

func (o *observer) reading() (seen reading, cost int) {
	odom := o.place(o.settings.OdomFrame)
	if math.IsNaN(odom.X) {
		return seen, 0
	}
	seen.Hits = pointsOf(moved(o.surfaces(false), odom), hitSpacing)
	for _, s := range o.suite.Sensors {
		if !s.Alive(o.node.Now()) || s.Kind == scan.Lidar || s.Kind == scan.Depth {
			continue
		}
		at, echo := odom.Apply(s.Rays[0].Origin), math.Inf(1)
		if s.Rays[0].Solid() {
			echo = s.Rays[0].Range
		}
		seen.Cones = append(seen.Cones, at.X, at.Y, odom.Yaw+s.Base.Yaw+s.Bearing, s.Cone, echo)
	}
	for _, mover := range o.perceived.movers {
		at := odom.Apply(mover.Position)
		velocity := mover.Velocity.Rotate(geom.Unit(odom.Yaw))
		seen.Movers = append(seen.Movers, at.X, at.Y, mover.Radius, velocity.X, velocity.Y)
	}
	return seen, len(seen.Hits) + 2*len(seen.Cones) + 2*len(seen.Movers)
}
