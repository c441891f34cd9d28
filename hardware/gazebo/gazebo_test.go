package gazebo

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/robot"
)

// element is any XML.
type element struct {
	XMLName  xml.Name
	Topic    string    `xml:"topic,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func (e element) all(name string) (found []element) {
	if e.XMLName.Local == name {
		found = append(found, e)
	}
	for _, child := range e.Children {
		found = append(found, child.all(name)...)
	}
	return found
}

func (e element) texts(names ...string) (texts []string) {
	for _, name := range names {
		for _, found := range e.all(name) {
			texts = append(texts, found.Text)
		}
	}
	return texts
}

func builtIn(t *testing.T, name string) robots.Spec {
	t.Helper()
	r, err := robotfile.BuiltIn(name)
	require.NoError(t, err)
	return r
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return data
}

func write(t *testing.T, s *sim.Scenario, wheels int) (dir string, world element) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "new folder")
	require.NoError(t, Write(dir, s, Options{RealTimeFactor: 1, Wheels: wheels}))
	require.NoError(t, xml.Unmarshal(read(t, dir, RobotFile), &element{}))
	require.NoError(t, xml.Unmarshal(read(t, dir, WorldFile), &world))
	return dir, world
}

// feetIn returns the foot of every upright face in a mesh file.
func feetIn(t *testing.T, dir, name string) (feet [][2]geom.Vec) {
	t.Helper()
	data := read(t, dir, name)
	triangles := make(mesh, binary.LittleEndian.Uint32(data[80:]))
	require.Len(t, data, 84+50*len(triangles))
	require.NoError(t, binary.Read(bytes.NewReader(data[84:]), binary.LittleEndian, triangles))
	for _, f := range triangles {
		if c := f.Corners; c[0][2] == c[1][2] && c[2][2] > c[0][2] {
			a, b := geom.Vec{X: float64(c[0][0]), Y: float64(c[0][1])}, geom.Vec{X: float64(c[1][0]), Y: float64(c[1][1])}
			// A sensor sees only the front of a face.
			require.Negative(t, b.Sub(a).Cross(geom.Vec{X: float64(f.Normal[0]), Y: float64(f.Normal[1])}))
			feet = append(feet, [2]geom.Vec{a, b})
		}
	}
	return feet
}

func TestMeshesStandWhereTheSimulatorsObstaclesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	s := &sim.Scenario{Robot: builtIn(t, "jackal"), Map: grid.New(60, 40, 0.25, geom.Pose{X: -3, Y: -9, Yaw: 0.4})}
	for i := range s.Map.Cells {
		if random.Float64() < 0.15 || i/60 > 34 {
			s.Map.Cells[i] = []grid.Occupancy{grid.Occupied, grid.Unknown, 40}[i%3]
		}
	}
	s.Obstacles = []sim.Obstacle{
		sim.Circle(geom.Vec{X: -6, Y: 6}, 0.075), sim.Circle(geom.Vec{X: 12, Y: 12}, 3), sim.Box(geom.Pose{X: -8, Y: -4, Yaw: 1}, 9, 0.1),
	}
	dir, world := write(t, s, 0)
	var feet [][2]geom.Vec
	require.Greater(t, len(world.all("model")[0].all("collision")), 3, "the tiles are split")
	for _, uri := range world.all("model")[0].texts("uri") {
		feet = append(feet, feetIn(t, dir, uri)...)
	}
	truth, tried := sim.NewWorld(s), 0
	for range 1500 {
		s.Start = geom.Pose{X: 28*random.Float64() - 12, Y: 28*random.Float64() - 12}
		if !s.StartIsClear() {
			continue
		}
		p, got := s.Start.Position(), math.Inf(1)
		for _, foot := range feet {
			got = min(got, p.Dist(p.NearestOnSegment(foot[0], foot[1])))
		}
		want := truth.Clearance(geom.Disc(0), s.Start, 0, 100)
		require.LessOrEqual(t, got, want+1e-5, "at %v the world has more room than the scenario", p)
		require.GreaterOrEqual(t, got, want-roundness-1e-5, "at %v", p)
		tried++
	}
	assert.Greater(t, tried, 1000)
}

func TestTheHullIsTheFootprint(t *testing.T) {
	for _, name := range robotfile.PlainNames() {
		r := builtIn(t, name)
		if r.Drive() != robot.Differential {
			err := Write(t.TempDir(), &sim.Scenario{Robot: r}, Options{RealTimeFactor: 1})
			require.ErrorContains(t, err, "has only a differential drive, and "+name+" has")
			continue
		}
		dir, _ := write(t, &sim.Scenario{Robot: r}, 0)
		feet := feetIn(t, dir, "meshes/hull.stl")
		require.GreaterOrEqual(t, len(feet), 4)
		for _, foot := range feet {
			assert.InDelta(t, roundness/2, r.Footprint.Distance(foot[0]), roundness/2+1e-6, name)
			assert.InDelta(t, 0, r.Footprint.Distance(foot[0].Lerp(foot[1], 0.5)), 1e-6, name)
		}
	}
}

func TestWheelsFollowTheFootprintUnlessChosen(t *testing.T) {
	for _, c := range []struct {
		robot       string
		asked, want int
	}{{"jackal", 0, 4}, {"pioneer3", 0, 2}, {"nomad200", 0, 2}, {"jackal", 2, 2}, {"pioneer3", 4, 4}} {
		_, world := write(t, &sim.Scenario{Robot: builtIn(t, c.robot)}, c.asked)
		assert.Len(t, world.all("joint"), c.want, "%+v", c)
		assert.Len(t, world.all("left_joint"), c.want/2, "%+v", c)
	}
}

func TestTheJackalHasClearpathsDimensions(t *testing.T) {
	m := newModel(new(builtIn(t, "jackal")), 0)
	assert.InDelta(t, 0.098, m.WheelRadius, 1e-9)
	assert.InDelta(t, 0, m.Wheels[0].Dist(geom.Vec{X: 0.131, Y: 0.187795}), 1e-9)
	assert.InDelta(t, 1.5*0.37559, m.Separation, 0.01)
}

func TestNoSensorIsBlindBeyondTheBody(t *testing.T) {
	for _, name := range robotfile.PlainNames() {
		r := builtIn(t, name)
		for _, s := range sensorsOf(&r) {
			assert.LessOrEqual(t, r.Footprint.Distance(s.Pose.Position())+s.MinRange, nearestRange+0.001, "%s %s", name, s.Frame)
			assert.Less(t, s.MinRange, s.MaxRange)
		}
	}
	assert.Equal(t, 0.1, sensorsOf(new(builtIn(t, "jackal")))[0].MinRange)
}

func TestOnlySonarSeesGlass(t *testing.T) {
	pane := sim.Box(geom.Pose{X: 2}, 0.1, 1)
	pane.Glass = true
	s := &sim.Scenario{Robot: builtIn(t, "nomad200"), Obstacles: []sim.Obstacle{pane, sim.Circle(geom.Vec{X: 3}, 0.1)}}
	s.Robot.Lidars = builtIn(t, "jackal").Lidars
	w := newWorld(s, Options{})
	require.Len(t, w.Tiles, 2)
	for _, sensor := range w.Model.Sensors {
		assert.Equal(t, sensor.Frame[:5] == robots.Sonar, sensor.Sees&w.Tiles[0].Visibility() != 0, sensor.Frame)
		assert.NotZero(t, sensor.Sees&w.Tiles[1].Visibility(), sensor.Frame)
		assert.Zero(t, sensor.Sees&unseen, sensor.Frame)
	}
}

// The keys and the pairs of types are those of ros_gz_bridge's bridge_config.cpp and mappings.py, on Jazzy.
func TestTheBridgeCarriesEveryTopicOfTheWorld(t *testing.T) {
	s := &sim.Scenario{Robot: builtIn(t, "pioneer3"), Obstacles: []sim.Obstacle{{Shape: geom.Disc(0.2), Path: []geom.Vec{{X: 2}, {X: 3}}, Speed: 1}}}
	s.Robot.Lidars = builtIn(t, "jackal").Lidars
	dir, world := write(t, s, 0)
	var entries []struct {
		ROSName     string `yaml:"ros_topic_name"`
		GazeboName  string `yaml:"gz_topic_name"`
		ROSType     string `yaml:"ros_type_name"`
		GazeboType  string `yaml:"gz_type_name"`
		Direction   string `yaml:"direction"`
		Publishers  int    `yaml:"publisher_queue"`
		Subscribers int    `yaml:"subscriber_queue"`
	}
	decoder := yaml.NewDecoder(bytes.NewReader(read(t, dir, BridgeFile)))
	decoder.KnownFields(true)
	require.NoError(t, decoder.Decode(&entries))
	var lines []string
	carried := []string{world.all("input")[0].Topic} // which stays in Gazebo
	for _, e := range entries {
		lines, carried = append(lines, fmt.Sprint(e.ROSName, " ", e.ROSType, " ", e.GazeboType, " ", e.Direction)), append(carried, e.GazeboName)
	}
	assert.ElementsMatch(t, []string{
		"cmd_vel geometry_msgs/msg/Twist gz.msgs.Twist ROS_TO_GZ",
		"/clock rosgraph_msgs/msg/Clock gz.msgs.Clock GZ_TO_ROS",
		"odom nav_msgs/msg/Odometry gz.msgs.Odometry GZ_TO_ROS",
		"/tf tf2_msgs/msg/TFMessage gz.msgs.Pose_V GZ_TO_ROS",
		"scan sensor_msgs/msg/LaserScan gz.msgs.LaserScan GZ_TO_ROS",
		"ranger_scans sensor_msgs/msg/LaserScan gz.msgs.LaserScan GZ_TO_ROS",
		"gazebo/truth nav_msgs/msg/Odometry gz.msgs.Odometry GZ_TO_ROS",
		"gazebo/touched std_msgs/msg/Empty gz.msgs.Empty GZ_TO_ROS",
		"gazebo/movers nav_msgs/msg/Odometry gz.msgs.Odometry GZ_TO_ROS",
		"gazebo/mover_0/cmd_vel geometry_msgs/msg/Twist gz.msgs.Twist ROS_TO_GZ",
	}, lines)
	inWorld := append(world.texts("topic", "odom_topic", "tf_topic"), world.all("output")[0].Topic, "/clock")
	slices.Sort(inWorld)
	assert.ElementsMatch(t, slices.Compact(inWorld), carried)
}

func TestBadOptionsWriteNothing(t *testing.T) {
	for _, o := range []Options{{}, {RealTimeFactor: math.NaN()}, {RealTimeFactor: math.Inf(1)}, {RealTimeFactor: 1, Wheels: 3}} {
		dir := filepath.Join(t.TempDir(), "world")
		require.Error(t, Write(dir, &sim.Scenario{Robot: builtIn(t, "jackal")}, o), "%+v", o)
		assert.NoDirExists(t, dir)
	}
}
