package planner

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/planning/course"
	"modnav/pkg/planning/lattice"
	"modnav/pkg/planning/routing"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
	"modnav/pkg/ros/action"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

// mostPoses bounds a request and its answer. It is what follow_path takes.
const mostPoses = 10_000

// Nav2's codes count up from a number for each action.
const toPoseCodes, throughPosesCodes, smoothCodes = 200, 300, 500

// A failure is why a query has no answer. The zero value is none.
type failure struct {
	code   uint16 // less the action's number
	reason string
}

// The codes of the two actions that plan.
const (
	unknownError uint16 = 0
	tfError      uint16 = iota + 1
	startOffMap
	goalOffMap
	startOccupied
	goalOccupied
	_
	noPath
	noGoals
)

// Those of smooth_path.
const smoothedCollides, invalidPath = 3, 5

func (f failure) outcome(first uint16) (status int8, code uint16) {
	if f.reason == "" {
		return msgs.StatusSucceeded, 0
	}
	return msgs.StatusAborted, first + f.code
}

// refuseQueries answers where no planner runs.
func refuseQueries(n bus.Node) {
	const reason = "no planner runs under this method; use the method full"
	action.Refuse[msgs.ComputePathToPoseGoal, msgs.ComputePathToPoseResult, msgs.ComputePathToPoseFeedback](
		n, "compute_path_to_pose", reason, msgs.ComputePathToPoseResult{ErrorCode: toPoseCodes, ErrorMsg: reason})
	action.Refuse[msgs.ComputePathThroughPosesGoal, msgs.ComputePathThroughPosesResult, msgs.ComputePathThroughPosesFeedback](
		n, "compute_path_through_poses", reason, msgs.ComputePathThroughPosesResult{ErrorCode: throughPosesCodes, ErrorMsg: reason})
	action.Refuse[msgs.SmoothPathGoal, msgs.SmoothPathResult, msgs.SmoothPathFeedback](
		n, "smooth_path", reason, msgs.SmoothPathResult{ErrorCode: smoothCodes, ErrorMsg: reason})
}

// serveQueries answers requests for paths, which leave the robot's own route alone.
func (p *node) serveQueries() {
	servePaths[msgs.ComputePathToPoseGoal, msgs.ComputePathToPoseResult, msgs.ComputePathToPoseFeedback](p, "compute_path_to_pose", toPoseCodes,
		func(g *msgs.ComputePathToPoseGoal) *query {
			return p.newQuery(g.UseStart, g.Start, slices.Concat(g.Viapoints, []msgs.PoseStamped{g.Goal}))
		},
		func(q *query, code uint16) msgs.ComputePathToPoseResult {
			return msgs.ComputePathToPoseResult{Path: q.path(), PlanningTime: q.took(), ErrorCode: code, ErrorMsg: q.reason}
		})
	servePaths[msgs.ComputePathThroughPosesGoal, msgs.ComputePathThroughPosesResult, msgs.ComputePathThroughPosesFeedback](
		p, "compute_path_through_poses", throughPosesCodes,
		func(g *msgs.ComputePathThroughPosesGoal) *query {
			return p.newQuery(g.UseStart, g.Start, slices.Concat(g.Poses, g.Goals.Stamped()))
		},
		func(q *query, code uint16) msgs.ComputePathThroughPosesResult {
			return msgs.ComputePathThroughPosesResult{
				Path: q.path(), LastReachedIndex: msgs.AllGoals, PlanningTime: q.took(), ErrorCode: code, ErrorMsg: q.reason,
			}
		})
	action.Serve(p, "smooth_path", action.Handler[msgs.SmoothPathGoal, msgs.SmoothPathResult, msgs.SmoothPathFeedback]{
		Accept: func() bool { return true },
		Start: func(g *msgs.SmoothPathGoal, goal *action.Goal[msgs.SmoothPathResult, msgs.SmoothPathFeedback]) {
			q := p.smooth(g)
			status, code := q.outcome(smoothCodes)
			goal.End(status, msgs.SmoothPathResult{Path: q.path(), SmoothingDuration: q.took(), WasCompleted: code == 0, ErrorCode: code, ErrorMsg: q.reason})
		},
	})
}

