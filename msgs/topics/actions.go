package topics

import "modnav/msgs"

// What Nav2's behaviours and its docking listen to.
var (
	Teleop           = Topic[msgs.Twist]{Name: "cmd_vel_teleop", QoS: tick}
	TeleopStamped    = Topic[msgs.TwistStamped]{Name: Teleop.Name, QoS: tick}
	PreemptTeleop    = Topic[msgs.Empty]{Name: "preempt_teleop", QoS: every}
	DetectedDockPose = Topic[msgs.PoseStamped]{Name: "detected_dock_pose", QoS: sensor}
	BatteryState     = Topic[msgs.BatteryState]{Name: "battery_state", QoS: tick}
)

// Course is the route of a goal that the planner has no part in. The mission gives it.
var Course = Topic[msgs.Route]{Name: "course", QoS: latched}

// ROS 1's move_base action.
var (
	MoveBaseGoal     = Topic[msgs.MoveBaseActionGoal]{Name: "move_base/goal", QoS: every}
	MoveBaseCancel   = Topic[msgs.ROS1GoalID]{Name: "move_base/cancel", QoS: every}
	MoveBaseStatus   = Topic[msgs.ROS1GoalStatusArray]{Name: "move_base/status", QoS: QoS{Depth: every.Depth, Latched: true}}
	MoveBaseFeedback = Topic[msgs.MoveBaseActionFeedback]{Name: "move_base/feedback", QoS: every}
	MoveBaseResult   = Topic[msgs.MoveBaseActionResult]{Name: "move_base/result", QoS: every}
)
