// Package coordinator weighs the behaviours into a command, and publishes why. It decides once a
// picture, on inputs that bear that picture's number.
package coordinator

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/fdes"
	"modnav/pkg/ros/bus"
)

// inputs are the messages of one tick.
type inputs struct {
	surroundings msgs.Surroundings
	directions   msgs.Directions
	avoidance    msgs.Avoidance
}

// A method turns one tick's inputs into a decision.
type method interface {
	// decide fills in all of out but its header, tick and pose.
	decide(in *inputs, out *msgs.Decision)
	// reset forgets the past, between goals and when time jumps.
	reset()
}

type coordinator struct {
	inputs
	method   method
	awaiting bool // the picture lacks an answer
	decision msgs.Decision
	command  msgs.Command

	commands  bus.Publisher[msgs.Command]
	decisions bus.Publisher[msgs.Decision]
	stalls    bus.Publisher[msgs.Stall]
}

// Start runs the node.
func Start(n bus.Node, s *nodes.Settings) error {
	m, err := newMethod(s)
	if err != nil {
		return err
	}
	c := &coordinator{
		method: m, commands: bus.Advertise(n, topics.Command), decisions: bus.Advertise(n, topics.Decision),
		stalls: bus.Advertise(n, topics.Stall),
	}
	bus.Subscribe(n, topics.Surroundings, func(m *msgs.Surroundings) {
		if c.awaiting {
			c.reportStall()
		}
		bus.Copy(&c.surroundings, m)
		c.awaiting = true
		c.answer()
	})
	bus.Subscribe(n, topics.Directions, func(m *msgs.Directions) {
		bus.Copy(&c.directions, m)
		c.answer()
	})
	bus.Subscribe(n, topics.Avoidance, func(m *msgs.Avoidance) {
		bus.Copy(&c.avoidance, m)
		c.answer()
	})
	n.OnTimeJump(c.method.reset)
	return nil
}

func newMethod(s *nodes.Settings) (method, error) {
	switch s.Method {
	case nodes.MNN:
		return &mnnMethod{goalApproach: goalApproach{s}}, nil
	case nodes.FDES:
		return newFDESMethod(s)
	default:
		return newFull(s)
	}
}

// reportStall lets the driver name a silent node without listening to each of them on every tick.
func (c *coordinator) reportStall() {
	stall := msgs.Stall{Header: c.surroundings.Header, Node: "objective", Lacking: topics.Directions.Name}
	if c.directions.Tick == c.surroundings.Tick {
		stall.Node, stall.Lacking = "obstacle", topics.Avoidance.Name
	}
	c.stalls.Publish(&stall)
}

func (c *coordinator) answer() {
	tick := c.surroundings.Tick
	if c.directions.Tick != tick || c.avoidance.Tick != tick {
		return
	}
	c.awaiting = false
	if !c.directions.Active {
		c.method.reset()
		return
	}
	d := &c.decision
	*d = msgs.Decision{Header: c.surroundings.Header, Tick: tick, Pose: c.surroundings.Pose, Behaviours: d.Behaviours[:0], Prices: d.Prices[:0]}
	c.method.decide(&c.inputs, d)
	d.Limit = d.LimitCode.String()
	c.command = msgs.Command{Header: d.Header, Tick: tick, Velocity: d.Velocity}
	c.commands.Publish(&c.command)
	c.decisions.Publish(d)
}

// describe copies what the automata made of the proposals into a decision.
func describe(out *msgs.Decision, automata *fdes.Coordinator, proposals []fdes.Proposal, blend fdes.Decision) {
	out.Heading = blend.Heading
	out.Observability = blend.Observability
	out.Controllability = blend.Controllability
	for i, behaviour := range automata.Behaviours() {
		out.Behaviours = append(out.Behaviours, msgs.Behaviour{
			Name: behaviour.Name, Present: !proposals[i].Absent, Heading: proposals[i].Heading,
			Activity: blend.Verdicts[i].Activity, Weight: blend.Verdicts[i].Weight,
		})
		if i == blend.Winner {
			out.Winner = behaviour.Name
		}
	}
}
