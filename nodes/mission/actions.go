package mission

import (
	"cmp"
	"math"
	"slices"

	"modnav/msgs"
	"modnav/pkg/ros/action"
)

// codes are Nav2's error codes for one action.
type codes map[cause]uint16

func (c codes) of(o outcome) uint16 {
	if o.cause == reached || o.cause == cancelled {
		return 0
	}
	return cmp.Or(c[o.cause], c[anyOther])
}

// The navigate actions pass on the codes of Nav2's planner and controller.
var navigationCodes = codes{
	anyOther:    100, // controller: unknown
	fault:       106, // controller: no valid control
	noProgress:  105, // controller: failed to make progress
	invalid:     200, // planner: unknown
	noTransform: 202, // planner: tf error
	noRoute:     208, // planner: no valid path
}

// A translation turns one action's messages into a task and back.
type translation[G, R, F any] struct {
	task     func(*G) *task
	feedback func(*task) F
	result   func(*task, outcome) R
}

type actionClient[G, R, F any] struct {
	translation[G, R, F]
	goal *action.Goal[R, F]
}

func (c actionClient[G, R, F]) report(t *task) { c.goal.Report(func() F { return c.feedback(t) }) }

func (c actionClient[G, R, F]) finish(t *task, o outcome) {
	status := msgs.StatusAborted
	switch o.cause {
	case reached:
		status = msgs.StatusSucceeded
	case cancelled:
		status = msgs.StatusCanceled
	default:
	}
	c.goal.End(status, c.result(t, o))
}

func serve[G, R, F any](m *mission, name string, how translation[G, R, F]) {
	action.Serve(m.node, name, action.Handler[G, R, F]{
		Accept: m.accepting,
		// A request that makes no sense is accepted too, since only a result can carry the reason.
		Start: func(request *G, goal *action.Goal[R, F]) {
			t := how.task(request)
			t.client = actionClient[G, R, F]{how, goal}
			m.begin(t)
		},
		// The only goal that has not ended is the present task's.
		Cancel: func(*action.Goal[R, F]) { m.cancel() },
	})
}

func (m *mission) serveNavigation() {
	serve(m, "navigate_to_pose", translation[msgs.NavigateToPoseGoal, msgs.NavigateToPoseResult, msgs.NavigateToPoseFeedback]{
		task: func(g *msgs.NavigateToPoseGoal) *task {
			m.ignoreTree(g.BehaviorTree)
			return &task{poses: []msgs.PoseStamped{g.Pose}}
		},
		feedback: m.feedback,
		result: func(_ *task, o outcome) msgs.NavigateToPoseResult {
			return msgs.NavigateToPoseResult{ErrorCode: navigationCodes.of(o), ErrorMsg: o.reason}
		},
	})
	serve(m, "navigate_through_poses", translation[msgs.NavigateThroughPosesGoal, msgs.NavigateThroughPosesResult, msgs.NavigateThroughPosesFeedback]{
		task:     m.throughPoses,
		feedback: m.throughPosesFeedback,
		result: func(t *task, o outcome) msgs.NavigateThroughPosesResult {
			return msgs.NavigateThroughPosesResult{ErrorCode: navigationCodes.of(o), ErrorMsg: o.reason, WaypointStatuses: t.statuses()}
		},
	})
	serve(m, "follow_waypoints", translation[msgs.FollowWaypointsGoal, msgs.FollowWaypointsResult, msgs.FollowWaypointsFeedback]{
		task: func(g *msgs.FollowWaypointsGoal) *task {
			waits := slices.Repeat([]float64{m.settings.WaypointPause}, len(g.Poses))
			return &task{poses: slices.Clone(g.Poses), waits: waits, lenient: true, laps: g.NumberOfLoops, index: int(g.GoalIndex)}
		},
		feedback: func(t *task) msgs.FollowWaypointsFeedback {
			return msgs.FollowWaypointsFeedback{CurrentWaypoint: uint32(t.index)}
		},
		result: followWaypointsResult,
	})
}

