package live

import (
	"testing"
	"testing/synctest"
	"time"
)

// host is outside as a Host.
type host struct {
	*outside
	*alarm
}

func (*host) Receive() {}

func (*host) NewWaiter() (Waiter, error) { return newAlarm(), nil }

func onHost(t *testing.T, test func(rig)) {
	synctest.Test(t, func(t *testing.T) {
		h := &host{outside: &outside{}, alarm: newAlarm()}
		test(rig{h.outside, t, New(h)})
	})
}

func TestASlowNodeHoldsNobodyUp(t *testing.T) {
	onHost(t, func(r rig) {
		quick, slow, ticks := r.node(), r.node(), 0
		slow.Post(func() { time.Sleep(time.Second) })
		quick.Every(0.1, func() { ticks++ })
		r.mustRun(func() { time.Sleep(1050 * time.Millisecond) })
		r.want("ticks", ticks, 10)
	})
}

func TestWhenANodeHangsTheOthersTimersKeepTheirRate(t *testing.T) {
	onHost(t, func(r rig) {
		hung, watchdog, other, watches, ticks := r.node(), r.node(), r.node(), 0, 0
		hung.Post(func() { time.Sleep(1060 * time.Millisecond) })
		watchdog.EverySteady(0.1, func() { watches++ })
		other.Every(0.1, func() { ticks++ })
		r.mustRun(func() { time.Sleep(1050 * time.Millisecond) })
		r.want("the watchdog's ticks, and the other's", []int{watches, ticks}, []int{10, 10})
	})
}
