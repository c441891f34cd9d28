package live

import (
	"context"
	"errors"
	"time"
)

// The states of a node's goroutine.
const (
	awake = iota
	roused
	asleep
)

// useHost gives the nodes the transport's waiters. It returns the host, unless a node that is alone receives for itself.
func (b *Bus) useHost() (unattended Host, err error) {
	host, hosted := b.transport.(Host)
	if !hosted {
		return nil, nil
	}
	if len(b.nodes) == 1 {
		b.nodes[0].waiter, b.nodes[0].receive = host, host.Receive
		return nil, nil
	}
	for _, n := range b.nodes {
		if n.waiter, err = host.NewWaiter(); err != nil {
			return nil, err
		}
	}
	return host, nil
}

// attend receives for every node, until the context ends.
func attend(ctx context.Context, host Host) {
	defer context.AfterFunc(ctx, host.Interrupt)()
	for ctx.Err() == nil {
		host.Receive()
		host.Wait(time.Hour)
	}
}

func (n *Node) rouse() {
	if n.state.Swap(roused) == asleep {
		n.waiter.Interrupt()
	}
}

// run returns when the context ends or a handler panics.
func (n *Node) run(ctx context.Context) error {
	defer context.AfterFunc(ctx, n.rouse)()
	for {
		if err := n.survive(n.takeTurn); err != nil {
			return err
		}
		n.state.Store(awake) // before looking for work, so that what comes later is not slept through
		if ctx.Err() != nil {
			return nil
		}
		if sleep := n.idleFor(); sleep > 0 && n.state.CompareAndSwap(awake, asleep) {
			n.waiter.Wait(sleep)
		}
		n.state.Store(awake)
		n.receive()
	}
}

func (n *Node) shutDown() (err error) {
	for _, last := range n.onShutdown {
		err = errors.Join(err, n.survive(last))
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
