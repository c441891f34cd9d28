package live

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/wire"
)

// Node is a bus.Node in real time.
type Node struct {
	bus  *Bus
	link Link
	name string
	log  *slog.Logger
	rand *rand.Rand

	waiter  Waiter
	receive func() // from the transport, if that is this node's job
	state   atomic.Int32

	parameters         []bus.Parameter
	onJump, onShutdown []func()
	timers             []*timer
	simulated          bool
	clock              timeSource   // nil until use_sim_time has been read
	jumps              uint64       // of the clock, when the node last looked
	simulatedDue       atomic.Int64 // the simulated time at which the node wants waking
	deferred           []reflect.Type
	defersAll          bool
	listened           []*topic // one for each listener
	paused             atomic.Bool
	backlog            []event       // catchUp's scratch space
	waited             time.Duration // of the deferred message that is being handled

	mutex sync.Mutex
	queue []event
}

// An event is a message for a listener, or else a function to run.
type event struct {
	to       *listener
	envelope *envelope
	run      func()
}

func (e event) handle() {
	if e.to == nil {
		e.run()
		return
	}
	n := e.to.owner
	if e.to.deferred && !n.simulated {
		n.waited = n.bus.clock.steady() - e.envelope.arrived
	}
	e.to.handle(e.envelope.message)
	n.waited = 0
	e.envelope.release()
}

// Name is the name that the node was made with, before any remapping.
func (n *Node) Name() string { return n.name }

// Distro is the release of ROS that the node speaks.
func (n *Node) Distro() wire.Distro { return n.bus.transport.Distro() }

// Log writes to the transport's log.
func (n *Node) Log() *slog.Logger { return n.log }

// Rand is seeded anew in every run.
func (n *Node) Rand() *rand.Rand { return n.rand }

// lack logs why a topic or a service is silent. An action has five of those, and gets one line. It is no fault that an
// older distribution does not have the type.
func (n *Node) lack(verb, name string, err error) {
	name, part, _ := strings.Cut(name, "/_action/")
	level := slog.LevelWarn
	if errors.Is(err, errors.ErrUnsupported) {
		level = slog.LevelInfo
	}
	if part == "" || part == "send_goal" {
		n.log.Log(context.Background(), level, "cannot "+verb+" "+name+": "+err.Error())
	}
}

// OnTimeJump implements bus.Node.
func (n *Node) OnTimeJump(reset func()) { n.onJump = append(n.onJump, reset) }

// OnShutdown implements bus.Node.
func (n *Node) OnShutdown(last func()) { n.onShutdown = append(n.onShutdown, last) }

// Pause implements bus.Node. The process unsubscribes from what none of its other nodes hears.
func (n *Node) Pause(paused bool) {
	if n.paused.Swap(paused) == paused {
		return
	}
	change := int32(-1)
	if !paused {
		change = 1
		n.leap()
	}
	for _, t := range n.listened {
		t.count(change)
	}
}

// AfterWork calls done as soon as the present handler has returned.
func (n *Node) AfterWork(_ float64, done func()) { n.Post(done) }

// Post implements bus.Node.
func (n *Node) Post(handler func()) {
	n.mutex.Lock()
	n.queue = append(n.queue, event{run: handler})
	n.mutex.Unlock()
	n.rouse()
}

// deliver queues a message, in place of the listener's oldest if as many wait as its depth allows.
func (l *listener) deliver(p *envelope) {
	n := l.owner
	if n.paused.Load() && !l.latched {
		return
	}
	p.holders.Add(1)
	n.mutex.Lock()
	if l.waiting < l.depth {
		l.waiting++
	} else {
		oldest := slices.IndexFunc(n.queue, func(e event) bool { return e.to == l })
		n.queue[oldest].envelope.release()
		n.queue = slices.Delete(n.queue, oldest, oldest+1)
	}
	n.queue = append(n.queue, event{to: l, envelope: p})
	urgent := l.pressing()
	n.mutex.Unlock()
	if urgent {
		n.rouse()
	}
}

func (n *Node) next() (event, bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	paused := n.paused.Load()
	first := slices.IndexFunc(n.queue, func(e event) bool { return e.to == nil || !paused })
	if first < 0 {
		return event{}, false
	}
	e := n.queue[first]
	n.queue = slices.Delete(n.queue, first, first+1)
	if e.to != nil {
		e.to.waiting--
	}
	return e, true
}

// takeTurn handles what is waiting now, and leaves what that causes for the next turn.
func (n *Node) takeTurn() {
	n.mutex.Lock()
	left := len(n.queue)
	n.mutex.Unlock()
	// Timers are looked at between any two events, so that no flood of messages can starve a watchdog.
	for left = max(left, 1); left > 0; left-- {
		e, waiting := n.next()
		if e.deferred() {
			e.handle()
			if left > 1 {
				continue // it may be from before a jump, and is older than what catchUp brings
			}
		}
		n.noticeJump()
		if waiting && !e.deferred() {
			e.handle()
		}
		n.fireTimers()
	}
}

// idleFor is how long the node can do without a turn, if nothing new comes.
func (n *Node) idleFor() time.Duration {
	n.mutex.Lock()
	busy := slices.ContainsFunc(n.queue, func(e event) bool { return e.to == nil || e.to.pressing() })
	n.mutex.Unlock()
	if busy {
		return 0
	}
	return n.untilNextTimer()
}
