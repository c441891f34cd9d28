package mission

import (
	"errors"
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/pkg/control/safety"
	"modnav/pkg/geom"
	"modnav/pkg/planning/course"
	"modnav/pkg/robot"
)

const (
	widestSpin   = 1000.0 // radians
	slowestDrive = 0.005
)

// Nav2's codes. To it, a behaviour that is held up has a collision ahead.
var (
	spinCodes   = codes{timedOut: 701, noTransform: 702, noProgress: 703, anyOther: 700}
	backUpCodes = codes{timedOut: 711, noTransform: 712, invalid: 713, noProgress: 714, anyOther: 710}
	driveCodes  = codes{timedOut: 721, noTransform: 722, noProgress: 723, invalid: 724, anyOther: 720}
)

// A move is a turn on the spot or a straight run, from wherever the robot is, by its odometry.
type move struct {
	oneLeg
	what  string
	route func(from geom.Pose) []robot.Waypoint
	speed float64

	from   geom.Pose
	yaw    float64
	turned float64
}

func (v *move) start() {
	v.from = v.odometry()
	v.yaw = v.from.Yaw
	v.node.Log().Info(v.what)
	v.driveExactly(v.route(v.from), v.speed, safety.Berth{})
}

func (v *move) step() {
	yaw := v.odometry().Yaw
	v.yaw, v.turned = yaw, v.turned+geom.Wrap(yaw-v.yaw)
}

func (m *mission) serveMoves() {
	serve(m, "spin", translation[msgs.SpinGoal, msgs.SpinResult, msgs.SpinFeedback]{
		task: m.spin,
		feedback: func(t *task) msgs.SpinFeedback {
			return msgs.SpinFeedback{AngularDistanceTraveled: float32(t.routine.(*move).turned)}
		},
		result: func(t *task, o outcome) msgs.SpinResult { return msgs.SpinResult(m.behaviorResult(t, o, spinCodes)) },
	})
	serve(m, "backup", translation[msgs.BackUpGoal, msgs.BackUpResult, msgs.BackUpFeedback]{
		task: func(g *msgs.BackUpGoal) *task {
			back := msgs.DriveOnHeadingGoal(*g)
			back.Target.X, back.Speed = -math.Abs(g.Target.X), -max(g.Speed, -g.Speed)
			return m.driveOnHeading(&back)
		},
		feedback: func(t *task) msgs.BackUpFeedback { return msgs.BackUpFeedback(m.driveFeedback(t)) },
		result: func(t *task, o outcome) msgs.BackUpResult {
			return msgs.BackUpResult(m.behaviorResult(t, o, backUpCodes))
		},
	})
	serve(m, "drive_on_heading", translation[msgs.DriveOnHeadingGoal, msgs.DriveOnHeadingResult, msgs.DriveOnHeadingFeedback]{
		task:     m.driveOnHeading,
		feedback: m.driveFeedback,
		result: func(t *task, o outcome) msgs.DriveOnHeadingResult {
			return msgs.DriveOnHeadingResult(m.behaviorResult(t, o, driveCodes))
		},
	})
}

func (m *mission) behaviorResult(t *task, o outcome, c codes) msgs.BehaviorResult {
	return msgs.BehaviorResult{TotalElapsedTime: m.timeTaken(t), ErrorCode: c.of(o), ErrorMsg: o.reason}
}

func (m *mission) driveFeedback(t *task) msgs.DriveOnHeadingFeedback {
	return msgs.DriveOnHeadingFeedback{DistanceTraveled: float32(m.odometry().Position().Dist(t.routine.(*move).from.Position()))}
}

func (m *mission) moveTask(v *move, allowance msgs.Duration, unchecked bool) *task {
	if unchecked {
		m.node.Log().Warn("disable_collision_checks is ignored: the guard is always on")
	}
	v.mission = m
	return &task{routine: v, local: true, allowance: allowance.Seconds(), success: "finished " + v.what}
}

func (m *mission) spin(g *msgs.SpinGoal) *task {
	r, angle := &m.settings.Robot, float64(g.TargetYaw)
	t := m.moveTask(&move{
		what:  fmt.Sprintf("turning by %.2f rad", angle),
		route: func(from geom.Pose) []robot.Waypoint { return course.Turn(r, from, angle) },
	}, g.TimeAllowance, g.DisableCollisionChecks)
	switch {
	case !r.Spins():
		t.refusal = errors.New("the robot cannot turn on the spot, with its min_turn_radius")
	case !(math.Abs(angle) <= widestSpin):
		t.refusal = fmt.Errorf("the turn is %g rad; the limit is %g", angle, widestSpin)
	}
	return t
}

func (m *mission) driveOnHeading(g *msgs.DriveOnHeadingGoal) *task {
	r := &m.settings.Robot
	distance := g.Target.X
	speed := math.Abs(float64(g.Speed))
	t := m.moveTask(&move{
		what:  fmt.Sprintf("driving straight for %.2f m", distance),
		route: func(from geom.Pose) []robot.Waypoint { return course.Straight(r, from, distance) },
		speed: speed,
	}, g.TimeAllowance, g.DisableCollisionChecks)
	switch {
	case g.Target.Y != 0 || g.Target.Z != 0:
		t.refusal = errors.New("the target must lie along x: its y and z must be 0")
	case !(math.Abs(distance) <= MaxDistance):
		t.refusal = fmt.Errorf("the target is %g m away; the limit is %g m", distance, MaxDistance)
	case !geom.Finite(speed) || speed < slowestDrive:
		t.refusal = fmt.Errorf("the speed is %g m/s; it must be a number of at least %g", speed, slowestDrive)
	case distance*float64(g.Speed) < 0:
		t.refusal = errors.New("the target and the speed have different signs")
	case distance < 0 && r.MaxReverseSpeed == 0:
		t.refusal = errNoReverse
	}
	return t
}

var errNoReverse = errors.New("the robot cannot reverse: its max_reverse_speed is 0")
