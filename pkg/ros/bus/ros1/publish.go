package ros1

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bluenviron/goroslib/v2/pkg/protocommon"
	"github.com/bluenviron/goroslib/v2/pkg/prototcp"

	"modnav/msgs/topics"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/wire"
)

const (
	tcpros  = "TCPROS"
	anyType = "*"
	// lastWords is how long a subscriber gets to take what is queued when the node ends.
	lastWords = time.Second
)

// A publication is a topic that this process writes, through any number of writers.
type publication struct {
	transport *Transport
	topic     string
	schema    *wire.Schema
	qos       topics.QoS
	heard     atomic.Bool
	withdrawn context.Context
	withdraw  func()

	mutex   sync.Mutex
	writers []*writer
	queues  map[chan []byte]string // to each subscriber, with its name
}

type writer struct {
	*publication
	latched []byte
}

func (t *Transport) advertise(c topics.Channel) (live.Writer, error) {
	schema, err := schemaOf(c.Type)
	if err != nil {
		return nil, err
	}
	topic := t.resolve(c.Name)
	t.mutex.Lock()
	p, known := t.publications[topic]
	if !known {
		p = &publication{transport: t, topic: topic, schema: schema, qos: c.QoS, queues: map[chan []byte]string{}}
		p.withdrawn, p.withdraw = context.WithCancel(t.closed)
		t.publications[topic] = p
	}
	t.mutex.Unlock()
	if p.schema != schema {
		return nil, fmt.Errorf("%s is already published as %s", topic, p.schema.ShortName())
	}
	w := &writer{publication: p}
	p.mutex.Lock()
	p.writers = append(p.writers, w)
	p.mutex.Unlock()
	if !known {
		_, err = t.registry.RegisterPublisher(topic, schema.ShortName(), t.url)
	}
	return w, err
}

func (w *writer) Heard() bool { return w.heard.Load() }

// Write never waits: a subscriber that does not keep up loses its oldest messages.
func (w *writer) Write(message []byte) error {
	frame := append(binary.LittleEndian.AppendUint32(make([]byte, 0, 4+len(message)), uint32(len(message))), message...)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.qos.Latched {
		w.latched = frame
	}
	for queue := range w.queues {
		if len(queue) == cap(queue) {
			select {
			case <-queue:
			default: // the subscriber has just taken it
			}
		}
		queue <- frame
	}
	return nil
}

func (w *writer) Close() error {
	w.mutex.Lock()
	w.writers = slices.DeleteFunc(w.writers, func(other *writer) bool { return other == w })
	last := len(w.writers) == 0
	w.mutex.Unlock()
	if !last {
		return nil
	}
	t := w.transport
	t.mutex.Lock()
	delete(t.publications, w.topic)
	t.mutex.Unlock()
	w.withdraw()
	return t.registry.UnregisterPublisher(w.topic, t.url)
}

func (p *publication) peers() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Collect(maps.Values(p.queues))
}

func (t *Transport) accept() {
	for {
		peer, err := t.listener.Accept()
		t.mutex.Lock()
		if t.closed.Err() != nil {
			t.mutex.Unlock()
			return
		}
		if err == nil {
			t.sending.Go(func() { t.serve(peer) })
		}
		t.mutex.Unlock()
		if err != nil {
			time.Sleep(retryPause) // out of descriptors, perhaps only for now
		}
	}
}

// serve ends at any fault of the connection. It is then for the subscriber to come again.
func (t *Transport) serve(peer net.Conn) {
	defer func() { _ = peer.Close() }()
	defer context.AfterFunc(t.closed, func() { _ = peer.SetDeadline(time.Now().Add(lastWords)) })()
	request, err := protocommon.HeaderRawDecode(peer)
	if err != nil {
		return
	}
	t.mutex.Lock()
	p := t.publications[request["topic"]]
	t.mutex.Unlock()
	switch {
	case p == nil:
		_ = protocommon.HeaderEncode(peer, &prototcp.HeaderError{Error: request["topic"] + " is not published here"})
	case request["md5sum"] != anyType && request["md5sum"] != p.schema.MD5():
		refusal := fmt.Sprintf("%s wants %s on %s, but %s publishes %s", request["callerid"], request["type"], p.topic, t.name, p.schema.ShortName())
		_ = protocommon.HeaderEncode(peer, &prototcp.HeaderError{Error: refusal})
	default:
		p.feed(peer, request["callerid"])
	}
}

func (p *publication) feed(peer net.Conn, subscriber string) {
	header := prototcp.HeaderPublisher{
		Callerid: p.transport.name, Topic: p.topic, Type: p.schema.ShortName(), Md5sum: p.schema.MD5(), MessageDefinition: p.schema.Definition(),
	}
	if p.qos.Latched {
		header.Latching = 1
	}
	queue := p.join(subscriber)
	defer p.leave(queue)
	// A subscriber sends nothing more, so reading ends when it has gone.
	listening, gone := context.WithCancel(p.withdrawn)
	defer gone()
	go func() {
		_, _ = io.Copy(io.Discard, peer)
		gone()
	}()
	for err := protocommon.HeaderEncode(peer, &header); err == nil; {
		select {
		case frame := <-queue:
			_, err = peer.Write(frame)
		case <-listening.Done():
			if len(queue) == 0 {
				return
			}
		}
	}
}

// join returns a queue that already holds what each writer has latched.
func (p *publication) join(subscriber string) chan []byte {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	queue := make(chan []byte, p.qos.Depth+len(p.writers))
	for _, w := range p.writers {
		if w.latched != nil {
			queue <- w.latched
		}
	}
	p.queues[queue] = subscriber
	p.heard.Store(true)
	return queue
}

func (p *publication) leave(queue chan []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	delete(p.queues, queue)
	p.heard.Store(len(p.queues) > 0)
}
