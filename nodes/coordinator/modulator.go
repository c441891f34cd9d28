package coordinator

import (
	"fmt"
	"math"

	"modnav/nodes"
	"modnav/pkg/control/behavior"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/fdes"
	"modnav/pkg/robot"
)

// The places of the behaviours that always run, among the opinions and the automata.
const (
	routeFollow = iota
	avoidObstacle
	giveWay
)

const (
	// brisk is the speed above which the same nearness of obstacles is more urgent, in m/s.
	brisk = 0.7
	// The adaptive coordinator's limits follow this many seconds, and move by at most this share of their range.
	memory, leeway = 5.0, 0.25
)

// A modulator runs the automata, and turns their states into the weights, the steering and the period.
type modulator struct {
	nodes.Modulation
	automata  *fdes.Coordinator
	proposals []fdes.Proposal
	blend     fdes.Decision
}

func newModulator(s *nodes.Settings, behaviours []behavior.Behaviour) (*modulator, error) {
	var automata []fdes.Behaviour
	taken := map[string]bool{"": true}
	for _, b := range behaviours {
		if taken[b.Name()] {
			return nil, fmt.Errorf("a behaviour needs a name of its own, which %q is not", b.Name())
		}
		taken[b.Name()] = true
		automata = append(automata, fdes.Behaviour{Name: b.Name(), Inputs: []fdes.Input{fdes.Rising("urgency", 0, 1)}})
	}
	mode, constants := fdes.Mode(s.Coordinator), fdes.DefaultConstants()
	switch s.Coordinator {
	case nodes.Fixed:
		mode = fdes.Unmodulated
	case nodes.Adaptive:
		mode = fdes.Fuzzy
		constants.Adaptation = fdes.Adaptation{Rate: motion.TickPeriod(&s.Robot) / memory, Leeway: leeway}
	}
	coordinator, err := fdes.New(mode, constants, automata...)
	if err != nil {
		return nil, err
	}
	m := &modulator{Modulation: nodes.ModulationOf(s.Coordinator), automata: coordinator, proposals: coordinator.NewProposals()}
	if s.Modulation != nil {
		m.Modulation = *s.Modulation
	}
	return m, nil
}

// step shows the automata how urgent each behaviour is, how well it can tell, and where it would go.
func (m *modulator) step(heading float64, set *trajectory.Set, opinions []behavior.Opinion) {
	for i := range opinions {
		o, p := &opinions[i], &m.proposals[i]
		// An event is a change, and it takes two good readings to see one.
		p.Readings[0] = fdes.Reading{Value: o.Urgency, Observability: o.Observability * o.Observability}
		p.Absent = len(o.Prices) != len(set.Trajectories) || o.Urgency == 0
		if !p.Absent {
			p.Heading = bearing(set, cheapest(o.Prices))
		}
	}
	m.proposals[avoidObstacle].Readings[0].Value *= max(1, motion.Travel(set.Start.Velocity)/brisk)
	m.blend = m.automata.Step(heading, m.proposals)
}

// weight multiplies a behaviour's prices. It is never so small that one which the arbiter suppresses is ignored.
func (m *modulator) weight(behaviour int) float64 {
	weight := 1 + m.Swing*(m.blend.Verdicts[behaviour].Weight-0.5)
	switch behaviour {
	case avoidObstacle:
		return weight * m.Obstacle
	case giveWay:
		return weight * m.GiveWay
	default:
		return weight
	}
}

// turnRate is a trajectory's, softened. Most turns answer a small change of the route or of a forecast, which the next
// may undo, so the robot steers hard only where something presses and it is sure of that.
func (m *modulator) turnRate(r *robot.Robot, t *trajectory.Trajectory) float64 {
	share := m.Steering + m.ForObstacles*m.blend.Verdicts[avoidObstacle].Activity + m.ForPeople*m.blend.Verdicts[giveWay].Activity
	if t.Manoeuvre.Until != 0 {
		share += m.ForManoeuvres
	}
	share = min(1, share*m.blend.Confidence())
	share += (1 - share) * m.ForSharpTurns * math.Abs(t.Command.TurnRate) / r.MaxTurnRate
	return share * t.Command.TurnRate
}

// period is how long a manoeuvre may go unchallenged. In doubt the robot thinks again sooner.
func (m *modulator) period() float64 { return m.Period * m.blend.Confidence() }
