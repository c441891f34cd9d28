package fusion

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/control/giveway"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/ros/sensors"
)

const (
	sectorWidth = 2 * math.Pi / msgs.SectorCount
	sectorRange = 1.0 // from the rim: the farthest that either paper looks
)

// draw fills in the next picture.
func (f *fusion) draw(now float64, pose geom.Pose) {
	p, r := &f.surroundings, &f.settings.Robot
	horizon := motion.Horizon(r)
	p.Header, p.Pose, p.Velocity = msgs.HeaderAt(now, f.settings.OdomFrame), pose, f.suite.Velocity
	p.Tick++
	reach := max(horizon+0.3, r.Footprint.Reach()+sectorRange)
	if p.Movers = f.movers.at(now, p.Movers[:0]); len(p.Movers) > 0 {
		reach = max(reach, giveway.Reach(r)) // a dodge is planned further ahead than a stop
	}
	p.Points = f.grid.Obstacles(p.Points[:0], pose.Position(), reach)
	p.Unseen = f.grid.Frontier(p.Unseen[:0], pose.Position(), horizon)
	p.Listening, p.Wall = f.flank.Listening, append(p.Wall[:0], f.flank.Wall...)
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
	for _, point := range p.Wall {
		note(point, 0)
	}
	for _, mover := range p.Movers {
		note(mover.Position, mover.Radius)
	}
}

// drawHealth gives each sector the mean validity of the sensors that look into it.
func (f *fusion) drawHealth(now float64) {
	p := &f.surroundings
	p.Sensors, p.Validity = p.Sensors[:0], [msgs.SectorCount]float64{}
	var watchers [msgs.SectorCount]float64
	for _, sensor := range f.suite.Sensors {
		valid := sensor.Valid(now)
		p.Sensors = append(p.Sensors, msgs.SensorHealth{Frame: sensor.Frame, Valid: valid, Lidar: sensor.Kind == sensors.Lidar})
		for i := range watchers {
			if sensor.Faces(float64(i)*sectorWidth, sectorWidth/4) {
				watchers[i]++
				p.Validity[i] += (valid - p.Validity[i]) / watchers[i]
			}
		}
	}
}
