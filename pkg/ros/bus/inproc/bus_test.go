package inproc

import (
	"fmt"
	"slices"
	"testing"

	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

type numbers struct{ Values []int }

var (
	plain   = topics.Topic[numbers]{Name: "plain"}
	latched = topics.Topic[numbers]{Name: "latched", QoS: topics.QoS{Latched: true}}
)

func listen(n bus.Node, topic topics.Topic[numbers]) *[]int {
	heard := &[]int{}
	bus.Subscribe(n, topic, func(m *numbers) { *heard = append(*heard, m.Values...) })
	return heard
}

func TestAPublisherMayReuseItsMessage(t *testing.T) {
	b := New(1, nil)
	heard, out, m := listen(b.Node("in"), plain), bus.Advertise(b.Node("out"), plain), numbers{Values: []int{0}}
	for m.Values[0] = 1; m.Values[0] <= 3; m.Values[0]++ {
		out.Publish(&m)
	}
	if b.Run(0); !slices.Equal(*heard, []int{1, 2, 3}) {
		t.Errorf("heard %v", *heard)
	}
}

func TestOnlyALatchedTopicReachesALateSubscriber(t *testing.T) {
	for topic, want := range map[topics.Topic[numbers]][]int{plain: nil, latched: {2}} {
		b := New(1, nil)
		out := bus.Advertise(b.Node("out"), topic)
		out.Publish(&numbers{Values: []int{1}})
		out.Publish(&numbers{Values: []int{2}})
		heard := listen(b.Node("in"), topic)
		if b.Run(0); !slices.Equal(*heard, want) {
			t.Errorf("%s: heard %v, want %v", topic.Name, *heard, want)
		}
	}
}

func TestMessagesAreHandledBeforeTheNextTimer(t *testing.T) {
	b, events := New(1, nil), []string(nil)
	n := b.Node("n")
	note := func(what string) { events = append(events, fmt.Sprint(what, " ", n.Now())) }
	out := bus.Advertise(n, plain)
	bus.Subscribe(n, plain, func(*numbers) {
		note("heard")
		n.AfterWork(0.25, func() { note("worked") })
	})
	n.Every(1, func() { out.Publish(&numbers{}) })
	n.Every(0.5, func() { note("tick") })
	b.Run(1.3)
	if want := []string{"tick 0.5", "heard 1", "tick 1", "worked 1.25"}; !slices.Equal(events, want) {
		t.Errorf("got %q, want %q", events, want)
	}
}

func TestAKilledNodeDoesNothingMore(t *testing.T) {
	b, ticks := New(1, nil), 0
	n := b.Node("victim")
	heard, out := listen(n, plain), bus.Advertise(b.Node("out"), plain)
	n.Every(1, func() { ticks++ })
	n.OnShutdown(func() { ticks++ })
	b.Run(1)
	b.Kill("victim")
	out.Publish(&numbers{Values: []int{1}})
	b.Run(3)
	if b.Shutdown(); ticks != 1 || len(*heard) != 0 || out.Heard() {
		t.Errorf("%d ticks, heard %v, still listening: %v", ticks, *heard, out.Heard())
	}
}

func TestAJumpMovesNowButNotTheSteadyClock(t *testing.T) {
	b, told := New(1, nil), false
	n := b.Node("n")
	n.OnTimeJump(func() { told = true })
	b.Run(5)
	if b.Jump(-3); n.Now() != 2 || n.Steady() != 5 || !told {
		t.Errorf("now %v, steady %v, told %v", n.Now(), n.Steady(), told)
	}
}

func TestRandomNumbersDependOnTheSeedAndTheName(t *testing.T) {
	draw := func(seed uint64, name string) uint64 { return New(seed, nil).Node(name).Rand().Uint64() }
	if first := draw(1, "a"); first != draw(1, "a") || first == draw(2, "a") || first == draw(1, "b") {
		t.Error("streams are not repeatable, or not distinct")
	}
}
