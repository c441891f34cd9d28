package inproc

import (
	"fmt"
	"reflect"
	"slices"

	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

type topic struct {
	listeners []listener
	outlets   []*outlet
}

type listener struct {
	owner   *node
	message reflect.Type
	handle  func(any)
}

type outlet struct {
	owner   *node
	topic   *topic
	channel topics.Channel
	spare   []*envelope
	latched *envelope
}

// An envelope is the bus's own copy of a message. It returns to its outlet when nobody holds it.
type envelope struct {
	message any
	from    *outlet
	holders int
}

type delivery struct {
	to       listener
	envelope *envelope // nil for a posted function
}

func (p *envelope) release() {
	p.holders--
	if p.holders == 0 {
		p.from.spare = append(p.from.spare, p)
	}
}

func (b *Bus) topic(name string) *topic {
	if b.topics[name] == nil {
		b.topics[name] = &topic{}
	}
	return b.topics[name]
}

func (n *node) Advertise(c topics.Channel) bus.Outlet {
	o := &outlet{owner: n, topic: n.bus.topic(c.Name), channel: c}
	o.topic.outlets = append(o.topic.outlets, o)
	return o
}

func (n *node) Listen(c topics.Channel, handle func(any)) {
	t := n.bus.topic(c.Name)
	l := listener{owner: n, message: c.Type, handle: handle}
	t.listeners = append(t.listeners, l)
	if !c.QoS.Latched {
		return
	}
	latch := func() {
		for _, o := range t.outlets {
			if o.latched != nil && !o.owner.dead && l.hears(o.channel.Type) {
				n.bus.enqueue(l, o.latched)
			}
		}
	}
	n.latches = append(n.latches, latch)
	latch()
}

func (n *node) Subscribers(topic string, message reflect.Type) int {
	count := 0
	for _, l := range n.bus.topic(topic).listeners {
		if l.hears(message) {
			count++
		}
	}
	return count
}

// As on ROS, two ends that disagree on the type do not meet.
func (l listener) hears(message reflect.Type) bool {
	return l.message == message && !l.owner.dead && !l.owner.paused
}

func (o *outlet) Heard() bool {
	return slices.ContainsFunc(o.topic.listeners, func(l listener) bool { return l.hears(o.channel.Type) })
}

func (o *outlet) Send(message any) {
	b, p := o.owner.bus, o.pack(message)
	defer p.release()
	if b.filter != nil && !b.filter(o.owner.name, o.channel, p.message) {
		return
	}
	for _, l := range o.topic.listeners {
		if l.hears(o.channel.Type) {
			b.enqueue(l, p)
		}
	}
	if o.channel.QoS.Latched {
		if o.latched != nil {
			o.latched.release()
		}
		o.latched = p
		p.holders++
	}
}

func (o *outlet) pack(message any) *envelope {
	var p *envelope
	if last := len(o.spare) - 1; last >= 0 {
		p, o.spare = o.spare[last], o.spare[:last]
	} else {
		p = &envelope{message: reflect.New(o.channel.Type).Interface(), from: o}
	}
	bus.CopyAny(p.message, message)
	p.holders = 1
	return p
}

func (b *Bus) enqueue(to listener, p *envelope) {
	p.holders++
	b.queue = append(b.queue, delivery{to: to, envelope: p})
}

func (b *Bus) deliver() {
	b.postedMutex.Lock()
	b.queue, b.posted = append(b.queue, b.posted...), b.posted[:0]
	b.postedMutex.Unlock()
	for i := 0; i < len(b.queue); i++ { // handlers add to the queue
		d := b.queue[i]
		var message any
		if d.envelope != nil {
			message = d.envelope.message
		}
		if !d.to.owner.dead {
			d.to.handle(message)
		}
		if d.envelope != nil {
			d.envelope.release()
		}
	}
	b.queue = b.queue[:0]
}

type offer struct {
	owner  *node
	handle func(request any, reply func(any))
}

func (n *node) Offer(name string, _, _ reflect.Type, handle func(any, func(any))) {
	n.bus.offers[name] = offer{owner: n, handle: handle}
}

// Call sends a request to a service. The answer is lent to reply, at once or during a later Run.
func Call[Request, Response any](b *Bus, name string, request *Request, reply func(*Response)) error {
	o, ok := b.offers[name]
	if !ok || o.owner.dead {
		return fmt.Errorf("nobody serves %s", name)
	}
	o.handle(request, func(response any) { reply(response.(*Response)) })
	return nil
}
