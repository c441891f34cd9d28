//go:build ros2

package ros2

/*
#include <stdlib.h>
#include <sys/eventfd.h>
#include <time.h>

typedef struct {
	uint64_t arrivals, patience;
	int64_t latest; // in nanoseconds of the monotonic clock
	int waker;
} inbox;

static int64_t monotonic(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

void modnav_announce(const void *data, size_t count) {
	inbox *box = (inbox *)data;
	__atomic_store_n(&box->latest, monotonic(), __ATOMIC_SEQ_CST);
	uint64_t before = __atomic_fetch_add(&box->arrivals, count, __ATOMIC_SEQ_CST);
	if (before <= box->patience && before + count > box->patience) {
		eventfd_write(box->waker, 1);
	}
}
*/
import "C"

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"modnav/pkg/ros/bus/live"
)

// A receiver takes what has arrived for its subscriptions and services. The middleware tells it by ringing a waker.
type receiver struct {
	*waker
	others []*waker

	mutex sync.Mutex // held while it takes
	boxes []mailbox

	heldMutex sync.Mutex // apart, so that a node that collects never waits for a map to be decoded
	held      []mailbox
}

const (
	// So many arrivals in a held box ring no waker. It is well under the depth of odometry's and tf's queues.
	heldArrivals = 16
	// A box is left after so many unannounced messages, so that a flood holds nobody up. They will be announced.
	maxUnannounced = 100
)

// A taker reports whether there was something. It is told how long ago the box's latest arrival was.
type taker func(waited time.Duration) bool

type mailbox struct {
	inbox *C.inbox
	take  taker
}

// add returns the callback for rcl, and its argument.
func (m *receiver) add(take taker) (announce *[0]byte, inbox unsafe.Pointer) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.addTo(&m.boxes, 0, take)
}

// hold is add for a box whose arrivals end no wait.
func (m *receiver) hold(take taker) (announce *[0]byte, inbox unsafe.Pointer) {
	m.heldMutex.Lock()
	defer m.heldMutex.Unlock()
	return m.addTo(&m.held, heldArrivals, take)
}

func (m *receiver) addTo(boxes *[]mailbox, patience C.uint64_t, take taker) (*[0]byte, unsafe.Pointer) {
	inbox := (*C.inbox)(C.calloc(1, C.sizeof_inbox))
	inbox.waker, inbox.patience = C.int(m.eventFD), patience
	*boxes = append(*boxes, mailbox{inbox, take})
	return (*[0]byte)(C.modnav_announce), unsafe.Pointer(inbox)
}

// remove returns once nothing more will be taken for an inbox.
func (m *receiver) remove(inbox unsafe.Pointer) {
	owns := func(box mailbox) bool { return unsafe.Pointer(box.inbox) == inbox }
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.heldMutex.Lock()
	defer m.heldMutex.Unlock()
	m.boxes = slices.DeleteFunc(m.boxes, owns)
	m.held = slices.DeleteFunc(m.held, owns)
}

// NewWaiter implements live.Host.
func (m *receiver) NewWaiter() (live.Waiter, error) {
	b, err := newWaker()
	if err != nil {
		return nil, err
	}
	m.others = append(m.others, b)
	return b, nil
}

// Receive implements live.Host.
func (m *receiver) Receive() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.collect()
	for _, box := range m.boxes {
		if atomic.LoadUint64(box.arrivals()) > 0 {
			m.collect() // what came before this must be received before it
			box.empty()
		}
	}
}

func (m *receiver) collect() {
	m.heldMutex.Lock()
	defer m.heldMutex.Unlock()
	for _, box := range m.held {
		box.empty()
	}
}

func (b mailbox) arrivals() *uint64 { return (*uint64)(unsafe.Pointer(&b.inbox.arrivals)) }

// empty takes until there is nothing. An arrival may be no message, as when a publisher leaves, so that finding
// nothing ends it only once all arrivals are accounted for.
func (b mailbox) empty() {
	if atomic.LoadUint64(b.arrivals()) == 0 {
		return
	}
	left := int64(atomic.SwapUint64(b.arrivals(), 0))
	latest := atomic.LoadInt64((*int64)(unsafe.Pointer(&b.inbox.latest)))
	for waited := time.Duration(int64(C.monotonic()) - latest); left > -maxUnannounced && (b.take(waited) || left > 1); {
		left--
	}
}

// close runs finish, which must end the middleware's callbacks, while nothing is being taken.
func (m *receiver) close(finish func() error) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.heldMutex.Lock()
	defer m.heldMutex.Unlock()
	err := finish()
	for _, b := range append(m.others, m.waker) {
		b.close()
	}
	for _, box := range append(m.boxes, m.held...) {
		C.free(unsafe.Pointer(box.inbox))
	}
	m.boxes, m.held = nil, nil
	return err
}
