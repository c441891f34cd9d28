package topics

import "reflect"

// Topic is a named stream of messages of type M.
type Topic[M any] struct {
	Name string
	QoS  QoS
}

// Named returns a like topic under another name.
func (t Topic[M]) Named(name string) Topic[M] { return Topic[M]{Name: name, QoS: t.QoS} }

// Channel drops the static type.
func (t Topic[M]) Channel() Channel {
	return Channel{Name: t.Name, Type: reflect.TypeFor[M](), QoS: t.QoS}
}

// QoS is how a topic's messages are delivered.
type QoS struct {
	Depth      int  // how many may wait for a slow subscriber
	BestEffort bool // may be lost; such a subscriber also hears reliable publishers
	Latched    bool // a late subscriber gets each publisher's last message
	Sole       bool // only one node publishes it, so that node's process need not listen to others
}

// Channel is a topic without its static type. Names are relative unless they start with a slash.
type Channel struct {
	Name string
	Type reflect.Type
	QoS  QoS
}
