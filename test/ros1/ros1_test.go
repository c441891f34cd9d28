package ros1_test

import (
	"context"
	"fmt"
	"math"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"modnav/hardware/pioneer/emulator"
	"modnav/hardware/sim"
	"modnav/internal/mapfile"
	"modnav/internal/scenariofile"
	"modnav/pkg/geom"
)

const room = `
robot: %s
start: [0, 0, 0]
goal: [3, 0]
goal_tolerance: 0.25
time_limit: 100
obstacles:
  circles: [[1.5, %g, 0.2], [5, 0, 0.5]]
`

func (g *graph) sendGoal(namespace string, x float64) {
	g.publish(namespace+"/move_base_simple/goal", "geometry_msgs/PoseStamped",
		fmt.Sprintf("{header: {frame_id: odom}, pose: {position: {x: %g}, orientation: {w: 1}}}", x))
}

func TestOnROS1(t *testing.T) {
	g := newGraph(t)
	for _, c := range []struct {
		name string
		test func(*graph)
	}{
		{"roslaunch drives round a post", launchDrives},
		{"roslaunch explores and saves its map", launchExplores},
		{"one process drives the Pioneer emulator", pioneerDrives},
		{"cancel and SIGTERM end in zero", lastCommandIsZero},
		{"actionlib's client drives by move_base", moveBaseAnswers},
		{"the live page listens only while it is open", pageListens},
		{"mistakes are named", mistakesAreNamed},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(g.under(t)) })
	}
}

func launchDrives(g *graph) {
	scenario, trace := g.write("post.yaml", fmt.Sprintf(room, "jackal", 0.1)), g.path("trace.csv")
	parameters := g.write("parameters.yaml", "max_speed: 0.6\nscan_topics: [scan]\ntrace: "+trace+"\n")
	g.environment = append(slices.Clone(g.environment), "ROS_NAMESPACE=launched")
	launch := g.start("roslaunch", "modnav", "ros1.launch", "scenario:="+scenario, "params_file:="+parameters)
	launch.await("ready for a goal: jackal at up to 0.6 m/s")
	diagnostics := g.start("rostopic", "echo", "/diagnostics").await("ready to drive")
	log := g.start("rostopic", "echo", "/rosout_agg")
	plan := g.start("rostopic", "echo", "-n1", "/launched/plan")
	markers := g.start("rostopic", "echo", "-n1", "/launched/view/sectors")
	g.start("rostopic", "echo", "-n1", "/tf_static").await("lidar_0") // latched long before
	g.sendGoal("/launched", 3)
	diagnostics.await("reached the goal")
	log.await("mission: reached the goal")
	plan.await(`frame_id: "map"`)
	markers.await(`ns: "nearest"`)

	rows, err := os.ReadFile(trace)
	g.must(err)
	lines := strings.Fields(string(rows))
	var seconds, x, y float64
	_, err = fmt.Sscanf(lines[len(lines)-2], "%g,%g,%g", &seconds, &x, &y) // the last may be half written
	if g.must(err); math.Hypot(x-3, y) > 0.25 || strings.Contains(launch.output(), "touched") {
		g.Errorf("the robot is truly at (%g, %g)", x, y)
	}
	g.start("rosnode", "info", "/launched/modnav_driver").await("direction: outbound")
	g.start("rosnode", "kill", "/launched/modnav")
	launch.expectStatus(0)
	left := g.start("rosnode", "list")
	if left.expectStatus(0); strings.Contains(left.output(), "modnav") {
		g.Errorf("the graph still holds %s", left.output())
	}
}

func launchExplores(g *graph) {
	scenario := g.write("posts.yaml", fmt.Sprintf(room, "jackal", 1.5))
	explored, last := g.path("explored.yaml"), g.path("last.yaml")
	g.environment = append(slices.Clone(g.environment), "ROS_NAMESPACE=exploring")
	launch := g.start("roslaunch", "modnav", "ros1.launch", "scenario:="+scenario,
		"explore:="+explored, "explore_radius:=2", "save_map:="+last)
	launch.await("explored the floor, and came back")
	g.must(launch.command.Process.Signal(syscall.SIGINT))
	launch.expectStatus(0)
	for _, path := range []string{explored, last} {
		_, err := mapfile.Load(path)
		g.must(err)
	}
}

