package sensors

import (
	"modnav/pkg/geom"
)

const (
	// stride is the time over which a velocity is taken from poses. Over less, their noise would swamp it.
	stride = 0.06
	// agreementSpan is the motion, in metres or radians, over which the twist is held against the poses.
	agreementSpan = 1.0
)

// A velocityEstimator gives the odometry's twist while the poses bear it out, and otherwise the velocity that they show.
// Some drivers leave the twist empty, or give it in the wrong frame.
type velocityEstimator struct {
	// sidles says that the base can move sideways. On any other, what is reported that way is noise or a wrong frame.
	sidles bool

	started bool
	from    geom.Pose
	since   float64
	latest  float64
	middle  float64 // of the latest stride

	linear, turnRate agreement
}

// An agreement compares one part of the twist with the poses. A turn is kept in X.
type agreement struct {
	reported      geom.Vec // the integral of the twist over this stride
	shown         geom.Vec
	moved, missed float64
}

func (a *agreement) add(step geom.Vec, seconds float64) {
	moved := step.Len()
	if moved > absurd*seconds/5 {
		return // the odometry was reset
	}
	kept := max(0, 1-moved/agreementSpan)
	a.shown, a.moved = step.Scale(1/seconds), kept*a.moved+moved
	// A pose that stands still says nothing against a twist: that is a fault of its own.
	a.missed = kept*a.missed + min(step.Dist(a.reported), 2*moved)
}

func (a *agreement) holds() bool {
	const jitter = 0.005
	return a.missed <= 0.75*a.moved+jitter
}

func (a *agreement) choose(reported geom.Vec) geom.Vec {
	if a.holds() {
		return reported
	}
	return a.shown
}

func (s *velocityEstimator) update(stamp float64, pose geom.Pose, twist geom.Velocity) geom.Velocity {
	linear, turn := s.drivable(twist.Linear()), geom.Vec{X: twist.TurnRate}
	s.linear.reported = s.linear.reported.Add(linear.Scale(stamp - s.latest))
	s.turnRate.reported = s.turnRate.reported.Add(turn.Scale(stamp - s.latest))
	s.latest = stamp
	if seconds := stamp - s.since; !s.started || seconds > stride-1e-3 {
		if step := s.from.Inverse().Compose(pose); s.started {
			s.linear.add(s.drivable(step.Position().Unrotate(geom.Unit(step.Yaw/2))), seconds)
			s.turnRate.add(geom.Vec{X: step.Yaw}, seconds)
		}
		s.started = true
		s.from = pose
		s.since = stamp
		s.middle = stamp - seconds/2
		s.linear.reported, s.turnRate.reported = geom.Vec{}, geom.Vec{}
	}
	linear = s.linear.choose(linear)
	return geom.Velocity{Speed: linear.X, Side: linear.Y, TurnRate: s.turnRate.choose(turn).X}
}

// tell passes on the velocity that update gave, at its stamp less an offset. If any of that is from poses, it passes on
// one that is all so, once a stride, at the middle of it.
func (s *velocityEstimator) tell(given geom.Velocity, offset float64, to func(time float64, v geom.Velocity, fromPoses bool)) {
	switch {
	case s.linear.holds() && s.turnRate.holds():
		to(s.latest-offset, given, false)
	case s.since == s.latest:
		to(s.middle-offset, geom.Velocity{Speed: s.linear.shown.X, Side: s.linear.shown.Y, TurnRate: s.turnRate.shown.X}, true)
	}
}

func (s *velocityEstimator) drivable(motion geom.Vec) geom.Vec {
	if !s.sidles {
		motion.Y = 0
	}
	return motion
}

// lag is how old the speed may be.
func (s *velocityEstimator) lag() float64 {
	if s.linear.holds() {
		return 0
	}
	return stride
}
