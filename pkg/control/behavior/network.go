package behavior

import (
	"cmp"

	"modnav/pkg/control/trajectory"
	"modnav/pkg/mnn"
)

// Stage is how many samples of a trajectory one view stands for. The network looks on from the end of each stage, so
// its last view is of what lies beyond the horizon.
const Stage = 4

// Network adds the time that the modular network expects a trajectory to lose to what geometry says of it. Its few views
// cannot keep a robot off a door post, which may lie between two of them.
type Network struct {
	Clearance
	Pricer *mnn.Pricer
	Trust  float64 // multiplies the network's price; 0 for the usual
	viewer Viewer
}

const usualTrust = 0.5

// Price fills in the opinion. Open floor costs nothing.
func (n *Network) Price(s *Scene, o *Opinion) {
	n.Clearance.Price(s, o)
	n.viewer.Load(s.Robot, s.Points, s.RangeOnly)
	open := n.viewer.Open()
	usual := n.Pricer.Loss(&open)
	route := n.loss(s.Set, 0, usual)
	for i := range s.Set.Trajectories {
		// A swerve or a stop counts as the route, to which it returns. Views of them all would cost milliseconds in a crowd.
		loss := route
		if s.Set.Trajectories[i].Manoeuvre.Shift != 0 {
			loss = n.loss(s.Set, i, usual)
		}
		o.Prices[i] += cmp.Or(n.Trust, usualTrust) * loss
	}
}

// loss is how many seconds a trajectory will lose, over the share that is usual.
func (n *Network) loss(set *trajectory.Set, i int, usual float64) (seconds float64) {
	for k := Stage - 1; k < trajectory.Steps; k += Stage {
		if view, near := n.viewer.Along(set, i, k); near {
			seconds += Stage * set.Fade(k) * (n.Pricer.Loss(&view) - usual)
		}
	}
	return seconds
}
