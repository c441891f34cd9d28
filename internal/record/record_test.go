package record

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"syscall"
	"testing"

	"modnav/internal/robotfile"
	"modnav/internal/stack"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus/inproc"
)

func config(t *testing.T) *stack.Config {
	r, err := robotfile.BuiltIn("pioneer3")
	if err != nil {
		t.Fatal(err)
	}
	c := &stack.Config{Settings: nodes.Defaults(r.Robot), Map: grid.New(10, 10, 0.1, geom.Pose{})}
	c.MapFrame = "map"
	return c
}

func TestEveryTopicThatANodeHearsIsRecorded(t *testing.T) {
	b, c := inproc.New(1, nil), config(t)
	if err := stack.StartAll(b.Node, c); err != nil {
		t.Fatal(err)
	}
	for _, topic := range topics.All {
		recorded := slices.ContainsFunc(Streams(c.Sources), func(s Stream) bool { return s.Channel == topic })
		if b.Node("probe").Subscribers(topic.Name, topic.Type) > 0 && !recorded {
			t.Errorf("%s is not among the Streams", topic.Name)
		}
	}
}

func TestALiveRunKeepsEarlierFilesAndStoresItsSettings(t *testing.T) {
	folder, c := t.TempDir(), config(t)
	c.ScanTopics, c.YawTolerance = []string{"front", "/rear"}, 0.1
	for range 3 {
		b := inproc.New(1, nil)
		if _, err := Start(b.Node("recorder"), filepath.Join(folder, "run.mcap"), Setup{Config: c, Live: true}); err != nil {
			t.Fatal(err)
		}
		b.Shutdown()
	}
	for _, name := range []string{"run.mcap", "run-2.mcap", "run-3.mcap"} {
		b, err := bag.Open(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		setup, err := ReadSetup(b.Metadata)
		if err = errors.Join(err, b.Close()); err != nil || !setup.Live || !reflect.DeepEqual(setup.Config.Settings, c.Settings) {
			t.Errorf("%s gave %+v, %v", name, setup, err)
		}
	}
}

func TestAFullDiskIsAnError(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("needs /dev/full")
	}
	if _, err := Start(inproc.New(1, nil).Node("recorder"), "/dev/full", Setup{Config: config(t)}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}
