// Package obstacle keeps the robot off obstacles. Under the method full it prices each trajectory by its clearance, and
// under mnn it runs the modular neural network.
package obstacle

import (
	"log"
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/behavior"
	"modnav/pkg/mnn"
	"modnav/pkg/ros/bus"
)

type obstacle struct {
	advise func() // by the method

	surroundings msgs.Surroundings
	directions   msgs.Directions
	avoidance    msgs.Avoidance
	out          bus.Publisher[msgs.Avoidance]
}

// Start runs the node.
func Start(n bus.Node, s *nodes.Settings) error {
	weights, err := loadWeights(s)
	if err != nil {
		return err
	}
	o := &obstacle{advise: func() {}, out: bus.Advertise(n, topics.Avoidance)} // fdes has a motor schema in its place
	switch {
	case s.Method == nodes.MNN:
		m := &manoeuvres{navigator: mnn.NewNavigator(weights, s.Papers.MNN), stride: s.Papers.MNN.Stride}
		o.advise = func() { m.advise(&s.Robot, &o.surroundings, &o.directions, &o.avoidance) }
	case s.Method == nodes.Full && s.Without != nodes.WithoutAvoidance:
		o.advise = func() {
			if o.directions.Active {
				scene := o.directions.Scene(&s.Robot, &o.surroundings)
				behavior.Clearance{}.Price(&scene, &o.avoidance.Opinion)
			}
		}
	}
	bus.Subscribe(n, topics.Surroundings, func(m *msgs.Surroundings) {
		bus.Copy(&o.surroundings, m)
		o.answer()
	})
	bus.Subscribe(n, topics.Directions, func(m *msgs.Directions) {
		bus.Copy(&o.directions, m)
		o.answer()
	})
	return nil
}

// loadWeights says what of a file has no effect. The standard log says each line once, however many runs there are.
func loadWeights(s *nodes.Settings) (*mnn.Weights, error) {
	weights, err := mnn.LoadWeights(s.Weights)
	if err != nil {
		return nil, err
	}
	if s.Weights != "" && s.Method != nodes.MNN {
		log.Printf("%s has no effect: the method %s runs no network, and only %s does", s.Weights, s.Method, nodes.MNN)
	} else if unused := weights.Unused(); len(unused) > 0 {
		log.Printf("%s: ignoring the networks that nothing runs: %s", s.Weights, strings.Join(unused, ", "))
	}
	return weights, nil
}

// answer waits until it has both inputs of one tick, in whichever order they come.
func (o *obstacle) answer() {
	if o.surroundings.Tick != o.directions.Tick {
		return
	}
	o.avoidance.Opinion.Abstain()
	o.avoidance = msgs.Avoidance{Header: o.surroundings.Header, Tick: o.surroundings.Tick, Opinion: o.avoidance.Opinion}
	o.advise()
	o.out.Publish(&o.avoidance)
}
