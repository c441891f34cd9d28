//go:build ros2

package ros2

import (
	"context"
	"errors"
	"sync"

	"github.com/tiiuae/rclgo/pkg/rclgo"
)

// A waiter is a thread that waits for messages and requests. rclgo's wait sets cannot grow while they run, so it
// stops its own to add to it.
type waiter struct {
	mutex     sync.Mutex
	additions []func(*rclgo.WaitSet)
	interrupt context.CancelFunc
}

func (t *transport) newWaiter() (*waiter, error) {
	set, err := t.context.NewWaitSet()
	if err != nil {
		return nil, plain(err)
	}
	w := &waiter{interrupt: func() {}}
	t.waiters.Go(func() {
		for t.stopped.Err() == nil {
			if err := set.Run(w.resume(t.stopped, set)); err != nil && !errors.Is(err, context.Canceled) {
				// The nodes' own watchdogs notice the silence.
				_ = rclgo.GetLogger("modnav").Error("cannot wait for messages: ", plain(err))
				return
			}
		}
	})
	return w, nil
}

func (w *waiter) resume(ctx context.Context, set *rclgo.WaitSet) context.Context {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, add := range w.additions {
		add(set)
	}
	w.additions = nil
	ctx, w.interrupt = context.WithCancel(ctx)
	return ctx
}

func (w *waiter) add(addition func(*rclgo.WaitSet)) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.additions = append(w.additions, addition)
	w.interrupt()
}
