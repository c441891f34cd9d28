package mission

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

var teleopCodes = codes{timedOut: 731, noTransform: 732, anyOther: 730}

// teleop passes a person's commands to the controller, which slows or stops them short of anything in the way.
type teleop struct {
	oneLeg
	until float64 // when the latest command lapses
}

func (m *mission) serveTeleop() {
	serve(m, "assisted_teleop", translation[msgs.AssistedTeleopGoal, msgs.AssistedTeleopResult, msgs.AssistedTeleopFeedback]{
		task: func(g *msgs.AssistedTeleopGoal) *task {
			return &task{routine: &teleop{oneLeg: oneLeg{m}}, local: true, allowance: g.TimeAllowance.Seconds(), success: "teleoperation has ended"}
		},
		feedback: func(t *task) msgs.AssistedTeleopFeedback {
			return msgs.AssistedTeleopFeedback{CurrentTeleopDuration: m.timeTaken(t)}
		},
		result: func(t *task, o outcome) msgs.AssistedTeleopResult {
			return msgs.AssistedTeleopResult(m.behaviorResult(t, o, teleopCodes))
		},
	})
	if m.settings.StampedTeleop {
		bus.Subscribe(m.node, topics.TeleopStamped, func(c *msgs.TwistStamped) { m.onTeleop(&c.Twist) })
	} else {
		bus.Subscribe(m.node, topics.Teleop, m.onTeleop)
	}
	bus.Subscribe(m.node, topics.PreemptTeleop, func(*msgs.Empty) {
		if _, running := routineOf[*teleop](m); running {
			m.end(outcome{})
		}
	})
}

func (m *mission) onTeleop(command *msgs.Twist) {
	t, running := routineOf[*teleop](m)
	if !running || !m.goal.Active {
		return
	}
	m.goal.Teleop, t.until = command.Planar(), m.elapsed()+nodes.TeleopLife
	if !m.goal.Teleop.Finite() {
		m.goal.Teleop = geom.Velocity{}
	}
	m.publishGoal()
}

func (t *teleop) start() {
	t.node.Log().Info("obeying " + topics.Teleop.Name)
	t.driveCourse(msgs.Goal{Way: msgs.WayTeleop, Pose: t.pose}, nil)
}

func (t *teleop) step() {
	t.goal.Pose = t.pose
	if t.elapsed() > t.until && t.goal.Teleop != (geom.Velocity{}) {
		t.goal.Teleop = geom.Velocity{}
		t.publishGoal()
	}
}
