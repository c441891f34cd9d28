package live

import (
	"reflect"
	"slices"
)

// Deferred names types of message that the node only stores, and must come before it listens to them. Unless they
// are latched, they do not wake it: it gets them just before its next other message, timer or jump in time.
// Their handlers see the system's clock as it was when they arrived, so that a timeout starts no later for the wait.
func (n *Node) Deferred(messages ...reflect.Type) { n.deferred = append(n.deferred, messages...) }

// DeferAll is Deferred for every type, for a node that acts only on its timers.
func (n *Node) DeferAll() { n.defersAll = true }

func (n *Node) defers() bool { return n.defersAll || len(n.deferred) > 0 }

func (e event) deferred() bool { return e.to != nil && e.to.deferred }

// pressing reports whether the listener's messages are worth a waking. Deferred ones are, in time to lose none, unless
// only the newest counts.
func (l *listener) pressing() bool {
	return (!l.deferred || l.depth > 1 && l.waiting >= l.depth/2) && !l.owner.paused.Load()
}

// catchUp handles the deferred messages that have arrived, and none that arrive meanwhile.
func (n *Node) catchUp() {
	if !n.defers() {
		return
	}
	if holder, ok := n.link.(Holder); ok {
		holder.Collect()
	}
	n.mutex.Lock()
	n.queue = slices.DeleteFunc(n.queue, func(e event) bool {
		if !e.deferred() {
			return false
		}
		e.to.waiting--
		n.backlog = append(n.backlog, e)
		return true
	})
	n.mutex.Unlock()
	for _, e := range n.backlog {
		e.handle()
	}
	clear(n.backlog)
	n.backlog = n.backlog[:0]
}
