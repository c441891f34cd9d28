package replay

import (
	"fmt"
	"math"
	"reflect"

	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// The tolerance for a live recording, whose nodes did not see events in quite the order that the recorder did.
const (
	liveShare     = 0.05 // of a node's messages may be further off than these:
	liveTolerance = 0.05 // in any number of a decision, or of the directions and the avoidance that lead to it
	liveNearest   = 0.1  // in the distance to fusion's nearest obstacle, up to liveReach
	liveLength    = 0.5  // in a route's length, and as much again for every 5 m of it
	liveReach     = 1.0
)

// checkedLive leaves out the localizer, which is random; the mission, whose actions are not recorded; and the driver,
// which goes by a clock and a base that are not.
var checkedLive = []string{"fusion", "planner", "objective", "obstacle", "coordinator"}

// A liveCheck gives every node the recorded messages, and holds each of those against the latest that its node has
// recomputed. What only the replay has is passed over: in real time a busy node skips a picture.
type liveCheck struct {
	verdict *Check
	config  *stack.Config

	picture    msgs.Surroundings
	route      msgs.Route
	directions msgs.Directions
	avoidance  msgs.Avoidance
	decision   msgs.Decision

	// The ticks of the latest recorded messages. A node is judged only at a tick whose inputs were all recorded.
	pictured, directed, advised uint32
	active                      bool // by the recorded directions; ticks with no goal would thin out those that differ

	// The objective may have had a route before the recorder did, so its differences wait for one that excuses them.
	suspects []suspect
}

type suspect struct {
	*difference
	time, stamp float64
}

// convict counts the objective's differences from before a stamp.
func (l *liveCheck) convict(before float64) {
	for len(l.suspects) > 0 && l.suspects[0].stamp < before {
		l.verdict.judgeAt(l.suspects[0].time, "objective", topics.Directions.Name, l.suspects[0].difference)
		l.suspects = l.suspects[1:]
	}
}

// filter keeps back all that the nodes publish, but the roadmap for a report.
func (l *liveCheck) filter(from string, c topics.Channel, message any) bool {
	if from == playerName {
		return true
	}
	for _, latest := range [...]any{&l.picture, &l.route, &l.directions, &l.avoidance, &l.decision} {
		if reflect.TypeOf(latest) == reflect.TypeOf(message) {
			bus.CopyAny(latest, message)
		}
	}
	return c == topics.Roadmap.Channel()
}

// recorded judges a message of the recording, before the nodes have it.
func (l *liveCheck) recorded(message any) {
	switch m := message.(type) {
	case *msgs.Surroundings:
		l.pictured = m.Tick
		if l.active && l.picture.Tick > 0 {
			nearest := func(p *msgs.Surroundings) float64 { return l.nearest(m.Pose, p.Points) }
			l.verdict.judge("fusion", topics.Surroundings.Name, apart("nearest obstacle", nearest(m), nearest(&l.picture), liveNearest))
		}
	case *msgs.Route:
		l.convict(m.Header.Stamp.Seconds())
		l.suspects = nil
		if m.GoalID == l.route.GoalID {
			length := geom.PathLength(m.Points)
			l.verdict.judge("planner", topics.Route.Name, apart("length", length, geom.PathLength(l.route.Points), liveLength*(1+length/5)))
		}
	case *msgs.Directions:
		l.directed, l.active = m.Tick, m.Active
		if m.Tick == l.pictured && (m.Active || l.directions.Active) {
			l.judgeDirections(m)
		}
	case *msgs.Avoidance:
		l.advised = m.Tick
		if m.Tick == l.pictured && m.Tick == l.directed && l.active {
			l.verdict.judge("obstacle", topics.Avoidance.Name, ofOneTick(m, &l.avoidance, m.Tick == l.avoidance.Tick))
		}
	case *msgs.Decision:
		if m.Tick == l.pictured && m.Tick == l.directed && m.Tick == l.advised {
			l.verdict.judge("coordinator", topics.Decision.Name, ofOneTick(m, &l.decision, m.Tick == l.decision.Tick))
		}
	}
}

func (l *liveCheck) judgeDirections(m *msgs.Directions) {
	stamp := m.Header.Stamp.Seconds()
	l.convict(stamp - lateness.Seconds())
	if found := ofOneTick(m, &l.directions, m.Tick == l.directions.Tick); found != nil {
		l.suspects = append(l.suspects, suspect{found, l.verdict.clock.Steady(), stamp})
	} else {
		l.verdict.judge("objective", topics.Directions.Name, nil)
	}
}

func ofOneTick(recorded, recomputed any, sameTick bool) *difference {
	if !sameTick {
		return unpublished
	}
	return compare(recorded, recomputed, liveTolerance)
}

func (l *liveCheck) nearest(pose geom.Pose, points []geom.Vec) float64 {
	least := liveReach
	for _, point := range points {
		least = min(least, l.config.Robot.Footprint.Distance(pose.Local(point)))
	}
	return least
}

func apart(what string, recorded, recomputed, tolerance float64) *difference {
	if by := math.Abs(recomputed - recorded); by > tolerance {
		return &difference{by: by, what: fmt.Sprintf("%s is %.3g, recorded as %.3g (off by %.3g)", what, recomputed, recorded, by)}
	}
	return nil
}
