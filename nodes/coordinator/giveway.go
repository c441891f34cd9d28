package coordinator

import (
	"modnav/pkg/control/giveway"
	"modnav/pkg/control/motion"
	"modnav/pkg/fdes"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
)

const limitGivingWay = "giving way"

var giveWayBehaviour = fdes.Behaviour{Name: "give-way", Inputs: []fdes.Input{fdes.Rising("urgency", 0, 1)}}

// yielding is the state of the give-way behaviour.
type yielding struct {
	*giveway.Behaviour
	situation giveway.Situation
	advice    giveway.Advice
}

// proposeGivingWay adds give-way's proposal to the others. A behaviour can take the lead only if its rivals
// fall as it rises, so its urgency also draws their readings towards idle.
func (f *full) proposeGivingWay(in *inputs, start motion.State) {
	y, d := &f.yielding, &in.directions
	y.situation = giveway.Situation{
		Time: in.surroundings.Header.Stamp.Seconds(), Robot: start,
		Heading: d.Target.Heading, Distance: d.Target.Distance, Remaining: d.Remaining, Pace: d.Pace, Arrived: d.Arrived,
		Points: in.surroundings.Points, Movers: y.situation.Movers[:0],
	}
	for _, mover := range in.surroundings.Movers {
		y.situation.Movers = append(y.situation.Movers, tracking.Mover(mover))
	}
	y.advice = y.Advise(&y.situation)
	urgency, own := y.advice.Urgency, &f.proposals[giveWay]
	own.Heading, own.Absent = y.advice.Heading, urgency == 0
	own.Readings[0] = fdes.Reading{Value: urgency, Observability: validityTowards(&in.surroundings, in.surroundings.Pose.Yaw)}
	if own.Absent {
		return
	}
	for i, rival := range f.automata.Behaviours()[:giveWay] {
		p := &f.proposals[i]
		// The others do not foresee motion, so in a pressing case even their agreement would only blur the heading.
		p.Absent = p.Absent || urgency == 1
		for j, input := range rival.Inputs {
			span := input.Active - input.Idle
			call := geom.Clamp((p.Readings[j].Value-input.Idle)/span, 0, 1)
			p.Readings[j].Value = input.Idle + span*call*(1-urgency)
		}
	}
}
