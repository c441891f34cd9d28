package sensors

import (
	"math"

	"modnav/pkg/geom"
)

const (
	// stride is the time over which a velocity is taken from poses. Over less, their noise would swamp it.
	stride = 0.06
	// agreementSpan is the motion, in metres or radians, over which the twist is held against the poses.
	agreementSpan = 1.0
)

// A speedometer gives the odometry's twist while the poses bear it out, and otherwise the velocity that they show.
// Some drivers leave the twist empty, or give it in the wrong frame.
type speedometer struct {
	started  bool
	from     geom.Pose
	since    float64
	latest   float64
	reported geom.Velocity // the integral of the twist, since then

	speed, turnRate agreement
}

// An agreement compares one part of the twist with the poses.
type agreement struct{ shown, moved, missed float64 }

func (a *agreement) add(moved, reported, seconds float64) {
	if math.Abs(moved) > absurd*seconds/5 {
		return // the odometry was reset
	}
	kept := max(0, 1-math.Abs(moved)/agreementSpan)
	a.shown, a.moved = moved/seconds, kept*a.moved+math.Abs(moved)
	// A pose that stands still says nothing against a twist: that is a fault of its own.
	a.missed = kept*a.missed + min(math.Abs(moved-reported), 2*math.Abs(moved))
}

func (a *agreement) holds() bool {
	const jitter = 0.005
	return a.missed <= 0.75*a.moved+jitter
}

func (a *agreement) choose(reported float64) float64 {
	if a.holds() {
		return reported
	}
	return a.shown
}

func (s *speedometer) update(stamp float64, pose geom.Pose, twist geom.Velocity) geom.Velocity {
	s.reported.Speed += twist.Speed * (stamp - s.latest)
	s.reported.TurnRate += twist.TurnRate * (stamp - s.latest)
	s.latest = stamp
	if seconds := stamp - s.since; !s.started || seconds > stride-1e-3 {
		if step := s.from.Inverse().Compose(pose); s.started {
			s.speed.add(step.Position().Dot(geom.Unit(step.Yaw/2)), s.reported.Speed, seconds)
			s.turnRate.add(step.Yaw, s.reported.TurnRate, seconds)
		}
		s.started, s.from, s.since, s.reported = true, pose, stamp, geom.Velocity{}
	}
	return geom.Velocity{Speed: s.speed.choose(twist.Speed), TurnRate: s.turnRate.choose(twist.TurnRate)}
}

// lag is how old the speed may be.
func (s *speedometer) lag() float64 {
	if s.speed.holds() {
		return 0
	}
	return stride
}
