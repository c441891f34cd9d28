package driver

import (
	"cmp"
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/safety"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
	"modnav/pkg/ros/tf"
)

// These leave a base with a tenth of a second's delay braking within 0.3 s of when a message was due.
const (
	slowestWatch = 0.034
	stageTimeout = 0.2  // a stage answers at 10 Hz or more
	goalTimeout  = 0.35 // the mission repeats its goal at 5 Hz
	clockTimeout = 0.15 // by the steady clock
)

const (
	// afterJump is how long the robot stands when the clock has jumped, since every node has forgotten what it saw.
	afterJump = 0.3
	// missionLost is the silence, by the steady clock, after which nobody is left to end the goal but the driver.
	missionLost = 5.0
	// localiserPatience is how long the odometry alone may carry the pose, as it must while SLAM redraws its map.
	localiserPatience = 3.0
)

// watchPeriod divides the tick, so that the watchdog can share the commands' wakings.
func watchPeriod(tick float64) float64 { return tick / math.Ceil(tick/slowestWatch) }

// A watchdog follows everything that driving depends on. Ages are by the stamps' clock, so that a slow
// simulation is no fault, and the steady clock watches that one.
type watchdog struct {
	node     bus.Node
	settings *nodes.Settings
	suite    *sensors.Set

	active       bool // there is a goal
	orphaned     bool // the goal was dropped when the mission fell silent, and has yet to be withdrawn
	goalID       uint32
	goalAt       float64
	berth        safety.Berth
	stallTracker stallTracker

	clock     float64 // the latest Now
	located   float64 // the latest stamp of the map's transform
	localiser sensors.StreamMonitor

	// By the steady clock:
	clockAt, jumpedAt, missionAt, firstLocatedAt float64
}

func newWatchdog(n bus.Node, s *nodes.Settings, suite *sensors.Set) *watchdog {
	w := &watchdog{node: n, settings: s, suite: suite, clockAt: n.Steady(), jumpedAt: math.Inf(-1), firstLocatedAt: math.Inf(1)}
	w.forget()
	n.OnTimeJump(func() {
		w.jumpedAt = n.Steady()
		w.forget()
	})
	bus.Subscribe(n, topics.Goal, w.onGoal)
	bus.Subscribe(n, topics.Stall, func(m *msgs.Stall) { w.stallTracker.stalled(n.Now(), m) })
	return w
}

func (w *watchdog) onGoal(m *msgs.Goal) {
	w.orphaned = w.orphaned && m.Active && m.ID == w.goalID
	if w.orphaned {
		return
	}
	if m.Active && !w.active { // the coordinator does not speak without a goal
		w.stallTracker.commandAt = w.node.Now()
	}
	w.active, w.goalID, w.goalAt, w.missionAt = m.Active, m.ID, w.node.Now(), w.node.Steady()
	w.berth = m.Berth
}

func (w *watchdog) forget() {
	w.goalAt, w.localiser, w.stallTracker = math.Inf(-1), sensors.StreamMonitor{}, unheardStages()
}

// fault says in a sentence why the robot must not move, and is empty if it may. Causes come before their effects.
func (w *watchdog) fault() string {
	return firstOf(w.blind, w.unlocated, w.silentStage, w.silentMission)
}

// blind is the part of fault that leaves the guard itself nothing to go by.
func (w *watchdog) blind() string {
	return firstOf(w.clockTrouble, w.suite.Trouble, w.suite.Unheard, w.suite.Silence, w.suite.DepthTrouble, w.firstRounds)
}

func firstOf(troubles ...func() string) string {
	for _, trouble := range troubles {
		if why := trouble(); why != "" {
			return why
		}
	}
	return ""
}

func (w *watchdog) clockTrouble() string {
	now, steady := w.node.Now(), w.node.Steady()
	if now != w.clock {
		w.clock, w.clockAt = now, steady
	}
	switch {
	case steady-w.clockAt > clockTimeout:
		w.missionAt = steady // a paused simulation pauses the mission too
		return "the clock has stopped: use_sim_time is set, but /clock does not advance"
	case steady-w.jumpedAt < afterJump:
		return "the clock has jumped"
	}
	return ""
}

// firstRounds holds the robot until a ring of rangers has gone round twice. Before that, a wall beside it may have had
// no turn, or only a lost echo, and turning on the spot would swing a corner into it.
func (w *watchdog) firstRounds() string {
	for _, sensor := range w.suite.Sensors {
		if sensor.Kind == scan.Lidar && sensor.Beats() > 0 || sensor.Beats() > 2 {
			return ""
		}
	}
	return "the rangers are still taking their first readings"
}

func (w *watchdog) unlocated() string {
	s, now := w.settings, w.node.Now()
	_, known, ok := w.suite.Frames.Lookup(s.MapFrame, s.OdomFrame, tf.Latest)
	if !ok {
		advice := "give it an initial pose"
		if s.SLAM {
			advice = "check that SLAM runs"
		}
		if s.Mapping {
			advice = "check that the node mapper runs, or set localization to none"
		}
		return "the robot is not located; " + advice + ": " + w.suite.Frames.Missing(s.MapFrame, s.OdomFrame)
	}
	w.firstLocatedAt = min(w.firstLocatedAt, w.node.Steady())
	// AMCL stamps its transform ahead of time, so only the rhythm of new ones is watched.
	if math.IsInf(known, 1) {
		w.localiser = sensors.StreamMonitor{}
		return ""
	}
	if known != w.located || w.localiser.Beats() == 0 {
		w.located = known
		w.localiser.Beat(now, now)
	}
	if w.localiser.Late(now) > localiserPatience {

		return "the localiser is silent: no usable tf from " + s.MapFrame + " to " + s.OdomFrame + " arrives"
	}
	return ""
}

func (w *watchdog) silentStage() string { return w.stallTracker.silence(w.node.Now(), w.active) }

func (w *watchdog) silentMission() string {
	if !w.orphaned && (!w.active || w.node.Now()-w.goalAt <= goalTimeout) {
		return ""
	}
	if w.node.Steady()-w.missionAt > missionLost {
		w.active, w.orphaned = false, true
	}
	return "the mission node is silent, so nobody could cancel the goal"
}

// warning names what has failed while enough else works.
func (w *watchdog) warning() string {
	now := w.node.Now()
	if w.suite.Silence() != "" {
		return ""
	}
	for _, sensor := range w.suite.Sensors {
		if !sensor.Alive(now) {
			return sensor.Trouble(now)
		}
	}
	return cmp.Or(w.suite.Floorless(), clockWarning(w.suite))
}
