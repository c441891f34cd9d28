package replay

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"modnav/hardware/sim"
	"modnav/internal/record"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// room is 8 by 6 m, with a pillar. Its origin is turned a little, which a message cannot hold exactly.
func room() *grid.Map {
	m := grid.New(80, 60, 0.1, geom.Pose{X: -2, Y: -3, Yaw: 0.03})
	for i := range m.Cells {
		if col, row := i%80, i/80; col%79 == 0 || row%59 == 0 || col/5 == 7 && row/5 == 9 {
			m.Cells[i] = grid.Occupied
		}
	}
	return m
}

// errand is some seconds of a drive past a post.
func errand(robot string, seconds float64, saved *grid.Map) *sim.Scenario {
	return &sim.Scenario{
		Name: "errand", Robot: must(robotfile.BuiltIn(robot)), Map: saved, TimeLimit: seconds,
		Goal:      sim.Goal{Pose: geom.Pose{X: 5}, Tolerance: 0.25},
		Obstacles: []sim.Obstacle{sim.Circle(geom.Vec{X: 1.3, Y: 0.25}, 0.15)},
	}
}

func recorded(t *testing.T, s *sim.Scenario, o runner.Options) (string, *runner.Result) {
	job := runner.Job{Options: o, Record: filepath.Join(t.TempDir(), "run.mcap")}
	return job.Record, must(job.Do(s))
}

type entry struct {
	topic   string
	time    float64
	message any
}

// A transcript is a whole bag, decoded, for tests to change.
type transcript struct {
	metadata map[string]string // modnav's
	entries  []entry
}

func transcribe(path string) *transcript {
	b := must(bag.Open(path))
	defer b.Close()
	all := &transcript{metadata: b.Metadata["modnav"]}
	for m, err := range b.Messages(func(*bag.Topic) bool { return true }) {
		known := append(slices.Clone(topics.All), record.TimeJump.Channel())
		kind := known[slices.IndexFunc(known, func(c topics.Channel) bool { return m.Topic.Holds(c.Type) })].Type
		message := reflect.New(kind).Interface()
		must(0, cmp.Or(err, must(m.Topic.Codec(kind)).Decode(m.Data, message)))
		all.entries = append(all.entries, entry{m.Topic.Name, float64(m.Time) / 1e9, message})
	}
	return all
}

// labBag is what a lab would have recorded of a run: the base's topics alone.
func labBag(t *testing.T, s *sim.Scenario) (*transcript, *runner.Result) {
	path, result := recorded(t, s, runner.Options{})
	all := transcribe(path)
	all.metadata = nil
	return all.without(func(e entry) bool {
		i := slices.IndexFunc(record.Streams(nodes.Defaults(s.Robot.Robot).Sources), func(s record.Stream) bool { return s.Stored == e.topic && s.Node == "" })
		tf, _ := e.message.(*msgs.TFMessage)
		return i < 0 || e.topic == "/goal_pose" || e.topic == "/initialpose" || tf != nil && tf.Transforms[0].ChildFrameID == "odom"
	}), result
}

func (all *transcript) without(drop func(entry) bool) *transcript {
	return &transcript{all.metadata, slices.DeleteFunc(slices.Clone(all.entries), drop)}
}

func on(names ...string) func(entry) bool {
	return func(e entry) bool { return slices.Contains(names, e.topic) }
}

// with adds a changed copy of each entry that is chosen.
func (all *transcript) with(chosen func(entry) bool, change func(*entry)) *transcript {
	more := &transcript{all.metadata, slices.Clone(all.entries)}
	for _, e := range all.entries {
		if chosen(e) {
			duplicate := reflect.New(reflect.TypeOf(e.message).Elem()).Interface()
			bus.CopyAny(duplicate, e.message)
			e.message = duplicate
			change(&e)
			more.entries = append(more.entries, e)
		}
	}
	return more
}

func (all *transcript) changing(chosen func(entry) bool, change func(*entry)) *transcript {
	changed := &transcript{all.metadata, slices.Clone(all.entries)}
	replacements := all.with(chosen, change).entries[len(all.entries):]
	for i, e := range changed.entries {
		if chosen(e) {
			changed.entries[i], replacements = replacements[0], replacements[1:]
		}
	}
	return changed
}

func everything(entry) bool { return true }

func (all *transcript) count(topic string) int {
	return len(all.entries) - len(all.without(on(topic)).entries)
}

func (all *transcript) save(t *testing.T) string {
	file := must(os.Create(filepath.Join(t.TempDir(), "made.mcap")))
	defer file.Close()
	name := "modnav"
	if all.metadata == nil {
		name = "lab"
	}
	w, writers := must(bag.NewWriter(file, name, all.metadata)), map[string]func(int64, any){}
	for i, e := range all.entries {
		if i%200 == 0 {
			w.Flush()
		}
		if writers[e.topic] == nil {
			writers[e.topic] = w.Topic(topics.Channel{Name: e.topic, Type: reflect.TypeOf(e.message).Elem()})
		}
		writers[e.topic](int64(stampOf(msgs.TimeAt(e.time))), e.message)
	}
	must(0, w.Close())
	return file.Name()
}

func poseOf(r *Result) geom.Pose {
	return geom.Pose{X: r.FinalPose[0], Y: r.FinalPose[1], Yaw: r.FinalPose[2]}
}
