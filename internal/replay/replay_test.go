package replay

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/testkit"
	"modnav/msgs"
	"modnav/pkg/geom"
)

var ahead = &geom.Vec{X: 5}

func renamed(name string) func(*entry) { return func(e *entry) { e.topic = name } }

func TestBagsAsLabsHaveThem(t *testing.T) {
	lab, run := labBag(t, errand("turtlebot3", 3, nil))
	namespaced := lab.changing(everything, func(e *entry) { e.topic = "/r1" + e.topic })
	two := namespaced.with(everything, func(e *entry) { e.topic = "/r0" + e.topic[3:] })
	for name, test := range map[string]struct {
		*transcript
		Options
		says string
	}{
		"plain":                   {lab, Options{}, "/odom, /scan, /tf, /tf_static"},
		"other names":             {lab.changing(on("/scan"), renamed("/front/laser")).changing(on("/odom"), renamed("/pose")), Options{}, "/front/laser, /pose"},
		"a filtered scan":         {lab.with(on("/scan"), renamed("/f")), Options{}, "/f is passed over"},
		"the other scan chosen":   {lab.with(on("/scan"), renamed("/f")), Options{Scans: []string{"f"}}, "of /f, /odom, /tf"},
		"two robots":              {two, Options{Odom: "/r1/odom"}, "of /r1/odom, /r1/scan, /r1/tf, /r1/tf_static\n"},
		"no tf":                   {lab.without(on("/tf", "/tf_static")), Options{}, `no transform from "lidar_0" to "base_link"`},
		"odometry only in tf":     {lab.without(on("/odom")), Options{}, "of /scan, /tf"},
		"late scans":              {lab.changing(on("/scan"), func(e *entry) { e.time += 0.4 }), Options{}, ""},
		"a simulator's stamps":    {lab.changing(everything, func(e *entry) { e.time = 1.7e9 + 3*e.time }), Options{}, "the time is taken from the odometry"},
		"a message from far away": {lab.with(on("/tf_static"), func(e *entry) { e.time = 2e9 }), Options{}, ""},
		"zero for no return": {lab.changing(on("/scan"), func(e *entry) {
			for i, r := range e.message.(*msgs.LaserScan).Ranges {
				if math.IsInf(float64(r), 1) {
					e.message.(*msgs.LaserScan).Ranges[i] = 0
				}
			}
		}), Options{}, ""},
	} {
		test.Goal, test.Record = ahead, filepath.Join(t.TempDir(), "again.mcap")
		r, err := Run(test.save(t), test.Options)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		off := poseOf(r).Position().Dist(run.Trace[len(run.Trace)-1].Pose.Position())
		if r.Scans != lab.count("/scan") || r.Decisions < 20 || r.MeanSpeed <= 0 || off > 0.1 || !strings.Contains(r.String(), test.says) {
			t.Errorf("%s: want %d scans, forward decisions, the true end and %q; got %v", name, lab.count("/scan"), test.says, r)
		}
		if again := must(Run(test.Record, Options{Check: true})); again.Failed() {
			t.Errorf("%s: the replay's own recording: %v", name, again)
		}
	}
}

