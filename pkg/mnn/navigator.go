package mnn

import (
	"math"

	"modnav/pkg/geom"
)

// lostTurns towards a wall, with none away and no two advances in a row, make a full circle: the wall is gone.
const lostTurns = 8

// A Manoeuvre is one decision: a turn on the spot or, if Turn is 0, an advance of one stride.
type Manoeuvre struct {
	Turn float64
	// Avoiding is true for a turn that is neither towards the goal nor towards the wall being contoured.
	Avoiding   bool
	Contouring bool
}

// A Navigator makes the paper's decisions, one manoeuvre at a time. It is not safe for concurrent use.
type Navigator struct {
	constants  Constants
	reflex     Reflex
	supervisor *Supervisor

	// These keep it from turning on the spot for ever.
	turned  bool // since the last advance
	escape  Side // of the first avoidance turn since the last advance, or 0
	seeking int  // turns towards the wall since it was last met
}

// NewNavigator returns the system that c names, with the networks in w.
func NewNavigator(w *Weights, c Constants) *Navigator {
	if c.System == Monolithic {
		return newNavigator(w.Single(), w.Network(SupervisoryModule), c)
	}
	return newNavigator(w.Modular(), w.Network(SupervisoryModule), c)
}

func newNavigator(reflex Reflex, supervisory *Network, c Constants) *Navigator {
	return &Navigator{constants: c, reflex: reflex, supervisor: NewSupervisor(supervisory, c)}
}

// Reset forgets everything, for a new goal.
func (n *Navigator) Reset() {
	n.turned, n.escape = false, 0
	n.supervisor.Reset()
}

// Decide returns the next manoeuvre of a robot at pose, which must have finished the last. If blocked, something
// outside the navigator prevented that one, and this one is a turn.
func (n *Navigator) Decide(z Ring, pose geom.Pose, goal geom.Vec, blocked bool) Manoeuvre {
	s, offset := n.supervisor, pose.Local(goal)
	s.Track(offset.Len(), true)
	if s.wall != 0 && n.seeking >= lostTurns {
		s.Leave(offset.Len())
	}

	wanted := Toward(offset.Angle())
	switch {
	case n.turned || blocked:
		wanted = North
	case s.wall != 0:
		wanted = s.wall.diagonal()
	}
	direction, avoidance := n.reflex.React(z, wanted)

	switch nearest := z.nearest(); {
	case s.wall != 0:
		if direction != wanted || wanted == North {
			direction = avoidance
		}
	case n.constants.System != Base && s.Suspects(direction == avoidance) && z[nearest] < n.constants.WallRange:
		bearing := geom.Wrap(float64(nearest) * sectorWidth)
		s.Enter(pose.Position(), bearing)
		direction, n.seeking = avoidance, 0
		if abeam := geom.Wrap(bearing - float64(s.wall)*math.Pi/2); math.Abs(abeam) > sectorWidth/2 {
			n.turned, n.escape = true, 0
			return Manoeuvre{Turn: abeam, Contouring: true}
		}
	}

	if ahead := z.ahead(); blocked && direction == North {
		direction = sideOf(min(ahead[0], ahead[1]) - min(ahead[3], ahead[4])).diagonal()
	}
	avoiding := direction != North && direction != wanted
	return Manoeuvre{Turn: n.execute(direction, avoiding), Avoiding: avoiding, Contouring: s.wall != 0}
}

// execute keeps the books on a decision, and returns its turn.
func (n *Navigator) execute(direction Direction, avoiding bool) float64 {
	wall, turn := n.supervisor.wall, direction.Angle()
	switch {
	case direction == North:
		if !n.turned {
			n.seeking = 0
		}
		n.escape = 0
	case !avoiding:
		n.seeking++
	case wall != 0:
		turn, n.seeking = (-wall).diagonal().Angle(), 0
	default:
		if n.escape == 0 {
			n.escape = sideOf(turn)
		}
		turn = math.Abs(turn) * float64(n.escape)
	}
	n.turned = direction != North
	return turn
}
