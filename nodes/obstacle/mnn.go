package obstacle

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/robot"
)

const (
	// facing is the heading error at which a turn is over. The advance that follows takes out the rest.
	facing = 0.07
	// A manoeuvre that gains less than leastGain, in metres or radians, for stallTime has been refused by the guard.
	leastGain, stallTime = 0.01, 1.0
)

// manoeuvres is the method mnn: it asks the navigator for one manoeuvre each time that the last is over.
type manoeuvres struct {
	navigator *mnn.Navigator
	stride    float64

	goal    uint32
	begun   bool
	current mnn.Manoeuvre
	line    geom.Pose // where it began, and the heading that it ends on

	left, gainedAt float64
}

func (m *manoeuvres) advise(r *robot.Robot, p *msgs.Surroundings, d *msgs.Directions, a *msgs.Avoidance) {
	if !d.Active || d.Pace == 0 {
		m.begun = false
		return
	}
	now, z := p.Header.Stamp.Seconds(), mnn.Capped(p.Sectors)
	if !m.begun || d.GoalID != m.goal || now < m.gainedAt {
		m.navigator.Reset()
		m.goal, m.begun = d.GoalID, true
		m.begin(p.Pose, z, p, d, false)
	}
	left := m.remaining(p.Pose)
	if left < m.left-leastGain {
		m.left, m.gainedAt = left, now
	}
	switch {
	case left <= 0:
		// Each manoeuvre starts where the last should have ended, so that errors do not add up.
		next := geom.At(p.Pose.Position(), m.line.Yaw)
		if m.current.Turn == 0 {
			next = next.Compose(geom.Pose{X: max(left, -m.stride/2)})
		}
		m.begin(next, z, p, d, false)
	case now-m.gainedAt > stallTime:
		m.begin(p.Pose, z, p, d, true)
	}
	a.Active = m.current.Avoiding
	a.Contouring = m.current.Contouring
	a.Heading = m.line.Yaw
	if m.current.Turn == 0 {
		a.Pace = stoppingPace(r, max(z.Leeway(), m.stride/2))
	}
}

func (m *manoeuvres) begin(from geom.Pose, z mnn.Ring, p *msgs.Surroundings, d *msgs.Directions, blocked bool) {
	goal := p.Pose.Position().Add(geom.Unit(d.Goal.Heading).Scale(d.Goal.Distance))
	m.current = m.navigator.Decide(z, from, goal, blocked)
	m.line = geom.At(from.Position(), geom.Wrap(from.Yaw+m.current.Turn))
	m.left, m.gainedAt = math.Inf(1), p.Header.Stamp.Seconds()
}

func (m *manoeuvres) remaining(pose geom.Pose) float64 {
	if m.current.Turn != 0 {
		return math.Abs(geom.Wrap(m.line.Yaw-pose.Yaw)) - facing
	}
	return m.stride - m.line.Local(pose.Position()).X
}

// stoppingPace is the speed from which the robot stops within a distance. Advances can so run on into each other,
// and still end about where the networks would have had them end.
func stoppingPace(r *robot.Robot, distance float64) float64 {
	lag, braking := r.ResponseTime(), r.MaxAcceleration
	return min(r.MaxSpeed, braking*(math.Sqrt(lag*lag+2*distance/braking)-lag))
}
