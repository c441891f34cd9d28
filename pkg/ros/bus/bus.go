// Package bus is the interface that every node is written against, whatever carries its messages.
//
// A node's handlers run one at a time, and it takes time and randomness only from here, so that a run in
// virtual time can be repeated exactly. Messages are plain structs that are lent, never given: Publish has
// finished with its argument when it returns, and a handler may read its argument until it returns and must
// not change it. Both sides can therefore reuse their memory. Copy keeps a message.
package bus

import (
	"log/slog"
	"math"
	"math/rand/v2"
	"reflect"
	"time"

	"modnav/msgs/topics"
)

// Node is one node's connection to a transport. Its methods are called while the node is being set up, or
// from its handlers; only Post may be called from another goroutine. Times are in seconds.
type Node interface {
	Name() string
	Log() *slog.Logger
	Rand() *rand.Rand

	// Now is the time that stamps are in. It may be simulated, and may stall or jump.
	Now() float64
	// Every calls tick periodically by Now's clock.
	Every(period float64, tick func())
	// OnTimeJump calls reset when Now has run backwards or leapt ahead, before any message of the new time.
	OnTimeJump(reset func())
	// Steady is a clock that never stalls or jumps, for watchdogs.
	Steady() float64
	// EverySteady calls tick periodically by Steady's clock.
	EverySteady(period float64, tick func())
	// AfterWork calls done once a computation that has just run would have ended. Virtual time charges it
	// the given cost; real time has already paid, and calls done at once.
	AfterWork(cost float64, done func())
	// Post runs a function as one of the node's handlers.
	Post(handler func())
	// OnShutdown calls last when the node is asked to end, while it can still publish.
	OnShutdown(last func())
	// Pause stops the node's timers, and it no longer counts as a listener; only what is posted wakes it. To a node that
	// resumes, time has leapt ahead, and it has the latest of each latched topic.
	Pause(paused bool)

	// Declare makes a parameter known, and stores the user's value, if there is one, before it returns.
	Declare(Parameter) error

	// Advertise, Listen and Offer are the untyped forms of the functions Advertise, Subscribe and Serve.
	// Messages are pointers to the channel's type. A transport that lacks the type logs so and leaves the
	// channel silent.
	Advertise(topics.Channel) Outlet
	Listen(c topics.Channel, handle func(message any))
	Offer(name string, request, response reflect.Type, handle func(request any, reply func(response any)))
	// Subscribers counts those who listen to a topic with the given message type.
	Subscribers(topic string, message reflect.Type) int
}

// Outlet is a Publisher without its static type.
type Outlet interface {
	Send(message any)
	// Heard reports whether anyone listens, so that costly messages need not be built for nobody.
	Heard() bool
}

// Parameter binds a name to a variable of the node.
type Parameter struct {
	Name, Doc string
	Value     any          // *bool, *int, *float64, *string, *[]float64 or *[]string, holding the default
	Live      bool         // may be changed while the node runs, between its handlers
	Check     func() error // optional; a value that fails it is refused, and the old one restored
}

// Publisher sends messages on one topic.
type Publisher[M any] struct{ Outlet }

// Publish sends a message, which the caller may reuse at once.
func (p Publisher[M]) Publish(message *M) { p.Send(message) }

// Advertise returns a publisher for a topic.
func Advertise[M any](n Node, t topics.Topic[M]) Publisher[M] {
	return Publisher[M]{n.Advertise(t.Channel())}
}

// Subscribe calls handle with each message on a topic, except those that have a method Usable which reports false.
// The log is told of the first of each run of those.
func Subscribe[M any](n Node, t topics.Topic[M], handle func(*M)) {
	type checked interface{ Usable() bool }
	_, checks := any((*M)(nil)).(checked)
	refusing := false
	n.Listen(t.Channel(), func(message any) {
		told := refusing
		refusing = checks && !message.(checked).Usable()
		if !refusing {
			handle(message.(*M))
		} else if !told {
			n.Log().Warn("ignoring messages on " + t.Name + " that hold NaN or infinity")
		}
	})
}

// Serve answers a service. The handler calls reply once, then or from a later handler.
func Serve[Request, Response any](n Node, name string, handle func(request *Request, reply func(*Response))) {
	n.Offer(name, reflect.TypeFor[Request](), reflect.TypeFor[Response](), func(request any, reply func(any)) {
		handle(request.(*Request), func(response *Response) { reply(response) })
	})
}

// Duration turns the seconds that nodes count in into a clock's whole nanoseconds.
func Duration(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }
