//go:build ros2

package ros2

import (
	"log/slog"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
)

// Every node's log is also published, and a viewer that starts late gets its last lines.
var rosoutTopic = topics.Topic[msgs.Log]{Name: "/rosout", QoS: topics.QoS{Depth: 100, Latched: true}}

// severity maps slog's levels, which are 4 apart with 0 for information, to ROS's, which are 10 apart with 20 for it.
func severity(level slog.Level) uint8 { return uint8(20 + level/4*10) }

func logRecord(at time.Time, level slog.Level, logger, text string) *msgs.Log {
	return &msgs.Log{
		Stamp: msgs.Time{Sec: int32(at.Unix()), Nanosec: uint32(at.Nanosecond())},
		Level: severity(level), Name: logger, Msg: text,
	}
}
