package inproc

import (
	"hash/fnv"
	"log/slog"
	"math/rand/v2"
	"slices"

	"modnav/pkg/ros/bus"
)

type node struct {
	bus                *Bus
	name               string
	log                *slog.Logger
	rand               *rand.Rand
	dead, paused       bool
	latches            []func() // each hands it the latest of a latched topic
	onJump, onShutdown []func()
}

// Node adds a node. Its random numbers depend only on the bus's seed and its name.
func (b *Bus) Node(name string) bus.Node {
	stream := fnv.New64a()
	_, _ = stream.Write([]byte(name)) // a hash never fails
	n := &node{
		bus:  b,
		name: name,
		log:  slog.New(b.log).With("node", name),
		rand: rand.New(rand.NewPCG(b.seed, stream.Sum64())),
	}
	b.nodes = append(b.nodes, n)
	return n
}

func (n *node) Name() string            { return n.name }
func (n *node) Log() *slog.Logger       { return n.log }
func (n *node) Rand() *rand.Rand        { return n.rand }
func (n *node) Now() float64            { return n.bus.Now() }
func (n *node) Steady() float64         { return n.bus.elapsed.Seconds() }
func (n *node) OnTimeJump(reset func()) { n.onJump = append(n.onJump, reset) }
func (n *node) OnShutdown(last func())  { n.onShutdown = append(n.onShutdown, last) }

func (n *node) Pause(paused bool) {
	resumes := n.paused && !paused
	n.paused = paused
	if resumes {
		for _, call := range slices.Concat(n.onJump, n.latches) {
			call()
		}
	}
}

func (n *node) Every(period float64, tick func()) {
	n.bus.schedule(n, bus.Duration(period), bus.Duration(period), tick)
}

// Virtual time never stalls, so both clocks run at one rate.
func (n *node) EverySteady(period float64, tick func()) { n.Every(period, tick) }

func (n *node) AfterWork(cost float64, done func()) { n.bus.schedule(n, bus.Duration(cost), 0, done) }

func (n *node) Post(handler func()) {
	n.bus.postedMutex.Lock()
	defer n.bus.postedMutex.Unlock()
	n.bus.posted = append(n.bus.posted, delivery{to: listener{owner: n, handle: func(any) { handler() }}})
}

// In one process the caller has already put the user's value in the variable.
func (n *node) Declare(p bus.Parameter) error {
	if p.Check == nil {
		return nil
	}
	return p.Check()
}
