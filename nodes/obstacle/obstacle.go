// Package obstacle runs the modular neural network. For each picture it says which way avoid-obstacle points.
package obstacle

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/ros/bus"
)

// A swerver is a network that says by how much to leave a heading, and how much room that heading has.
type swerver interface {
	Swerve(lane mnn.Lane, points []geom.Vec, heading float64) (swerve, room float64)
}

type obstacle struct {
	settings   *nodes.Settings
	steering   *mnn.Steering
	centring   swerver
	manoeuvres manoeuvres
	detour     detour

	surroundings msgs.Surroundings
	directions   msgs.Directions
	points       []geom.Vec // relative to the robot

	avoidance msgs.Avoidance
	out       bus.Publisher[msgs.Avoidance]
}

// Start runs the node.
func Start(n bus.Node, s *nodes.Settings) error {
	weights, err := mnn.LoadWeights(s.Weights)
	if err != nil {
		return err
	}
	o := &obstacle{
		settings: s, steering: mnn.NewSteering(weights), centring: mnn.NewCentring(weights), detour: newDetour(weights),
		out: bus.Advertise(n, topics.Avoidance),
	}
	o.manoeuvres = manoeuvres{navigator: mnn.NewNavigator(weights, s.Papers.MNN), stride: s.Papers.MNN.Stride}
	bus.Subscribe(n, topics.Surroundings, func(m *msgs.Surroundings) {
		bus.Copy(&o.surroundings, m)
		o.answer()
	})
	bus.Subscribe(n, topics.Directions, func(m *msgs.Directions) {
		o.directions = *m
		o.answer()
	})
	return nil
}

// answer waits until it has both inputs of one tick, in whichever order they come.
func (o *obstacle) answer() {
	if o.surroundings.Tick != o.directions.Tick {
		return
	}
	o.avoidance = msgs.Avoidance{Header: o.surroundings.Header, Tick: o.surroundings.Tick, Room: 1}
	switch {
	case !o.directions.Active || o.directions.Pace == 0:
		o.manoeuvres.begun = false
	case o.settings.Method == nodes.MNN:
		o.manoeuvres.advise(&o.settings.Robot, &o.surroundings, &o.directions, &o.avoidance)
	case o.settings.Method == nodes.Full: // fdes has a motor schema in the network's place
		o.avoid()
	}
	o.out.Publish(&o.avoidance)
}

func (o *obstacle) avoid() {
	r, p, d, a := &o.settings.Robot, &o.surroundings, &o.directions, &o.avoidance
	// The lanes fan out from where a change of heading would begin to tell.
	at := p.Pose.Advance(p.Velocity, r.ResponseTime()+motion.TurnLag(r)).Position()
	speed := math.Abs(p.Velocity.Speed)
	module, lookAhead, comfort := swerver(o.steering), 0.3+r.StoppingDistance(speed), 0.25
	if d.Routed { // the planner has seen to what lies farther on
		module, lookAhead, comfort = o.centring, 0.2+0.2*r.StoppingDistance(speed), 0.45
	}
	lane := mnn.Lane{
		// Past the place aimed at, the route turns or ends, and what lies there is no reason to swerve.
		Length:    min(r.Footprint.Reach()+lookAhead, d.Follow.Distance),
		HalfWidth: r.Footprint.HalfWidth(),
		Comfort:   comfort + 0.05*speed,
	}
	o.points = o.points[:0]
	for _, point := range p.Points {
		if offset := point.Sub(at); offset.Len() < lane.Length+lane.HalfWidth+lane.Comfort {
			o.points = append(o.points, offset)
		}
	}
	swerve, room := module.Swerve(lane, o.points, d.Follow.Heading)
	if o.settings.Without == nodes.WithoutNetwork {
		if swerve = repel(lane, o.points, d.Follow.Heading); d.Routed {
			swerve = geom.Clamp(swerve, -mnn.WidestTrim, mnn.WidestTrim)
		}
	}
	// So near the goal, a wall beside it must not push the robot off.
	swerve *= geom.Clamp(d.Remaining/(2*r.Footprint.Reach())-0.5, 0, 1)
	a.Active = room < 1 && o.settings.Without != nodes.WithoutAvoidance
	a.Heading, a.Room = geom.Wrap(d.Follow.Heading+swerve), room
	if !d.Routed && o.settings.Without != nodes.WithoutAvoidance {
		o.supervise(lane, at)
	}
}

// repel is the classical potential field, which the ablation puts in the network's place: the wanted heading
// plus a push away from the nearest point on each side.
func repel(lane mnn.Lane, points []geom.Vec, heading float64) float64 {
	wanted := geom.Unit(heading)
	var pushes [2]geom.Vec
	for _, point := range points {
		side := 0
		if wanted.Cross(point) > 0 {
			side = 1
		}
		if strength := 1 - (point.Len()-lane.HalfWidth)/(2*lane.Comfort); strength > pushes[side].Len() {
			pushes[side] = point.Scale(-strength / point.Len())
		}
	}
	return wanted.Add(pushes[0]).Add(pushes[1]).Unrotate(wanted).Angle()
}
