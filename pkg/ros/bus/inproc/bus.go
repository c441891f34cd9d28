// Package inproc is the bus in virtual time: one goroutine, no waiting, and the same events in the same
// order for the same seed. Messages take no time to arrive and are handled in the order they were sent,
// all before the next timer. Timers that are due together fire in the order they were made.
package inproc

import (
	"container/heap"
	"log/slog"
	"sync"
	"time"

	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

// Bus carries the messages of one run.
type Bus struct {
	seed    uint64
	log     slog.Handler
	elapsed time.Duration
	epoch   float64 // Now at elapsed zero
	nodes   []*node
	topics  map[string]*topic
	offers  map[string]offer
	queue   []delivery
	timers  timerHeap
	spent   []*timer // for reuse
	made    int      // timers so far
	stopped bool
	filter  Filter

	postedMutex sync.Mutex
	posted      []delivery
}

// Filter sees each message as it is published, may change it, and drops it by returning false.
type Filter func(from string, c topics.Channel, message any) bool

// New returns an empty bus at time zero. A nil handler discards the nodes' logs.
func New(seed uint64, log slog.Handler) *Bus {
	if log == nil {
		log = slog.DiscardHandler
	}
	return &Bus{seed: seed, log: log, topics: map[string]*topic{}, offers: map[string]offer{}}
}

// Now is the time that the nodes see.
func (b *Bus) Now() float64 { return b.epoch + b.elapsed.Seconds() }

// AddFilter puts a filter after those already there, to record messages or to inject faults.
func (b *Bus) AddFilter(next Filter) {
	earlier := b.filter
	b.filter = func(from string, c topics.Channel, message any) bool {
		return (earlier == nil || earlier(from, c, message)) && next(from, c, message)
	}
}

// Run delivers what is waiting and lets the given time pass, or less if a handler calls Stop.
func (b *Bus) Run(seconds float64) {
	end := b.elapsed + bus.Duration(seconds)
	b.stopped = false
	b.deliver()
	for !b.stopped {
		if len(b.timers) == 0 || b.timers[0].due > end {
			b.elapsed = end
			return
		}
		next := b.timers[0]
		b.elapsed = next.due
		if next.period > 0 && !next.owner.dead {
			next.due += next.period
			heap.Fix(&b.timers, 0)
		} else {
			b.spent = append(b.spent, heap.Pop(&b.timers).(*timer))
		}
		if !next.owner.dead && (!next.owner.paused || next.period == 0) {
			next.fire()
			b.deliver()
		}
	}
}

// Stop ends Run at the present instant, once the messages under way have been handled.
func (b *Bus) Stop() { b.stopped = true }

// Jump moves Now, but not the steady clock, and tells the nodes.
func (b *Bus) Jump(seconds float64) {
	b.epoch += seconds
	b.notify(func(n *node) []func() { return n.onJump })
}

// Kill ends the nodes of that name without warning, as a crash would. A new one may take the name.
func (b *Bus) Kill(name string) {
	for _, n := range b.nodes {
		n.dead = n.dead || n.name == name
	}
}

// Shutdown lets every node say its last, and delivers it.
func (b *Bus) Shutdown() {
	b.notify(func(n *node) []func() { return n.onShutdown })
	b.deliver()
}

func (b *Bus) notify(handlersOf func(*node) []func()) {
	for _, n := range b.nodes {
		for _, handler := range handlersOf(n) {
			if !n.dead {
				handler()
			}
		}
	}
}

type timer struct {
	due, period time.Duration // no period means once
	order       int
	owner       *node
	fire        func()
}

func (b *Bus) schedule(owner *node, delay, period time.Duration, fire func()) {
	b.made++
	b.add(timer{due: b.elapsed + delay, period: period, order: b.made, owner: owner, fire: fire})
}

func (b *Bus) add(next timer) {
	if len(b.spent) == 0 {
		b.spent = append(b.spent, &timer{})
	}
	t := b.spent[len(b.spent)-1]
	b.spent, *t = b.spent[:len(b.spent)-1], next
	heap.Push(&b.timers, t)
}

type timerHeap []*timer

func (h timerHeap) Len() int      { return len(h) }
func (h timerHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *timerHeap) Push(t any)   { *h = append(*h, t.(*timer)) }

func (h timerHeap) Less(i, j int) bool {
	return h[i].due < h[j].due || h[i].due == h[j].due && h[i].order < h[j].order
}

func (h *timerHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
