package display_test

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"modnav/internal/display"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

func wrapped(b *inproc.Bus) bus.Node {
	settings := nodes.Defaults(robot.Robot{Footprint: geom.Disc(0.5)})
	return display.Wrap(b.Node("source"), &settings)
}

func explained(b *inproc.Bus) {
	settings := nodes.Defaults(robot.Robot{Footprint: geom.Disc(0.5)})
	display.Explain(b.Node("mission"), &settings)
}

// shown publishes one message and returns what appears on a view's topic.
func shown[M, V any](from topics.Topic[M], message M, on topics.Topic[V]) (view V) {
	b := inproc.New(1, nil)
	explained(b)
	bus.Subscribe(b.Node("viewer"), on, func(v *V) { bus.Copy(&view, v) })
	if out := bus.Advertise(wrapped(b), from); out.Heard() {
		out.Publish(&message)
	}
	b.Run(0)
	return view
}

func TestViewsCostNothingUnheard(t *testing.T) {
	b := inproc.New(1, nil)
	n := wrapped(b)
	pictures, picture := bus.Advertise(n, topics.Surroundings), &msgs.Surroundings{Points: make([]geom.Vec, 100)}
	if allocations := testing.AllocsPerRun(20, func() { pictures.Publish(picture); b.Run(1) }); allocations > 0 {
		t.Errorf("an unheard picture makes %v allocations", allocations)
	}
	if bus.Advertise(n, topics.Roadmap).Heard() {
		t.Error("the planner would build a roadmap for nobody")
	}
}

func TestSectorIsDrawnWhereItsObstacleIs(t *testing.T) {
	picture := msgs.Surroundings{Pose: geom.Pose{X: 10, Yaw: math.Pi / 2}}
	for i := range picture.Sectors {
		picture.Sectors[i], picture.Validity[i] = math.Inf(1), 1
	}
	picture.Sectors[4] = 1.5 // on the robot's left, so towards -x
	markers := shown(topics.Surroundings, picture, topics.SectorsView).Markers
	if bar := markers[0].Points; len(bar) != 2 || math.Abs(bar[0].X-8) > 0.05 || math.Abs(bar[0].Y+bar[1].Y) > 1e-9 {
		t.Errorf("the bar is %v", bar)
	}
	if markers[1].Action != msgs.MarkerDelete {
		t.Errorf("no sector is blind, but got %+v", markers[1])
	}
}

func TestArrowsShowWeights(t *testing.T) {
	markers := shown(topics.Decision, msgs.Decision{Behaviours: []msgs.Behaviour{
		{Name: "avoid", Present: true, Heading: 1, Weight: 0.75}, {Name: "route", Present: true, Weight: 0.25}, {Name: "absent"},
	}}, topics.BehavioursView).Markers
	if a := markers[0]; math.Abs(a.Pose.Planar().Yaw-1) > 1e-9 || a.Scale.X <= markers[2].Scale.X ||
		markers[1].Text != "avoid=0.75" || markers[4].Action != msgs.MarkerDelete {
		t.Errorf("got %+v", markers)
	}
}

func TestTheGoalIsShownWhileItIsActive(t *testing.T) {
	goal := msgs.Goal{Pose: geom.Pose{X: 3, Yaw: 1}, Tolerance: 0.2, HasYaw: true}
	if markers := shown(topics.Goal, goal, topics.GoalView).Markers; len(markers) > 0 {
		t.Errorf("an ended goal is drawn as %+v", markers)
	}
	goal.Active = true
	if m := shown(topics.Goal, goal, topics.GoalView).Markers; m[0].Pose.Position.X != 3 || m[0].Scale.X != 0.4 || math.Abs(m[1].Pose.Planar().Yaw-1) > 1e-9 {
		t.Errorf("got %+v", m)
	}
}

func TestMarkersAskForTheLatestTransform(t *testing.T) {
	picture := msgs.Surroundings{Header: msgs.HeaderAt(7, "odom")}
	if header := shown(topics.Surroundings, picture, topics.ObstaclesView).Markers[0].Header; header != (msgs.Header{FrameID: "odom"}) {
		t.Errorf("the header is %+v", header)
	}
}

func TestPlanFollowsTheRoute(t *testing.T) {
	path := shown(topics.Route, msgs.Route{Points: []geom.Vec{{}, {Y: 1}}}, topics.Plan)
	if len(path.Poses) != 2 || path.Poses[1].Pose != msgs.PoseOf(geom.Pose{Y: 1, Yaw: math.Pi / 2}) {
		t.Errorf("got %+v", path)
	}
}

var gaveUp = msgs.MissionStatus{State: msgs.MissionGaveUp, Reason: "shut in", Cause: msgs.CauseDoor, Place: geom.Vec{X: 5}}

func TestTheSentenceAndItsThingAreDrawn(t *testing.T) {
	if m := shown(topics.MissionStatus, gaveUp, topics.WhyView).Markers; m[0].Text != "gave up: shut in" || m[1].Pose.Position.X != 5 {
		t.Errorf("got %+v", m)
	}
}

func TestDiagnosticsNameTheCause(t *testing.T) {
	sensors := msgs.Surroundings{Sensors: []msgs.SensorHealth{{Frame: "sonar_0", Valid: 0.9}, {Frame: "sonar_7"}}}
	for _, c := range []struct {
		got    msgs.DiagnosticArray
		level  uint8
		ending string
	}{
		{shown(topics.DriverStatus, msgs.DriverStatus{}, topics.Diagnostics), msgs.DiagnosticOK, "ready to drive"},
		{shown(topics.DriverStatus, msgs.DriverStatus{Fault: "no base"}, topics.Diagnostics), msgs.DiagnosticError, "no base"},
		{shown(topics.Surroundings, sensors, topics.Diagnostics), msgs.DiagnosticWarn, "from sonar_7"},
		{shown(topics.MissionStatus, gaveUp, topics.Diagnostics), msgs.DiagnosticWarn, "gave up: shut in"},
	} {
		if s := c.got.Status[0]; s.Level != c.level || !strings.HasSuffix(s.Message, c.ending) {
			t.Errorf("got %+v, want level %d and %q", s, c.level, c.ending)
		}
	}
}

func TestLayoutMatchesTheTopics(t *testing.T) {
	var layout struct {
		Manager struct {
			Displays []struct {
				Class string            `yaml:"Class"`
				Topic map[string]string `yaml:"Topic"`
			} `yaml:"Displays"`
		} `yaml:"Visualization Manager"`
	}
	text, err := os.ReadFile("../../launch/modnav.rviz")
	if err == nil {
		err = yaml.Unmarshal(text, &layout)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range layout.Manager.Displays[1:] { // after the grid
		shows := strings.NewReplacer("rviz_default_plugins/", "", "Map", "OccupancyGrid").Replace(strings.Replace(d.Class, "Polygon", "PolygonStamped", 1))
		if !slices.ContainsFunc(topics.All, func(c topics.Channel) bool {
			return c.Name == d.Topic["Value"] && c.Type.Name() == shows &&
				c.QoS.BestEffort == (d.Topic["Reliability Policy"] == "Best Effort") && c.QoS.Latched == (d.Topic["Durability Policy"] == "Transient Local")
		}) {
			t.Errorf("no topic suits %+v", d)
		}
	}
}
