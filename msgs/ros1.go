package msgs

// The values of ROS1Log.Level.
const (
	ROS1LogDebug uint8 = 1 << iota
	ROS1LogInfo
	ROS1LogWarn
	ROS1LogError
	ROS1LogFatal
)

// ROS1Log is rosgraph_msgs/Log, which only ROS 1 has.
type ROS1Log struct {
	Header                    Header
	Level                     uint8 `ros:"type=byte"`
	Name, Msg, File, Function string
	Line                      uint32
	Topics                    []string
}
