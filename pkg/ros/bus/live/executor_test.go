package live

import (
	"testing"
	"testing/synctest"
	"time"
)

// host is outside as a Host. It counts the times that a goroutine's own timeout had to wake it.
type host struct {
	*outside
	*alarm
	others []*countingAlarm
}

type countingAlarm struct {
	*alarm
	timeouts int
}

func (a *countingAlarm) Wait(timeout time.Duration) bool {
	early := a.alarm.Wait(timeout)
	if !early {
		a.timeouts++
	}
	return early
}

func (*host) Receive() {}

func (h *host) NewWaiter() (Waiter, error) {
	h.others = append(h.others, &countingAlarm{alarm: newAlarm()})
	return h.others[len(h.others)-1], nil
}

func onHost(t *testing.T, test func(rig, *host)) {
	synctest.Test(t, func(t *testing.T) {
		h := &host{outside: &outside{}, alarm: newAlarm()}
		test(rig{h.outside, t, New(h)}, h)
	})
}

func TestANodeThatStepsAsideHoldsNobodyUp(t *testing.T) {
	onHost(t, func(r rig, _ *host) {
		quick, slow, ticks := r.node(), r.node(), 0
		slow.Dedicated()
		slow.Post(func() { time.Sleep(time.Second) })
		quick.Every(0.1, func() { ticks++ })
		r.mustRun(func() { time.Sleep(1050 * time.Millisecond) })
		r.want("ticks", ticks, 10)
	})
}

func TestTheFirstExecutorKeepsTimeForTheOthers(t *testing.T) {
	onHost(t, func(r rig, h *host) {
		_, aside, ticks := r.node(), r.node(), 0
		aside.Dedicated()
		aside.Every(0.1, func() { ticks++ })
		r.mustRun(func() { time.Sleep(1050 * time.Millisecond) })
		r.want("ticks, and wakings of its own", []int{ticks, h.others[0].timeouts}, []int{10, 0})
	})
}

func TestWhenTheFirstExecutorHangsAWatchdogKeepsItsRateAndOtherTimersHalfOfTheirs(t *testing.T) {
	onHost(t, func(r rig, _ *host) {
		hung, watchdog, other, watches, ticks := r.node(), r.node(), r.node(), 0, 0
		watchdog.Dedicated()
		other.Dedicated()
		hung.Post(func() { time.Sleep(1060 * time.Millisecond) })
		watchdog.EverySteady(0.1, func() { watches++ })
		other.Every(0.1, func() { ticks++ })
		r.mustRun(func() { time.Sleep(1050 * time.Millisecond) })
		r.want("the watchdog's ticks, and the other's", []int{watches, ticks}, []int{10, 5})
	})
}
