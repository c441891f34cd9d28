package pioneer_test

import (
	"flag"
	"path/filepath"
	"testing"

	"modnav/internal/scenariofile"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

var scenarios = flag.String("scenarios", "", "a pattern for scenario files with a map and a 3-DX, to drive through the emulator")

// The protocol gives the nodes slower odometry and later sonar than the simulator's own base does.
func TestScenariosThroughTheProtocol(t *testing.T) {
	paths, _ := filepath.Glob(*scenarios)
	if len(paths) == 0 {
		t.Skip("-scenarios matches no file")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s, err := scenariofile.Load(path, nil)
			if err != nil {
				t.Fatal(err)
			}
			virtuallyOn(t, func(t *testing.T) *bench { return benchIn(t, s, "p3dx-sh") }, func(b *bench) {
				b.connect()
				b.config.Base, b.config.Map, b.config.MapFrame, b.config.GoalTolerance = b.base, s.Map, "map", s.Goal.Tolerance
				b.must(stack.StartAll(b.bus.Node, &b.config))
				bus.Advertise(b.node, topics.InitialPose).Publish(&msgs.PoseWithCovarianceStamped{
					Header: msgs.HeaderAt(b.bus.Now(), "map"), Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(s.ToldStart())},
				})
				b.pass(0.5)
				b.send(s.Goal.Pose)
				b.checkArrival(s.Goal.Pose, s.TimeLimit)
			})
		})
	}
}
