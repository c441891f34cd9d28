package fdes

import (
	"math"

	"modnav/pkg/geom"
)

// The paper's three motor schemas, in rising priority.
const (
	goToTarget = iota
	routeFollow
	avoidObstacle
)

const (
	touching  = 0.02 // a shorter range repels no harder
	noPushing = 1e-9
)

// Tuning holds every number of the paper's navigator. The paper states States, Observability and TurnGain; the
// rest are our choices. Lengths are metres.
type Tuning struct {
	Constants
	// Observability is that of every event.
	Observability float64

	// RepulsionRange is the range under which an obstacle repels.
	RepulsionRange float64
	// Lean turns avoid-obstacle away from a wall that the robot touches, and less as the gap grows. It is our
	// addition, since a pure tangent keeps no distance; 0 switches it off.
	Lean float64
	// Release is the widest angle, away from the obstacle, at which a direction has no conflict with avoid-obstacle.
	Release float64

	// The inputs' ranges: Near to Far for the nearest obstacle, LeastRatio to 1 for the distance to the first subgoal
	// over that to the second, and 0 to Conflict for the angle to avoid-obstacle.
	Near, Far, LeastRatio, Conflict float64

	// SubgoalReach is the distance at which whoever follows the route drops a subgoal.
	SubgoalReach float64

	// Speed, in m/s, TurnGain, in 1/s, and Period, in seconds, hold at full confidence.
	Speed, TurnGain, Period float64
	// LeastModulation is the smallest share of those three that doubt can leave; 1 switches modulation off.
	LeastModulation float64
}

// DefaultTuning returns the tuning that the sensitivity sweep chose.
func DefaultTuning() Tuning {
	const degree = math.Pi / 180
	return Tuning{
		Constants: DefaultConstants(), Observability: 0.8,
		RepulsionRange: 0.4, Lean: 0.4, Release: 120 * degree,
		Near: 0.1, Far: 0.4, LeastRatio: 0.5, Conflict: 45 * degree, SubgoalReach: 0.8,
		Speed: 0.18, TurnGain: 1, Period: 0.1, LeastModulation: 0.2,
	}
}

// A Subgoal is a place on the route, as seen from the robot.
type Subgoal struct{ Heading, Distance float64 }

// A Command is the outcome of one cycle of the navigator.
type Command struct {
	Decision
	// Proposals are what the schemas offered. The next Step overwrites them.
	Proposals []Proposal
	Velocity  geom.Velocity
	// Period is the time until the next cycle.
	Period float64
}

// A Navigator is the paper's robot: three motor schemas under a Coordinator, which also modulates the velocity and
// the sampling period. It is not safe for concurrent use.
type Navigator struct {
	*Coordinator
	tuning    Tuning
	proposals []Proposal
}

// NewNavigator returns a navigator whose schemas are coordinated in the given mode.
func NewNavigator(mode Mode, t Tuning) (*Navigator, error) {
	roomy := Rising("obstacle distance", t.Near, t.Far)
	c, err := New(mode, t.Constants,
		Behaviour{"go-to-target", []Input{roomy, Falling("subgoal ratio", t.LeastRatio, 1), Falling("conflict", 0, t.Conflict)}},
		Behaviour{"route-follow", []Input{roomy, Rising("subgoal ratio", t.LeastRatio, 1), Falling("conflict", 0, t.Conflict)}},
		Behaviour{"avoid-obstacle", []Input{
			Falling("obstacle distance", t.Near, t.Far), Rising("target's conflict", 0, t.Conflict), Rising("route's conflict", 0, t.Conflict),
		}},
	)
	if err != nil {
		return nil, err
	}
	return &Navigator{Coordinator: c, tuning: t, proposals: c.NewProposals()}, nil
}

// Step runs one cycle for a robot with the given heading. Ranges are from its rim, evenly spaced anticlockwise from
// straight ahead, and +Inf where there is no echo. At the end of the route both subgoals are the target.
func (n *Navigator) Step(heading float64, ranges []float64, first, second Subgoal) Command {
	t := &n.tuning
	wall := t.repulsion(heading, ranges)
	ratio := 1.0
	if second.Distance > 0 {
		ratio = first.Distance / second.Distance
	}
	targetConflict := t.conflict(wall, second.Heading)
	routeConflict := t.conflict(wall, first.Heading)
	n.offer(goToTarget, second.Heading, wall.nearest, ratio, targetConflict)
	n.offer(routeFollow, first.Heading, wall.nearest, ratio, routeConflict)
	n.offer(avoidObstacle, wall.tangent, wall.nearest, targetConflict, routeConflict)
	n.proposals[avoidObstacle].Absent = wall.side == 0

	d := n.Coordinator.Step(heading, n.proposals)
	off := geom.Wrap(d.Heading - heading)
	share := max(t.LeastModulation, d.Confidence())
	return Command{
		Decision: d, Proposals: n.proposals, Period: t.Period * share,
		Velocity: geom.Velocity{Speed: t.Speed * (1 - math.Abs(off)/math.Pi) * share, TurnRate: t.TurnGain * off * share},
	}
}

func (n *Navigator) offer(schema int, heading float64, values ...float64) {
	p := &n.proposals[schema]
	p.Heading = heading
	for i, value := range values {
		p.Readings[i] = Reading{Value: value, Observability: n.tuning.Observability}
	}
}

// A wall is all that repels the robot, taken as one obstacle to drive along.
type wall struct {
	nearest float64
	tangent float64
	side    float64 // +1 if it is on the tangent's left, -1 on its right, and 0 if nothing repels
}

// repulsion grows with the square of nearness, so that the nearer wall of a passage dominates.
func (t *Tuning) repulsion(heading float64, ranges []float64) wall {
	w, push := wall{nearest: math.Inf(1)}, geom.Vec{}
	for i, z := range ranges {
		if z < w.nearest {
			w.nearest = z
		}
		if z < t.RepulsionRange {
			nearness := 1/max(z, touching) - 1/t.RepulsionRange
			push = push.Sub(geom.Unit(heading + 2*math.Pi*float64(i)/float64(len(ranges))).Scale(nearness * nearness))
		}
	}
	if push.Len() >= noPushing {
		away := push.Angle()
		w.side = math.Copysign(1, geom.Wrap(heading-away))
		w.tangent = geom.Wrap(away + w.side*(math.Pi/2-t.Lean*geom.Clamp(1-w.nearest/t.RepulsionRange, 0, 1)))
	}
	return w
}

// conflict is the angle between a direction and the wall's tangent, or 0 if it leads away from the wall.
func (t *Tuning) conflict(w wall, direction float64) float64 {
	inward := w.side * geom.Wrap(direction-w.tangent)
	if -t.Release < inward && inward < 0 {
		return 0
	}
	return math.Abs(inward)
}
