package wire_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/wire"
)

func codecOf(t testing.TB, message any, d wire.Distro) *wire.Codec {
	t.Helper()
	c, err := wire.For(reflect.TypeOf(message).Elem(), d)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func fresh(like any) any { return reflect.New(reflect.TypeOf(like).Elem()).Interface() }

var (
	header   = msgs.Header{Stamp: msgs.Time{Sec: 7, Nanosec: 9}, FrameID: "ab"}
	oldRange = &msgs.Range{Header: header, RadiationType: 1, FieldOfView: 0.5, MinRange: 0.25, MaxRange: 4, Range: 2}
	newRange = &msgs.Range{Header: header, RadiationType: 1, FieldOfView: 0.5, MinRange: 0.25, MaxRange: 4, Range: 2, Variance: 1}
	path     = &msgs.Path{Header: header, Poses: []msgs.PoseStamped{{Header: header, Pose: msgs.PoseOf(geom.Pose{X: 1, Y: 2})}}}
)

// The bytes were written by the Python library rosbags.
const (
	humbleRange = "00010000070000000900000003000000616200010000003f0000803e0000804000000040"
	jazzyRange  = humbleRange + "0000803f"
	littlePose  = "000000000000f03f00000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000f03f"
)

var samples = []struct {
	name       string
	distro     wire.Distro
	message    any
	bytes      string
	decodeOnly bool
}{
	{"ROS 1 range", wire.ROS1, oldRange, "000000000700000009000000020000006162010000003f0000803e0000804000000040", false},
	{"ROS 1 path", wire.ROS1, path, "00000000070000000900000002000000616201000000000000000700000009000000020000006162" + littlePose, false},
	{"Humble range", wire.Humble, oldRange, humbleRange, false},
	{"Jazzy range", wire.Jazzy, newRange, jazzyRange, false},
	{"path", wire.Jazzy, path, "00010000070000000900000003000000616200000100000007000000090000000300000061620000" + "00000000" + littlePose, false},
	{"empty", wire.Jazzy, &struct{}{}, "0001000000", false},
	{"ROS 1 empty", wire.ROS1, &struct{}{}, "", false},
	{"short range on Jazzy", wire.Jazzy, oldRange, humbleRange, true},
	{"long range on Humble", wire.Humble, oldRange, jazzyRange, true},
	{"padded", wire.Jazzy, &msgs.Recheck{Doubt: true}, "0001000302000000", true},
	{"big-endian range", wire.Jazzy, newRange, "00000000000000070000000900000003616200013f0000003e80000040800000400000003f800000", true},
	{"big-endian path", wire.Jazzy, path, "00000000000000070000000900000003616200000000000100000007000000090000000361620000000000003ff0000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000003ff0000000000000", true},
}

func TestSamples(t *testing.T) {
	for _, s := range samples {
		c, got := codecOf(t, s.message, s.distro), fresh(s.message)
		if r, ok := got.(*msgs.Range); ok {
			r.Variance = 99 // left by an earlier message
		}
		data, _ := hex.DecodeString(s.bytes)
		if err := c.Decode(data, got); err != nil || !reflect.DeepEqual(got, s.message) {
			t.Errorf("%s: decoded %+v (%v), want %+v", s.name, got, err, s.message)
		}
		if out := c.Append([]byte{1, 2, 3}, s.message)[3:]; !s.decodeOnly && !bytes.Equal(out, data) {
			t.Errorf("%s: encoded %x, want %x", s.name, out, data)
		}
	}
}

func TestMD5IsThatOfROS1(t *testing.T) {
	for want, message := range map[string]any{
		"c005c34273dc426c67a020a87bc24148": &msgs.Range{},
		"90c7ef2dc6895d81024acba2ac42f369": &msgs.LaserScan{},
		"1158d486dd51d683ce2f1be655c3c181": &msgs.PointCloud2{},
		"060021388200f6f0f447d0fcd9c64743": &msgs.Image{},
		"c9a58c1b0b154e0e6da7578cb991d214": &msgs.CameraInfo{},
		"cd5e73d190d741a2f92e81eda573aca7": &msgs.Odometry{},
		"3381f2d731d4076ec5c71b0759edbe4e": &msgs.OccupancyGrid{},
		"6227e2b7e9cce15051f669a5e197bbf7": &msgs.Path{},
		"9f195f881246fdfa2798d1d3eebca84a": &msgs.Twist{},
		"953b798c0f514ff060a53a3498ce6246": &msgs.PoseWithCovarianceStamped{},
		"a9c97c1d230cfc112e270351a944ee47": &msgs.Clock{},
		"94810edda583a504dfda3829e70d7eec": &msgs.TFMessage{},
	} {
		if got := codecOf(t, message, wire.ROS1).Schema().MD5(); got != want {
			t.Errorf("%T: got %s, want %s", message, got, want)
		}
	}
}

func roundTrip[M any](t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var got M // reused, so that what an earlier message left would show
		for _, d := range []wire.Distro{wire.ROS1, wire.Jazzy} {
			want := rapid.Make[M]().Draw(r, "message")
			c := codecOf(t, &want, d)
			data := c.Append(nil, &want)
			if err := c.Decode(data, &got); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
				r.Fatalf("got %v (%v), want %v", got, err, want)
			}
			if cut := rapid.IntRange(0, len(data)-1).Draw(r, "cut"); c.Decode(data[:cut], &got) == nil {
				r.Fatalf("%d of %d bytes were accepted", cut, len(data))
			}
		}
	})
}

