package explain

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
)

const (
	standing = 0.02 // in m/s
	turning  = 0.05 // in rad/s
	// A limit is named once it leaves less than this share of the speed.
	limitedShare = 0.9
)

// An act is what the robot is told to do. Those from leansLeft on are by comparison with the way not taken.
type act uint8

const (
	drives act = iota
	stands
	spinsLeft
	spinsRight
	backs
	sidesteps
	leansLeft
	leansRight
	slows
	hurries
)

// A cause is what changed a choice. The zero value is nothing.
type cause struct {
	behaviour string
	struck    bool
	limit     string // where no thing is named for it
	thing     string
}

// A gist is a decision without its numbers. Decisions of one gist are told in the same words.
type gist struct {
	cause
	act act
	// With no cause: what the route asks of the robot, and why it does not reach the goal.
	manner trajectory.Limit
	shut   uint8
}

func (x *Explainer) gistOf(d *msgs.Decision) (g gist) {
	r := &d.Reason
	g.act = actOf(d)
	switch {
	case r.Behaviour != "" || r.Struck:
		g.cause = cause{behaviour: r.Behaviour, struck: r.Struck, thing: r.Thing.Name}
		if g.act == drives {
			g.act = departure(r)
		}
	case x.limited(d):
		g.thing = r.Thing.Name
		if g.thing == "" {
			g.limit = d.Limit
		}
		if g.act == drives {
			g.act = slows
		}
	default:
		g.manner = mannerOf(d.LimitCode)
		if x.route.goalID == x.goal.ID && x.goal.Way == msgs.WayPlanned {
			g.shut = x.route.cause
		}
	}
	return g
}

func actOf(d *msgs.Decision) act {
	switch v := d.Velocity; {
	case math.Abs(v.Side) >= max(standing, math.Abs(v.Speed)):
		return sidesteps
	case v.Speed >= standing:
		return drives
	case v.Speed <= -standing:
		return backs
	default:
		return turnOf(v.TurnRate, turning)
	}
}

func turnOf(rate, least float64) act {
	switch {
	case rate >= least:
		return spinsLeft
	case rate <= -least:
		return spinsRight
	default:
		return stands
	}
}

func departure(r *msgs.Reason) act {
	switch {
	case r.Aside > math.Abs(r.Lag)/2:
		return leansLeft
	case r.Aside < -math.Abs(r.Lag)/2:
		return leansRight
	case r.Lag > 0:
		return slows
	case r.Lag < 0:
		return hurries
	default:
		return drives
	}
}

// limited reports whether the speed is markedly lower for a cause other than the route or the task.
func (x *Explainer) limited(d *msgs.Decision) bool {
	speed, top := motion.Travel(d.Velocity), x.subject.Robot.MaxSpeed
	switch d.LimitCode {
	case trajectory.Braking:
		if wanted := motion.Travel(d.Reason.Instead); wanted > 0 {
			top = wanted
		}
		return speed < limitedShare*top
	case trajectory.People, trajectory.Doubt:
		return speed < limitedShare*top
	case trajectory.Restricted:
		return x.goal.SpeedLimit == 0 || speed < limitedShare*x.goal.SpeedLimit
	default: // a recording of version 1 has only the words
		return d.Limit != d.LimitCode.String() && speed < limitedShare*top
	}
}

func mannerOf(limit trajectory.Limit) trajectory.Limit {
	switch limit {
	case trajectory.Manoeuvring, trajectory.Waiting, trajectory.AtGoal:
		return limit
	default:
		return trajectory.FullSpeed
	}
}
