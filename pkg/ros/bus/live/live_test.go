package live

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/wire"
)

// outside is a transport whose other processes the test plays.
type outside struct {
	given     map[string]any
	listening bool
	written   int
	receivers map[string][]func([]byte)
	log       []string
}

func (o *outside) Distro() wire.Distro                      { return wire.Jazzy }
func (o *outside) Connect(string) (Link, error)             { return o, nil }
func (o *outside) Resolve(topic string) string              { return topic }
func (o *outside) Logs(slog.Level) bool                     { return true }
func (o *outside) Log(_ slog.Level, text string)            { o.log = append(o.log, text) }
func (o *outside) Advertise(topics.Channel) (Writer, error) { return o, nil }
func (o *outside) Subscribers(string, reflect.Type) int     { return 0 }
func (o *outside) Heard() bool                              { return o.listening }
func (o *outside) Close() error                             { return nil }

func (o *outside) Write([]byte) error {
	o.written++
	return nil
}

func (o *outside) Parameter(name string) (any, bool) {
	value, given := o.given[name]
	return value, given
}

func (o *outside) Subscribe(c topics.Channel, receive func([]byte)) error {
	o.receivers[c.Name] = append(o.receivers[c.Name], receive)
	return nil
}

func (o *outside) Serve(string, reflect.Type, reflect.Type, func([]byte, func([]byte))) error {
	return errors.ErrUnsupported
}

type rig struct {
	*outside
	t   *testing.T
	bus *Bus
}

// inBubble runs a test on a clock that moves only when every goroutine waits.
func inBubble(t *testing.T, given map[string]any, test func(rig)) {
	synctest.Test(t, func(t *testing.T) {
		o := &outside{given: given, receivers: map[string][]func([]byte){}}
		test(rig{o, t, New(o)})
	})
}

func (r rig) node() *Node {
	n, err := r.bus.Node("node")
	if err != nil {
		r.t.Fatal(err)
	}
	return n
}

func (r rig) run(meanwhile func()) error {
	ctx, stop := context.WithCancel(r.t.Context())
	ended := make(chan error)
	go func() { ended <- r.bus.Run(ctx) }()
	synctest.Wait()
	meanwhile()
	synctest.Wait()
	stop()
	return <-ended
}

func (r rig) mustRun(meanwhile func()) {
	if err := r.run(meanwhile); err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) publish(topic string, message any) {
	data := r.bus.codec(reflect.TypeOf(message).Elem()).Append(nil, message)
	for _, receive := range r.receivers[topic] {
		receive(data)
	}
	synctest.Wait()
}

func (r rig) want(what string, got, want any) {
	r.t.Helper()
	if !reflect.DeepEqual(got, want) {
		r.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestANodeHearsOtherProcessesOnATopicThatItPublishesToo(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		planner := r.node()
		var heard []bool
		bus.Subscribe(planner, topics.Recheck, func(m *msgs.Recheck) { heard = append(heard, m.Doubt) })
		bus.Advertise(planner, topics.Recheck).Publish(&msgs.Recheck{})
		r.mustRun(func() { r.publish(topics.Recheck.Name, &msgs.Recheck{Doubt: true}) })
		r.want("rechecks", heard, []bool{false, true})
	})
}

func numbered(qos topics.QoS) topics.Topic[msgs.Time] {
	return topics.Topic[msgs.Time]{Name: "n", QoS: qos}
}

func collect(n *Node, topic topics.Topic[msgs.Time]) *[]int32 {
	var heard []int32
	bus.Subscribe(n, topic, func(m *msgs.Time) { heard = append(heard, m.Sec) })
	return &heard
}

func TestASlowListenerGetsCopiesOfTheNewestMessages(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		topic := numbered(topics.QoS{Depth: 2})
		heard, out, reused := collect(r.node(), topic), bus.Advertise(r.node(), topic), msgs.Time{}
		for reused.Sec = range int32(5) {
			out.Publish(&reused)
		}
		r.mustRun(func() {})
		r.want("heard", *heard, []int32{3, 4})
		r.want("messages encoded for nobody", r.written, 0)
		r.listening = true
		out.Publish(&reused)
		r.want("messages written for a listener outside", r.written, 1)
	})
}

func TestALateListenerGetsTheLatchedMessage(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		topic := numbered(topics.QoS{Depth: 5, Latched: true})
		out := bus.Advertise(r.node(), topic)
		out.Publish(&msgs.Time{Sec: 1})
		out.Publish(&msgs.Time{Sec: 2})
		heard := collect(r.node(), topic)
		r.mustRun(func() {})
		r.want("heard", *heard, []int32{2})
		r.want("written for those who come later", r.written, 2)
	})
}

func TestAMessageFromOutsideIsReceivedOnceForAllNodes(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		topic := numbered(topics.QoS{Depth: 5})
		first, second := collect(r.node(), topic), collect(r.node(), topic)
		r.mustRun(func() {
			r.receivers["n"][0]([]byte{0, 1})
			r.receivers["n"][0](nil)
			r.publish("n", &msgs.Time{Sec: 7})
		})
		r.want("receivers", len(r.receivers["n"]), 1)
		r.want("heard", slices.Concat(*first, *second), []int32{7, 7})
		r.want("complaints about damaged messages", len(r.log), 1)
	})
}

