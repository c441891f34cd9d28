// Package ros1 connects a live bus to ROS 1. It only moves bytes.
//
// As ROS 1 expects, a process is one node in the graph, whichever of modnav's nodes it holds. Topics go over TCPROS.
// There are no services or actions, and parameters are read once, at the start. It is built on goroslib's protocol
// packages, because goroslib's Node needs a second Go type for each message and cannot tell whether anyone listens.
package ros1

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"sync"
	"time"

	"github.com/bluenviron/goroslib/v2/pkg/apimaster"
	"github.com/bluenviron/goroslib/v2/pkg/apislave"

	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/wire"
)

// patience is how long the master or a peer may take to answer.
const patience = 5 * time.Second

// Transport is one ROS 1 node.
type Transport struct {
	*identity
	url      string // of its XML-RPC server
	web      *http.Client
	registry *apimaster.Client
	server   *apislave.Server
	listener net.Listener
	rosout   live.Writer
	evict    func()

	closed  context.Context
	close   func()
	sending sync.WaitGroup

	mutex         sync.Mutex
	publications  map[string]*publication
	subscriptions map[string]*subscription
	census        census
}

// Open joins the graph. The arguments are ROS 1's own: remappings, _parameters and __keys. It calls evict when the
// master or rosnode asks the node to end.
func Open(defaultName string, arguments []string, evict func()) (*Transport, error) {
	id, err := identify(defaultName, arguments)
	if err != nil {
		return nil, err
	}
	t := &Transport{
		identity: id, evict: evict, publications: map[string]*publication{}, subscriptions: map[string]*subscription{},
		web: &http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}},
	}
	t.registry = apimaster.NewClient(id.master.Host, id.name, t.web)
	if _, err := t.registry.GetURI(); err != nil {
		return nil, fmt.Errorf("no ROS master answers at %s; start roscore, or set ROS_MASTER_URI", id.master)
	}
	if err := t.readParameters(); err != nil {
		return nil, err
	}
	if err := t.listen(); err != nil {
		return nil, err
	}
	if t.rosout, err = t.advertise(rosoutTopic.Channel()); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Transport) listen() (err error) {
	if t.listener, err = net.Listen("tcp", t.listenAddress()); err != nil {
		return err
	}
	if t.server, err = apislave.NewServer(t.listenAddress(), net.IPv4zero, "", patience); err != nil {
		return errors.Join(err, t.listener.Close())
	}
	bound, _ := url.Parse(t.server.URL()) // which the library has just formatted
	t.url = "http://" + net.JoinHostPort(t.host, bound.Port()) + "/"
	t.closed, t.close = context.WithCancel(context.Background())
	go t.server.Serve(t.answer)
	go t.accept()
	return nil
}

// Distro implements live.Transport.
func (t *Transport) Distro() wire.Distro { return wire.ROS1 }

// Connect implements live.Transport.
func (t *Transport) Connect(name string) (live.Link, error) { return link{t, name}, nil }

// Close sends what is still queued, such as the last command of zero, and leaves the graph.
func (t *Transport) Close() error {
	t.mutex.Lock()
	t.close()
	var farewells []func() error
	for topic := range t.publications {
		farewells = append(farewells, func() error { return t.registry.UnregisterPublisher(topic, t.url) })
	}
	for topic := range t.subscriptions {
		farewells = append(farewells, func() error { return t.registry.UnregisterSubscriber(topic, t.url) })
	}
	t.mutex.Unlock()
	t.sending.Wait()
	for _, farewell := range farewells {
		if farewell() != nil {
			break // the master has ended too, or has given our name to another
		}
	}
	t.server.Close()
	return t.listener.Close()
}

const success, failure = 1, 0

// answer is the node's side of XML-RPC.
func (t *Transport) answer(request apislave.Request) apislave.Response {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch r := request.(type) {
	case *apislave.RequestPublisherUpdate:
		if s := t.subscriptions[r.Topic]; s != nil {
			s.update(r.PublisherURLs)
		}
		return apislave.ResponsePublisherUpdate{Code: success}
	case *apislave.RequestRequestTopic:
		for _, protocol := range r.Protocols {
			if len(protocol) > 0 && protocol[0] == tcpros && t.publications[r.Topic] != nil {
				return apislave.ResponseRequestTopic{Code: success, Protocol: []any{tcpros, t.host, t.listener.Addr().(*net.TCPAddr).Port}}
			}
		}
		return apislave.ResponseRequestTopic{Code: failure, StatusMessage: "not published here over TCPROS"}
	case *apislave.RequestGetPublications:
		list := apislave.ResponseGetPublications{Code: success}
		for topic, p := range t.publications {
			list.TopicList = append(list.TopicList, []string{topic, p.schema.ShortName()})
		}
		return list
	case *apislave.RequestGetBusInfo:
		return apislave.ResponseGetBusInfo{Code: success, BusInfo: t.connections()}
	case *apislave.RequestShutdown:
		t.log(ownLog, warning, "asked to end: "+r.Reason)
		t.evict()
		return apislave.ResponseShutdown{Code: success}
	default:
		return apislave.ResponseGetPid{Code: success, Pid: os.Getpid()}
	}
}

// connections lists the peers as rosnode info shows them.
func (t *Transport) connections() (rows [][]any) {
	add := func(peers []string, direction, topic string) {
		for _, peer := range peers {
			rows = append(rows, []any{len(rows), peer, direction, tcpros, topic, true})
		}
	}
	for topic, p := range t.publications {
		add(p.peers(), "o", topic)
	}
	for topic, s := range t.subscriptions {
		add(s.peers(), "i", topic)
	}
	return rows
}

func schemaOf(message reflect.Type) (*wire.Schema, error) {
	codec, err := wire.For(message, wire.ROS1)
	if err != nil {
		return nil, err
	}
	return codec.Schema(), nil
}
