package mapping

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/mapfile"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/ros/tf"
	"modnav/test/rig"
)

// hall is a room with a screen to drive round, for a robot whose odometry is poor.
func hall(t *testing.T, robot string) *sim.Scenario {
	s := &sim.Scenario{
		Name: "hall", Robot: rig.Robot(t, robot), TimeLimit: 60,
		Goal:      sim.Goal{Pose: geom.Pose{X: 10}, HasYaw: true, Tolerance: 0.15},
		Obstacles: append(rig.Enclosure(-2, -3, 12, 4), sim.Box(geom.Pose{X: 5, Y: -1}, 0.4, 4)),
	}
	s.Robot.OdometryDrift = 0.15
	return s
}

func TestAGoalInOdomStaysWhereItWasInTheWorld(t *testing.T) {
	r := rig.Start(t, hall(t, "jackal"))
	r.Run(0.5)
	goal := msgs.PoseStamped{Header: msgs.HeaderAt(r.Bus.Now(), "odom"), Pose: msgs.PoseOf(r.Scenario.Goal.Pose)}
	bus.Advertise(r.Bus.Node("client"), topics.GoalPose).Publish(&goal)
	r.Run(0.1)
	r.Arrive(60, r.Scenario.Goal)
	odometry, _ := r.Body.Odometry()
	assert.Greater(t, odometry.Position().Dist(r.Body.Pose().Position()), 0.4)
	assert.InDelta(t, 0.075, r.Mission.PoseError, 0.07)
}

func save(t *testing.T, r *rig.Rig, request msgs.SaveMapRequest) (saved bool) {
	reply := func(response *msgs.SaveMapResponse) { saved = response.Result }
	require.NoError(t, inproc.Call(r.Bus, "map_saver/save_map", &request, reply))
	r.Run(0.1)
	return saved
}

func TestTheMapIsPublishedAndSavedButNeverOverAFile(t *testing.T) {
	name, kept := filepath.Join(t.TempDir(), "hall"), 0
	r := rig.Start(t, hall(t, "jackal"), func(r *rig.Rig) {
		r.Config.KeepMap = func(m *grid.Map) (string, error) {
			kept++
			return mapfile.SaveNumbered(name, m)
		}
	})
	var published *grid.Map
	rig.Watch(r, topics.Map, func(m *msgs.OccupancyGrid) { published, _ = m.Map() })
	r.Reach()
	r.Run(1.5)
	require.True(t, save(t, r, msgs.SaveMapRequest{MapURL: name}))
	require.True(t, save(t, r, msgs.SaveMapRequest{MapURL: "file://" + name + "-b.yaml", ImageFormat: "png", MapMode: "trinary"}))
	for words, request := range map[string]msgs.SaveMapRequest{
		"already exists": {MapURL: name}, "map_url is empty": {}, "pgm or png": {MapURL: name + "-c", ImageFormat: "gif"},
	} {
		assert.False(t, save(t, r, request))
		assert.Contains(t, r.Log.String(), words)
	}
	r.Close()
	require.Equal(t, 1, kept)
	maps := []*grid.Map{published}
	for _, ending := range []string{".yaml", "-b.yaml", "-2.yaml"} {
		m, err := mapfile.Load(name + ending)
		require.NoError(t, err)
		maps = append(maps, m)
	}
	for _, m := range maps {
		assert.InDelta(t, 1.8, m.Clearance(geom.Vec{X: 3, Y: -1}, 5), 0.06, "to the screen")
		assert.InDelta(t, 0.95, m.Clearance(geom.Vec{X: 10, Y: 3}, 5), 0.06, "to the wall")
	}
}

func TestSonarAloneGoesByOdometryAndMakesNoMap(t *testing.T) {
	s := hall(t, "pioneer3")
	s.Goal.X = 3
	r := rig.Start(t, s)
	frames := tf.Listen(r.Bus.Node("listener"))
	rig.Watch(r, topics.Map, func(*msgs.OccupancyGrid) { t.Error("a map was published") })
	r.Reach()
	correction, _ := frames.Pose("map", "odom", tf.Latest)
	assert.Zero(t, correction)
	assert.Contains(t, r.Mission.Warning, "only its odometry")
	assert.False(t, save(t, r, msgs.SaveMapRequest{MapURL: filepath.Join(t.TempDir(), "none")}))
}

// placeOdometry stands in for someone who gives the odometry's frame a parent, from some time on.
func placeOdometry(r *rig.Rig, parent string, from float64) {
	n := r.Bus.Node("theirs")
	out := bus.Advertise(n, topics.TF)
	publish := func() {
		if n.Steady() >= from {
			out.Publish(&msgs.TFMessage{Transforms: []msgs.TransformStamped{
				{Header: msgs.HeaderAt(n.Now()+0.5, parent), ChildFrameID: "odom", Transform: msgs.TransformOf(geom.Pose{})},
			}})
		}
	}
	n.AfterWork(0, publish)
	n.Every(0.1, publish)
}

func TestTheMapperStandsBackForTheUsersOwn(t *testing.T) {
	for _, from := range []float64{0, 1} {
		r := rig.Start(t, hall(t, "jackal"), func(r *rig.Rig) { placeOdometry(r, "map", from) })
		r.Run(1.5)
		r.Bus.AddFilter(func(from string, _ topics.Channel, _ any) bool {
			assert.NotEqual(t, "mapper", from)
			return true
		})
		r.Run(1)
		assert.Contains(t, r.Log.String(), "someone else publishes the transform from map to odom")
	}
}

func TestAnOdometryFrameThatHasAParentKeepsIt(t *testing.T) {
	r := rig.Start(t, hall(t, "jackal"), func(r *rig.Rig) { placeOdometry(r, "world", 0) })
	frames := tf.Listen(r.Bus.Node("listener"))
	r.Reach()
	_, connected := frames.Pose("world", "map", tf.Latest)
	assert.True(t, connected)
}

func TestARestartEndsTheGoalAndSaysWhy(t *testing.T) {
	r := rig.Start(t, hall(t, "jackal"))
	r.Send(r.Scenario.Goal)
	r.Run(2)
	r.Bus.Kill("mapper")
	r.Restart("mapper")
	r.GiveUp(1, "the mapper has restarted")
	r.Run(2)
	r.Send(r.Scenario.Goal)
	r.Await(60, "the new goal to end", r.Ended)
	assert.Equal(t, msgs.MissionReached, r.Mission.State)
}

func TestACarriedRobotSaysThatItsPoseIsInDoubt(t *testing.T) {
	s := hall(t, "jackal")
	s.Carried = []sim.Carry{{At: 1.5, To: geom.Pose{X: 6.5, Y: -2, Yaw: 1}}}
	r := rig.Start(t, s)
	var believed geom.Pose
	rig.Watch(r, topics.AMCLPose, func(p *msgs.PoseWithCovarianceStamped) { believed = p.Pose.Pose.Planar() })
	r.Send(s.Goal)
	r.Run(2.5)
	assert.Contains(t, r.Log.String(), "as if the robot had been carried")
	assert.Greater(t, r.Mission.PoseError, 4.0)
	r.Send(sim.Goal{Pose: believed, HasYaw: true})
	r.GiveUp(20, "cannot tell whether it is at the goal")
}
