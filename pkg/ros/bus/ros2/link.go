//go:build ros2

package ros2

/*
#include <stdlib.h>
#include <rcl/rcl.h>
*/
import "C"

import (
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"modnav/msgs"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/wire"
)

type link struct {
	*transport
	node   *rclgo.Node
	rosout live.Writer // nil if the user turned it off
}

func (t *transport) Connect(name string) (live.Link, error) {
	defer keepThread()()
	t.mutex.Lock()
	if len(t.nodes) == 0 {
		defer prepareFastDDS()()
	}
	node, err := t.context.NewNode(name, "")
	if err == nil {
		t.nodes = append(t.nodes, node.FullyQualifiedName())
	}
	t.mutex.Unlock()
	if err != nil {
		return nil, fmt.Errorf("node %s: %w", name, plain(err))
	}
	l := &link{transport: t, node: node}
	if t.rosout {
		l.rosout, err = l.Advertise(rosoutTopic.Channel())
	}
	return l, err
}

func (l *link) Parameter(name string) (any, bool) {
	o, given := l.overrides.Find(l.node.FullyQualifiedName(), name)
	return o.Value, given
}

// Resolve returns a name that is not valid as it is, and leaves the complaint to whoever uses it.
func (l *link) Resolve(topic string) string {
	name := C.CString(topic)
	defer C.free(unsafe.Pointer(name))
	var resolved *C.char
	node := handle[C.rcl_node_t](l.node, "rcl_node_t")
	if failure(C.rcl_node_resolve_name(node, name, C.rcutils_get_default_allocator(), false, false, &resolved)) != nil {
		return topic
	}
	defer C.free(unsafe.Pointer(resolved))
	return C.GoString(resolved)
}

// forRCL remaps an action as a whole, which rcl cannot do, since it sees only three services and two topics.
func (l *link) forRCL(name string) string {
	if action, part, found := strings.Cut(name, "/_action/"); found {
		return l.Resolve(action) + "/_action/" + part
	}
	return name
}

func (l *link) Subscribers(topic string, message reflect.Type) int {
	name := l.Resolve(topic)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	all, err := l.node.GetSubscriptionsInfoByTopic(name, true)
	if plain(err) != nil {
		return 0
	}
	count := -int(l.topic(name, message).subscriptions.Load())
	for _, subscriber := range all {
		if subscriber.TopicType == msgs.Name(message) {
			count++
		}
	}
	return max(0, count)
}

func (l *link) PublishedTypes(topic string) (types []string) {
	name := l.Resolve(topic)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	all, err := l.node.GetPublishersInfoByTopic(name, true)
	if plain(err) != nil {
		return nil
	}
	for _, publisher := range all {
		types = append(types, publisher.TopicType)
	}
	return types
}

func (l *link) Logs(level slog.Level) bool {
	return l.node.Logger().IsEnabledFor(rclgo.LogSeverity(severity(level)))
}

func (l *link) Log(level slog.Level, text string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.closing.Load() {
		return
	}
	// A log that fails has nowhere to say so.
	logger := l.node.Logger()
	_ = logger.Log(rclgo.LogSeverity(severity(level)), text)
	if codec, err := wire.For(rosoutTopic.Channel().Type, l.distro); err == nil && l.rosout != nil {
		_ = l.rosout.Write(codec.Append(nil, logRecord(time.Now(), level, logger.Name(), text)))
	}
}