// servePaths plans one leg in each turn, so that a long query does not keep the robot's own route waiting.
func servePaths[G, R, F any](p *node, name string, codes uint16, read func(*G) *query, result func(*query, uint16) R) {
	action.Serve(p, name, action.Handler[G, R, F]{
		Accept: func() bool { return true },
		Start: func(request *G, goal *action.Goal[R, F]) {
			q := read(request)
			var work func()
			work = func() {
				switch {
				case goal.Cancelled():
					q.reason = "the request was cancelled"
					goal.End(msgs.StatusCanceled, result(q, 0))
				case q.reason != "" || q.next == len(q.goals):
					status, code := q.outcome(codes)
					goal.End(status, result(q, code))
				default:
					q.planLeg()
					p.AfterWork(planTime, work)
				}
			}
			work()
		},
		Cancel: func(*action.Goal[R, F]) {}, // the next turn ends it
	})
}

// A query is one request for a path. All is in the map's frame.
type query struct {
	failure
	node  *node
	began float64
	goals []msgs.Goal
	next  int
	poses []geom.Pose // so far
}

func (q *query) took() msgs.Duration { return msgs.DurationOf(q.node.Steady() - q.began) }

func (q *query) path() msgs.Path {
	path := msgs.Path{Header: msgs.HeaderAt(q.node.Now(), q.node.settings.MapFrame)}
	if q.reason == "" {
		for _, pose := range q.poses {
			path.Poses = append(path.Poses, msgs.PoseStamped{Header: path.Header, Pose: msgs.PoseOf(pose)})
		}
	}
	return path
}

func (p *node) newQuery(useStart bool, start msgs.PoseStamped, goals []msgs.PoseStamped) *query {
	q := &query{node: p, began: p.Steady()}
	if len(goals) == 0 {
		q.failure = failure{noGoals, "the request has no poses"}
		return q
	}
	if !useStart {
		start = msgs.PoseStamped{Header: msgs.Header{FrameID: p.settings.BaseFrame}}
	}
	var places []geom.Pose
	places, q.failure = p.place(slices.Concat([]msgs.PoseStamped{start}, goals))
	if q.reason != "" {
		return q
	}
	q.poses = []geom.Pose{places[0]}
	for i, place := range places[1:] {
		q.goals = append(q.goals, msgs.Goal{Pose: place, HasYaw: i == len(goals)-1 && goals[i].Pose.Orientation != msgs.Quaternion{}})
	}
	return q
}

// place takes poses to the map's frame.
func (p *node) place(poses []msgs.PoseStamped) ([]geom.Pose, failure) {
	if len(poses) > mostPoses {
		return nil, failure{unknownError, fmt.Sprintf("the request has %d poses; the limit is %d", len(poses), mostPoses)}
	}
	s, places := p.settings, make([]geom.Pose, len(poses))
	for i, pose := range poses {
		name := cmp.Or(tf.Frame(pose.Header.FrameID), s.MapFrame)
		local := pose.Pose.Planar()
		if name == s.BaseFrame && p.hasPose { // a base may publish odometry and no tf
			name, local = s.OdomFrame, p.odomPose.Compose(local)
		}
		frame, placed := p.frames.Pose(s.MapFrame, name, cmp.Or(pose.Header.Stamp.Seconds(), tf.Latest))
		if !placed {
			return nil, failure{tfError, "a pose cannot be placed: " + p.frames.Missing(s.MapFrame, name)}
		}
		places[i] = frame.Compose(local)
		if !geom.Finite(places[i].X, places[i].Y, places[i].Yaw) {
			return nil, failure{unknownError, "a pose holds NaN or infinity"}
		}
	}
	return places, failure{}
}