func TestWhatCannotBeReplayedSaysWhy(t *testing.T) {
	lab, _ := labBag(t, errand("turtlebot3", 1, nil))
	sonar, _ := labBag(t, errand("pioneer3", 1, nil))
	for want, test := range map[string]struct {
		*transcript
		Options
	}{
		"holds /scan (LaserScan), /tf_static (TFMessage), and is missing odometry": {lab.without(on("/odom", "/tf")), Options{}},
		"is missing range data":                         {lab.without(on("/scan")), Options{}},
		"it holds no messages":                          {lab.without(everything), Options{}},
		"odometry on /a, /b; choose one with --odom":    {lab.with(on("/odom"), renamed("/a")).changing(on("/odom"), renamed("/b")), Options{}},
		"no LaserScan on /odom; topics of that type: /": {lab, Options{Scans: []string{"/odom"}}},
		`no transform from "sonar_0" to "base_link"`:    {sonar.without(on("/tf_static")), Options{}},
		"give --start":                                  {sonar, Options{Map: room()}},
		"is off the map":                                {lab, Options{Map: room(), Start: &geom.Pose{X: 50}}},
		"besides it, give only":                         {lab, Options{Check: true, Goal: ahead}},
		"no such file or directory":                     {lab, Options{Report: "absent/page.html"}},
		"holds /\ufffd[2J":                              {lab.without(on("/scan")).changing(on("/odom"), renamed("/\x1b[2J")), Options{}},
	} {
		if _, err := Run(test.save(t), test.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	path := lab.save(t)
	before := must(os.ReadFile(path))
	if _, err := Run(filepath.Dir(path), Options{Record: path}); err == nil || !slices.Equal(before, must(os.ReadFile(path))) {
		t.Errorf("recording over the bag gave %v", err)
	}
}

func TestAMapAndAStartLocalise(t *testing.T) {
	s := errand("turtlebot3", 6, room())
	s.Start = geom.Pose{X: -0.5, Y: -1, Yaw: 0.4}
	lab, run := labBag(t, s)
	// The odometry starts somewhere else, and overstates every distance by a fifth.
	lab = lab.without(on("/tf")).changing(on("/odom"), func(e *entry) {
		pose := &e.message.(*msgs.Odometry).Pose.Pose
		local := s.Start.Inverse().Compose(pose.Planar())
		*pose = msgs.PoseOf(geom.Pose{X: 30, Y: -7, Yaw: 2}.Compose(geom.At(local.Position().Scale(1.2), local.Yaw)))
	})
	end := run.Trace[len(run.Trace)-1].Pose.Position()
	byOdometry := poseOf(must(Run(lab.save(t), Options{Start: &s.Start}))).Position().Dist(end)
	if excess := 0.2 * end.Dist(s.Start.Position()); math.Abs(byOdometry-excess) > 0.1 {
		t.Errorf("with a start and no map, the end is %.2f m off; the odometry's error is %.2f m", byOdometry, excess)
	}
	again := filepath.Join(t.TempDir(), "again.mcap")
	r := must(Run(lab.save(t), Options{Map: room(), Start: &s.Start, Goal: ahead, Record: again}))
	if off := poseOf(r).Position().Dist(end); off > 0.6*byOdometry || r.Frame != "map" {
		t.Errorf("on the map the end is %.2f m off, and by odometry %.2f m: %v", off, byOdometry, r)
	}
	if r := must(Run(again, Options{Check: true})); r.Failed() {
		t.Error(r)
	}
}

func TestABagsOwnMapLocaliserAndGoalAreUsed(t *testing.T) {
	path, _ := recorded(t, errand("turtlebot3", 2, room()), runner.Options{})
	nav2 := transcribe(path)
	nav2.metadata = nil
	own := poseOf(must(Run(path, Options{})))
	for name, o := range map[string]Options{"as it is": {}, "localised afresh": {Start: &geom.Pose{}}, "on a given map": {Map: room()}} {
		o.Record = filepath.Join(t.TempDir(), "again.mcap")
		r := must(Run(nav2.save(t), o))
		if r.Frame != "map" || r.Decisions == 0 || poseOf(r).Position().Dist(own.Position()) > 0.1 || transcribe(o.Record).count("/map") != 1 {
			t.Errorf("%s: %v", name, r)
		}
		if r := must(Run(o.Record, Options{Check: true})); r.Failed() {
			t.Errorf("%s: %v", name, r)
		}
	}
}

func TestAGoalIsSentAgainWhenTheMissionGivesUp(t *testing.T) {
	lab, _ := labBag(t, errand("turtlebot3", 10, nil))
	dark := lab.without(func(e entry) bool { return e.topic == "/scan" && e.time > 1 && e.time < 8 })
	again := filepath.Join(t.TempDir(), "again.mcap")
	r := must(Run(dark.save(t), Options{Goal: ahead, Record: again}))
	if decisions := decisionsIn(again); !strings.Contains(r.String(), "gave up") || decisions[len(decisions)-1].Header.Stamp.Seconds() < 9.5 {
		t.Error(r)
	}
}

func TestFieldReport25AMissingFrameIsNamedAndDrivingResumesWhenItComes(t *testing.T) {
	lab, _ := labBag(t, errand("turtlebot3", 5, nil))
	again := filepath.Join(t.TempDir(), "again.mcap")
	r := must(Run(lab.changing(on("/tf_static"), func(e *entry) { e.time = 3.5 }).save(t), Options{Goal: ahead, Record: again}))
	if !strings.Contains(r.String(), `there is no transform from "lidar_0" to "base_link"`) {
		t.Errorf("the frame is not named: %v", r)
	}
	first := math.Inf(1)
	for _, e := range transcribe(again).entries {
		if command, ok := e.message.(*msgs.Twist); ok && *command != (msgs.Twist{}) {
			first = min(first, e.time)
		}
	}
	if first < 3.5 || first > 4.5 {
		t.Errorf("the transform came at 3.5 s, and the first command to move at %.2f s", first)
	}
}

// laps repeats a bag as a recorder would have it from ros2 bag play --clock --loop.
func laps(lab *transcript, count int, seconds float64) *transcript {
	looped := &transcript{}
	for lap := range count {
		looped.entries = append(looped.entries, lab.changing(everything, func(e *entry) { e.time += 1.7e9 + float64(lap)*(seconds+0.1) }).entries...)
	}
	return looped
}

func TestFieldReport26EachLapOfALoopingBagStartsAfresh(t *testing.T) {
	s, place := errand("turtlebot3", 10, nil), geom.Vec{X: 0.3, Y: -0.8}
	late := sim.Circle(place, 0.1)
	late.From = 7
	s.Obstacles = append(s.Obstacles, late)
	lab, _ := labBag(t, s)
	again := filepath.Join(t.TempDir(), "again.mcap")
	must(Run(laps(lab, 3, 10).save(t), Options{Goal: ahead, Record: again}))

	var moves, marked, leftover [3]int
	lap, near := 0, func(p geom.Vec) bool { return p.Dist(place) < 0.25 }
	for _, e := range transcribe(again).entries {
		switch m := e.message.(type) {
		case *msgs.Duration:
			lap++
		case *msgs.Twist:
			if m.Linear.X > 0 {
				moves[lap]++
			}
		case *msgs.SensedCells:
			if slices.ContainsFunc(m.Occupied, func(c msgs.SensedCell) bool { return near(c.Point) }) {
				marked[lap]++
			}
		case *msgs.Surroundings:
			if m.Header.Stamp.Seconds() < late.From && slices.ContainsFunc(m.Points, near) {
				leftover[lap]++
			}
		}
	}
	if slices.Min(moves[:]) < max(1, moves[0]*8/10) || slices.Min(marked[:]) == 0 || leftover != [3]int{} {
		t.Errorf("by lap: %v commands to move, the late obstacle marked %v times, and in %v pictures before it came", moves, marked, leftover)
	}
	if r := must(Run(again, Options{Check: true})); r.Failed() {
		t.Error(r)
	}
}

func TestMemoryDoesNotGrowWithTheBag(t *testing.T) {
	lab, _ := labBag(t, errand("turtlebot3", 10, nil))
	path := laps(lab, 12, 10).save(t)
	var held []float64
	must(Run(path, Options{Goal: ahead, Progress: func(done, _ int) {
		if done == 30 || done == 97 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			held = append(held, float64(stats.HeapAlloc)/(1<<20))
		}
	}}))
	// The messages between those two places take over 3 MiB.
	if len(held) != 2 || held[1]-held[0] > 1 {
		t.Errorf("the heap held %.2f MiB", held)
	}
}

func TestRealBagsReplay(t *testing.T) {
	folder := testkit.Shared(t, "data/bags")
	for name, scans := range map[string]int{"neato_fsm": 280, "neato_avoider": 153, "neato_person_follower.bag": 196} {
		again := filepath.Join(t.TempDir(), "again.mcap")
		r := must(Run(filepath.Join(folder, name), Options{Goal: &geom.Vec{X: 20}, Record: again}))
		if r.Scans != scans || r.Decisions < scans || len(r.Damage) > 0 {
			t.Error(r)
		}
		if r := must(Run(again, Options{Check: true})); r.Failed() {
			t.Error(r)
		}
	}
}

// spoil sets one of a message's numbers, counting on from the first through all that it holds.
func spoil(v reflect.Value, place *int, number float64) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			spoil(v.Field(i), place, number)
		}
	case v.Kind() == reflect.Slice:
		for i := range min(3, v.Len()) {
			spoil(v.Index(i), place, number)
		}
	case v.CanFloat() || v.CanInt() || v.CanUint():
		if *place--; *place == -1 {
			v.Set(reflect.ValueOf(number).Convert(v.Type()))
		}
	}
}

