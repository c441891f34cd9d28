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

	executors []*executor // the first is shared
	running   bool

	mutex   sync.Mutex
	topics  map[topicKey]*topic
	ordered []*topic // as first named, which puts /clock before what it stamps
}

// New returns a bus with no nodes.
func New(t Transport) *Bus {
	return &Bus{transport: t, clock: newClock(), executors: []*executor{newExecutor()}, topics: map[topicKey]*topic{}}
}

// Node adds a node, before Run. What the other nodes publish meanwhile is kept for it.
func (b *Bus) Node(name string) (*Node, error) {
	link, err := b.transport.Connect(name)
	if err != nil {
		return nil, err
	}
	n := &Node{
		bus: b, executor: b.executors[0], link: link, name: name,
		log:  slog.New(&logHandler{link: link}),
		rand: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
	}
	err = n.Declare(bus.Parameter{
		Name: "use_sim_time", Doc: "Take the time from /clock.", Value: &n.simulated, Live: true, Check: n.chooseClock,
	})
	n.executor.nodes = append(n.executor.nodes, n)
	return n, err
}

// Run runs the nodes until the context ends or a handler panics. Either way, every node then says its last.
func (b *Bus) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if err := b.arrangeExecutors(); err != nil {
		return err
	}
	b.running = true
	for _, t := range b.ordered {
		t.count(0)
	}
	var running sync.WaitGroup
	failures := make([]error, len(b.executors))
	for i, c := range b.executors {
		running.Go(func() {
			err := c.run(ctx)
			stop()
			failures[i] = errors.Join(err, c.shutDown())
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
