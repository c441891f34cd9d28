package tf

import (
	"math"
	"strings"
	"testing"

	"modnav/msgs"
	"modnav/pkg/geom"
)

func add(b *Buffer, parent, child string, time float64, pose geom.Pose, static bool) {
	b.Add(&msgs.TransformStamped{Header: msgs.HeaderAt(time, parent), ChildFrameID: child, Transform: msgs.TransformOf(pose)}, static)
}

func tree() *Buffer {
	b := &Buffer{}
	add(b, "/odom", "base", 1, geom.Pose{Yaw: 3}, false)
	add(b, "odom", "/base", 2, geom.Pose{X: 2, Yaw: -3}, false)
	add(b, "base", "left", 0, geom.Pose{Y: 1, Yaw: math.Pi / 2}, true)
	add(b, "base", "front", 0, geom.Pose{X: 1}, true)
	return b
}

func TestLookup(t *testing.T) {
	for _, c := range []struct {
		name, target, source string
		time, known          float64
		want                 geom.Pose
	}{
		{"between samples, the short way round", "odom", "base", 1.5, 2, geom.Pose{X: 1, Yaw: math.Pi}},
		{"after the newest", "odom", "base", Latest, 2, geom.Pose{X: 2, Yaw: -3}},
		{"before the oldest", "odom", "base", 0, 2, geom.Pose{Yaw: 3}},
		{"along a chain", "odom", "front", 1.5, 2, geom.Pose{Yaw: math.Pi}},
		{"between siblings", "left", "front", 9, Latest, geom.Pose{X: -1, Y: -1, Yaw: -math.Pi / 2}},
		{"itself", "new", "new", 9, Latest, geom.Pose{}},
	} {
		transform, known, ok := tree().Lookup(c.target, c.source, c.time)
		got := transform.Planar()
		if !ok || known != c.known || got.Position().Dist(c.want.Position())+math.Abs(geom.Wrap(got.Yaw-c.want.Yaw)) > 1e-9 {
			t.Errorf("%s: got %v known to %v (%v), want %v known to %v", c.name, got, known, ok, c.want, c.known)
		}
	}
}

func TestBadTransformsAreIgnored(t *testing.T) {
	b := tree()
	add(b, "odom", "base", 3, geom.Pose{X: math.NaN()}, false)
	add(b, "odom", "base", 1.5, geom.Pose{X: 9}, false)
	add(b, "a", "b", 0, geom.Pose{}, true)
	add(b, "b", "a", 0, geom.Pose{}, true)
	if pose, _ := b.Pose("odom", "base", Latest); pose.X != 2 {
		t.Errorf("the newest pose is %v", pose)
	}
	if _, ok := b.Pose("odom", "a", 0); ok {
		t.Error("a loop of frames was joined to the tree")
	}
}

func TestATimeJumpKeepsOnlyStaticTransforms(t *testing.T) {
	b := tree()
	b.ForgetHistory()
	_, timed := b.Pose("odom", "base", 1)
	if _, static := b.Pose("base", "left", 1); timed || !static {
		t.Errorf("timed %v, static %v", timed, static)
	}
	if why := b.Missing("odom", "base"); !strings.Contains(why, "base, front, left") {
		t.Errorf("the known frames are not named: %s", why)
	}
}

func TestTheWholeHistoryIsAlwaysKeptAndLittleMore(t *testing.T) {
	b := &Buffer{}
	for i := range 4 * history {
		add(b, "odom", "base", float64(i), geom.Pose{X: float64(i)}, false)
		oldest, _ := b.Pose("odom", "base", 0)
		if kept := i + 1 - int(oldest.X); kept < min(i+1, history) || kept > history+surplus {
			t.Fatalf("%d of %d samples are kept", kept, i+1)
		}
	}
}
