package driver

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/pkg/ros/sensors"
)

// A sensor's clock is listed apart if it is this far from the odometry's. A clock draws a warning if it is further out
// than a driver's sloppy stamping explains.
const listedOffset, notableOffset = 0.05, 0.14

// clockOffsets appends the odometry's, and those of the sensors whose clocks differ from it.
func clockOffsets(list []msgs.ClockOffset, set *sensors.Set) []msgs.ClockOffset {
	base := set.ClockOffset()
	list = append(list, msgs.ClockOffset{Source: "the odometry", Offset: base})
	for _, sensor := range set.Sensors {
		if math.Abs(sensor.ClockOffset-base) > listedOffset && sensor.Beats() > 0 {
			list = append(list, msgs.ClockOffset{Source: sensor.Frame, Offset: sensor.ClockOffset})
		}
	}
	return list
}

// clockWarning names the first clock that is out.
func clockWarning(set *sensors.Set) string {
	var few [4]msgs.ClockOffset
	for _, clock := range clockOffsets(few[:0], set) {
		if clock.Offset > notableOffset {
			return fmt.Sprintf("%s is stamped %.1f s ahead of this computer's clock, which is allowed for", clock.Source, clock.Offset)
		}
		if clock.Offset < -notableOffset {
			return fmt.Sprintf("%s is stamped %.1f s behind this computer's clock, so the robot brakes earlier", clock.Source, -clock.Offset)
		}
	}
	return ""
}