func (m *mission) ignoreTree(tree string) {
	if tree != "" {
		m.node.Log().Warn("modnav runs no behaviour trees, and drives to the goal without " + tree)
	}
}

func (m *mission) throughPoses(g *msgs.NavigateThroughPosesGoal) *task {
	m.ignoreTree(g.BehaviorTree)
	return &task{poses: slices.Concat(g.Poses, g.Goals.Stamped()), through: true}
}

func (m *mission) stampedPose() msgs.PoseStamped {
	return msgs.PoseStamped{Header: msgs.HeaderAt(m.node.Now(), m.settings.MapFrame), Pose: msgs.PoseOf(m.pose)}
}

func (m *mission) feedback(t *task) msgs.NavigateToPoseFeedback {
	const usualPace = 0.75 // of the top speed
	remaining := m.status.Remaining
	for i := t.index + 1; i < len(t.places); i++ {
		remaining += t.places[i].Position().Dist(t.places[i-1].Position())
	}
	return msgs.NavigateToPoseFeedback{
		CurrentPose:            m.stampedPose(),
		NavigationTime:         m.timeTaken(t),
		EstimatedTimeRemaining: msgs.DurationOf(remaining / (usualPace * m.settings.Robot.MaxSpeed)),
		NumberOfRecoveries:     int16(min(t.recoveries, math.MaxInt16)),
		DistanceRemaining:      float32(remaining),
	}
}

func (m *mission) throughPosesFeedback(t *task) msgs.NavigateThroughPosesFeedback {
	f := m.feedback(t)
	return msgs.NavigateThroughPosesFeedback{
		CurrentPose: f.CurrentPose, NavigationTime: f.NavigationTime, EstimatedTimeRemaining: f.EstimatedTimeRemaining,
		NumberOfRecoveries: f.NumberOfRecoveries, DistanceRemaining: f.DistanceRemaining,
		NumberOfPosesRemaining: int16(len(t.poses) - t.index), WaypointStatuses: t.statuses(),
	}
}

func followWaypointsResult(t *task, o outcome) msgs.FollowWaypointsResult {
	const unknown = 600 // this action has codes of its own, and only this one fits
	r := msgs.FollowWaypointsResult{ErrorMsg: o.reason}
	if navigationCodes.of(o) != 0 {
		r.ErrorCode = unknown
	}
	for _, miss := range t.misses {
		s := t.failed(miss.index, miss.outcome)
		r.MissedIndices = append(r.MissedIndices, int32(miss.index))
		r.MissedWaypoints = append(r.MissedWaypoints, msgs.MissedWaypoint{Index: s.WaypointIndex, Goal: s.WaypointPose, ErrorCode: s.ErrorCode})
		r.MissedStatuses = append(r.MissedStatuses, s)
	}
	return r
}

func (t *task) statuses() []msgs.WaypointStatus {
	if t.places == nil {
		return nil
	}
	all := make([]msgs.WaypointStatus, len(t.poses))
	for i := range all {
		all[i] = t.status(i)
	}
	return all
}

func (t *task) failed(index int, o outcome) msgs.WaypointStatus {
	return msgs.WaypointStatus{
		WaypointStatus: msgs.WaypointFailed, WaypointIndex: uint32(index), WaypointPose: t.poses[index],
		ErrorCode: navigationCodes.of(o), ErrorMsg: o.reason,
	}
}

func (t *task) status(index int) msgs.WaypointStatus {
	if o, missed := t.missed[index]; missed {
		return t.failed(index, o)
	}
	s := msgs.WaypointStatus{WaypointStatus: msgs.WaypointPending, WaypointIndex: uint32(index), WaypointPose: t.poses[index]}
	if index < t.index {
		s.WaypointStatus = msgs.WaypointCompleted
	}
	return s
}
