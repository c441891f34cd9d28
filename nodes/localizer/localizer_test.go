package localizer_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes/localizer"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/test/rig"
)

// room is 6 m by 4 m. With no cupboard, it looks the same turned half round.
func room(cupboard bool) *grid.Map {
	return rig.FloorPlan(6, 4, geom.Pose{}, func(x, y float64) bool {
		return rig.Within(x, 0.2, 5.8) && rig.Within(y, 0.2, 3.8) && (!cupboard || x > 1.6 || y < 2.6)
	})
}

var start = geom.Pose{X: 2, Y: 1.2, Yaw: 0.4}

// begin gives the robot an odometry whose frame is far from the map's.
func begin(t *testing.T, robot string, saved *grid.Map) *rig.Alone {
	a := rig.NewAlone(t, robot)
	_, err := localizer.Start(a.Node("localizer"), &a.Settings, saved, nil)
	require.NoError(t, err)
	a.Embody(&sim.Scenario{Robot: rig.Robot(t, robot), Map: saved, Start: start, StartError: geom.Pose{X: 20, Yaw: 2}})
	return a
}

func tell(a *rig.Alone, frame string, pose geom.Pose) {
	rig.Say(a, topics.InitialPose, msgs.PoseWithCovarianceStamped{
		Header: msgs.HeaderAt(a.Now(), frame), Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(pose)},
	})
}

func requireLocated(t *testing.T, a *rig.Alone, within float64) {
	t.Helper()
	pose, located := a.OnMap()
	require.True(t, located)
	require.Less(t, pose.Position().Dist(a.Body.Pose().Position()), within)
	require.Less(t, math.Abs(geom.Wrap(pose.Yaw-a.Body.Pose().Yaw)), within)
}

func TestTheMapIsServedToALateListener(t *testing.T) {
	saved := room(true)
	a := begin(t, "pioneer3", saved)
	a.Run(0.1)
	heard := rig.Hear(a, topics.Map)
	a.Run(0)
	served, err := heard.Latest.Map()
	require.NoError(t, err)
	require.Equal(t, saved.Cells, served.Cells)
	require.Equal(t, "map", heard.Latest.Header.FrameID)
}

func TestALidarFindsTheRobotAndFollowsIt(t *testing.T) {
	a := begin(t, "turtlebot3", room(true))
	status, pose := rig.Hear(a, topics.LocalizerStatus), rig.Hear(a, topics.AMCLPose)
	a.Run(1)
	requireLocated(t, a, 0.05)
	a.Drive(geom.Velocity{Speed: 0.2, TurnRate: 0.1}, 4)
	requireLocated(t, a, 0.05)
	require.False(t, status.Latest.Lost)
	require.Less(t, pose.Latest.Pose.Pose.Planar().Position().Dist(a.Body.Pose().Position()), 0.15)
}

func TestTwoPlacesThatLookAlikeAreLostUntilAPoseIsGiven(t *testing.T) {
	a := begin(t, "turtlebot3", room(false))
	status := rig.Hear(a, topics.LocalizerStatus)
	a.Run(1)
	require.True(t, status.Latest.Lost)
	require.Contains(t, status.Latest.Reason, "more than one place")
	tell(a, "map", geom.Pose{X: 2.1, Y: 1.1, Yaw: 0.45})
	a.Run(2)
	require.False(t, status.Latest.Lost)
	requireLocated(t, a, 0.05)
}

func TestSonarWaitsForASoundPose(t *testing.T) {
	a := begin(t, "pioneer3", room(true))
	tell(a, "odom", start)
	tell(a, "map", geom.Pose{X: 50})
	tell(a, "map", geom.Pose{X: math.NaN()})
	a.Run(2)
	_, located := a.OnMap()
	require.False(t, located)
	require.Contains(t, a.Log.String(), "off the map")
	tell(a, "map", start)
	a.Drive(geom.Velocity{Speed: 0.3}, 3)
	requireLocated(t, a, 0.15)
}

func TestTheMapNeedsAFrameOfItsOwn(t *testing.T) {
	a := rig.NewAlone(t, "jackal")
	a.Settings.MapFrame = a.Settings.OdomFrame
	_, err := localizer.Start(a.Node("localizer"), &a.Settings, room(true), nil)
	require.ErrorContains(t, err, "must differ")
}
