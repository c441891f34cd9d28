package driver

import (
	"math"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/bus"
	"modnav/pkg/geom"
	"modnav/pkg/sensors"
	"modnav/pkg/tf"
	"modnav/pkg/topics"
)

const (
	stageTimeout = 0.25 // a stage answers at 10 Hz or more
	goalTimeout  = 0.4  // the mission repeats its goal at 5 Hz
	clockTimeout = 0.25 // by the steady clock
)

// The stages of a tick, in order, so that the first one that is silent is the one to blame.
const (
	fusionStage = iota
	objectiveStage
	obstacleStage
	coordinatorStage
	stages
)

var silentStage = [stages]string{
	"the fusion node is silent: no surroundings arrive",
	"the objective node is silent: no directions arrive",
	"the obstacle node is silent: no avoidance arrives",
	"the coordinator is silent: no usable commands arrive",
}

// A watchdog follows everything that driving depends on. Ages are by the stamps' clock, so that a slow
// simulation is no fault, and the steady clock watches that one.
type watchdog struct {
	node     bus.Node
	settings *nodes.Settings
	suite    *sensors.Suite

	active  bool // there is a goal
	goalAt  float64
	stageAt [stages]float64

	clock, clockAt float64 // the latest Now, and when by the steady clock it last moved
	located        float64 // the latest stamp of the map's transform
	localiser      sensors.Pulse
}

func newWatchdog(n bus.Node, s *nodes.Settings, suite *sensors.Suite) *watchdog {
	w := &watchdog{node: n, settings: s, suite: suite, clockAt: n.Steady()}
	w.forget()
	n.OnTimeJump(w.forget)
	bus.Subscribe(n, topics.Goal, func(m *msgs.Goal) {
		if m.Active && !w.active {
			w.heard(coordinatorStage) // it gives no commands without a goal
		}
		w.active, w.goalAt = m.Active, n.Now()
	})
	bus.Subscribe(n, topics.Directions, func(*msgs.Directions) { w.heard(objectiveStage) })
	bus.Subscribe(n, topics.Avoidance, func(*msgs.Avoidance) { w.heard(obstacleStage) })
	return w
}

func (w *watchdog) forget() {
	w.goalAt, w.localiser = math.Inf(-1), sensors.Pulse{}
	for stage := range w.stageAt {
		w.stageAt[stage] = math.Inf(-1)
	}
}

func (w *watchdog) heard(stage int) { w.stageAt[stage] = w.node.Now() }

// acceptCommand refuses a command that is not a number, or has been long on its way.
func (w *watchdog) acceptCommand(m *msgs.Command) bool {
	ok := geom.Finite(m.Velocity.Speed, m.Velocity.TurnRate) && w.node.Now()-m.Header.Stamp.Seconds() < stageTimeout
	if ok {
		w.heard(coordinatorStage)
	}
	return ok
}

// fault says in a sentence why the robot must not move, and is empty if it may.
func (w *watchdog) fault() string {
	now := w.node.Now()
	if now != w.clock {
		w.clock, w.clockAt = now, w.node.Steady()
	} else if w.node.Steady()-w.clockAt > clockTimeout {
		return "the clock has stopped: use_sim_time is set, but /clock does not advance"
	}
	if why := w.suite.Trouble(); why != "" {
		return why
	}
	if why := w.suite.Silence(); why != "" {
		return why
	}
	if why := w.unlocated(now); why != "" {
		return why
	}
	for stage, at := range w.stageAt {
		if now-at > stageTimeout && (w.active || stage != coordinatorStage) {
			return silentStage[stage]
		}
	}
	if w.active && now-w.goalAt > goalTimeout {
		return "the mission node is silent, so nobody could cancel the goal"
	}
	return ""
}

func (w *watchdog) unlocated(now float64) string {
	s := w.settings
	_, known, ok := w.suite.Frames.Lookup(s.MapFrame, s.OdomFrame, tf.Latest)
	if !ok {
		return "the robot is not located; give it an initial pose: " + w.suite.Frames.Missing(s.MapFrame, s.OdomFrame)
	}
	// AMCL stamps its transform ahead of time, so only the rhythm of new ones is watched.
	if known != w.located {
		w.located = known
		w.localiser.Beat(now, now)
	}
	if !math.IsInf(known, 1) && w.localiser.Overdue(now) {
		return "the localiser is silent: tf from " + s.MapFrame + " to " + s.OdomFrame + " has stopped"
	}
	return ""
}

// warning names a sensor that has failed while others work.
func (w *watchdog) warning() string {
	if w.suite.Silence() != "" {
		return ""
	}
	for _, sensor := range w.suite.Sensors {
		if now := w.node.Now(); !sensor.Alive(now) {
			return sensor.Trouble(now)
		}
	}
	return ""
}
