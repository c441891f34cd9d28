package msgs

import "reflect"

func init() { foreign[reflect.TypeFor[String]()] = "std_msgs/msg/String" }

// String is std_msgs/String.
type String struct{ Data string }

// Errand is how far the robot has got with the latest goal that was given by name. The mission's status has the rest.
type Errand struct {
	Names []string // all that it can be sent to

	Serial uint32 // new with each name that is sent
	Name   string
	State  uint8  // as in MissionStatus
	Reason string // why it ended, if there is more to say

	Place       string  // that the robot is driving to, or waiting at
	Stop, Stops uint32  // the first counts from 1
	Lap         uint32  // from 1
	Wait        float64 // for how many seconds the robot stands there, once it does
	Misses      uint32  // how many stops it could not reach, and passed over
	Missed      string  // the latest of those, and why
}
