package msgs

import "reflect"

// ROS 1's move_base action is five topics, of these types.

func init() {
	foreign[reflect.TypeFor[ROS1GoalID]()] = "actionlib_msgs/msg/GoalID"
	foreign[reflect.TypeFor[ROS1GoalStatus]()] = "actionlib_msgs/msg/GoalStatus"
	foreign[reflect.TypeFor[ROS1GoalStatusArray]()] = "actionlib_msgs/msg/GoalStatusArray"
	for _, t := range []reflect.Type{
		reflect.TypeFor[MoveBaseGoal](), reflect.TypeFor[MoveBaseActionGoal](),
		reflect.TypeFor[MoveBaseFeedback](), reflect.TypeFor[MoveBaseActionFeedback](),
		reflect.TypeFor[MoveBaseResult](), reflect.TypeFor[MoveBaseActionResult](),
	} {
		foreign[t] = "move_base_msgs/msg/" + t.Name()
	}
	constants[reflect.TypeFor[ROS1GoalStatus]()] = enumeration(
		"PENDING=0", "ACTIVE=1", "PREEMPTED=2", "SUCCEEDED=3", "ABORTED=4", "REJECTED=5", "PREEMPTING=6", "RECALLING=7", "RECALLED=8", "LOST=9",
	)
}

// ROS1GoalID is actionlib_msgs/GoalID.
type ROS1GoalID struct {
	Stamp Time
	ID    string
}

// The values of ROS1GoalStatus.Status that modnav gives.
const (
	ROS1Active    uint8 = 1
	ROS1Preempted uint8 = 2
	ROS1Succeeded uint8 = 3
	ROS1Aborted   uint8 = 4
	ROS1Recalled  uint8 = 8
)

// ROS1GoalStatus is actionlib_msgs/GoalStatus.
type ROS1GoalStatus struct {
	GoalID ROS1GoalID
	Status uint8
	Text   string
}

// ROS1GoalStatusArray is actionlib_msgs/GoalStatusArray.
type ROS1GoalStatusArray struct {
	Header     Header
	StatusList []ROS1GoalStatus
}

// MoveBaseGoal is move_base_msgs/MoveBaseGoal.
type MoveBaseGoal struct{ TargetPose PoseStamped }

// MoveBaseActionGoal is move_base_msgs/MoveBaseActionGoal.
type MoveBaseActionGoal struct {
	Header Header
	GoalID ROS1GoalID
	Goal   MoveBaseGoal
}

// MoveBaseFeedback is move_base_msgs/MoveBaseFeedback.
type MoveBaseFeedback struct{ BasePosition PoseStamped }

// MoveBaseActionFeedback is move_base_msgs/MoveBaseActionFeedback.
type MoveBaseActionFeedback struct {
	Header   Header
	Status   ROS1GoalStatus
	Feedback MoveBaseFeedback
}

// MoveBaseResult is move_base_msgs/MoveBaseResult.
type MoveBaseResult struct{}

// MoveBaseActionResult is move_base_msgs/MoveBaseActionResult.
type MoveBaseActionResult struct {
	Header Header
	Status ROS1GoalStatus
	Result MoveBaseResult
}
