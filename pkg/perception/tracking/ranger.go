package tracking

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	// A cone that turns, or slides along a slanted wall, seems to hear it approach. So an echo must come nearer at this
	// speed at each reading and by this much in all, while the cone turns and slides by less than this angle.
	leastApproach, approachNeeded, mostSwing = 0.5, 0.45, 0.03
	// newcomerTime is how long an echo is new for. A walker can cross the gap to the next cone in that time.
	newcomerTime = 0.7
)

// An approach is what one sonar has heard coming straight at it. That is all the motion that a cone can tell.
type approach struct {
	first, last echo // of a run that has come steadily nearer
	readings    int  // since the first

	earlier       echo     // by long enough for a walker to have come on by more than the noise
	newcomer      geom.Vec // the latest echo that was nearer than that
	newcomerUntil float64

	found   Mover
	foundAt float64
	passed  float64 // when it will have, since the robot turns its cone away to dodge
}

type echo struct {
	scan.Ray
	time float64
}

// speedSince is how fast the echo has come nearer, beyond all that the robot's own motion could explain.
func (e *echo) speedSince(before *echo) float64 {
	return (before.Range - e.Range - e.Origin.Dist(before.Origin)) / (e.time - before.time)
}

// AddRange takes in a sonar's reading. Ranger is a small number that tells the robot's sensors apart.
func (t *Tracker) AddRange(ranger int, s *scan.Scan) {
	for len(t.approaches) <= ranger {
		t.approaches = append(t.approaches, approach{})
	}
	a, now := &t.approaches[ranger], echo{s.Rays[0], s.Time}
	if now.Evidence != scan.Echo {
		return
	}
	step := now.speedSince(&a.last)
	slide := now.Origin.Sub(a.first.Origin).Cross(now.Direction)
	a.noteNewcomer(now)
	aimed := now.Direction.Dist(a.first.Direction) < mostSwing && math.Abs(slide) < 2*mostSwing*now.Range
	a.last, a.readings = now, a.readings+1
	if !(aimed && step > leastApproach && step < topSpeed) {
		a.first, a.readings = now, 0
		return
	}
	if speed, elapsed := now.speedSince(&a.first), now.time-a.first.time; a.readings > 1 && elapsed > settledView && speed*elapsed > approachNeeded {
		a.passed = now.time + (now.Range+2*PersonRadius)/speed
		a.foundAt = now.time
		a.found = Mover{
			Position: now.End().Add(now.Direction.Scale(PersonRadius)), Velocity: now.Direction.Scale(-speed),
			Radius: PersonRadius, Deviation: now.Range * math.Sin(s.Cone/2) / 2,
		}
	}
}

func (a *approach) noteNewcomer(now echo) {
	const beyondNoise = 0.12
	elapsed := now.time - a.earlier.time
	if now.time-a.last.time > newcomerTime || now.speedSince(&a.earlier)*elapsed > beyondNoise {
		a.newcomer, a.newcomerUntil = now.End(), now.time+newcomerTime
	}
	if elapsed > settledView || now.Range > a.earlier.Range+beyondNoise {
		a.earlier = now
	}
}

func (a *approach) mover(time float64) (m Mover, coming bool) {
	m = a.found
	m.Unseen = time - a.foundAt
	m.Position = m.Position.Add(m.Velocity.Scale(m.Unseen))
	return m, time < a.passed
}