// planLeg carries the path on to the next goal.
func (q *query) planLeg() {
	s, w := q.node.settings, q.node.world
	from, goal := q.poses[len(q.poses)-1], q.goals[q.next]
	q.next++
	route, err := w.planAside(lattice.Request{
		From: from, Goal: goal.Pose, HasYaw: goal.HasYaw, Tolerance: s.GoalTolerance, YawTolerance: s.YawTolerance,
	})
	if err != nil {
		q.failure = failure{w.codeFor(err, from.Position(), goal.Pose.Position()), fmt.Sprintf("there is no path from %s to %s: %v",
			msgs.PlaceName(from.Position()), msgs.PlaceName(goal.Pose.Position()), err)}
		return
	}
	for _, waypoint := range route[1:] {
		q.poses = append(q.poses, waypoint.Pose)
	}
	if goal.HasYaw && route[len(route)-1].Gear == robot.Free { // the last turn is the controller's
		q.poses[len(q.poses)-1].Yaw = goal.Pose.Yaw
	}
	if len(q.poses) > mostPoses {
		q.failure = failure{unknownError, fmt.Sprintf("the path would have over %d poses", mostPoses)}
	}
}

// planAside refuses an end that is in a keep-out zone, which the fence alone would not.
func (w *world) planAside(request lattice.Request) ([]robot.Waypoint, error) {
	switch f := &w.fence; {
	case f.lacking != "":
		return nil, errors.New(f.lacking)
	case f.zones.Bars(request.From.Position()):
		return nil, fmt.Errorf("%w: it is a keep-out zone", voronoi.ErrStartBlocked)
	case f.zones.Bars(request.Goal.Position()):
		return nil, fmt.Errorf("%w: it is a keep-out zone", voronoi.ErrGoalBlocked)
	}
	return routing.Drivable(w.robot, w.diagram, routing.CostModel(w.robot, w.rangeOnly), request)
}

func (w *world) codeFor(err error, from, to geom.Vec) uint16 {
	startBlocked := errors.Is(err, voronoi.ErrStartBlocked)
	goalBlocked := errors.Is(err, voronoi.ErrGoalBlocked)
	switch {
	case startBlocked && w.offMap(from):
		return startOffMap
	case startBlocked:
		return startOccupied
	case errors.Is(err, voronoi.ErrTooFar), goalBlocked && w.offMap(to):
		return goalOffMap
	case goalBlocked:
		return goalOccupied
	default:
		return noPath
	}
}

func (w *world) offMap(place geom.Vec) bool {
	return w.walls != nil && !w.walls.Contains(w.walls.Cell(place))
}

func (p *node) smooth(g *msgs.SmoothPathGoal) *query {
	q := &query{node: p, began: p.Steady()}
	path, failed := p.place(g.Path.Stamped())
	switch {
	case failed.reason != "":
		q.failure = failure{invalidPath, failed.reason}
		return q
	case len(path) == 0:
		q.failure = failure{invalidPath, "the path has no poses"}
		return q
	}
	room := p.world.roomAbout()
	q.poses = course.Smooth(path, room)
	if i := slices.IndexFunc(q.poses, func(pose geom.Pose) bool { return g.CheckForCollisions && room(pose) <= 0 }); i >= 0 {
		q.failure = failure{smoothedCollides, "the robot would touch something at " + msgs.PlaceName(q.poses[i].Position())}
	}
	return q
}

// roomAbout returns a measure of the gap between the body and the nearest obstacle, which counts up to half a metre.
func (w *world) roomAbout() func(geom.Pose) float64 {
	const ample = 0.5
	var points []geom.Vec
	return func(pose geom.Pose) float64 {
		if w.walls != nil && w.walls.At(w.walls.Cell(pose.Position())).Solid() || w.fence.zones.Bars(pose.Position()) {
			return math.Inf(-1)
		}
		body, gap := &w.robot.Footprint, ample
		points = w.diagram.Within(points[:0], pose.Position(), body.Reach()+ample)
		heading := geom.Unit(pose.Yaw)
		for _, point := range points {
			gap = min(gap, body.Distance(point.Sub(pose.Position()).Unrotate(heading)))
		}
		return gap
	}
}
