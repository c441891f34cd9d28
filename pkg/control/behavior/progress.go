package behavior

import "modnav/pkg/control/trajectory"

// In seconds.
const (
	avertedPrice = 6.0 // for each radian second of facing away
	reversePrice = 0.9 // for each metre: backing away is slow and often blind
	turnPrice    = 0.4 // for each radian more than the route turns, which looks like dithering and costs odometry its heading
	detourPrice  = 0.02
)

// After being held for this many seconds, time grows dearer by as much again in each as many more.
const patient = 4.0

// doubtfulPose is the error, in metres, at which a route may lead into the jamb of a door. A greater one counts
// for no more: however far odometry has drifted, it still tells the way through the next few metres.
const doubtfulPose = 0.5

// Progress prices the time by which a trajectory puts off the arrival.
type Progress struct{}

// Name is that in decisions and reports.
func (Progress) Name() string { return "route-follow" }

// Price fills in the opinion.
func (Progress) Price(s *Scene, o *Opinion) {
	o.Begin(s.Set)
	o.Urgency = 0.5 // so that any behaviour with a pressing case takes the lead
	o.Observability = certainty(min(1, s.PoseError/doubtfulPose))
	route := &s.Set.Trajectories[0]
	o.Objects = route.Blocked
	// Waiting always looks cheaper than a close pass, so time grows dearer until one is worth it.
	impatience := max(1, s.Held/patient)
	for i := range s.Set.Trajectories {
		t := &s.Set.Trajectories[i]
		delay := t.TimeToGo - route.TimeToGo
		if !route.Blocked { // a short cut that the planner did not take is none
			delay = max(0, delay)
		}
		o.Prices[i] = impatience*delay + avertedPrice*t.Averted + reversePrice*t.Reversed
		if t.Strays {
			o.Prices[i] += detourPrice + turnPrice*max(0, t.Turned-route.Turned)
		}
	}
}

// Blame names what the route runs into, since only then is another way the quicker.
func (Progress) Blame(s *Scene, shunned, _ *trajectory.Trajectory) Thing {
	return s.ObstacleNear(s.Set.Start.Position().Add(shunned.Samples[trajectory.Steps-1].Offset()))
}
