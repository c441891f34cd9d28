package inproc

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

func TestAPausedNodeHearsNothingAndResumesWithWhatIsLatched(t *testing.T) {
	b := New(1, nil)
	viewer, other := b.Node("viewer"), b.Node("other")
	var heard []string
	bus.Subscribe(viewer, topics.Lesson, func(m *msgs.String) { heard = append(heard, m.Data) })
	bus.Subscribe(viewer, topics.Errand, func(m *msgs.Errand) { heard = append(heard, m.Name) })
	viewer.OnTimeJump(func() { heard = append(heard, "leap") })
	viewer.Every(1, func() { heard = append(heard, "tick") })
	viewer.Pause(true)
	lessons, errands := bus.Advertise(other, topics.Lesson), bus.Advertise(other, topics.Errand)
	lessons.Publish(&msgs.String{Data: "missed"})
	errands.Publish(&msgs.Errand{Name: "latched"})
	b.Run(5)
	assert.False(t, lessons.Heard())
	viewer.Post(func() { viewer.Pause(false) })
	b.Run(1)
	assert.Equal(t, []string{"leap", "latched", "tick"}, heard)
}
