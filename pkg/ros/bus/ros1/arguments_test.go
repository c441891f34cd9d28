package ros1

import (
	"reflect"
	"strings"
	"testing"

	"modnav/msgs"
)

func TestNamesResolveAsOnROS1(t *testing.T) {
	t.Setenv("ROS_NAMESPACE", "robot2")
	t.Setenv("ROS_MASTER_URI", "")
	id, err := identify("modnav", []string{
		"scan:=/front/scan", "/robot2/odom:=pose", "/tf:=tf", "map:=~map", "__name:=nav", "__log:=/tmp/x.log", "__hostname:=localhost",
		"_robot:=my robot.yaml", "_scan_topics:=[a, b]",
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"scan": "/front/scan", "odom": "/robot2/pose", "/tf": "/robot2/tf", "/tf_static": "/tf_static", "map": "/robot2/nav/map",
		"goal_pose": "/robot2/move_base_simple/goal", "goal": "/robot2/mission_goal", "view/roadmap": "/robot2/view/roadmap",
	} {
		if got := id.resolve(name); got != want {
			t.Errorf("%s resolves to %s, want %s", name, got, want)
		}
	}
	if want := map[string]any{"robot": "my robot.yaml", "scan_topics": []any{"a", "b"}}; !reflect.DeepEqual(id.parameters, want) {
		t.Errorf("the parameters are %v", id.parameters)
	}
	if id.listenAddress() != "127.0.0.1:0" {
		t.Errorf("a node on localhost listens on %s", id.listenAddress())
	}
}

func TestBadArgumentsAreExplained(t *testing.T) {
	for argument, words := range map[string]string{
		"robot:=lab.yaml":     "_NAME:=VALUE",
		"scan:=":              "no remapping",
		"__name:=my-node":     "no name for a node",
		"__master:=localhost": "should look like",
	} {
		if _, err := identify("modnav", []string{argument}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s gives %v, want %q", argument, err, words)
		}
	}
}

// The sums are those of Debian's message packages. A peer hangs up on any other.
func TestChecksumsAreThoseOfROS1(t *testing.T) {
	for _, c := range []struct {
		message any
		sum     string
	}{
		{msgs.Twist{}, "9f195f881246fdfa2798d1d3eebca84a"},
		{msgs.TwistStamped{}, "98d34b0043a2093cf9d9345ab6eef12e"},
		{msgs.PoseStamped{}, "d3812c3cbc69362b77dc0b19b345f8f5"},
		{msgs.PoseWithCovarianceStamped{}, "953b798c0f514ff060a53a3498ce6246"},
		{msgs.PolygonStamped{}, "c6be8f7dc3bee7fe9e8d296070f53340"},
		{msgs.LaserScan{}, "90c7ef2dc6895d81024acba2ac42f369"},
		{msgs.Range{}, "c005c34273dc426c67a020a87bc24148"},
		{msgs.Odometry{}, "cd5e73d190d741a2f92e81eda573aca7"},
		{msgs.Path{}, "6227e2b7e9cce15051f669a5e197bbf7"},
		{msgs.OccupancyGrid{}, "3381f2d731d4076ec5c71b0759edbe4e"},
		{msgs.TFMessage{}, "94810edda583a504dfda3829e70d7eec"},
		{msgs.Clock{}, "a9c97c1d230cfc112e270351a944ee47"},
		{msgs.ROS1Log{}, "acffd30cd6b6de30f120938c17c593fb"},
		{msgs.Empty{}, "d41d8cd98f00b204e9800998ecf8427e"},
		{msgs.MarkerArray{}, "d155b9ce5188fbaf89745847fd5882d7"},
		{msgs.DiagnosticArray{}, "60810da900de1dd6ddd437c3503511da"},
	} {
		if schema, err := schemaOf(reflect.TypeOf(c.message)); err != nil || schema.MD5() != c.sum {
			t.Errorf("%T does not have the sum %s (%v)", c.message, c.sum, err)
		}
	}
}