func pioneerDrives(g *graph) {
	scenario, err := scenariofile.Load(g.write("open.yaml", fmt.Sprintf(room, "pioneer3", 1.5)), nil)
	g.must(err)
	scenario.Robot.OdometryDrift = 0
	robot := emulator.New(sim.NewBody(scenario, 1), "p3dx-sh")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.must(err)
	ctx, switchOff := context.WithCancel(context.Background())
	g.Cleanup(func() { switchOff(); g.must(listener.Close()) })
	go robot.Run(ctx)
	go robot.Accept(listener)

	stack := g.modnav("all", "__ns:=pioneer", "_robot:=pioneer3", "_port:="+listener.Addr().String()).await("16 sonars")
	g.start("rostopic", "echo", "/pioneer/ranges").await("sonar_15")
	g.sendGoal("/pioneer", 2)
	stack.await("reached the goal")
	robot.With(func(r *emulator.Robot) {
		if at := r.Body.Pose(); at.Position().Dist(geom.Vec{X: 2}) > 0.25 || r.Touched {
			g.Errorf("the robot is truly at %v, touched %t", at, r.Touched)
		}
	})
}

func lastCommandIsZero(g *graph) {
	scenario := "_scenario:=" + g.write("wide.yaml", fmt.Sprintf(room, "turtlebot3", 1.5))
	g.modnav("sim", "__ns:=stop", scenario, "cmd_vel:=wheels")
	stack := g.modnav("all", "__ns:=stop", scenario, "cmd_vel:=wheels").await("ready for a goal")
	g.start("rostopic", "echo", "/diagnostics").await("ready to drive")
	commands := g.start("rostopic", "echo", "-p", "/stop/wheels")
	const zero = ",0.0,0.0,0.0,0.0,0.0,0.0\n"
	moving := func() bool {
		return strings.Count(commands.output(), "\n") > 1 && !strings.HasSuffix(commands.output(), zero)
	}
	stopped := func() bool { return strings.HasSuffix(commands.output(), zero) }

	g.sendGoal("/stop", -50)
	g.eventually("motion", moving)
	g.publish("/stop/cancel_goal", "std_msgs/Empty", "{}")
	stack.await("the goal was cancelled")
	g.eventually("a zero after the cancel", stopped)

	g.sendGoal("/stop", -60)
	g.eventually("motion", moving)
	g.must(stack.command.Process.Signal(syscall.SIGTERM))
	stack.expectStatus(0)
	g.eventually("a last command of zero", stopped)
}

func moveBaseAnswers(g *graph) {
	scenario := "_scenario:=" + g.write("clear.yaml", fmt.Sprintf(room, "jackal", 1.5))
	g.modnav("sim", "__ns:=action", scenario)
	g.modnav("all", "__ns:=action", scenario).await("ready for a goal")
	client := g.start("/usr/bin/python3", "move_base_client.py", "__ns:=action") // Debian's, which has ROS 1
	client.await("cancelled: 2 the goal was cancelled").await("near: 3").await("nonsense: 4 the goal holds NaN").expectStatus(0)
}

func mistakesAreNamed(g *graph) {
	g.modnav("all", "_robot:=jackal", "_max_sped:=1").await("did you mean max_speed?").expectStatus(2)
	g.modnav("all", "_robot:=jackal", "_max_speed:=fast").await("is not a number").expectStatus(2)

	g.publish("/mistaken/scan", "sensor_msgs/Range", "{}")
	first := g.modnav("all", "__ns:=mistaken", "_robot:=jackal")
	first.await("nothing subscribes to cmd_vel").await("cannot read /mistaken/scan").await("sensor_msgs/Range")
	g.modnav("all", "__ns:=mistaken", "_robot:=jackal")
	first.await("new node registered with same name").expectStatus(0)
}
