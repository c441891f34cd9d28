package fusion

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/perception/tracking"
)

const (
	sectorWidth = 2 * math.Pi / msgs.SectorCount
	sectorRange = 1.0 // from the rim: the farthest that either paper looks
)

// horizon is how far from the robot anything can limit its speed.
func (f *fusion) horizon() float64 {
	r := &f.settings.Robot
	return motion.Horizon(r) + r.MaxSpeed*f.suite.Margin()
}

// draw fills in the next picture.
func (f *fusion) draw(now float64, pose geom.Pose) {
	p, r := &f.surroundings, &f.settings.Robot
	horizon := f.horizon()
	p.Header = msgs.HeaderAt(now, f.settings.OdomFrame)
	p.Pose = pose
	p.Velocity = f.suite.Velocity
	p.Tick++
	p.TimeMargin, p.Movers = f.suite.Margin(), p.Movers[:0]
	f.tracker.Movers(now, func(m tracking.Mover) { p.Movers = append(p.Movers, m) })
	p.PeopleAbout, p.Crowd = f.tracker.PeopleAbout(), f.tracker.InCrowd()
	p.Corners, p.Newcomers = p.Corners[:0], p.Newcomers[:0]
	if p.PeopleAbout && !p.Crowd { // in which every leg hides another, and much has only just appeared
		p.Corners = f.tracker.Corners(p.Corners)
		p.Newcomers = f.tracker.Newcomers(p.Newcomers, now)
	}
	reach := max(horizon+0.3, r.Footprint.Reach()+sectorRange)
	if tracking.AnyOffGrid(p.Movers) {
		reach = max(reach, trajectory.Reach(r)) // a dodge is planned further ahead than a stop
	}
	p.Points = f.grid.Obstacles(p.Points[:0], pose.Position(), reach)
	p.Unseen = f.grid.Frontier(p.Unseen[:0], pose.Position(), horizon)
	if f.ring == nil || !f.drawRing(now) {
		f.drawSectors()
	}
	f.drawHealth(now)
}

func (f *fusion) drawSectors() {
	p, body := &f.surroundings, &f.settings.Robot.Footprint
	for i := range p.Sectors {
		p.Sectors[i] = math.Inf(1)
	}
	heading := geom.Unit(p.Pose.Yaw)
	note := func(point geom.Vec, radius float64) {
		local := point.Sub(p.Pose.Position()).Unrotate(heading)
		sector := &p.Sectors[msgs.SectorTowards(local)]
		if local.Len()-body.Reach()-radius < *sector {
			*sector = min(*sector, max(0, body.Distance(local)-radius))
		}
	}
	for _, point := range p.Points {
		note(point, 0)
	}
	for _, mover := range p.Movers {
		if mover.OffGrid() {
			note(mover.Position, mover.Radius)
		}
	}
}

// drawHealth gives each sector the mean validity of the sensors that look into it.
func (f *fusion) drawHealth(now float64) {
	p := &f.surroundings
	p.Sensors, p.Validity = p.Sensors[:0], [msgs.SectorCount]float64{}
	p.Unheard = f.suite.Unheard()
	var watchers [msgs.SectorCount]float64
	for _, sensor := range f.suite.Sensors {
		valid := sensor.Validity(now)
		p.Sensors = append(p.Sensors, msgs.SensorHealth{Frame: sensor.Frame, Valid: valid, Lidar: sensor.Kind == scan.Lidar})
		for i := range watchers {
			if sensor.Faces(float64(i)*sectorWidth, sectorWidth/4) {
				watchers[i]++
				p.Validity[i] += (valid - p.Validity[i]) / watchers[i]
			}
		}
	}
}
