//go:build ros2

package ros2

/*
#include <stdlib.h>
#include <sys/eventfd.h>

typedef struct {
	uint64_t arrivals;
	int bell;
} inbox;

void modnav_announce(const void *data, size_t count) {
	inbox *box = (inbox *)data;
	if (__atomic_fetch_add(&box->arrivals, count, __ATOMIC_SEQ_CST) == 0) {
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
}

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
	box := mailbox{(*C.inbox)(C.calloc(1, C.sizeof_inbox)), take}
	box.inbox.bell = m.fd
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.boxes = append(m.boxes, box)
	return (*[0]byte)(C.modnav_announce), unsafe.Pointer(box.inbox)
}

func (m *mailroom) run() {
	var rings [8]byte
	for {
		if _, err := m.bell.Read(rings[:]); err != nil {
			return // it has been closed
		}
		m.mutex.Lock()
		for _, box := range m.boxes {
			box.empty()
		}
		m.mutex.Unlock()
	}
}

// empty takes until there is nothing. An arrival may be no message, as when a publisher leaves, so that finding
// nothing ends it only once all arrivals are accounted for.
func (b mailbox) empty() {
	arrivals := (*uint64)(unsafe.Pointer(&b.inbox.arrivals))
	if atomic.LoadUint64(arrivals) == 0 {
		return
	}
	for left := int64(atomic.SwapUint64(arrivals, 0)); b.take() || left > 1; {
		left--
	}
}

// close runs finish, which must end the middleware's callbacks, while nothing is being taken.
func (m *mailroom) close(finish func() error) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	defer m.bell.Close()
	err := finish()
	for _, box := range m.boxes {
		C.free(unsafe.Pointer(box.inbox))
	}
	m.boxes = nil
	return err
}
