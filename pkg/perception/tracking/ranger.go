package tracking

import (
	"math"

	"modnav/pkg/perception/scan"
)

// An approach is what one sonar has heard coming straight at it. That is all the motion that a cone can tell.
type approach struct {
	time  float64
	heard scan.Ray
	speed float64 // at which the echo came nearer, in the world, since the reading before

	found   Mover // when it last did so twice alike
	foundAt float64
}

// AddRange takes in a sonar's reading. Ranger is a small number that tells the robot's sensors apart.
func (t *Tracker) AddRange(ranger int, s *scan.Scan) {
	// A cone that turns, or slides along a slanted wall, seems to hear it approach at up to this speed.
	const leastSpeed, mostTurn = 0.5, 0.04
	for len(t.approaches) <= ranger {
		t.approaches = append(t.approaches, approach{})
	}
	a, ray := &t.approaches[ranger], s.Rays[0]
	if ray.Evidence != scan.Echo || s.Time <= a.time {
		return
	}
	elapsed, travel := s.Time-a.time, ray.Origin.Sub(a.heard.Origin)
	speed := (a.heard.Range - ray.Range - travel.Len()) / elapsed
	aimed := ray.Direction.Dist(a.heard.Direction) < mostTurn && math.Abs(travel.Cross(ray.Direction)) <= max(0.01, travel.Dot(ray.Direction))
	if !aimed || speed < leastSpeed || speed > topSpeed {
		speed = 0
	}
	if speed > 0 && math.Abs(speed-a.speed) < 0.4*speed {
		a.found, a.foundAt = Mover{
			Position: ray.End().Add(ray.Direction.Scale(personRadius)), Velocity: ray.Direction.Scale(-speed),
			Radius: personRadius, Deviation: ray.Range * math.Sin(s.Cone/2) / 2,
		}, s.Time
	}
	a.time, a.heard, a.speed = s.Time, ray, speed
}

// mover returns what is coming, for as long as the robot may have turned its cone away to dodge it.
func (a *approach) mover(time float64) (m Mover, coming bool) {
	const memory = 1.2
	m = a.found
	m.Unseen = time - a.foundAt
	m.Position = m.Position.Add(m.Velocity.Scale(m.Unseen))
	return m, m.Radius > 0 && m.Unseen < memory
}
