package rosnode

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/stretchr/testify/require"

	"modnav/internal/paramfile"
	"modnav/internal/stack"
	"modnav/internal/testkit"
)

// setUp starts some nodes on a file named p.yaml, and returns their log and their parameters, one a line.
func setUp(t *testing.T, names, file string, arguments ...string) (string, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("p.yaml", []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	overrides, _, err := paramfile.Read(append([]string{"--params-file", "p.yaml"}, arguments...))
	graph, p := &offline{overrides: overrides, namespace: "/lab"}, &process{}
	if err == nil {
		err = p.startROS2(graph, strings.Fields(names), overrides)
	}
	for _, n := range p.nodes {
		for _, parameter := range n.Parameters() {
			graph.log = append(graph.log, fmt.Sprintf("%s %s=%v", n.Name(), parameter.Name, reflect.ValueOf(parameter.Value).Elem()))
		}
	}
	return strings.Join(graph.log, "\n") + "\n", err
}

func expect(t *testing.T, text string, err error, phrases ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

const clean = `/**:
  ros__parameters:
    robot: jackal
    max_speed: 0.5
    use_sim_time: true
    footprint: [[0.3, 0], [-0.2, 0.2], [-0.2, -0.2]]
    scan_topics: []
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, err := setUp(t, "driver", clean)
	expect(t, want, err, "max_speed=0.5\n", "footprint=[0.3 0 -0.2 0.2 -0.2 -0.2]\n", "scan_topics=[]\n", "use_sim_time=true")
	for name, file := range map[string]string{
		"from Windows":          "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"with comments":         "# café\n---\n" + strings.ReplaceAll(clean, "\n", "  # why\n"),
		"with quotes":           strings.NewReplacer("0.5", `"0.5"`, "true", "'Yes'", "[[", `"[[`, "]]", `]]"`).Replace(clean),
		"for the node":          strings.Replace(clean, "/**", "driver", 1),
		"for its full name":     strings.Replace(clean, "/**", "/lab/driver", 1),
		"under its namespace":   "/lab:\n " + strings.ReplaceAll(strings.Replace(clean, "/**", "driver", 1), "\n", "\n "),
		"beside other programs": clean + "    use_scan_matching: true\n/other/driver: {ros__parameters: {max_speed: 2}}\nempty:\n",
	} {
		if got, err := setUp(t, "driver", file); err != nil || got != want {
			t.Errorf("a file %s gave %v:\n%s", name, err, got)
		}
	}
}

func TestTheLastValueWins(t *testing.T) {
	got, err := setUp(t, "driver mission", clean+"driver: {ros__parameters: {max_speed: 0.1, max_turn_rate: 1}}",
		"-p", "max_speed:=0.3", "-p", "mission:range_topics:=[a, b]", "--param", "odom_topic:=odom #2")
	expect(t, got, err, "driver max_speed=0.3", "driver max_turn_rate=1\n", "mission max_turn_rate=3",
		"mission range_topics=[a b]", "driver range_topics=[ranges]", "odom_topic=odom #2")
}

func settingsOf(t *testing.T, arguments string) *stack.Config {
	overrides, _, err := paramfile.Read(strings.Fields(arguments))
	require.NoError(t, err)
	p := &process{}
	require.NoError(t, p.connect(&offline{overrides: overrides}, []string{"driver"}))
	b := &binder{node: p.nodes[0]}
	b.inherited, b.err = inherit(overrides, "/driver")
	c := b.settings()
	require.NoError(t, b.err)
	return c
}

func TestTheBasesHabitsAreParameters(t *testing.T) {
	r := settingsOf(t, "-p robot:=jackal -p motor_lag:=0.2 -p dead_band:=[0.05,0.1] -p odometry_drift:=0.07").Robot
	require.Equal(t, []float64{0.2, 0.05, 0.1, 0.07}, []float64{r.MotorLag, r.DeadBand.Speed, r.DeadBand.TurnRate, r.OdometryDrift})
}

func TestTheTraceAndTheRecordingMayNotBeOneFile(t *testing.T) {
	_, err := setUp(t, "recorder sim", "/**: {ros__parameters: {scenario: demo, trace: run, record: ./run}}")
	require.ErrorContains(t, err, "record and trace would both write run")
}

func TestMistakesAreNamedWithTheirPlace(t *testing.T) {
	for _, c := range []struct{ old, mistake, want string }{
		{"max_speed", "max_sped", "p.yaml:4: there is no parameter max_sped; did you mean max_speed?"},
		{"0.5", "0,5", `p.yaml:4: parameter max_speed: "0,5" is not a number`},
		{"0.5", "-1", "parameter max_speed must be from"},
		{"0.5", "", "p.yaml:4: /**.ros__parameters.max_speed has no value"},
		{"true", "maybe", "p.yaml:5: parameter use_sim_time"},
		{"ros__", "ros_", "two underscores"},
		{"  ros__parameters:\n", "", "p.yaml:2: /**.robot is outside any ros__parameters"},
		{"    max_speed", "\tmax_speed", "not valid YAML"},
		{"[]\n", "[]\n    max_speed: 1\n", "twice"},
		{"[]\n", "[]\nmodnav: {ros__parameters: {max_speed: 0.1}}", "p.yaml:8: max_speed is set for a node named modnav"},
		{"[]\n", "[]\ndrivr: {ros__parameters: {max_speed: 0.1}}", "did you mean driver"},
		{"[]\n", "[]\n    radius: 0.3", "keep one"},
		{"[]\n", "[]\n    localization: builtin", "needs a saved map"},
		{"[]\n", "[]\n    localization: slam\n    map: lab.yaml", "the map cannot be used"},
		{"[]\n", "[]\n    dead_band: 0.1", "p.yaml:8: parameter dead_band: [0.1] is not [speed, turn rate]"},
		{"[]\n", "[]\n    motor_lag: -1", "parameter motor_lag must be from"},
		{"[]\n", "[]\n    cmd_vel_topic: ''", "a topic needs a name"},
		{"[]", "&loop [*loop]", "p.yaml:7"},
	} {
		if _, err := setUp(t, "driver", strings.Replace(clean, c.old, c.mistake, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: got %v, want %q", c.mistake, c.old, err, c.want)
		}
	}
}

const nav2Robot = `
amcl:
  ros__parameters: {scan_topic: front/scan, set_initial_pose: true, initial_pose: {x: 1, yaw: 0.5}}
