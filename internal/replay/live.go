package replay

import (
	"fmt"
	"math"

	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/pkg/bus"
	"modnav/pkg/geom"
	"modnav/pkg/topics"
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

// A liveCheck recomputes each tick from the recorded picture, goal and route. Fusion and the planner run on timers
// of their own, so each of their recorded messages is held against their latest.
type liveCheck struct {
	verdict *Check
	config  *stack.Config
	ticks   [64]tick // by their number, to give the recorded and the recomputed time to meet
	picture msgs.Surroundings
	route   msgs.Route
}

type tick struct {
	number     uint32
	time       float64 // when its picture was played; 0 if the recording lacks it
	directions pair[msgs.Directions]
	avoidance  pair[msgs.Avoidance]
	decision   pair[msgs.Decision]
}

const (
	asRecorded = iota
	asRecomputed
)

type pair[M any] struct {
	messages [2]M
	present  [2]bool
}

func (p *pair[M]) keep(side int, m *M) {
	bus.Copy(&p.messages[side], m)
	p.present[side] = true
}

// judge passes over what only the replay has: in real time a busy node skips a picture.
func (p *pair[M]) judge(verdict *Check, time float64, node string, topic bus.Topic[M]) {
	switch p.present {
	case [2]bool{true, true}:
		verdict.judgeAt(time, node, topic.Name, compare(&p.messages[asRecorded], &p.messages[asRecomputed], liveTolerance))
	case [2]bool{asRecorded: true}:
		verdict.judgeAt(time, node, topic.Name, &difference{what: "is in the recording, but was not published"})
	}
}

func (l *liveCheck) tick(number uint32) *tick {
	t := &l.ticks[number%uint32(len(l.ticks))]
	if t.number != number {
		l.close(t)
		t.number = number
	}
	return t
}

func (l *liveCheck) close(t *tick) {
	// Ticks with no goal would only thin out the share of those that differ.
	if d := &t.directions.messages; t.time > 0 && (d[asRecorded].Active || d[asRecomputed].Active) {
		t.directions.judge(l.verdict, t.time, "objective", topics.Directions)
		t.avoidance.judge(l.verdict, t.time, "obstacle", topics.Avoidance)
		t.decision.judge(l.verdict, t.time, "coordinator", topics.Decision)
	}
	*t = tick{}
}

func (l *liveCheck) finish() {
	for i := range l.ticks {
		l.close(&l.ticks[i])
	}
}

// filter lets through only the steps from a picture to a decision, and the roadmap for a report.
func (l *liveCheck) filter(from string, c bus.Channel, message any) bool {
	if from == playerName {
		return true
	}
	switch m := message.(type) {
	case *msgs.Surroundings:
		bus.Copy(&l.picture, m)
	case *msgs.Route:
		bus.Copy(&l.route, m)
	case *msgs.Directions:
		l.tick(m.Tick).directions.keep(asRecomputed, m)
		return true
	case *msgs.Avoidance:
		l.tick(m.Tick).avoidance.keep(asRecomputed, m)
		return true
	case *msgs.Decision:
		l.tick(m.Tick).decision.keep(asRecomputed, m)
	}
	return c == topics.Roadmap.Channel()
}

// recorded notes a message of the recording, and reports whether the nodes should have it.
func (l *liveCheck) recorded(message any) bool {
	switch m := message.(type) {
	case *msgs.Surroundings:
		l.tick(m.Tick).time = max(l.verdict.clock.Steady(), math.SmallestNonzeroFloat64)
		if l.picture.Tick > 0 {
			nearest := func(p *msgs.Surroundings) float64 { return l.nearest(m.Pose, p.Points) }
			l.verdict.judge("fusion", topics.Surroundings.Name, apart("nearest obstacle", nearest(m), nearest(&l.picture), liveNearest))
		}
	case *msgs.Route:
		if m.GoalID == l.route.GoalID {
			length := geom.PathLength(m.Points)
			l.verdict.judge("planner", topics.Route.Name, apart("length", length, geom.PathLength(l.route.Points), liveLength*(1+length/5)))
		}
	case *msgs.Directions:
		l.tick(m.Tick).directions.keep(asRecorded, m)
		return false
	case *msgs.Avoidance:
		l.tick(m.Tick).avoidance.keep(asRecorded, m)
		return false
	case *msgs.Decision:
		l.tick(m.Tick).decision.keep(asRecorded, m)
	}
	return true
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
