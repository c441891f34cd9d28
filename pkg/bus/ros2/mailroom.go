//go:build ros2

package ros2

/*
#include <stdlib.h>
#include <sys/eventfd.h>

typedef struct {
	uint64_t arrivals, patience;
	int bell;
} inbox;

void modnav_announce(const void *data, size_t count) {
	inbox *box = (inbox *)data;
	uint64_t before = __atomic_fetch_add(&box->arrivals, count, __ATOMIC_SEQ_CST);
	if (before <= box->patience && before + count > box->patience) {
		eventfd_write(box->bell, 1);
	}
}
*/
import "C"

import (
	"os"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A mailroom is a goroutine that takes what has arrived for its subscriptions and services. The middleware tells it
// through a file that Go can poll. A wait set would cost twice the CPU time of everything else, since Go's scheduler
// keeps watch over a thread that blocks in C.
type mailroom struct {
	bell  *os.File
	fd    C.int
	mutex sync.Mutex // held while it takes
	boxes []mailbox

	heldMutex sync.Mutex // apart, so that a node that collects never waits for a map to be decoded
	held      []mailbox
}

const (
	// So many arrivals in a held box ring no bell. It is well under the depth of odometry's and tf's queues.
	heldArrivals = 16
	// A box is left after so many unannounced messages, so that a flood holds nobody up. They will be announced.
	maxUnannounced = 100
)

type mailbox struct {
	inbox *C.inbox
	take  func() bool
}

func newMailroom() (*mailroom, error) {
	fd, err := C.eventfd(0, C.EFD_CLOEXEC|C.EFD_NONBLOCK)
	if fd < 0 {
		return nil, err
	}
	m := &mailroom{bell: os.NewFile(uintptr(fd), "mailroom"), fd: fd}
	go m.run()
	return m, nil
}

// add returns the callback for rcl, and its argument. Take reports whether there was something.
func (m *mailroom) add(take func() bool) (announce *[0]byte, inbox unsafe.Pointer) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.addTo(&m.boxes, 0, take)
}

// hold is add for a box that waits for collect, or for an arrival in one that is not held.
func (m *mailroom) hold(take func() bool) (announce *[0]byte, inbox unsafe.Pointer) {
	m.heldMutex.Lock()
	defer m.heldMutex.Unlock()
	return m.addTo(&m.held, heldArrivals, take)
}

func (m *mailroom) addTo(boxes *[]mailbox, patience C.uint64_t, take func() bool) (*[0]byte, unsafe.Pointer) {
	box := mailbox{(*C.inbox)(C.calloc(1, C.sizeof_inbox)), take}
	box.inbox.bell, box.inbox.patience = m.fd, patience
	*boxes = append(*boxes, box)
	return (*[0]byte)(C.modnav_announce), unsafe.Pointer(box.inbox)
}

func (m *mailroom) run() {
	var rings [8]byte
	for {
		if _, err := m.bell.Read(rings[:]); err != nil {
			return // it has been closed
		}
		m.mutex.Lock()
		m.collect()
		for _, box := range m.boxes {
			if atomic.LoadUint64(box.arrivals()) > 0 {
				m.collect() // what came before this must be received before it
				box.empty()
			}
		}
		m.mutex.Unlock()
	}
}

func (m *mailroom) collect() {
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
	for left := int64(atomic.SwapUint64(b.arrivals(), 0)); left > -maxUnannounced && (b.take() || left > 1); {
		left--
	}
}

// close runs finish, which must end the middleware's callbacks, while nothing is being taken.
func (m *mailroom) close(finish func() error) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.heldMutex.Lock()
	defer m.heldMutex.Unlock()
	defer m.bell.Close()
	err := finish()
	for _, box := range append(m.boxes, m.held...) {
		C.free(unsafe.Pointer(box.inbox))
	}
	m.boxes, m.held = nil, nil
	return err
}