func TestTimersKeepTheirRateAndSkipWhatTheyMissed(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		n, ticks := r.node(), []float64{}
		n.Every(0.25, func() {
			if ticks = append(ticks, n.Steady()); len(ticks) == 1 {
				time.Sleep(625 * time.Millisecond)
			}
		})
		r.mustRun(func() { time.Sleep(1300 * time.Millisecond) })
		r.want("ticks", ticks, []float64{0.25, 0.875, 1, 1.25})
	})
}

func TestSimulatedTimeDrivesTimersAndItsJumpsComeFirst(t *testing.T) {
	inBubble(t, map[string]any{"use_sim_time": "True"}, func(r rig) {
		n, events, steady := r.node(), "", 0
		n.Every(1, func() { events += "t" })
		n.EverySteady(1, func() { steady++ })
		n.OnTimeJump(func() { events += "J" })
		r.mustRun(func() {
			time.Sleep(5500 * time.Millisecond)
			for _, second := range []int32{100, 101, 101, 102, 50, 51} {
				r.publish(topics.Clock.Name, &msgs.Clock{Clock: msgs.Time{Sec: second}})
			}
		})
		r.want("events", events, "JttJt")
		r.want("steady ticks with no clock", steady, 5)
		r.want("the log names /clock", strings.Contains(strings.Join(r.log, ""), "nothing has arrived on /clock"), true)
	})
}

func TestAStepOfTheSystemClockIsAJump(t *testing.T) {
	var wall, steady time.Duration
	c := systemClock{sample: func() (time.Duration, time.Duration) { return wall, steady }}
	for _, step := range []struct {
		wall, steady time.Duration
		jumps        uint64
	}{{time.Hour, time.Hour, 0}, {time.Second + time.Millisecond, time.Second, 0}, {-time.Second, 0, 1}, {time.Minute, 0, 2}} {
		wall, steady = wall+step.wall, steady+step.steady
		if _, jumps := c.read(); jumps != step.jumps {
			t.Errorf("after %+v there were %d jumps", step, jumps)
		}
	}
}

func TestEveryNodeSaysItsLastWhenOnePanics(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		driver, faulty, stopped := r.node(), r.node(), false
		driver.OnShutdown(func() { stopped = true })
		faulty.Post(func() { panic("a bug") })
		err := r.run(func() {})
		r.want("a panic is reported", errors.Is(err, ErrPanic) && strings.Contains(err.Error(), "a bug"), true)
		r.want("the driver stopped the base", stopped, true)
	})
}

func TestConvertTakesWhatCanMeanOnlyOneThing(t *testing.T) {
	for _, c := range []struct{ given, variable, want any }{
		{1, new(float64), 1.0},
		{" 2.5e-1 ", new(float64), 0.25},
		{"Yes", new(bool), true},
		{"007", new(string), "007"},
		{"scan", new([]string), []string{"scan"}},
		{"", new([]string), []string{}},
		{[]any{[]any{"1", 2.5}, []any{3, "4"}}, new([]float64), []float64{1, 2.5, 3, 4}},
		{"0,5", new(float64), nil},
		{"NaN", new(float64), nil},
		{1.5, new(int), nil},
		{[]any{"a"}, new(string), nil},
		{nil, new(bool), nil},
	} {
		err := Convert(c.given, c.variable)
		if got := reflect.ValueOf(c.variable).Elem().Interface(); (err != nil) != (c.want == nil) || err == nil && !reflect.DeepEqual(got, c.want) {
			t.Errorf("%#v as %T gave %v, %v; want %v", c.given, got, got, err, c.want)
		}
	}
}

func TestAssignChangesAllOrNothing(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		n, free, fixed := r.node(), 1.0, 1.0
		r.want("declaring", errors.Join(
			n.Declare(bus.Parameter{Name: "free", Value: &free, Live: true}), n.Declare(bus.Parameter{Name: "fixed", Value: &fixed})), nil)
		r.want("a change of a fixed one fails", n.Assign(Assignment{"free", 2}, Assignment{"fixed", 2}) != nil, true)
		r.want("values", []float64{free, fixed}, []float64{1, 1})
		r.want("setting a fixed one to what it is", n.Assign(Assignment{"free", 2}, Assignment{"fixed", 1}), nil)
		r.want("values", []float64{free, fixed}, []float64{2, 1})
	})
}

func TestAProcessDoesNotSubscribeToWhatOnlyItPublishes(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		n, commands := r.node(), 0
		bus.Subscribe(n, topics.Command, func(*msgs.Command) { commands++ })
		bus.Subscribe(n, topics.Stall, func(*msgs.Stall) {})
		bus.Advertise(n, topics.Command).Publish(&msgs.Command{})
		r.mustRun(func() {})
		r.want("commands", commands, 1)
		r.want("subscriptions", []int{len(r.receivers[topics.Command.Name]), len(r.receivers[topics.Stall.Name])}, []int{0, 1})
	})
}
