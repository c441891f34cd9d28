package mission

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/safety"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/planning/course"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
)

// Nav2's codes for docking and undocking.
const (
	dockNotInDatabase = 901
	dockNotValid      = 902
	dockUnknownError  = 999
)

// dockStateCodes are for a failure in each state.
var dockStateCodes = map[uint16]uint16{
	msgs.DockStaging: 903, msgs.DockPerceiving: 904, msgs.DockApproaching: 905, msgs.DockRetrying: 905, msgs.DockAwaitingCharge: 906,
}

var undockCodes = codes{invalid: dockNotValid, noProgress: 905, timedOut: 905, anyOther: dockUnknownError}

const (
	// atDock is how near to a dock's pose the robot is taken to be on that dock, and no other.
	atDock = 0.5
	// batteryLife is for how long a battery's last word holds.
	batteryLife = 10.0
)

type battery struct{ current, until float64 }

func (m *mission) charging(kind *nodes.DockType) bool {
	return kind.Charges && m.elapsed() < m.battery.until && m.battery.current > kind.ChargingCurrent
}

func (m *mission) serveDocking() {
	serve(m, "dock_robot", translation[msgs.DockRobotGoal, msgs.DockRobotResult, msgs.DockRobotFeedback]{
		task: m.dockTask,
		feedback: func(t *task) msgs.DockRobotFeedback {
			d := t.routine.(*docking)
			return msgs.DockRobotFeedback{State: d.state, DockingTime: m.timeTaken(t), NumRetries: uint16(d.retries)}
		},
		result: func(t *task, o outcome) msgs.DockRobotResult {
			d := t.routine.(*docking)
			failed := cmp.Or(dockStateCodes[d.state], dockUnknownError)
			code := codes{invalid: d.invalid, noTransform: dockUnknownError, interrupted: dockUnknownError, anyOther: failed}.of(o)
			return msgs.DockRobotResult{Success: o.cause == reached, ErrorCode: code, NumRetries: uint16(d.retries), ErrorMsg: o.reason}
		},
	})
	serve(m, "undock_robot", translation[msgs.UndockRobotGoal, msgs.UndockRobotResult, msgs.UndockRobotFeedback]{
		task:     m.undockTask,
		feedback: func(*task) msgs.UndockRobotFeedback { return msgs.UndockRobotFeedback{} },
		result: func(_ *task, o outcome) msgs.UndockRobotResult {
			return msgs.UndockRobotResult{Success: o.cause == reached, ErrorCode: undockCodes.of(o), ErrorMsg: o.reason}
		},
	})
	kinds := slices.Collect(maps.Values(m.settings.Docking.Types))
	if slices.ContainsFunc(kinds, func(k nodes.DockType) bool { return k.Charges }) {
		bus.Subscribe(m.node, topics.BatteryState, func(b *msgs.BatteryState) {
			m.battery = battery{float64(b.Current), m.elapsed() + batteryLife}
		})
	}
	if slices.ContainsFunc(kinds, func(k nodes.DockType) bool { return k.Detected }) {
		bus.Subscribe(m.node, topics.DetectedDockPose, func(p *msgs.PoseStamped) {
			if d, running := routineOf[*docking](m); running {
				d.onDetection(p)
			}
		})
	}
}

func (m *mission) dockTask(g *msgs.DockRobotGoal) *task {
	d := &docking{mission: m, stages: g.NavigateToStagingPose, stagingTime: float64(g.MaxStagingTime), invalid: dockNotValid}
	t := &task{routine: d, poses: []msgs.PoseStamped{g.DockPose}, success: "docked"}
	d.dock.Type = g.DockType
	if known := m.settings.Docks(); g.UseDockID {
		var listed bool
		d.dock, listed = known[g.DockID]
		if !listed {
			names := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
			d.invalid = dockNotInDatabase
			t.refusal = fmt.Errorf("there is no dock %.100q; the database has %.500s", g.DockID, cmp.Or(names, "none"))
			return t
		}
		t.poses[0] = msgs.PoseStamped{Header: msgs.Header{FrameID: d.dock.Frame}, Pose: msgs.PoseOf(d.dock.Pose)}
	}
	d.kind, t.refusal = m.kindOf(d.dock)
	if d.kind.Backwards && m.settings.Robot.MaxReverseSpeed == 0 {
		t.refusal = errNoReverse
	}
	return t
}

