package msgs

func init() {
	nameAction[DockRobotGoal, DockRobotResult, DockRobotFeedback]("nav2_msgs/action/DockRobot")
	nameAction[UndockRobotGoal, UndockRobotResult, UndockRobotFeedback]("nav2_msgs/action/UndockRobot")
	nameService[ReloadDockDatabaseRequest, ReloadDockDatabaseResponse]("nav2_msgs/srv/ReloadDockDatabase")
}

// DockRobotGoal is the goal of nav2_msgs/DockRobot.
type DockRobotGoal struct {
	UseDockID             bool
	DockID                string
	DockPose              PoseStamped
	DockType              string
	MaxStagingTime        float32
	NavigateToStagingPose bool
}

// DockRobotResult is the result of nav2_msgs/DockRobot.
type DockRobotResult struct {
	Success               bool
	ErrorCode, NumRetries uint16
	ErrorMsg              string
}

// The values of DockRobotFeedback.State.
const (
	DockStaging uint16 = iota + 1
	DockPerceiving
	DockApproaching
	DockAwaitingCharge
	DockRetrying
)

// DockRobotFeedback is the feedback of nav2_msgs/DockRobot.
type DockRobotFeedback struct {
	State       uint16
	DockingTime Duration
	NumRetries  uint16
}

// UndockRobotGoal is the goal of nav2_msgs/UndockRobot.
type UndockRobotGoal struct {
	DockType         string
	MaxUndockingTime float32
}

// UndockRobotResult is the result of nav2_msgs/UndockRobot.
type UndockRobotResult struct {
	Success   bool
	ErrorCode uint16
	ErrorMsg  string
}

// UndockRobotFeedback is the feedback of nav2_msgs/UndockRobot.
type UndockRobotFeedback struct{}

// ReloadDockDatabaseRequest is the request of nav2_msgs/ReloadDockDatabase.
type ReloadDockDatabaseRequest struct{ Filepath string }

// ReloadDockDatabaseResponse is the response of nav2_msgs/ReloadDockDatabase.
type ReloadDockDatabaseResponse struct{ Success bool }

// BatteryState is sensor_msgs/BatteryState.
type BatteryState struct {
	Header                                                      Header
	Voltage, Temperature, Current                               float32
	Charge, Capacity, DesignCapacity, Percentage                float32
	PowerSupplyStatus, PowerSupplyHealth, PowerSupplyTechnology uint8
	Present                                                     bool
	CellVoltage, CellTemperature                                []float32
	Location, SerialNumber                                      string
}
