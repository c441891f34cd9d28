package ros1

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/bluenviron/goroslib/v2/pkg/apislave"
	"github.com/bluenviron/goroslib/v2/pkg/protocommon"
	"github.com/bluenviron/goroslib/v2/pkg/prototcp"

	"modnav/msgs/topics"
	"modnav/pkg/ros/wire"
)

const (
	retryPause = 500 * time.Millisecond
	// complainAfter failures in a row, a publisher is no longer taken to be just leaving.
	complainAfter = 4
	// MaxMessage is the size in bytes of the largest message that is taken: a map of 16,000 cells a side.
	MaxMessage = 256 << 20
)

// A subscription is a topic that this process reads. Its receivers share one connection to each publisher, since
// rospy closes the older of two from one node.
type subscription struct {
	transport *Transport
	topic     string
	schema    *wire.Schema
	qos       topics.QoS

	mutex     sync.Mutex
	receivers []func([]byte)
	sources   map[string]*source // by the publisher's URL
}

type source struct {
	forget    func()
	connected bool
	latched   [][]byte // one node may latch several, as on tf_static
}

// Subscribe implements live.Link.
func (t *Transport) Subscribe(c topics.Channel, receive func([]byte)) error {
	schema, err := schemaOf(c.Type)
	if err != nil {
		return err
	}
	topic := t.resolve(c.Name)
	t.mutex.Lock()
	s, known := t.subscriptions[topic]
	if !known {
		s = &subscription{transport: t, topic: topic, schema: schema, qos: c.QoS, sources: map[string]*source{}}
		t.subscriptions[topic] = s
	}
	t.mutex.Unlock()
	if s.schema != schema {
		return fmt.Errorf("%s is already read as %s", topic, s.schema.ShortName())
	}
	s.add(receive)
	if known {
		return nil
	}
	publishers, err := t.registry.RegisterSubscriber(topic, schema.ShortName(), t.url)
	s.follow(publishers) // and forget none, since a newer list may have overtaken this one
	return err
}

// Unsubscribe implements live.Leaver.
func (t *Transport) Unsubscribe(c topics.Channel) error {
	topic := t.resolve(c.Name)
	t.mutex.Lock()
	s := t.subscriptions[topic]
	delete(t.subscriptions, topic)
	t.mutex.Unlock()
	if s == nil {
		return nil
	}
	s.mutex.Lock()
	s.receivers = nil
	s.mutex.Unlock()
	s.update(nil)
	return t.registry.UnregisterSubscriber(topic, t.url)
}

func (s *subscription) add(receive func([]byte)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.receivers = append(s.receivers, receive)
	for _, from := range s.sources {
		for _, message := range from.latched {
			receive(message)
		}
	}
}

// update takes the master's new list of publishers.
func (s *subscription) update(publishers []string) {
	s.follow(publishers)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for address, from := range s.sources {
		if !slices.Contains(publishers, address) {
			time.AfterFunc(lastWords, from.forget) // its last message may still be on the way
			delete(s.sources, address)
		}
	}
}

func (s *subscription) follow(publishers []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, address := range publishers {
		if address != s.transport.url && s.sources[address] == nil {
			wanted, forget := context.WithCancel(s.transport.closed)
			s.sources[address] = &source{forget: forget}
			go s.keepReading(wanted, address, s.sources[address])
		}
	}
}

func (s *subscription) peers() (addresses []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for address, from := range s.sources {
		if from.connected {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func (s *subscription) keepReading(wanted context.Context, address string, from *source) {
	for failures := 1; wanted.Err() == nil; failures++ {
		err := s.read(wanted, address, from)
		s.mutex.Lock()
		if from.connected {
			from.connected, failures = false, 0
		}
		s.mutex.Unlock()
		if failures == complainAfter && wanted.Err() == nil {
			s.transport.log(ownLog, warning, fmt.Sprintf("cannot read %s from the node at %s: %v", s.topic, address, err))
		}
		select {
		case <-wanted.Done():
		case <-time.After(retryPause * time.Duration(1+failures/complainAfter)): // the master lists a crashed node for ever
		}
	}
}

func (s *subscription) read(wanted context.Context, address string, from *source) error {
	peer, err := s.dial(wanted, address)
	if err != nil {
		return err
	}
	defer func() { _ = peer.Close() }()
	defer context.AfterFunc(wanted, func() { _ = peer.Close() })()
	stream := bufio.NewReader(peer)
	if err := s.greet(peer, stream); err != nil {
		return err
	}
	s.mutex.Lock()
	from.connected = true
	s.mutex.Unlock()
	for message := new(bytes.Buffer); ; message.Reset() {
		var size uint32
		if err := binary.Read(stream, binary.LittleEndian, &size); err != nil {
			return err
		}
		if size > MaxMessage {
			s.transport.log(ownLog, warning, fmt.Sprintf("passing over a message of %d bytes on %s; the limit is %d", size, s.topic, MaxMessage))
			_, err = stream.Discard(int(size))
		} else if _, err = io.CopyN(message, stream, int64(size)); err == nil {
			s.deliver(from, message.Bytes())
		}
		if err != nil {
			return err
		}
	}
}

func (s *subscription) dial(wanted context.Context, address string) (net.Conn, error) {
	node, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	offer, err := apislave.NewClient(node.Host, s.transport.name, s.transport.web).RequestTopic(s.topic, [][]any{{tcpros}})
	if err != nil {
		return nil, fmt.Errorf("it has crashed, or its ROS_IP or ROS_HOSTNAME cannot be reached from here (%w)", err)
	}
	if len(offer) == 3 {
		host, _ := offer[1].(string)
		if port, ok := offer[2].(int); ok && host != "" {
			return (&net.Dialer{Timeout: patience}).DialContext(wanted, "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
		}
	}
	return nil, errors.New("it does not offer TCPROS")
}

func (s *subscription) greet(peer net.Conn, stream io.Reader) error {
	defer time.AfterFunc(patience, func() { _ = peer.Close() }).Stop()
	if err := protocommon.HeaderEncode(peer, &prototcp.HeaderSubscriber{
		Callerid: s.transport.name, Topic: s.topic, Type: s.schema.ShortName(), Md5sum: s.schema.MD5(),
		MessageDefinition: s.schema.Definition(), TcpNodelay: 1,
	}); err != nil {
		return err
	}
	header, err := protocommon.HeaderRawDecode(stream)
	switch sum := header["md5sum"]; {
	case errors.Is(err, io.EOF): // as roscpp does, with the reason only in its own log
		return fmt.Errorf("it hung up; check that it publishes %s", s.schema.ShortName())
	case err != nil:
		return err
	case header["error"] != "":
		return errors.New(header["error"])
	case sum != s.schema.MD5() && sum != anyType:
		return fmt.Errorf("it publishes %s, not %s", header["type"], s.schema.ShortName())
	}
	return nil
}

func (s *subscription) deliver(from *source, message []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.qos.Latched {
		from.latched = append(from.latched, bytes.Clone(message))
		from.latched = slices.Delete(from.latched, 0, max(0, len(from.latched)-s.qos.Depth))
	}
	for _, receive := range s.receivers {
		receive(message)
	}
}
