package live

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/wire"
)

// As on ROS, two ends that disagree on the type do not meet.
type topicKey struct {
	name    string // resolved
	message reflect.Type
}

// A topic is what this process knows of one: its listeners, and the messages that late ones are owed.
type topic struct {
	topicKey
	codec *wire.Codec
	awake atomic.Int32 // how many of its listeners are not paused

	// The first listener subscribes for all.
	joining    sync.Mutex // apart, since the transport may be delivering meanwhile
	subscriber *Node
	subscribed bool
	channel    topics.Channel
	urgent     atomic.Bool // some listener is not deferred

	mutex     sync.Mutex
	receivers []func(*envelope)
	outlets   []*outlet

	spareMutex sync.Mutex
	spare      []*envelope
}

type listener struct {
	owner          *Node
	handle         func(any)
	depth, waiting int
	deferred       bool
	latched        bool
}

// An envelope is the bus's own copy of a message. It returns to its topic when nobody holds it.
type envelope struct {
	message any
	topic   *topic
	holders atomic.Int32
	arrived time.Duration // by the steady clock
}

func (t *topic) newEnvelope(arrived time.Duration) *envelope {
	t.spareMutex.Lock()
	defer t.spareMutex.Unlock()
	var p *envelope
	if last := len(t.spare) - 1; last >= 0 {
		p, t.spare = t.spare[last], t.spare[:last]
	} else {
		p = &envelope{message: reflect.New(t.message).Interface(), topic: t}
	}
	p.holders.Store(1)
	p.arrived = arrived
	return p
}

// After a burst, memory beyond this many messages a topic is given back.
const maxSpare = 8

func (p *envelope) release() {
	if t := p.topic; p.holders.Add(-1) == 0 {
		t.spareMutex.Lock()
		defer t.spareMutex.Unlock()
		if len(t.spare) < maxSpare {
			t.spare = append(t.spare, p)
		}
	}
}

func (n *Node) topic(name string, message reflect.Type) *topic {
	b, key := n.bus, topicKey{n.link.Resolve(name), message}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.topics[key] == nil {
		b.topics[key] = &topic{topicKey: key, codec: b.codec(message)}
		b.ordered = append(b.ordered, b.topics[key])
	}
	return b.topics[key]
}

func (b *Bus) codec(message reflect.Type) *wire.Codec {
	codec, err := wire.For(message, b.transport.Distro())
	if err != nil {
		panic(err) // a fault in the Go type, which no input can cause
	}
	return codec
}

// Listen implements bus.Node.
func (n *Node) Listen(c topics.Channel, handle func(any)) {
	l := &listener{owner: n, handle: handle, depth: max(1, c.QoS.Depth), latched: c.QoS.Latched}
	l.deferred = !c.QoS.Latched && (n.defersAll || slices.Contains(n.deferred, c.Type))
	t := n.tap(c, l.deferred, l.deliver)
	n.listened = append(n.listened, t)
	if !n.paused.Load() {
		t.count(1)
	}
}

// tap has receive called with each message on a topic, in the goroutine of whoever brings it. The caller counts it.
func (n *Node) tap(c topics.Channel, deferred bool, receive func(*envelope)) *topic {
	t := n.topic(c.Name, c.Type)
	if !deferred {
		t.urgent.Store(true)
	}
	t.mutex.Lock()
	t.receivers = append(t.receivers, receive)
	for _, o := range t.outlets {
		if c.QoS.Latched && o.latched != nil {
			receive(o.latched)
		}
	}
	t.mutex.Unlock()

	t.joining.Lock()
	defer t.joining.Unlock()
	if t.subscriber == nil {
		t.subscriber, t.channel = n, c
	}
	t.channel.QoS.Depth = max(t.channel.QoS.Depth, c.QoS.Depth)
	return t
}

// count changes the number of listeners that are awake. While there are any, one subscription feeds them all. A publisher
// here is no reason to go without if the topic may have others.
func (t *topic) count(change int32) {
	t.joining.Lock()
	defer t.joining.Unlock()
	n, wanted := t.subscriber, t.awake.Add(change) > 0
	if n == nil || !n.bus.running || wanted == t.subscribed || wanted && t.onlyOurs() {
		return
	}
	if wanted {
		t.subscribe()
	} else if leaver, ok := n.link.(Leaver); ok {
		t.subscribed = false
		if err := leaver.Unsubscribe(t.channel); err != nil {
			n.log.Warn("cannot unsubscribe from " + t.channel.Name + ": " + err.Error())
		}
	}
}

