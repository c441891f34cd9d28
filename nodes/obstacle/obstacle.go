// Package obstacle keeps the robot off obstacles. Under the method full it prices each trajectory by its clearance and,
// given weights, by the modular network, which may learn. Under mnn it runs the paper's navigator.
package obstacle

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/behavior"
	"modnav/pkg/learning"
	"modnav/pkg/mnn"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
)

type obstacle struct {
	advise func() // by the method

	surroundings msgs.Surroundings
	directions   msgs.Directions
	avoidance    msgs.Avoidance
	out          bus.Publisher[msgs.Avoidance]
}

// Start runs the node. Keep is needed only if the robot learns.
func Start(n bus.Node, s *nodes.Settings, keep WeightSaver) error {
	weights, err := loadWeights(s)
	if err != nil {
		return err
	}
	o := &obstacle{advise: func() {}, out: bus.Advertise(n, topics.Avoidance)} // fdes has a motor schema in its place
	switch {
	case s.Method == nodes.MNN:
		m := &manoeuvres{navigator: mnn.NewNavigator(weights, s.Papers.MNN), stride: s.Papers.MNN.Stride}
		o.advise = func() { m.advise(&s.Robot, &o.surroundings, &o.directions, &o.avoidance) }
	case s.Method != nodes.Full || s.Without == nodes.WithoutAvoidance:
	case s.Avoider != nil:
		o.priceBy(s.Avoider, &s.Robot)
	case s.Without == nodes.WithoutNetwork || s.Weights == "" && s.Learn == "" || !weights.Prices():
		o.priceBy(behavior.Clearance{}, &s.Robot)
	default:
		network := &behavior.Network{Pricer: weights.Pricer()}
		o.priceBy(network, &s.Robot)
		if s.Learn != "" {
			// A file that cannot be written should not cost a day's lessons.
			if err := keep(weights); err != nil {
				return err
			}
			p := &onlineLearner{obstacle: o, node: n, robot: &s.Robot, network: network, learner: learning.NewLearner(weights, s.Robot), keep: keep}
			p.start()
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

func (o *obstacle) priceBy(b behavior.Behaviour, r *robot.Robot) {
	var scene behavior.Scene
	o.advise = func() {
		if o.directions.Active {
			scene = o.directions.Scene(r, &o.surroundings)
			b.Price(&scene, &o.avoidance.Opinion)
		}
	}
}

// loadWeights says what of a file has no effect. The standard log says each line once, however many runs there are.
func loadWeights(s *nodes.Settings) (*mnn.Weights, error) {
	path := s.Weights
	if path == nodes.EmbeddedWeights {
		path = ""
	}
	if _, err := os.Stat(s.Learn); !errors.Is(err, fs.ErrNotExist) {
		path = s.Learn
	}
	weights, err := mnn.LoadWeights(path)
	if err != nil {
		return nil, err
	}
	switch unused := weights.Unused(); {
	case s.Learn != "" && !weights.Prices():
		return nil, fmt.Errorf("%s has no networks that the method %s can learn in; give learn a new file, and no weights", path, s.Method)
	case s.Method == nodes.Full && !weights.Prices():
		log.Printf("%s has no effect: it has no networks for the method %s", path, s.Method)
	case s.Weights != "" && (s.Method == nodes.FDES || s.Without == nodes.WithoutNetwork || s.Without == nodes.WithoutAvoidance):
		log.Printf("%s has no effect: no network runs", s.Weights)
	case len(unused) > 0:
		log.Printf("%s: ignoring the networks that nothing runs: %s", path, strings.Join(unused, ", "))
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
