package live

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"
)

// An executor is nodes that take turns on one goroutine. A tick then passes through them all in one waking of one thread,
// and waking a thread costs more than most handlers do.
type executor struct {
	nodes   []*Node
	waiter  Waiter
	receive func()
	state   atomic.Int32
}

const (
	awake = iota
	roused
	asleep
)

func newExecutor() *executor { return &executor{waiter: newAlarm(), receive: func() {}} }

// Dedicated gives the node a goroutine of its own, before Run. That is for one whose handlers take long, or that must go on
// when another hangs.
func (n *Node) Dedicated() {
	n.executor.nodes = slices.DeleteFunc(n.executor.nodes, func(other *Node) bool { return other == n })
	n.executor = newExecutor()
	n.executor.nodes, n.bus.executors = []*Node{n}, append(n.bus.executors, n.executor)
}

// arrangeExecutors has the first executor receive for the others.
func (b *Bus) arrangeExecutors() (err error) {
	if len(b.executors) == 2 && len(b.executors[0].nodes) == 0 {
		b.executors = b.executors[1:] // a node that is alone holds nobody up
	}
	first, others := b.executors[0], b.executors[1:]
	host, hosted := b.transport.(Host)
	if !hosted {
		return nil
	}
	first.waiter, first.receive = host, host.Receive
	for _, c := range others {
		if c.waiter, err = host.NewWaiter(); err != nil {
			return err
		}
	}
	return nil
}

func (c *executor) rouse() {
	if c.state.Swap(roused) == asleep {
		c.waiter.Interrupt()
	}
}

// run returns when the context ends or a handler panics.
func (c *executor) run(ctx context.Context) error {
	defer context.AfterFunc(ctx, c.rouse)()
	for {
		for _, n := range c.nodes {
			if err := n.survive(n.takeTurn); err != nil {
				return err
			}
		}
		c.state.Store(awake) // before looking for work, so that what comes later is not slept through
		if ctx.Err() != nil {
			return nil
		}
		sleep := time.Hour
		for _, n := range c.nodes {
			sleep = min(sleep, n.idleFor())
		}
		if sleep > 0 && c.state.CompareAndSwap(awake, asleep) {
			c.waiter.Wait(sleep)
		}
		c.state.Store(awake)
		c.receive()
	}
}

func (c *executor) shutDown() (err error) {
	for _, n := range c.nodes {
		for _, last := range n.onShutdown {
			err = errors.Join(err, n.survive(last))
		}
	}
	return err
}

// An alarm is the Waiter on a transport that is no Host.
type alarm struct {
	timer *time.Timer
	wake  chan struct{}
}

func newAlarm() *alarm { return &alarm{time.NewTimer(time.Hour), make(chan struct{}, 1)} }

func (a *alarm) Interrupt() {
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

func (a *alarm) Wait(timeout time.Duration) {
	a.timer.Reset(timeout)
	select {
	case <-a.wake:
	case <-a.timer.C:
	}
}
