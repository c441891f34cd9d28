package msgs

import (
	"fmt"
	"reflect"
)

func constant[T uint8 | int8 | uint16](name string, value T) string {
	return fmt.Sprintf("%T %s=%d", value, name, value)
}

var constants = map[reflect.Type][]string{
	reflect.TypeFor[Range](): {constant("ULTRASOUND", Ultrasound), constant("INFRARED", Infrared)},
	reflect.TypeFor[MissionStatus](): {
		constant("IDLE", MissionIdle), constant("ACTIVE", MissionActive), constant("REACHED", MissionReached),
		constant("GAVE_UP", MissionGaveUp), constant("CANCELLED", MissionCancelled),
	},
}

// Constants returns the lines of a type's .msg file that declare constants. They count towards a ROS 1 md5sum.
func Constants(t reflect.Type) []string { return constants[t] }
