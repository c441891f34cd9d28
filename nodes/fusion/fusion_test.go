package fusion_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes/fusion"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

var (
	start = geom.Pose{X: 2, Y: 1, Yaw: math.Pi / 2}
	// post is 0.6 m to the left of the robot's centre.
	post = sim.Circle(geom.Vec{X: 1.2, Y: 1}, 0.2)
)

func begin(t *testing.T, robot string, obstacles ...sim.Obstacle) (*rig.Alone, *msgs.Surroundings) {
	a := rig.NewAlone(t, robot)
	require.NoError(t, fusion.Start(a.Node("fusion"), &a.Settings))
	a.Embody(&sim.Scenario{Robot: rig.Robot(t, robot), Start: start, Obstacles: append(rig.Enclosure(-3, -4, 7, 6), obstacles...)})
	return a, &rig.Hear(a, topics.Surroundings).Latest
}

func TestAnObstacleIsInThePointsAndInItsSector(t *testing.T) {
	for _, robot := range []string{"turtlebot3", "nomad200"} {
		a, picture := begin(t, robot, post)
		a.Run(2)
		require.Equal(t, a.Settings.OdomFrame, picture.Header.FrameID)
		require.NotEmpty(t, picture.Points, robot)
		for _, point := range picture.Points {
			require.Less(t, picture.Pose.Local(point).Dist(geom.Vec{Y: 0.7}), 0.4, robot)
		}
		gap := a.Settings.Robot.Footprint.Distance(geom.Vec{Y: 0.6})
		require.InDelta(t, gap, picture.Sectors[msgs.SectorCount/4], 0.06, robot)
		require.True(t, math.IsInf(picture.Sectors[3*msgs.SectorCount/4], 1), robot)
		require.Equal(t, robot == "nomad200", picture.RangeOnly())
	}
}

func TestPicturesAreNumberedAndOutliveASilentLidar(t *testing.T) {
	a, picture := begin(t, "turtlebot3")
	heard := rig.Hear(a, topics.Surroundings)
	a.Run(1)
	require.Greater(t, picture.Validity[0], 0.9)
	a.AddFilter(func(_ string, c topics.Channel, _ any) bool { return c.Name != topics.Scan.Name })
	before := heard.Count
	a.Run(3)
	require.GreaterOrEqual(t, heard.Count-before, 3*14)
	require.EqualValues(t, heard.Count, picture.Tick)
	require.Zero(t, picture.Validity[0])
}

func TestThereIsNoPictureWithoutOdometry(t *testing.T) {
	a, picture := begin(t, "turtlebot3")
	a.AddFilter(func(_ string, c topics.Channel, _ any) bool {
		return c.Name != topics.Odom.Name && c.Name != topics.TF.Name
	})
	a.Run(1)
	require.Zero(t, picture.Tick)
}

func TestAWalkerIsAMoverWithItsVelocity(t *testing.T) {
	walker := sim.Circle(geom.Vec{}, 0.25)
	walker.Path, walker.Speed = []geom.Vec{{X: -1, Y: 3}, {X: 6, Y: 3}}, 1
	a, picture := begin(t, "jackal", walker)
	a.Run(3)
	require.Len(t, picture.Movers, 1)
	require.Less(t, picture.Pose.Local(picture.Movers[0].Position).Dist(geom.Vec{X: 2}), 0.15)
	require.Less(t, picture.Movers[0].Velocity.Unrotate(geom.Unit(picture.Pose.Yaw)).Dist(geom.Vec{Y: -1}), 0.2)
}

func TestTheChangesAddUpToTheWholeGrid(t *testing.T) {
	passing := post
	passing.Until = 1
	a, _ := begin(t, "turtlebot3", passing, sim.Circle(geom.Vec{X: 3, Y: 1}, 0.2))
	cells, sequence := map[uint32]geom.Vec{}, uint32(0)
	var whole []msgs.SensedCell
	bus.Subscribe(a.Node("planner"), topics.SensedCells, func(m *msgs.SensedCells) {
		require.Equal(t, sequence+1, m.Sequence)
		if sequence++; m.Whole {
			whole = slices.Clone(m.Occupied)
		}
		for _, id := range m.Cleared {
			delete(cells, id)
		}
		for _, cell := range m.Occupied {
			cells[cell.ID] = cell.Point
		}
	})
	holdsPost := func() (found bool) {
		for _, point := range cells {
			found = found || point.Dist(post.Path[0]) < 0.3
		}
		return found
	}
	a.Run(0.9)
	require.True(t, holdsPost())
	a.Run(4)
	require.False(t, holdsPost(), "it has been seen to be gone")

	whole = nil
	rig.Say(a, topics.Recheck, msgs.Recheck{})
	require.NotEmpty(t, whole)
	require.Len(t, cells, len(whole))
	rig.Say(a, topics.Recheck, msgs.Recheck{Forget: true})
	require.Empty(t, whole)
}