func (m *mission) kindOf(dock nodes.Dock) (nodes.DockType, error) {
	kind, err := m.settings.Docking.Type(dock.Type)
	if kind.Unusable != "" {
		err = errors.New(kind.Unusable)
	}
	kind.Backwards = kind.Backwards || dock.Backwards
	return kind, err
}

// dockHere returns the dock that the robot is on: the last that it drove onto, or else the nearest of the database.
func (m *mission) dockHere() (here nodes.Dock) {
	if m.lastDock != nil && m.lastDock.Pose.Position().Dist(m.pose.Position()) < atDock {
		return *m.lastDock
	}
	least, docks := atDock, m.settings.Docks()
	for _, name := range slices.Sorted(maps.Keys(docks)) {
		frame, placed := m.frameInMap(msgs.Header{FrameID: docks[name].Frame})
		if away := frame.Apply(docks[name].Pose.Position()).Dist(m.pose.Position()); placed && away < least {
			here, least = docks[name], away
		}
	}
	return here
}

// headOn turns a dock's pose into that of the robot on it, or back again.
func headOn(kind *nodes.DockType, pose geom.Pose) geom.Pose {
	if kind.Backwards {
		return pose.Compose(geom.Pose{Yaw: math.Pi})
	}
	return pose
}

// driveAlongDock starts a straight run on the axis of a dock, whose pose is in the odometry's frame. It leads from one
// distance before the dock to another.
func (m *mission) driveAlongDock(kind *nodes.DockType, dock geom.Pose, from, to float64) {
	m.driveExactly(m.alongDock(kind, dock, from, to), kind.Speed, safety.Berth{Active: true, Pose: dock, Backwards: kind.Backwards})
}

func (m *mission) alongDock(kind *nodes.DockType, dock geom.Pose, from, to float64) []robot.Waypoint {
	distance := from - to + math.Copysign(trajectory.LegSlack, from-to) // or it would stop that much short
	if kind.Backwards {
		distance = -distance
	}
	return course.Straight(&m.settings.Robot, headOn(kind, dock.Compose(geom.Pose{X: -from})), distance)
}

// undocking drives straight off the dock that the robot is on.
type undocking struct {
	*mission
	typeName string
	kind     nodes.DockType
	until    float64 // by when the charging must have stopped
}

func (m *mission) undockTask(g *msgs.UndockRobotGoal) *task {
	return &task{routine: &undocking{mission: m, typeName: g.DockType}, local: true, allowance: float64(g.MaxUndockingTime), success: "undocked"}
}

func (u *undocking) start() {
	dock := u.dockHere()
	dock.Type = cmp.Or(u.typeName, dock.Type)
	var err error
	if u.kind, err = u.kindOf(dock); err == nil && !u.kind.Backwards && u.settings.Robot.MaxReverseSpeed == 0 {
		err = errNoReverse
	}
	if err != nil {
		u.end(outcome{cause: invalid, reason: err.Error()})
		return
	}
	u.node.Log().Info("undocking")
	u.driveAlongDock(&u.kind, headOn(&u.kind, u.odometry()), 0, u.kind.Staging)
}

func (u *undocking) legEnded(o outcome) {
	if o.cause != reached {
		u.end(o)
		return
	}
	u.stand()
	u.until = u.elapsed() + u.kind.ChargeTimeout
}

func (u *undocking) step() {
	switch {
	case u.goal.Active:
	case !u.charging(&u.kind):
		u.end(outcome{})
	case u.elapsed() > u.until:
		u.end(outcome{cause: timedOut, reason: "the robot has driven off the dock, but battery_state says that it still charges"})
	}
}