func (t *topic) subscribe() {
	var err error
	n := t.subscriber
	receive := n.decoder(t)
	if holder, ok := n.link.(Holder); ok && !t.urgent.Load() {
		err = holder.SubscribeHeld(t.channel, receive)
	} else {
		err = n.link.Subscribe(t.channel, func(data []byte) { receive(data, 0) })
	}
	if err != nil {
		n.log.Warn("cannot subscribe to " + t.channel.Name + ": " + err.Error())
	}
	t.subscribed = true
}

func (t *topic) onlyOurs() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.channel.QoS.Sole && len(t.outlets) > 0
}

func (n *Node) decoder(t *topic) func([]byte, time.Duration) {
	var complain sync.Once
	return func(data []byte, waited time.Duration) {
		p := t.newEnvelope(n.bus.clock.steady() - waited)
		defer p.release()
		if err := t.codec.Decode(data, p.message); err != nil {
			complain.Do(func() {
				n.log.Error("a message on " + t.name + " is not a " + msgs.Name(t.message) + ": " + err.Error())
			})
			return
		}
		t.distribute(p)
	}
}

func (t *topic) distribute(p *envelope) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, receive := range t.receivers {
		receive(p)
	}
}

// Subscribers implements bus.Node.
func (n *Node) Subscribers(name string, message reflect.Type) int {
	t := n.topic(name, message)
	return n.link.Subscribers(name, message) + int(t.awake.Load())
}

// PublishedTypes names the type of each publisher of a topic, where the transport can tell.
func (n *Node) PublishedTypes(topic string) []string {
	if surveyor, ok := n.link.(Surveyor); ok {
		return surveyor.PublishedTypes(topic)
	}
	return nil
}

// MaxKeptBuffer is the most bytes that are kept for a topic's next message. One that is larger, such as a map, is rare.
const MaxKeptBuffer = 1 << 16

type outlet struct {
	owner   *Node
	topic   *topic
	latches bool
	latched *envelope // guarded by the topic's mutex
	writer  Writer    // nil if the transport lacks the type
	encoded []byte
	failing bool
}

// Advertise implements bus.Node.
func (n *Node) Advertise(c topics.Channel) bus.Outlet {
	o := &outlet{owner: n, topic: n.topic(c.Name, c.Type), latches: c.QoS.Latched}
	if writer, err := n.link.Advertise(c); err != nil {
		n.lack("publish", c.Name, err)
	} else {
		o.writer = writer
	}
	o.topic.mutex.Lock()
	defer o.topic.mutex.Unlock()
	o.topic.outlets = append(o.topic.outlets, o)
	return o
}

func (o *outlet) Heard() bool { return o.topic.awake.Load() > 0 || o.writer != nil && o.writer.Heard() }

// Withdraw stops publishing to other processes, so that the topic can be advertised with another type.
func (o *outlet) Withdraw() {
	if o.writer == nil {
		return
	}
	if err := o.writer.Close(); err != nil {
		o.owner.log.Warn("cannot withdraw " + o.topic.name + ": " + err.Error())
	}
	o.writer = nil
}

func (o *outlet) Send(message any) {
	if o.latches || o.topic.awake.Load() > 0 {
		o.sendInside(message)
	}
	if o.writer == nil || !o.latches && !o.writer.Heard() {
		return
	}
	o.encoded = o.topic.codec.Append(o.encoded[:0], message)
	err := o.writer.Write(o.encoded)
	if err != nil && !o.failing {
		o.owner.log.Error("cannot publish " + o.topic.name + ": " + err.Error())
	}
	o.failing = err != nil
	if len(o.encoded) > MaxKeptBuffer {
		o.encoded = nil
	}
}

func (o *outlet) sendInside(message any) {
	t, p := o.topic, o.topic.newEnvelope(o.owner.bus.clock.steady())
	bus.CopyAny(p.message, message)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, receive := range t.receivers {
		receive(p)
	}
	if o.latches {
		o.latched, p = p, o.latched
	}
	if p != nil {
		p.release()
	}
}

// Offer implements bus.Node.
func (n *Node) Offer(name string, request, response reflect.Type, handle func(any, func(any))) {
	in, out := n.bus.codec(request), n.bus.codec(response)
	err := n.link.Serve(name, request, response, func(data []byte, reply func([]byte)) {
		message := reflect.New(request).Interface()
		if err := in.Decode(data, message); err != nil {
			n.log.Error("a request to " + name + " is not a " + msgs.Name(request) + ": " + err.Error())
			return
		}
		n.Post(func() { handle(message, func(answer any) { reply(out.Append(nil, answer)) }) })
	})
	if err != nil {
		n.lack("serve", name, err)
	}
}
