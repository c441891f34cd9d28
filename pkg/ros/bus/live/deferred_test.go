package live

import (
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

func TestDeferredMessagesWaitForTheNextCauseAndComeBeforeIt(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		n, got := r.node(), ""
		n.Deferred(reflect.TypeFor[msgs.TFMessage]())
		bus.Subscribe(n, topics.TF, func(*msgs.TFMessage) { got += "f" })
		bus.Subscribe(n, topics.TFStatic, func(*msgs.TFMessage) { got += "L" })
		n.EverySteady(1, func() { got += "T" })
		send := func(topic string, times int) {
			for range times {
				r.publish(topic, &msgs.TFMessage{})
			}
		}
		r.mustRun(func() {
			send(topics.TF.Name, 2)
			r.want("with no cause", got, "")
			send(topics.TFStatic.Name, 1)
			r.want("after a latched message", got, "ffL")
			send(topics.TF.Name, 3)
			time.Sleep(1500 * time.Millisecond)
			synctest.Wait()
			r.want("after a timer", got, "ffLfffT")
			got = ""
			send(topics.TF.Name, 2*topics.TF.QoS.Depth)
			r.want("handled of twice the queue's depth", len(got), 2*topics.TF.QoS.Depth)
		})
	})
}

func TestADeferredMessageIsHandledAsOfItsArrival(t *testing.T) {
	inBubble(t, nil, func(r rig) {
		n, handled, ticked := r.node(), 0.0, 0.0
		n.Deferred(reflect.TypeFor[msgs.TFMessage]())
		began := n.Now()
		bus.Subscribe(n, topics.TF, func(*msgs.TFMessage) { handled = n.Now() - began })
		n.EverySteady(1, func() { ticked = n.Now() - began })
		r.mustRun(func() {
			time.Sleep(250 * time.Millisecond)
			r.publish(topics.TF.Name, &msgs.TFMessage{})
			time.Sleep(time.Second)
		})
		r.want("the times of the message and of the timer after it", []float64{handled, ticked}, []float64{0.25, 1})
	})
}
