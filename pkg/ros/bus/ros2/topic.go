//go:build ros2

package ros2

/*
#include <rcl/rcl.h>
#include <rmw/rmw.h>

static rcl_ret_t publish(const rcl_publisher_t *publisher, uint8_t *bytes, size_t length) {
	rcl_serialized_message_t message = {bytes, length, length, rcutils_get_default_allocator()};
	return rcl_publish_serialized_message(publisher, &message, NULL);
}

static size_t matched(const rcl_publisher_t *publisher) {
	size_t count = 0;
	return rcl_publisher_get_subscription_count(publisher, &count) == RCL_RET_OK ? count : 0;
}

// take fills the buffer with the next message that none of the given publishers sent, if there is one.
static bool take(const rcl_subscription_t *subscription, rcl_serialized_message_t *buffer, const rmw_gid_t *ours, size_t count) {
	rmw_message_info_t info = rmw_get_zero_initialized_message_info();
	while (rcl_take_serialized_message(subscription, buffer, &info, NULL) == RCL_RET_OK) {
		bool own = false;
		for (size_t i = 0; i < count && !own; i++) {
			own = rmw_compare_gids_equal(&ours[i], &info.publisher_gid, &own) == RMW_RET_OK && own;
		}
		if (!own) {
			return true;
		}
	}
	return false;
}

static rcl_serialized_message_t *new_buffer(void) {
	rcl_serialized_message_t *buffer = calloc(1, sizeof *buffer);
	buffer->allocator = rcutils_get_default_allocator();
	return buffer;
}

#cgo noescape publish
#cgo nocallback matched
*/
import "C"

import (
	"errors"
	"reflect"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"modnav/msgs/topics"
	"modnav/pkg/ros/bus/live"
)

type topicKey struct {
	name    string
	message reflect.Type
}

// A topic is this process's own ends of one, which the middleware does not tell from those of others.
type topic struct {
	writers       []*writer
	senders       atomic.Pointer[[]C.rmw_gid_t]
	subscriptions atomic.Int32
	unsubscribe   func() error // nil while there is no subscription
}

func (t *transport) topic(name string, message reflect.Type) *topic {
	key := topicKey{name, message}
	if t.topics[key] == nil {
		t.topics[key] = &topic{}
		t.topics[key].senders.Store(new([]C.rmw_gid_t))
	}
	return t.topics[key]
}

func profile(q topics.QoS) rclgo.QosProfile {
	p := rclgo.NewDefaultQosProfile()
	p.Depth = max(1, q.Depth)
	if q.BestEffort {
		p.Reliability = rclgo.ReliabilityBestEffort
	}
	if q.Latched {
		p.Durability = rclgo.DurabilityTransientLocal
	}
	return p
}

type writer struct {
	link      *link
	topic     *topic
	publisher *rclgo.Publisher
	rcl       *C.rcl_publisher_t
}

func (l *link) Advertise(c topics.Channel) (live.Writer, error) {
	support, err := loadMessage(c.Type)
	if err != nil {
		return nil, err
	}
	c.QoS.BestEffort = false // a reliable publisher suits both kinds of subscriber
	if c.QoS.Latched && c.Name != rosoutTopic.Name {
		c.QoS.Depth = 1
	}
	name := l.forRCL(c.Name)
	defer keepThread()()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	publisher, err := l.node.NewPublisher(name, support, &rclgo.PublisherOptions{Qos: profile(c.QoS)})
	if err != nil {
		return nil, plain(err)
	}
	w := &writer{l, l.topic(l.Resolve(name), c.Type), publisher, handle[C.rcl_publisher_t](publisher, "rcl_publisher_t")}
	var id C.rmw_gid_t
	if err := failure(C.rmw_get_gid_for_publisher(C.rcl_publisher_get_rmw_handle(w.rcl), &id)); err != nil {
		return nil, err
	}
	senders := append(slices.Clone(*w.topic.senders.Load()), id)
	w.topic.senders.Store(&senders)
	w.topic.writers = append(w.topic.writers, w)
	return w, nil
}

