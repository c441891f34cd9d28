// Package live is the bus in real time, over a transport that only moves bytes.
//
// A node's handlers run in the order in which their causes arrived. Each node has a goroutine, and those of one
// process hand each other their messages directly. A message is encoded only if it is latched or
// someone outside listens, and one that comes from outside is received and decoded once, however many nodes want it.
package live

import (
	"log/slog"
	"reflect"
	"time"

	"modnav/msgs/topics"
	"modnav/pkg/ros/wire"
)

// Transport connects one process to others. All methods of a transport, its links and its writers may be called
// from any goroutine at any time, and it may call back from any goroutine. Bytes are lent, both ways.
type Transport interface {
	// Distro chooses the encoding.
	Distro() wire.Distro
	// Connect adds a node to the graph.
	Connect(name string) (Link, error)
}

// Link is one node's part of a Transport. Names are given as the node wrote them.
type Link interface {
	// Resolve applies the node's namespace and remappings to a topic's name.
	Resolve(topic string) string
	// Parameter returns what the user gave: a bool, an int, a float64, a string, or a []any of those.
	Parameter(name string) (value any, given bool)
	Logs(slog.Level) bool
	Log(level slog.Level, text string)

	Advertise(topics.Channel) (Writer, error)
	// Subscribe calls receive, one call at a time, with what other processes publish, never with what this one
	// does. A process subscribes to each topic once.
	Subscribe(c topics.Channel, receive func(message []byte)) error
	Serve(name string, request, response reflect.Type, handle func(request []byte, reply func(response []byte))) error
	// Subscribers counts those in other processes who listen to a topic with the given type.
	Subscribers(topic string, message reflect.Type) int
}

// Host is a Transport that calls back only when asked to, which spares a handover between threads.
type Host interface {
	// Waiter is also interrupted by each arrival.
	Waiter
	// Receive calls back with all that has arrived.
	Receive()
	// NewWaiter returns one for another goroutine.
	NewWaiter() (Waiter, error)
}

// Waiter is what one goroutine sleeps on.
type Waiter interface {
	// Wait returns early for an Interrupt, even one from before the call. The timeout is above zero.
	Wait(timeout time.Duration)
	Interrupt()
}

// Holder is a Link that can leave messages with the middleware, and so spare the process a waking.
type Holder interface {
	// SubscribeHeld is Subscribe, but an arrival does not end a Wait. Waited is how long ago the topic's latest came.
	SubscribeHeld(c topics.Channel, receive func(message []byte, waited time.Duration)) error
	// Collect has the process receive all that is held.
	Collect()
}

// Leaver is a Link that can end a subscription, so that its publishers stop sending.
type Leaver interface {
	Unsubscribe(topics.Channel) error
}

// Surveyor is a Link that can ask the graph about other types than its own.
type Surveyor interface {
	// PublishedTypes names the type of each publisher of a topic.
	PublishedTypes(topic string) []string
}

// Writer publishes on one topic.
type Writer interface {
	Write(message []byte) error
	// Heard reports whether anyone in another process listens.
	Heard() bool
	Close() error
}
