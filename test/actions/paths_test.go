package actions

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

var left, right = geom.Pose{X: 2, Y: 1, Yaw: 0.5}, geom.Pose{X: 4.2, Y: 0.9, Yaw: -1}

func (c *client) follow(path msgs.Path, status int8) msgs.FollowPathResult {
	c.t.Helper()
	return do[msgs.FollowPathResult](c, "follow_path", msgs.FollowPathGoal{Path: path}, status)
}

// strayed is the farthest that the robot has been from a path.
func (c *client) strayed(path msgs.Path) (most float64) {
	for _, sample := range c.Trace {
		least, at := math.Inf(1), sample.Pose.Position()
		for i := 1; i < len(path.Poses); i++ {
			least = min(least, at.Dist(at.NearestOnSegment(placeOf(path.Poses[i-1]), placeOf(path.Poses[i]))))
		}
		most = max(most, least)
	}
	return most
}

func placeOf(p msgs.PoseStamped) geom.Vec { return p.Pose.Planar().Position() }

func (c *client) requireAt(pose geom.Pose) {
	c.t.Helper()
	off := pose.Inverse().Compose(c.Body.Pose())
	require.Less(c.t, off.Position().Len(), 0.25)
	require.InDelta(c.t, 0, off.Yaw, 0.25)
}

func TestAComputedPathIsSmoothedAndFollowed(t *testing.T) {
	for _, robot := range []string{"turtlebot3", "jackal", "car", "mecanum", "pioneer3", "rough-service", "rough-jackal"} {
		t.Run(robot, func(t *testing.T) {
			c := start(t, robot, left, nil)
			path := do[msgs.ComputePathToPoseResult](c, "compute_path_to_pose", msgs.ComputePathToPoseGoal{Goal: onMap(right)}, succeeded).Path
			require.Equal(t, left, c.Body.Pose())
			smooth := do[msgs.SmoothPathResult](c, "smooth_path", msgs.SmoothPathGoal{Path: path, CheckForCollisions: true}, succeeded).Path
			c.follow(smooth, succeeded)
			c.requireAt(smooth.Poses[len(smooth.Poses)-1].Pose.Planar())
			require.Less(t, c.Body.Pose().Position().Dist(right.Position()), 0.3)
			require.Less(t, c.strayed(smooth), 0.2)
		})
	}
}

func TestAClosedPathIsDrivenWholeEveryLap(t *testing.T) {
	lap := []geom.Pose{{X: 6.5, Y: 3}, {X: 6.5, Y: 4.5}, {X: 5, Y: 4.5}, middle}
	path := pathOf(append([]geom.Pose{middle}, slices.Repeat(lap, 5)...)...)
	c := start(t, "turtlebot3", middle, nil)
	answer := send[msgs.FollowPathResult](c, "follow_path", msgs.FollowPathGoal{Path: path})
	c.Await(200, "five laps", func() bool { return answer.Status != msgs.StatusUnknown })
	require.Equal(t, succeeded, answer.Status)
	require.InDelta(t, 10*math.Pi, c.turned(), 0.3)
	require.Less(t, c.strayed(path), 0.12)
}

func TestHeadingsSayWhenToReverse(t *testing.T) {
	const north = math.Pi / 2
	there := []geom.Pose{{X: 5, Y: 3, Yaw: north}, {X: 5, Y: 4, Yaw: north}, {X: 5, Y: 2, Yaw: north}}
	c := start(t, "service", there[0], nil)
	c.follow(pathOf(there...), succeeded)
	c.requireAt(there[2])
	require.InDelta(t, 0, c.turned(), 0.1)
	require.True(t, slices.ContainsFunc(c.Commands, func(v rig.Command) bool { return v.Speed > 0.3 }))

	c = start(t, "mecanum", there[0], nil)
	c.follow(pathOf(there[0], geom.Pose{X: 6, Y: 3, Yaw: north}, geom.Pose{X: 6, Y: 3, Yaw: 3}), succeeded)
	c.requireAt(geom.Pose{X: 6, Y: 3, Yaw: 3})
	require.True(t, slices.ContainsFunc(c.Commands, func(v rig.Command) bool { return v.Side < -0.2 }))

	// A planner for discs leaves the headings at zero, whichever way its path leads.
	c = start(t, "service", middle, nil)
	c.follow(pathOf(middle, geom.Pose{X: 4, Y: 3}, geom.Pose{X: 3, Y: 3, Yaw: 3}), succeeded)
	require.False(t, slices.ContainsFunc(c.Commands, func(v rig.Command) bool { return v.Speed < 0 }))
}

func TestAPathIsLeftForAPostAndGivenUpAtAWall(t *testing.T) {
	for _, robot := range []string{"turtlebot3", "service", "jackal"} {
		t.Run(robot, func(t *testing.T) {
			from, to := geom.Pose{X: 2, Y: 3, Yaw: 0.01}, geom.Pose{X: 6.5, Y: 3, Yaw: 0.01}
			c := start(t, robot, from, []sim.Obstacle{sim.Circle(geom.Vec{X: 4, Y: 3.05}, 0.1)})
			c.follow(pathOf(from, to), succeeded)
			c.requireAt(to)
			require.EqualValues(t, 105, c.follow(pathOf(to, geom.Pose{X: 9, Y: 3}), aborted).ErrorCode)
		})
	}
}

