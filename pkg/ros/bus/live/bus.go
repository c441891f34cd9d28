package live

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime/debug"
	"sync"

	"modnav/pkg/ros/bus"
)

// ErrPanic is in the error of a run that a handler ended.
var ErrPanic = errors.New("panic")

// Bus is the nodes of one process.
type Bus struct {
	transport Transport
	clock     *clock

	nodes   []*Node
	running bool

	mutex   sync.Mutex
	topics  map[topicKey]*topic
	ordered []*topic // as first named, which puts /clock before what it stamps
}

// New returns a bus with no nodes.
func New(t Transport) *Bus {
	return &Bus{transport: t, clock: newClock(), topics: map[topicKey]*topic{}}
}

// Node adds a node, before Run. What the other nodes publish meanwhile is kept for it.
func (b *Bus) Node(name string) (*Node, error) {
	link, err := b.transport.Connect(name)
	if err != nil {
		return nil, err
	}
	n := &Node{
		bus: b, link: link, name: name, waiter: newAlarm(), receive: func() {},
		log:  slog.New(&logHandler{link: link}),
		rand: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
	}
	err = n.Declare(bus.Parameter{
		Name: "use_sim_time", Doc: "Take the time from /clock.", Value: &n.simulated, Live: true, Check: n.chooseClock,
	})
	b.nodes = append(b.nodes, n)
	return n, err
}

// Run runs the nodes until the context ends or a handler panics. Either way, every node then says its last.
func (b *Bus) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	host, err := b.useHost()
	if err != nil {
		return err
	}
	b.running = true
	for _, t := range b.ordered {
		t.count(0)
	}
	var running sync.WaitGroup
	if host != nil {
		running.Go(func() { attend(ctx, host) })
	}
	failures := make([]error, len(b.nodes))
	for i, n := range b.nodes {
		running.Go(func() {
			err := n.run(ctx)
			stop()
			failures[i] = errors.Join(err, n.shutDown())
		})
	}
	running.Wait()
	return errors.Join(failures...)
}

// survive turns a panic into an error, so that the driver can still stop the base before the process ends.
func (n *Node) survive(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w in node %s: %v\n%s", ErrPanic, n.name, cause, debug.Stack())
		}
	}()
	work()
	return nil
}
