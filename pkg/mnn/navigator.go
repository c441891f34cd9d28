package mnn

import (
	"math"

	"modnav/pkg/geom"
)

// A Manoeuvre is one decision: a turn on the spot or, if Turn is 0, an advance of one stride.
type Manoeuvre struct {
	Turn float64
	// Avoiding is true for a turn that is not towards the goal, or towards the wall being contoured.
	Avoiding   bool
	Contouring bool
}

// A Navigator makes the paper's decisions, one manoeuvre at a time. It is not safe for concurrent use.
type Navigator struct {
	constants  Constants
	reflex     Reflex
	supervised bool
	supervisor supervisor

	// These two keep it from turning on the spot for ever.
	turned bool // since the last advance
	escape Side // of the first avoidance turn since the last advance, or 0
}

// NewNavigator returns the system that c names, with the networks in w.
func NewNavigator(w *Weights, c Constants) *Navigator {
	if c.System == Monolithic {
		return newNavigator(w.Single(), w.Network(SupervisoryModule), c)
	}
	return newNavigator(w.Modular(), w.Network(SupervisoryModule), c)
}

func newNavigator(reflex Reflex, supervisory *Network, c Constants) *Navigator {
	n := &Navigator{
		constants: c, reflex: reflex, supervised: c.System != Base,
		supervisor: supervisor{network: supervisory, constants: c, disagreed: make([]bool, c.AgreementWindow)},
	}
	if c.System == Whole || c.System == Monolithic {
		n.supervisor.memory = angularMemory{entries: make([]visit, 0, c.MemorySize), radius: c.MemoryRadius}
	}
	n.Reset()
	return n
}

// Reset forgets everything, for a new goal.
func (n *Navigator) Reset() {
	n.turned, n.escape = false, 0
	n.supervisor.reset()
}

// Decide returns the next manoeuvre of a robot at pose, which must have finished the last. If blocked, that was an
// advance that something outside the navigator prevented, and this one is a turn.
func (n *Navigator) Decide(z Ring, pose geom.Pose, goal geom.Vec, blocked bool) Manoeuvre {
	s, offset := &n.supervisor, pose.Local(goal)
	s.track(offset.Len())

	wanted := Toward(offset.Angle())
	switch {
	case n.turned || blocked:
		wanted = North
	case s.wall != 0:
		wanted = s.wall.diagonal()
	}
	direction, avoidance := n.reflex.React(z, wanted)

	if s.wall != 0 {
		if direction != wanted || wanted == North {
			direction = avoidance
		}
	} else if n.supervised && s.suspects(direction == avoidance) {
		if nearest := z.nearest(); z[nearest] < n.constants.WallRange {
			if turn := s.enter(pose.Position(), geom.Wrap(float64(nearest)*sectorWidth)); math.Abs(turn) > sectorWidth/2 {
				n.turned, n.escape = true, 0
				return Manoeuvre{Turn: turn, Contouring: true}
			}
			direction = avoidance
		}
	}

	m := Manoeuvre{Contouring: s.wall != 0}
	if ahead := z.ahead(); direction == North && blocked {
		wanted = North
		direction = sideOf(min(ahead[0], ahead[1]) - min(ahead[3], ahead[4])).diagonal()
	}
	m.Avoiding = direction != North && direction != wanted
	m.Turn = n.execute(direction, m.Avoiding)
	return m
}

// execute keeps the books on a decision, and returns its turn.
func (n *Navigator) execute(direction Direction, avoiding bool) float64 {
	s, turn := &n.supervisor, direction.Angle()
	switch {
	case direction == North:
		if !n.turned {
			s.seeking = 0
		}
		n.escape = 0
	case !avoiding:
		s.seeking++
	case s.wall != 0:
		turn, s.seeking = (-s.wall).diagonal().Angle(), 0
	default:
		if n.escape == 0 {
			n.escape = sideOf(turn)
		}
		turn = math.Abs(turn) * float64(n.escape)
	}
	n.turned = direction != North
	return turn
}
