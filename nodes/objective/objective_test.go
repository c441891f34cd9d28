package objective_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/nodes/objective"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

// On the map, the odometry's frame is at (10, 0) and faces north. The goal lies 4 m along its x axis.
var (
	odometry = geom.Pose{X: 10, Yaw: math.Pi / 2}
	goal     = msgs.Goal{Header: msgs.Header{FrameID: "map"}, ID: 1, Active: true, Pose: geom.Pose{X: 10, Y: 4}, Tolerance: 0.25}
)

type subject struct {
	*rig.Alone
	directions *rig.Heard[msgs.Directions]
	ticks      uint32
}

func begin(t *testing.T, method nodes.Method) *subject {
	s := &subject{Alone: rig.NewAlone(t, "nomad200")}
	s.Settings.Method = method
	require.NoError(t, objective.Start(s.Node("objective"), &s.Settings))
	s.directions = rig.Hear(s.Alone, topics.Directions)
	return s
}

func (s *subject) locate() *subject {
	rig.Say(s.Alone, topics.TF, msgs.TFMessage{Transforms: []msgs.TransformStamped{
		{Header: msgs.HeaderAt(s.Now(), "map"), ChildFrameID: "odom", Transform: msgs.TransformOf(odometry)},
	}})
	return s
}

// plan gives a route that goes to the goal by a corner on the robot's left.
func (s *subject) plan(goalID uint32) {
	corners := []geom.Vec{odometry.Position(), {X: 8.5, Y: 2}, goal.Pose.Position()}
	route := msgs.Route{Header: goal.Header, GoalID: goalID, Found: true, Serial: goalID, Subgoals: corners[1:]}
	for i := range 50 {
		route.Points = append(route.Points, corners[i/25].Lerp(corners[i/25+1], float64(i%25+1)/25))
		route.Clearance = append(route.Clearance, 1)
	}
	rig.Say(s.Alone, topics.Route, route)
}

// at shows the node a picture, and returns its answer.
func (s *subject) at(pose geom.Pose) *msgs.Directions {
	s.ticks++
	rig.Say(s.Alone, topics.Surroundings, msgs.Surroundings{Header: msgs.HeaderAt(s.Now(), "odom"), Tick: s.ticks, Pose: pose})
	return &s.directions.Latest
}

func TestEachPictureIsAnsweredOnceAndActiveOnlyWithAGoalAndAPose(t *testing.T) {
	s := begin(t, nodes.Full)
	rig.Say(s.Alone, topics.Goal, goal)
	require.False(t, s.at(geom.Pose{}).Active, "it is not located")
	d := s.locate().at(geom.Pose{})
	require.True(t, d.Active)
	require.InDelta(t, 0, d.Goal.Heading, 1e-6)
	require.InDelta(t, 4, d.Goal.Distance, 1e-6)
	require.InDelta(t, odometry.X, d.Odometry.X, 1e-6)
	ended := goal
	ended.Active = false
	rig.Say(s.Alone, topics.Goal, ended)
	require.False(t, s.at(geom.Pose{}).Active)
	require.Empty(t, d.Set.Trajectories)
	require.Equal(t, 3, s.directions.Count)
	require.EqualValues(t, 3, d.Tick)
}

func TestTheFirstTrajectoryTracksTheRouteOfThisGoal(t *testing.T) {
	s := begin(t, nodes.Full).locate()
	rig.Say(s.Alone, topics.Goal, goal)
	s.plan(goal.ID + 1)
	require.Zero(t, s.at(geom.Pose{}).Set.Trajectories[0].Command, "that route is another goal's")
	s.plan(goal.ID)
	d := s.at(geom.Pose{})
	route, stop := d.Set.Trajectories[0], d.Set.Trajectories[1]
	require.True(t, d.Routed)
	require.InDelta(t, 5, d.Remaining, 0.2)
	require.Positive(t, route.Command.TurnRate)
	require.InDelta(t, math.Atan2(1.5, 2), route.Samples[trajectory.Steps-1].Offset().Angle(), 0.15)
	require.Zero(t, stop.Command)
	require.Len(t, d.Opinion.Prices, len(d.Set.Trajectories))
	require.Greater(t, d.Opinion.Prices[1], d.Opinion.Prices[0]+1, "standing puts the arrival off")
}

func TestTheCoordinatorCanAskForAWiderSet(t *testing.T) {
	s := begin(t, nodes.Full).locate()
	rig.Say(s.Alone, topics.Goal, goal)
	s.plan(goal.ID)
	narrow := len(s.at(geom.Pose{}).Set.Trajectories)
	rig.Say(s.Alone, topics.Decision, msgs.Decision{Header: msgs.HeaderAt(s.Now(), "odom"), Breadth: trajectory.Wide})
	require.Greater(t, len(s.at(geom.Pose{}).Set.Trajectories), 3*narrow)
}

func TestASilentPlannerIsWaitedForAndThenDoneWithout(t *testing.T) {
	s := begin(t, nodes.Full).locate()
	rig.Say(s.Alone, topics.Goal, goal)
	require.Zero(t, s.at(geom.Pose{}).Set.Trajectories[0].Command)
	s.Run(nodes.PlannerPatience + 0.1)
	d := s.at(geom.Pose{})
	require.False(t, d.Routed)
	require.Positive(t, d.Set.Trajectories[0].Command.Speed)
}

func TestASpeedLimitHoldsUntilItIsLifted(t *testing.T) {
	s := begin(t, nodes.Full).locate()
	rig.Say(s.Alone, topics.Goal, goal)
	s.plan(goal.ID)
	along, top := geom.Pose{Yaw: math.Atan2(1.5, 2)}, s.Settings.Robot.MaxSpeed
	rig.Say(s.Alone, topics.SpeedLimit, msgs.SpeedLimit{Percentage: true, SpeedLimit: 40})
	require.InDelta(t, 0.4*top, s.at(along).Set.Trajectories[0].Command.Speed, 1e-6)
	rig.Say(s.Alone, topics.SpeedLimit, msgs.SpeedLimit{})
	require.Greater(t, s.at(along).Set.Trajectories[0].Command.Speed, 0.8*top)
}

func TestThePapersMethodsGetBearingsAndArrive(t *testing.T) {
	for method, bearing := range map[nodes.Method]float64{nodes.MNN: 0, nodes.FDES: math.Atan2(1.5, 2)} {
		s := begin(t, method).locate()
		rig.Say(s.Alone, topics.Goal, goal)
		s.plan(goal.ID)
		d := s.at(geom.Pose{})
		require.InDelta(t, bearing, d.Follow.Heading, 1e-6, method)
		require.Positive(t, d.Pace)
		require.True(t, s.at(geom.Pose{X: 3.97}).Arrived, method)
		require.Zero(t, d.Pace)
	}
}