func TestRoundTrip(t *testing.T) {
	roundTrip[msgs.Surroundings](t)
	roundTrip[msgs.Decision](t)
	roundTrip[msgs.SensedCells](t)
	roundTrip[struct {
		A    bool
		B    []int16
		C    [3]string
		D    []struct{}
		E    []bool
		F, G int64
	}](t)
}

func TestFieldsFollowTheDistribution(t *testing.T) {
	type result struct {
		Result struct{} `ros:"until=humble"`
		Level  uint8    `ros:"type=byte,since=jazzy,until=jazzy"`
		Goals  []uint32 `ros:"since=kilted,name=poses"`
		TFIDs  string   `ros:"name=last"`
	}
	for d, want := range map[wire.Distro]string{
		wire.Humble: "modnav/ result\nstring last\n", wire.Jazzy: "byte level\nstring last\n", wire.Kilted: "uint32[] poses\nstring last\n",
	} {
		if got := codecOf(t, &result{}, d).Schema().Text(); got != want {
			t.Errorf("distribution %d: got %q, want %q", d, got, want)
		}
	}
	for _, bad := range []reflect.Type{
		reflect.TypeFor[struct{ A int }](), reflect.TypeFor[struct{ A [][]bool }](), reflect.TypeFor[struct{ A *bool }](),
		reflect.TypeFor[struct {
			A bool `ros:"since=jazy"`
		}](),
	} {
		if _, err := wire.For(bad, wire.Jazzy); err == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}

func TestAnOlderDefinitionIsMatchedByName(t *testing.T) {
	type oldBehaviour struct {
		Weight float32
		Notes  []string
		Name   string
	}
	type oldDecision struct {
		Tick       int16
		Gone       [3]msgs.Header
		Behaviours []oldBehaviour
		Header     msgs.Header
	}
	old := &oldDecision{Tick: 5, Behaviours: []oldBehaviour{{0.5, []string{"x"}, "avoid"}}, Header: header}
	writer := codecOf(t, old, wire.Jazzy)
	reader, err := wire.ForDefinition(reflect.TypeFor[msgs.Decision](), "modnav/msg/Decision", writer.Schema().Definition())
	if err != nil {
		t.Fatal(err)
	}
	got := msgs.Decision{Winner: "stale", Behaviours: []msgs.Behaviour{{Heading: 1}, {}}}
	want := msgs.Decision{Header: header, Tick: 5, Behaviours: []msgs.Behaviour{{Name: "avoid", Weight: 0.5}}}
	if err := reader.Decode(writer.Append(nil, old), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func TestBadDefinitionsAreRefused(t *testing.T) {
	var doubling strings.Builder
	for i := range 30 {
		fmt.Fprintf(&doubling, "T%d a\nT%[1]d b\n===\nMSG: p/T%[1]d\n", i)
	}
	for _, definition := range []string{"string tick", "Missing m", "Loop next", "?", "uint8[] tick", doubling.String()} {
		if _, err := wire.ForDefinition(reflect.TypeFor[msgs.Decision](), "p/msg/Loop", definition); err == nil {
			t.Errorf("%.40q was accepted", definition)
		}
	}
}

func TestNothingIsAllocated(t *testing.T) {
	c, other := codecOf(t, path, wire.Jazzy), *path
	other.Header.FrameID = "another_frame"
	var got msgs.Path
	var data []byte
	claim, _ := hex.DecodeString("0001000007000000090000000300000061620000ffffff7f")
	if n := testing.AllocsPerRun(100, func() {
		for _, m := range []*msgs.Path{path, &other} {
			if data = c.Append(data[:0], m); c.Decode(data, &got) != nil || c.Decode(claim, &got) == nil {
				t.Fatal("a good message was refused, or two billion poses accepted")
			}
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples {
		data, _ := hex.DecodeString(s.bytes)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, channel := range topics.All {
			for _, d := range []wire.Distro{wire.ROS1, wire.Jazzy} {
				message := reflect.New(channel.Type).Interface()
				c := codecOf(t, message, d)
				if c.Decode(data, message) != nil {
					continue
				}
				again := c.Append(nil, message)
				if err := c.Decode(again, message); err != nil || !bytes.Equal(c.Append(nil, message), again) {
					t.Fatalf("%v changes on a round trip (%v)", channel.Type, err)
				}
			}
		}
	})
}

func FuzzDefinition(f *testing.F) {
	decision := &msgs.Decision{Behaviours: make([]msgs.Behaviour, 2)}
	c := codecOf(f, decision, wire.Jazzy)
	f.Add(c.Schema().Definition(), c.Append(nil, decision))
	f.Add("uint8 A=1 # note\nstring<=5[<=3] b\nfloat32[99999999] c\nint8 tick 3", []byte{0, 1, 0, 0, 0, 0, 0, 0})
	f.Fuzz(func(_ *testing.T, definition string, data []byte) {
		if c, err := wire.ForDefinition(reflect.TypeFor[msgs.Decision](), "modnav/msg/Decision", definition); err == nil {
			_ = c.Decode(data, &msgs.Decision{}) // it must only return
		}
	})
}

func BenchmarkScan(b *testing.B) {
	scan := &msgs.LaserScan{Header: header, Ranges: make([]float32, 720)}
	c := codecOf(b, scan, wire.Jazzy)
	var data []byte
	for b.Loop() {
		if data = c.Append(data[:0], scan); c.Decode(data, scan) != nil {
			b.Fatal("refused")
		}
	}
}
