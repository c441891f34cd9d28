package tf

import (
	"modnav/msgs"
	"modnav/msgs/topics"
)

// Remount returns a filter for a bus in virtual time, which puts a frame on another parent, or elsewhere on it.
func Remount(parent, frame string, to msgs.Transform) func(string, topics.Channel, any) bool {
	return func(_ string, _ topics.Channel, message any) bool {
		if m, is := message.(*msgs.TFMessage); is {
			for i := range m.Transforms {
				if t := &m.Transforms[i]; Frame(t.ChildFrameID) == Frame(frame) {
					t.Header.FrameID, t.Transform = parent, to
				}
			}
		}
		return true
	}
}
