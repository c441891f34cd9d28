//go:build ros2

package ros2

import (
	"encoding/binary"
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A waker is what a goroutine sleeps on until the middleware has something, or a time has come. It is a file that Go can
// poll, since Go's scheduler keeps costly watch over a thread that blocks in C, as in a wait set. The time is kept by
// the kernel, since setting one of Go's timers wakes a second thread.
type waker struct {
	eventFD, timer int
	both           *os.File
	poller         syscall.RawConn

	events [2]unix.EpollEvent
	look   func(both uintptr) bool
}

func newWaker() (*waker, error) {
	eventFD, eventErr := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	timer, timerErr := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC)
	both, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	err = errors.Join(eventErr, timerErr, err, unix.SetNonblock(both, true))
	for _, fd := range []int{eventFD, timer} {
		// Each ring is an edge, so neither file is ever read.
		event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLET}
		err = errors.Join(err, unix.EpollCtl(both, unix.EPOLL_CTL_ADD, fd, &event))
	}
	if err != nil {
		return nil, err
	}
	b := &waker{eventFD: eventFD, timer: timer, both: os.NewFile(uintptr(both), "waker")}
	b.look = func(both uintptr) bool {
		count, _ := unix.EpollWait(int(both), b.events[:], 0)
		return count != 0
	}
	b.poller, err = b.both.SyscallConn()
	return b, err
}

// Wait implements live.Waiter. Its calls fail only on a closed file, and the caller then merely looks again.
func (b *waker) Wait(timeout time.Duration) {
	_ = unix.TimerfdSettime(b.timer, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(timeout))}, nil)
	_ = b.poller.Read(b.look)
}

// Interrupt implements live.Waiter.
func (b *waker) Interrupt() {
	var once [8]byte
	binary.NativeEndian.PutUint64(once[:], 1)
	_, _ = unix.Write(b.eventFD, once[:]) // the count is never full
}

func (b *waker) close() { _, _, _ = b.both.Close(), unix.Close(b.eventFD), unix.Close(b.timer) }
