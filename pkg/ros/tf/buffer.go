// Package tf keeps the tree of coordinate frames that /tf and /tf_static describe.
//
// A lookup never waits and never extrapolates: outside a link's history it uses the nearest sample, and it
// says how fresh its answer is, so that the caller decides what is too old.
package tf

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

const (
	history   = 256 // samples of each link: over 2 s at 100 Hz
	surplus   = 32  // older ones, which are dropped together
	maxDepth  = 64  // ends a walk round a loop of frames
	maxFrames = 4096

	stragglers = 3
)

// Latest is the time of a lookup that asks for each link's newest sample.
var Latest = math.Inf(1)

// Buffer is a tree of frames with a short history. The zero value is empty and ready.
type Buffer struct {
	links map[string]*link // by child
}

type link struct {
	parent  string
	static  bool
	samples []sample // oldest first
	behind  int      // messages in a row that were older than the newest sample
}

type sample struct {
	time float64
	Transform
}

// Listen returns a buffer that the node's bus keeps filled.
func Listen(n bus.Node) *Buffer {
	b := &Buffer{}
	fill := func(static bool) func(*msgs.TFMessage) {
		return func(m *msgs.TFMessage) {
			for i := range m.Transforms {
				b.Add(&m.Transforms[i], static)
			}
		}
	}
	bus.Subscribe(n, topics.TFStatic, fill(true))
	bus.Subscribe(n, topics.TF, fill(false))
	n.OnTimeJump(b.ForgetHistory)
	return b
}

// ListenBetween is Listen for a node that looks up only two frames. Where they are one, it needs no messages.
func ListenBetween(n bus.Node, target, source string) *Buffer {
	if target == source {
		return &Buffer{}
	}
	return Listen(n)
}

// Frame returns a frame's name without the leading slash that ROS 1 allowed.
func Frame(name string) string { return strings.TrimPrefix(name, "/") }

// Add stores one transform, unless it holds NaN or is a straggler, older than its link's newest. When several in a
// row are older, it was the newest that had the wrong stamp, and the link starts afresh.
func (b *Buffer) Add(m *msgs.TransformStamped, static bool) {
	child, parent := Frame(m.ChildFrameID), Frame(m.Header.FrameID)
	transform, ok := fromMessage(m.Transform)
	l := b.links[child]
	if !ok || child == parent || l == nil && len(b.links) >= maxFrames {
		return
	}
	if l == nil || l.parent != parent || l.static != static {
		if b.links == nil {
			b.links = map[string]*link{}
		}
		l = &link{parent: parent, static: static}
		b.links[child] = l
	}
	time, kept := m.Header.Stamp.Seconds(), len(l.samples)
	switch {
	case kept == 0:
	case static || time == l.samples[kept-1].time:
		l.samples = l.samples[:kept-1]
	case time < l.samples[kept-1].time:
		l.behind++
		if l.behind <= stragglers {
			return
		}
		l.samples = l.samples[:0]
	case kept == history+surplus:
		l.samples = slices.Delete(l.samples, 0, surplus)
	}
	l.samples = append(l.samples, sample{time: time, Transform: transform})
	l.behind = 0
}

// ForgetHistory drops all but the static transforms.
func (b *Buffer) ForgetHistory() {
	maps.DeleteFunc(b.links, func(_ string, l *link) bool { return !l.static })
}

// Lookup returns the source frame's pose in the target frame at a time, and whether the two are connected.
// Known is the time up to which every link on the way has data: +Inf if all are static.
func (b *Buffer) Lookup(target, source string, time float64) (t Transform, known float64, ok bool) {
	target, source = Frame(target), Frame(source)
	up, down, known := identity, identity, math.Inf(1)
	// Climb from the deeper frame until the two meet.
	for sourceDepth, targetDepth := b.depth(source), b.depth(target); source != target; {
		frame := &source
		climbed := &up
		depth := &sourceDepth
		if targetDepth > sourceDepth {
			frame = &target
			climbed = &down
			depth = &targetDepth
		}
		if *depth == 0 {
			return identity, 0, false
		}
		l := b.links[*frame]
		if !l.static {
			known = min(known, l.samples[len(l.samples)-1].time)
		}
		*frame, *climbed, *depth = l.parent, l.at(time).compose(*climbed), *depth-1
	}
	if down != identity {
		up = down.inverse().compose(up)
	}
	return up, known, true
}

// Pose is Lookup seen from above, for callers that accept an answer of any age.
func (b *Buffer) Pose(target, source string, time float64) (geom.Pose, bool) {
	t, _, ok := b.Lookup(target, source, time)
	return t.Planar(), ok
}

// Missing explains a failed lookup in a sentence that names the known frames.
func (b *Buffer) Missing(target, source string) string {
	var frames []string
	for child, l := range b.links {
		frames = append(frames, child, l.parent)
	}
	slices.Sort(frames)
	known := "tf is empty"
	if len(frames) > 0 {
		known = "tf has " + strings.Join(slices.Compact(frames), ", ")
	}
	return fmt.Sprintf("there is no transform from %q to %q (%s)", source, target, known)
}

func (b *Buffer) depth(frame string) int {
	depth := 0
	for l := b.links[frame]; l != nil && depth < maxDepth; l = b.links[l.parent] {
		depth++
	}
	return depth
}

func (l *link) at(time float64) Transform {
	if newest := l.samples[len(l.samples)-1]; l.static || time >= newest.time {
		return newest.Transform
	}
	after := sort.Search(len(l.samples), func(i int) bool { return l.samples[i].time >= time })
	if after == 0 || after == len(l.samples) {
		return l.samples[0].Transform
	}
	a, b := l.samples[after-1], l.samples[after]
	return a.blend(b.Transform, (time-a.time)/(b.time-a.time))
}

// HasParent reports whether someone has placed a frame in another.
func (b *Buffer) HasParent(frame string) bool { return b.links[Frame(frame)] != nil }
