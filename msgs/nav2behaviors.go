package msgs

func init() {
	nameAction[SpinGoal, SpinResult, SpinFeedback]("nav2_msgs/action/Spin")
	nameAction[BackUpGoal, BackUpResult, BackUpFeedback]("nav2_msgs/action/BackUp")
	nameAction[DriveOnHeadingGoal, DriveOnHeadingResult, DriveOnHeadingFeedback]("nav2_msgs/action/DriveOnHeading")
	nameAction[AssistedTeleopGoal, AssistedTeleopResult, AssistedTeleopFeedback]("nav2_msgs/action/AssistedTeleop")
}

// BehaviorResult is the layout that the results of Nav2's behaviours share.
type BehaviorResult struct {
	TotalElapsedTime Duration
	ErrorCode        uint16 `ros:"since=iron"`
	ErrorMsg         string `ros:"since=jazzy"`
}

// SpinGoal is the goal of nav2_msgs/Spin.
type SpinGoal struct {
	TargetYaw              float32
	TimeAllowance          Duration
	DisableCollisionChecks bool `ros:"since=kilted"`
}

// SpinResult is the result of nav2_msgs/Spin.
type SpinResult BehaviorResult

// SpinFeedback is the feedback of nav2_msgs/Spin.
type SpinFeedback struct{ AngularDistanceTraveled float32 }

// DriveOnHeadingGoal is the goal of nav2_msgs/DriveOnHeading.
type DriveOnHeadingGoal struct {
	Target                 Point
	Speed                  float32
	TimeAllowance          Duration
	DisableCollisionChecks bool `ros:"since=kilted"`
}

// DriveOnHeadingResult is the result of nav2_msgs/DriveOnHeading.
type DriveOnHeadingResult BehaviorResult

// DriveOnHeadingFeedback is the feedback of nav2_msgs/DriveOnHeading.
type DriveOnHeadingFeedback struct{ DistanceTraveled float32 }

// BackUpGoal is the goal of nav2_msgs/BackUp.
type BackUpGoal DriveOnHeadingGoal

// BackUpResult is the result of nav2_msgs/BackUp.
type BackUpResult BehaviorResult

// BackUpFeedback is the feedback of nav2_msgs/BackUp.
type BackUpFeedback DriveOnHeadingFeedback

// AssistedTeleopGoal is the goal of nav2_msgs/AssistedTeleop.
type AssistedTeleopGoal struct{ TimeAllowance Duration }

// AssistedTeleopResult is the result of nav2_msgs/AssistedTeleop.
type AssistedTeleopResult BehaviorResult

// AssistedTeleopFeedback is the feedback of nav2_msgs/AssistedTeleop.
type AssistedTeleopFeedback struct{ CurrentTeleopDuration Duration }