bt_navigator:
  ros__parameters: {robot_base_frame: chassis, odom_topic: /odom}
controller_server:
  ros__parameters:
    general_goal_checker: {xy_goal_tolerance: 0.1}
    FollowPath: {vx_max: 0.4, critics: [A, B]}
local_costmap:
  local_costmap:
    ros__parameters: {robot_radius: 0.3, footprint: "[[0.4, 0], [-0.2, 0.2], [-0.2, -0.2]]"}
velocity_smoother:
  ros__parameters:
    max_velocity: [0.5, 0.0, 2.0]
    min_velocity: [-0.1, 0.0, -2.0]
    max_accel: [2.5, 0.0, 3.0]
    max_decel: [-1.5, 0.0, -3.0]
`

func TestANav2FileDescribesARobot(t *testing.T) {
	got, err := setUp(t, "mission localizer", nav2Robot)
	expect(t, got, err, "footprint=[0.4 0 -0.2 0.2 -0.2 -0.2]", "max_speed=0.4\n", "max_reverse_speed=0.1\n", "max_acceleration=1.5\n",
		"base_frame=chassis", "odom_topic=odom\n", "scan_topics=[front/scan]", "goal_tolerance=0.1\n", "initial_pose=[1 0 0.5]",
		"max_speed 0.4 (controller_server.FollowPath.vx_max)", "(local_costmap.footprint)")
}

func TestANav2FileOnlyLowersARobotsLimits(t *testing.T) {
	got, err := setUp(t, "mission", nav2Robot, "-p", "robot:=turtlebot3", "-p", "base_frame:=base_link")
	expect(t, got, err, "radius=0.22", "max_speed=0.26", "max_reverse_speed=0.1\n", "base_frame=base_link", "(velocity_smoother.min_velocity)")
	for _, unused := range []string{"vx_max", "robot_base_frame", "local_costmap"} {
		if strings.Contains(got, unused) {
			t.Errorf("the log claims to have used %s:\n%s", unused, got)
		}
	}
}

func TestOnlyASimulatedRobotNeedsSensorsInItsFile(t *testing.T) {
	blind := testkit.Write(t, t.TempDir(), "blind.yaml",
		"{radius: 0.2, max_speed: 1, max_reverse_speed: 0, max_turn_rate: 1, max_acceleration: 1, max_turn_acceleration: 1}")
	file := "/**: {ros__parameters: {robot: " + blind + "}}"
	for _, name := range []string{"sim", "gazebo"} {
		if _, err := setUp(t, name, file, "-p", "scenario:=demo"); err == nil || !strings.Contains(err.Error(), "add `lidars` or `rangers`") {
			t.Errorf("%s gave %v", name, err)
		}
	}
	text, err := setUp(t, "driver", file)
	expect(t, text, err, "max_speed=1\n")
}

func TestOnlyTheLocalizerKeepsAScenariosMap(t *testing.T) {
	overrides, _, err := paramfile.Read([]string{"-p", "scenario:=" + mappedScenario(t)})
	require.NoError(t, err)
	for _, name := range stack.Names {
		p := &process{}
		require.NoError(t, p.startROS2(&offline{overrides: overrides}, []string{name}, overrides))
		saved := weak.Make(slices.Collect(maps.Values(p.scenarios))[0].Map)
		p.scenarios = nil
		runtime.GC()
		require.Equal(t, name == "localizer", saved.Value() != nil, name)
		runtime.KeepAlive(p)
	}
}

func mappedScenario(t *testing.T) string {
	dir := t.TempDir()
	testkit.Write(t, dir, "room.pgm", "P5 40 40 255\n"+strings.Repeat("\xfe", 40*40))
	testkit.Write(t, dir, "room.yaml", "{image: room.pgm, resolution: 0.1, origin: [0, 0, 0]}")
	return testkit.Write(t, dir, "cross.yaml", "{robot: turtlebot3, map: room.yaml, start: [1, 1, 0], goal: [3, 3], goal_tolerance: 0.3, time_limit: 9}")
}

func TestParametersAreShownForOneNamespace(t *testing.T) {
	const text = `/one/**: {ros__parameters: {base_frame: chassis}}
/two/**: {ros__parameters: {base_frame: other}}
amcl: {ros__parameters: {scan_topic: lidar/scan}}
slam_toolbox: {ros__parameters: {resolution: 0.1}}`
	file := testkit.Write(t, t.TempDir(), "p.yaml", text)
	show := func(node string, arguments ...string) (string, error) {
		values, err := Parameters(node, append(arguments, "--params-file", file))
		shown, _ := json.Marshal(values)
		return string(shown), err
	}
	ours, err := show("one/driver", "-p", "robot:=jackal")
	expect(t, ours, err, `"base_frame":"chassis"`, `"scan_topics":["lidar/scan"]`, `"odom_frame":"odom"`, `"max_speed":2,`)
	usual, err := show("driver", "-p", "robot:=turtlebot3")
	expect(t, usual, err, `"height":2,`)
	low, err := show("driver", "-p", "robot:=turtlebot3", "-p", "height:=0.3")
	expect(t, low, err, `"height":0.3,`)
	theirs, err := show("/two/slam_toolbox")
	expect(t, theirs, err, `{"base_frame":"other","resolution":"0.1"}`)
	if _, err := show("driver"); err == nil || !strings.Contains(err.Error(), "robot is not set") {
		t.Errorf("with no robot, got %v", err)
	}
}

func TestOnlyTheSensorTopicsThatWereListedAreRequired(t *testing.T) {
	file := testkit.Write(t, t.TempDir(), "p.yaml", nav2Robot)
	for arguments, want := range map[string][]string{
		"":                     nil,
		"-p scan_topics:=[]":   nil,
		"-p scan_topics:=scan": {"scan"},
		"-p range_topics:=[left,right] --params-file " + file: {"front/scan", "left", "right"},
	} {
		require.Equal(t, want, settingsOf(t, "-p robot:=jackal "+arguments).Required, arguments)
	}
}

func TestNoNodeTakesAnothersParameterForASlip(t *testing.T) {
	const file = "/**: {ros__parameters: {scenario: demo, record: run.mcap}}"
	all, err := setUp(t, strings.Join(stack.Names, " ")+" recorder sim", file)
	require.NoError(t, err)
	names := map[string][]string{}
	for _, found := range regexp.MustCompile(`(?m)^(\w+) ([\w.]+)=`).FindAllStringSubmatch(all, -1) {
		names[found[1]] = append(names[found[1]], found[2])
	}
	require.Contains(t, names["driver"], "cmd_vel_type")
	for _, name := range slices.Concat(slices.Collect(maps.Values(names))...) {
		for _, node := range stack.Names {
			require.True(t, slices.Contains(names[node], name) || slipFor(name, names[node]) == "", "%s, in %s", name, node)
		}
	}
}
