package modnav

import (
	"cmp"
	"fmt"

	"modnav/pkg/control/behavior"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
)

// A checked behaviour abstains in place of an opinion that cannot be weighed, and notes the first such.
type checked struct {
	behavior.Behaviour
	fault *error
}

func (c checked) Price(s *behavior.Scene, o *behavior.Opinion) {
	c.Behaviour.Price(s, o)
	var trouble string
	switch {
	case len(o.Prices) != 0 && len(o.Prices) != len(s.Set.Trajectories):
		trouble = fmt.Sprintf("%d prices for %d trajectories: start Price with Begin or Abstain", len(o.Prices), len(s.Set.Trajectories))
	case !geom.Finite(o.Prices...) || !geom.Finite(o.Urgency, o.Observability):
		trouble = "NaN or infinity: a price is a finite number of seconds"
	default:
		return
	}
	*c.fault = cmp.Or(*c.fault, fmt.Errorf("the behaviour %s gave %s", c.Name(), trouble))
	o.Abstain()
}

func (c checked) Blame(s *behavior.Scene, shunned, chosen *trajectory.Trajectory) behavior.Thing {
	if b, can := c.Behaviour.(behavior.Blamer); can {
		return b.Blame(s, shunned, chosen)
	}
	return behavior.Thing{}
}