func (w *writer) Write(message []byte) error {
	defer keepThread()()
	return failure(C.publish(w.rcl, (*C.uint8_t)(unsafe.SliceData(message)), C.size_t(len(message))))
}

func (w *writer) Heard() bool { return int32(C.matched(w.rcl)) != w.topic.subscriptions.Load() }

func (w *writer) Close() error {
	w.link.mutex.Lock()
	defer w.link.mutex.Unlock()
	w.topic.writers = slices.DeleteFunc(w.topic.writers, func(other *writer) bool { return other == w })
	return plain(w.publisher.Close())
}

// flush waits for the last messages to be acknowledged, such as the command that stops the base.
func (t *transport) flush() {
	const patience = 300 * time.Millisecond
	deadline := time.Now().Add(patience)
	for _, topic := range t.topics {
		for _, w := range topic.writers {
			_ = failure(C.rcl_publisher_wait_for_all_acked(w.rcl, C.rcl_duration_value_t(max(0, time.Until(deadline)))))
		}
	}
}

func (l *link) Subscribe(c topics.Channel, receive func([]byte)) error {
	return l.subscribe(c, func(message []byte, _ time.Duration) { receive(message) }, l.receiver.add)
}

func (l *link) SubscribeHeld(c topics.Channel, receive func([]byte, time.Duration)) error {
	return l.subscribe(c, receive, l.receiver.hold)
}

func (l *link) Collect() { l.receiver.collect() }

func (l *link) subscribe(c topics.Channel, receive func([]byte, time.Duration), add func(taker) (*[0]byte, unsafe.Pointer)) error {
	support, err := loadMessage(c.Type)
	if err != nil {
		return err
	}
	defer keepThread()()
	l.mutex.Lock()
	subscription, err := l.node.NewSubscription(c.Name, support, &rclgo.SubscriptionOptions{Qos: profile(c.QoS)}, nil)
	t := l.topic(l.Resolve(c.Name), c.Type)
	l.mutex.Unlock() // before the receiver's, which is held while a complaint is logged
	if err != nil {
		return plain(err)
	}
	t.subscriptions.Add(1)
	rcl := handle[C.rcl_subscription_t](subscription, "rcl_subscription_t")
	buffer := C.new_buffer()
	announce, inbox := add(func(waited time.Duration) bool {
		ours := *t.senders.Load()
		taken := bool(C.take(rcl, buffer, unsafe.SliceData(ours), C.size_t(len(ours))))
		if taken {
			receive(unsafe.Slice((*byte)(buffer.buffer), buffer.buffer_length), waited)
		}
		if buffer.buffer_capacity > live.MaxKeptBuffer {
			C.free(unsafe.Pointer(buffer.buffer))
			buffer.buffer = nil
			buffer.buffer_length = 0
			buffer.buffer_capacity = 0
		}
		return taken
	})
	t.unsubscribe = func() error {
		defer C.free(unsafe.Pointer(buffer))
		defer C.free(inbox)
		// In this order, since the middleware writes to the inbox, and taking needs the subscription.
		err := failure(C.rcl_subscription_set_on_new_message_callback(rcl, nil, nil))
		l.receiver.remove(inbox)
		C.free(unsafe.Pointer(buffer.buffer))
		l.mutex.Lock()
		defer l.mutex.Unlock()
		t.subscriptions.Add(-1)
		return errors.Join(err, plain(subscription.Close()))
	}
	return failure(C.rcl_subscription_set_on_new_message_callback(rcl, announce, inbox))
}

func (l *link) Unsubscribe(c topics.Channel) error {
	defer keepThread()()
	l.mutex.Lock()
	t := l.topic(l.Resolve(c.Name), c.Type)
	l.mutex.Unlock()
	unsubscribe := t.unsubscribe
	if unsubscribe == nil {
		return nil
	}
	t.unsubscribe = nil
	return unsubscribe()
}