// No number in any message of a recording makes a replay panic or hang, or its result unprintable.
func FuzzNumbers(f *testing.F) {
	all := transcribe("testdata/version1.mcap")
	var names []string
	for _, e := range all.entries {
		names = append(names, e.topic)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for topic := range names {
		f.Add(uint8(topic), uint8(3), uint8(topic), math.NaN())
		f.Add(uint8(topic), uint8(2+topic%4), uint8(topic+1), 1e30)
	}
	f.Fuzz(func(t *testing.T, topic, place, mode uint8, number float64) {
		spoilt := all.changing(on(names[int(topic)%len(names)]), func(e *entry) { spoil(reflect.ValueOf(e.message).Elem(), new(int(place)), number) })
		o := Options{Check: mode%3 > 0, Report: filepath.Join(t.TempDir(), "page.html")}
		switch mode % 3 {
		case 0:
			o.Goal = ahead
		case 1:
			spoilt = withSettings(spoilt, `"Live":false`, `"Live":true`)
		}
		if r, err := Run(spoilt.save(t), o); err == nil {
			if _, err := json.Marshal(r); err != nil {
				t.Error(err, r)
			}
		}
	})
}

func TestAFaultIsToldWithHowLongItLasted(t *testing.T) {
	far := errand("turtlebot3", 8, nil)
	far.Goal.X = 50
	lab, _ := labBag(t, far)
	began := lab.entries[0].time
	gaps := lab.without(func(e entry) bool {
		at := e.time - began
		return e.topic == "/scan" && (at > 2 && at < 3.5 || at > 4.5 && at < 7)
	})
	r := must(Run(gaps.save(t), Options{Goal: ahead}))
	i := slices.IndexFunc(r.Warnings, func(w Warning) bool { return strings.Contains(w.Text, "has fallen silent") })
	if i < 0 {
		t.Fatalf("no fault in %v", r)
	}
	// The watchdog's patience comes off each gap.
	w := r.Warnings[i]
	if w.Count != 2 || math.Abs(w.Total-2.2) > 0.35 || math.Abs(w.Longest-1.6) > 0.2 || !strings.Contains(r.String(), " s in all and 1.") {
		t.Errorf("gaps of 1.5 s and 2.5 s gave %+v in %v", w, r)
	}
}
