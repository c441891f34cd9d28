package mapper

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/localization/slam"
	"modnav/pkg/ros/bus"
)

const (
	// What was sensed before the trail's start moves with that.
	markSpacing, mostMarks = 1.0, 3000
	// A shift is announced once it is this large. A turn counts as what it does at the lever's end.
	leastShift, lever = 0.05, 3.0
)

// A trail is where the robot has been, kept to tell the planner how a closure has moved what was sensed there.
type trail struct {
	marks   []mark
	out     bus.Publisher[msgs.MapShifts]
	message msgs.MapShifts
}

type mark struct {
	since float64
	fix   slam.Fix
	told  geom.Pose // where the planner takes it to be
}

func (m *mark) shifted() bool {
	now := m.fix.Pose()
	return now.Position().Dist(m.told.Position())+lever*math.Abs(geom.Wrap(now.Yaw-m.told.Yaw)) > leastShift
}

// follow extends the trail to the robot. If the trail's end has shifted, it announces all shifts, and returns that one.
func (t *trail) follow(here slam.Fix, now msgs.Header) (by geom.Pose, moved bool) {
	last := len(t.marks) - 1
	if last >= 0 && t.marks[last].shifted() {
		t.message = msgs.MapShifts{Header: now, Shifts: t.message.Shifts[:0]}
		for i := range t.marks {
			m := &t.marks[i]
			pose := m.fix.Pose()
			by, m.told = pose.Compose(m.told.Inverse()), pose
			t.message.Shifts = append(t.message.Shifts, msgs.MapShift{Since: m.since, By: by})
		}
		t.out.Publish(&t.message)
		moved = true
	}
	pose := here.Pose()
	if last < 0 || pose.Position().Dist(t.marks[last].told.Position()) > markSpacing {
		t.marks = slices.Delete(t.marks, 0, max(0, len(t.marks)+1-mostMarks))
		t.marks = append(t.marks, mark{since: now.Stamp.Seconds(), fix: here, told: pose})
	}
	return by, moved
}
