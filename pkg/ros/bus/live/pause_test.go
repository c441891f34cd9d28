package live

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

func (o *outside) Unsubscribe(c topics.Channel) error {
	delete(o.receivers, c.Name)
	return nil
}

type countingAlarm struct {
	*alarm
	count atomic.Int32
}

func (a *countingAlarm) Wait(timeout time.Duration) {
	a.alarm.Wait(timeout)
	a.count.Add(1)
}

func TestAPausedNodeCostsNothingAndResumesWithWhatIsLatched(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		viewer, other := r.node(), r.node()
		sleeps := &countingAlarm{alarm: newAlarm()}
		viewer.waiter = sleeps
		var heard []string
		bus.Subscribe(viewer, topics.Lesson, func(m *msgs.String) { heard = append(heard, m.Data) })
		bus.Subscribe(viewer, topics.Errand, func(m *msgs.Errand) { heard = append(heard, m.Name) })
		bus.Subscribe(other, topics.Errand, func(*msgs.Errand) {})
		viewer.OnTimeJump(func() { heard = append(heard, "leap") })
		ticks := 0
		viewer.EverySteady(1, func() { ticks++ })
		viewer.Pause(true)
		lessons := bus.Advertise(other, topics.Lesson)
		pause := func(paused bool) {
			viewer.Post(func() { viewer.Pause(paused) })
			synctest.Wait()
		}
		r.mustRun(func() {
			for range 2 {
				heard, ticks = nil, 0
				wakings := sleeps.count.Load()
				r.publish("errand", &msgs.Errand{Name: "old"})
				r.publish("errand", &msgs.Errand{Name: "latest"})
				time.Sleep(time.Minute)
				r.want("subscriptions for it alone", len(r.receivers["lesson"]), 0)
				r.want("heard by a publisher", lessons.Heard(), false)
				r.want("wakings", sleeps.count.Load()-wakings, int32(0))
				r.want("ticks", ticks, 0)

				pause(false)
				r.publish("lesson", &msgs.String{Data: "new"})
				time.Sleep(2250 * time.Millisecond)
				pause(true)
				r.want("heard", heard, []string{"leap", "latest", "new"})
				r.want("ticks", ticks, 3)
			}
			r.want("subscriptions that another node needs", len(r.receivers["errand"]), 1)
		})
	})
}