func TestPathsThatCannotBeFollowed(t *testing.T) {
	c := start(t, "turtlebot3", middle, nil)
	for words, path := range map[string]msgs.Path{
		"no poses":       {},
		"NaN":            pathOf(middle, geom.Pose{X: math.NaN()}),
		"from the robot": pathOf(geom.Pose{X: 1, Y: 1}, geom.Pose{X: 1, Y: 2}),
		"m long":         pathOf(slices.Repeat([]geom.Pose{middle, {X: 9000}}, 100)...),
	} {
		result := c.follow(path, aborted)
		require.Contains(t, result.ErrorMsg, words)
		require.EqualValues(t, 103, result.ErrorCode)
	}
	c.follow(pathOf(middle), succeeded)
	c.follow(pathOf(geom.Pose{X: 6, Y: 3.5, Yaw: 2}), succeeded)
	c.requireAt(geom.Pose{X: 6, Y: 3.5, Yaw: 2})
}

func TestQueriesLeaveTheRobotsOwnGoalAlone(t *testing.T) {
	c := start(t, "service", left, nil)
	goal := sim.Goal{Pose: right, Tolerance: 0.25}
	c.Send(goal)
	c.Run(1)
	stops := []geom.Pose{{X: 6, Y: 5}, {X: 2, Y: 4}, {X: 6, Y: 1, Yaw: 1}}
	path := do[msgs.ComputePathThroughPosesResult](c, "compute_path_through_poses",
		msgs.ComputePathThroughPosesGoal{Poses: pathOf(stops...).Poses, Start: onMap(middle), UseStart: true}, succeeded).Path
	rest := path.Poses
	for _, stop := range append([]geom.Pose{middle}, stops...) {
		i := slices.IndexFunc(rest, func(p msgs.PoseStamped) bool { return placeOf(p).Dist(stop.Position()) < 0.01 })
		require.GreaterOrEqual(t, i, 0, "%v, in its turn", stop)
		rest = rest[i:]
	}
	require.InDelta(t, 1, rest[len(rest)-1].Pose.Planar().Yaw, 1e-9)
	c.Arrive(30, goal)

	long := send[msgs.ComputePathThroughPosesResult](c, "compute_path_through_poses",
		msgs.ComputePathThroughPosesGoal{Poses: pathOf(slices.Repeat(stops, 20)...).Poses})
	c.cancel("compute_path_through_poses")
	c.Run(0.2)
	require.Equal(t, msgs.StatusCanceled, long.Status)
}

func TestQueriesFailWithNav2sCodes(t *testing.T) {
	pen := rig.Enclosure(4.2, 2.2, 5.8, 3.8)
	c := start(t, "service", middle, pen)
	cupboard, outside := onMap(geom.Pose{X: 0.5, Y: 5.5}), onMap(geom.Pose{X: -5, Y: 3})
	for code, goal := range map[uint16]msgs.ComputePathToPoseGoal{
		200: {Goal: onMap(geom.Pose{X: math.Inf(1)})},
		202: {Goal: msgs.PoseStamped{Header: msgs.Header{FrameID: "nowhere"}}},
		203: {Goal: onMap(left), Start: outside, UseStart: true},
		204: {Goal: outside},
		205: {Goal: onMap(left), Start: cupboard, UseStart: true},
		206: {Goal: cupboard},
		208: {Goal: onMap(left)},
	} {
		result := do[msgs.ComputePathToPoseResult](c, "compute_path_to_pose", goal, aborted)
		require.Equal(t, code, result.ErrorCode, result.ErrorMsg)
		require.Empty(t, result.Path.Poses)
	}
	none := do[msgs.ComputePathThroughPosesResult](c, "compute_path_through_poses", msgs.ComputePathThroughPosesGoal{}, aborted)
	require.EqualValues(t, 309, none.ErrorCode)
	require.EqualValues(t, 505, do[msgs.SmoothPathResult](c, "smooth_path", msgs.SmoothPathGoal{}, aborted).ErrorCode)
	through := msgs.SmoothPathGoal{Path: pathOf(left, geom.Pose{X: 2.9, Y: 1}, right), CheckForCollisions: true}
	require.EqualValues(t, 503, do[msgs.SmoothPathResult](c, "smooth_path", through, aborted).ErrorCode)
}

func TestSmoothingTakesOutAStaircase(t *testing.T) {
	var stairs []geom.Pose
	for i := range 41 {
		stairs = append(stairs, geom.Pose{X: 4 + 0.05*float64((i+1)/2), Y: 3 + 0.05*float64(i/2)})
	}
	c := start(t, "turtlebot3", left, nil)
	path := do[msgs.SmoothPathResult](c, "smooth_path", msgs.SmoothPathGoal{Path: pathOf(stairs...)}, succeeded).Path
	require.Len(t, path.Poses, len(stairs))
	require.Equal(t, stairs[40], path.Poses[40].Pose.Planar())
	for _, p := range path.Poses[1:40] {
		require.InDelta(t, math.Pi/4, p.Pose.Planar().Yaw, 0.1)
	}
}
