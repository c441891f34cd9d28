package ros1

import (
	"reflect"
	"slices"
	"time"
)

const censusPeriod = 500 * time.Millisecond

// A census is the master's list of subscribers. On ROS 1 they connect only to a topic that is advertised, and
// the driver asks before it advertises.
type census struct {
	counts map[[2]string]int // by topic and type
	taking bool
	taken  time.Time
}

// Subscribers implements live.Link. It never waits for the master, so it may be half a second out of date.
func (t *Transport) Subscribers(topic string, message reflect.Type) int {
	schema, err := schemaOf(message)
	if err != nil {
		return 0
	}
	topic = t.resolve(topic)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if p := t.publications[topic]; p != nil && p.heard.Load() {
		if p.schema != schema {
			return 0
		}
		return len(p.peers())
	}
	if !t.census.taking && time.Since(t.census.taken) > censusPeriod {
		t.census.taking = true
		go func() {
			counts := t.countSubscribers()
			t.mutex.Lock()
			defer t.mutex.Unlock()
			t.census = census{counts: counts, taken: time.Now()}
		}()
	}
	return t.census.counts[[2]string{topic, schema.ShortName()}]
}

// countSubscribers finds none while the master is away.
func (t *Transport) countSubscribers() map[[2]string]int {
	state, err := t.registry.GetSystemState()
	if err != nil {
		return nil
	}
	types, err := t.registry.GetTopicTypes()
	if err != nil {
		return nil
	}
	listeners, counts := map[string]int{}, map[[2]string]int{}
	for _, topic := range state.SubscribedTopics {
		listeners[topic.Name] = len(slices.DeleteFunc(topic.Nodes, func(node string) bool { return node == t.name }))
	}
	for _, topic := range types {
		counts[[2]string{topic.Name, topic.Type}] = listeners[topic.Name]
	}
	return counts
}
