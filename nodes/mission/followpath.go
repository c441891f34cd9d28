package mission

import (
	"errors"
	"fmt"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/planning/course"
)

// farthestJoin is how far from a path the robot may be when it starts, since no way to there is planned.
const farthestJoin = 3.0

var followPathCodes = codes{invalid: 103, noTransform: 102, noProgress: 105, fault: 106, anyOther: 100}

// pathFollower drives along the poses of its task.
type pathFollower struct{ oneLeg }

func (m *mission) serveFollowPath() {
	serve(m, "follow_path", translation[msgs.FollowPathGoal, msgs.FollowPathResult, msgs.FollowPathFeedback]{
		task: func(g *msgs.FollowPathGoal) *task {
			t := &task{poses: g.Path.Stamped(), routine: pathFollower{oneLeg{m}}}
			if len(t.poses) == 0 {
				t.refusal = errors.New("the path has no poses")
			}
			return t
		},
		feedback: m.followPathFeedback,
		result: func(_ *task, o outcome) msgs.FollowPathResult {
			return msgs.FollowPathResult{ErrorCode: followPathCodes.of(o), ErrorMsg: o.reason}
		},
	})
}

func (f pathFollower) start() {
	t, length := f.task, 0.0
	last := len(t.places) - 1
	for i := range last {
		length += t.places[i].Position().Dist(t.places[i+1].Position())
	}
	if length > MaxDistance {
		f.end(outcome{cause: invalid, reason: fmt.Sprintf("the path is %.3g m long; the limit is %g m", length, MaxDistance)})
		return
	}
	route := course.Along(&f.settings.Robot, t.places[t.index:])
	first, away := course.Nearest(route, f.pose.Position())
	if away > farthestJoin {
		f.end(outcome{cause: invalid, reason: fmt.Sprintf("the path is %.1f m from the robot; the limit is %g m", away, farthestJoin)})
		return
	}
	route = route[first:]
	if len(route) == 1 { // the end is still to be driven to
		route = course.Along(&f.settings.Robot, []geom.Pose{geom.At(f.pose.Position(), 0), t.places[last]})
	}
	f.node.Log().Info(fmt.Sprintf("following a path of %.1f m to %s", length, msgs.PlaceName(t.places[last].Position())))
	f.driveCourse(msgs.Goal{
		Way: msgs.WayPath, Pose: t.places[last], Tolerance: f.settings.GoalTolerance,
		HasYaw: t.poses[last].Pose.Orientation != msgs.Quaternion{},
	}, route)
}

// step keeps the task's index at the pose that the robot is by.
func (f pathFollower) step() {
	t := f.task
	away := func(i int) float64 { return t.places[i].Position().Dist(f.pose.Position()) }
	for t.index+1 < len(t.places) && away(t.index+1) <= away(t.index) {
		t.index++
	}
}

func (m *mission) followPathFeedback(t *task) msgs.FollowPathFeedback {
	here, speed := m.stampedPose(), float32(m.base.Velocity.Linear().Len())
	tracking := msgs.TrackingFeedback{
		Header: here.Header, CurrentPathIndex: uint32(t.index), RobotPose: here, Speed: speed,
		DistanceToGoal: float32(m.offset().distance), RemainingPathLength: float32(m.status.Remaining),
	}
	if to := min(t.index+1, len(t.places)-1); to > 0 {
		from := t.places[to-1].Position()
		along := geom.At(from, t.places[to].Position().Sub(from).Angle())
		tracking.PositionTrackingError = float32(along.Local(m.pose.Position()).Y)
		tracking.HeadingTrackingError = float32(geom.Wrap(m.pose.Yaw - along.Yaw))
	}
	return msgs.FollowPathFeedback{DistanceToGoal: tracking.RemainingPathLength, Speed: speed, TrackingFeedback: tracking}
}
