package live

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"
)

// A crew is nodes that take turns on one goroutine. A tick then passes through them all in one waking of one thread,
// and waking a thread costs more than most handlers do.
type crew struct {
	nodes   []*Node
	waiter  Waiter
	receive func()
	state   atomic.Int32

	round        uint64
	stirredRound uint64 // the latest that began with something other than a timer
}

const (
	awake = iota
	roused
	asleep
)

func newCrew() *crew { return &crew{waiter: newAlarm(), receive: func() {}} }

// Aside gives the node a goroutine of its own, before Run. That is for one whose handlers take long, or that must go on
// when another hangs.
func (n *Node) Aside() {
	n.crew.nodes = slices.DeleteFunc(n.crew.nodes, func(other *Node) bool { return other == n })
	n.crew = newCrew()
	n.crew.nodes, n.bus.crews = []*Node{n}, append(n.bus.crews, n.crew)
}

// arrangeCrews has the first crew receive and keep time for the others, so that one waking serves them all.
func (b *Bus) arrangeCrews() (err error) {
	if len(b.crews) == 2 && len(b.crews[0].nodes) == 0 {
		b.crews = b.crews[1:] // a node that is alone holds nobody up
	}
	first, others := b.crews[0], b.crews[1:]
	host, hosted := b.transport.(Host)
	if !hosted {
		return nil
	}
	first.waiter, first.receive = host, host.Receive
	for _, c := range others {
		if c.waiter, err = host.NewWaiter(); err != nil {
			return err
		}
		if len(first.nodes) > 0 {
			c.nodes[0].relayTimers(first.nodes[0])
		}
	}
	return nil
}

func (c *crew) rouse() {
	if c.state.Swap(roused) == asleep {
		c.waiter.Interrupt()
	}
}

// run returns when the context ends or a handler panics.
func (c *crew) run(ctx context.Context) error {
	defer context.AfterFunc(ctx, c.rouse)()
	for {
		c.round++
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
		if sleep > 0 && c.state.CompareAndSwap(awake, asleep) && c.waiter.Wait(sleep) {
			c.stirredRound = c.round + 1
		}
		c.state.Store(awake)
		c.receive()
	}
}

func (c *crew) shutDown() (err error) {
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

func (a *alarm) Wait(timeout time.Duration) (early bool) {
	a.timer.Reset(timeout)
	select {
	case <-a.wake:
		return true
	case <-a.timer.C:
		return false
	}
}
