package live

import (
	"reflect"
	"slices"
)

// Unhurried names types of message that the node only stores, and must come before it listens to them. Unless they
// are latched, they do not wake it: it gets them just before its next other message, timer or jump in time.
func (n *Node) Unhurried(messages ...reflect.Type) { n.unhurried = append(n.unhurried, messages...) }

func (e event) unhurried() bool { return e.to != nil && e.to.unhurried }

// catchUp handles the unhurried messages that have arrived, and none that arrive meanwhile.
func (n *Node) catchUp() {
	if len(n.unhurried) == 0 {
		return
	}
	if holder, ok := n.link.(Holder); ok {
		holder.Collect()
	}
	n.mutex.Lock()
	n.queue = slices.DeleteFunc(n.queue, func(e event) bool {
		if !e.unhurried() {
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
