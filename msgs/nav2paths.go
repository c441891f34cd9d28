package msgs

import "cmp"

func init() {
	nameAction[ComputePathToPoseGoal, ComputePathToPoseResult, ComputePathToPoseFeedback]("nav2_msgs/action/ComputePathToPose")
	nameAction[ComputePathThroughPosesGoal, ComputePathThroughPosesResult, ComputePathThroughPosesFeedback]("nav2_msgs/action/ComputePathThroughPoses")
	nameAction[SmoothPathGoal, SmoothPathResult, SmoothPathFeedback]("nav2_msgs/action/SmoothPath")
	nameAction[FollowPathGoal, FollowPathResult, FollowPathFeedback]("nav2_msgs/action/FollowPath")
}

// Stamped returns the poses, each with a header of its own.
func (g *Goals) Stamped() (poses []PoseStamped) {
	for _, p := range g.Goals {
		p.Header.FrameID = cmp.Or(p.Header.FrameID, g.Header.FrameID)
		p.Header.Stamp = cmp.Or(p.Header.Stamp, g.Header.Stamp)
		poses = append(poses, p)
	}
	return poses
}

// Stamped returns the poses as Nav2 reads them: in the path's frame if it names one, as that frame is now.
func (p *Path) Stamped() (poses []PoseStamped) {
	for _, pose := range p.Poses {
		pose.Header = Header{FrameID: cmp.Or(p.Header.FrameID, pose.Header.FrameID)}
		poses = append(poses, pose)
	}
	return poses
}

// ComputePathToPoseGoal is the goal of nav2_msgs/ComputePathToPose.
type ComputePathToPoseGoal struct {
	Goal, Start PoseStamped
	Viapoints   []PoseStamped `ros:"since=lyrical"`
	PlannerID   string
	UseStart    bool
}

// ComputePathToPoseResult is the result of nav2_msgs/ComputePathToPose.
type ComputePathToPoseResult struct {
	Path         Path
	PlanningTime Duration
	ErrorCode    uint16 `ros:"since=iron"`
	ErrorMsg     string `ros:"since=jazzy"`
}

// ComputePathToPoseFeedback is the feedback of nav2_msgs/ComputePathToPose.
type ComputePathToPoseFeedback struct{}

// ComputePathThroughPosesGoal is the goal of nav2_msgs/ComputePathThroughPoses.
type ComputePathThroughPosesGoal struct {
	Poses     []PoseStamped `ros:"until=jazzy,name=goals"`
	Goals     Goals         `ros:"since=kilted"`
	Start     PoseStamped
	PlannerID string
	UseStart  bool
}

// AllGoals is the LastReachedIndex of a path that is whole.
const AllGoals = -1

// ComputePathThroughPosesResult is the result of nav2_msgs/ComputePathThroughPoses.
type ComputePathThroughPosesResult struct {
	Path             Path
	LastReachedIndex int16 `ros:"since=lyrical"`
	PlanningTime     Duration
	ErrorCode        uint16 `ros:"since=iron"`
	ErrorMsg         string `ros:"since=jazzy"`
}

// ComputePathThroughPosesFeedback is the feedback of nav2_msgs/ComputePathThroughPoses.
type ComputePathThroughPosesFeedback struct{}

// SmoothPathGoal is the goal of nav2_msgs/SmoothPath.
type SmoothPathGoal struct {
	Path                 Path
	SmootherID           string
	MaxSmoothingDuration Duration
	CheckForCollisions   bool
}

// SmoothPathResult is the result of nav2_msgs/SmoothPath.
type SmoothPathResult struct {
	Path              Path
	SmoothingDuration Duration
	WasCompleted      bool
	ErrorCode         uint16 `ros:"since=iron"`
	ErrorMsg          string `ros:"since=jazzy"`
}

// SmoothPathFeedback is the feedback of nav2_msgs/SmoothPath.
type SmoothPathFeedback struct{}

// FollowPathGoal is the goal of nav2_msgs/FollowPath.
type FollowPathGoal struct {
	Path                        Path
	ControllerID, GoalCheckerID string
	ProgressCheckerID           string `ros:"since=iron"`
	PathHandlerID               string `ros:"since=lyrical"`
}

// FollowPathResult is the result of nav2_msgs/FollowPath.
type FollowPathResult struct {
	Result    Empty
	ErrorCode uint16 `ros:"since=iron"`
	ErrorMsg  string `ros:"since=jazzy"`
}

// FollowPathFeedback is the feedback of nav2_msgs/FollowPath.
type FollowPathFeedback struct {
	DistanceToGoal, Speed float32          `ros:"until=kilted"`
	TrackingFeedback      TrackingFeedback `ros:"since=lyrical"`
}

// TrackingFeedback is nav2_msgs/TrackingFeedback.
type TrackingFeedback struct {
	Header                                      Header
	PositionTrackingError, HeadingTrackingError float32
	CurrentPathIndex                            uint32
	RobotPose                                   PoseStamped
	DistanceToGoal, Speed, RemainingPathLength  float32
}
