package msgs

import "reflect"

// An action is three services and two topics, whose types wrap its goal, result and feedback. A type
// parameter that no field uses still tells one action's type from another's.

// UUID is unique_identifier_msgs/UUID.
type UUID struct{ UUID [16]uint8 }

// GoalInfo is action_msgs/GoalInfo.
type GoalInfo struct {
	GoalID UUID
	Stamp  Time
}

// The values of GoalStatus.Status.
const (
	StatusUnknown int8 = iota
	StatusAccepted
	StatusExecuting
	StatusCanceling
	StatusSucceeded
	StatusCanceled
	StatusAborted
)

// GoalStatus is action_msgs/GoalStatus.
type GoalStatus struct {
	GoalInfo GoalInfo
	Status   int8
}

// GoalStatusArray is action_msgs/GoalStatusArray.
type GoalStatusArray struct{ StatusList []GoalStatus }

// CancelGoalRequest is the request of action_msgs/CancelGoal.
type CancelGoalRequest struct{ GoalInfo GoalInfo }

// The values of CancelGoalResponse.ReturnCode.
const (
	CancelAccepted int8 = iota
	CancelRejected
	CancelUnknownGoal
	CancelGoalTerminated
)

// CancelGoalResponse is the response of action_msgs/CancelGoal.
type CancelGoalResponse struct {
	ReturnCode     int8
	GoalsCanceling []GoalInfo
}

// SendGoalRequest offers a goal.
type SendGoalRequest[Goal any] struct {
	GoalID UUID
	Goal   Goal
}

// SendGoalResponse says whether it was taken.
type SendGoalResponse[Goal any] struct {
	Accepted bool
	Stamp    Time
}

// GetResultRequest asks for a goal's result, and is answered when there is one.
type GetResultRequest[Result any] struct{ GoalID UUID }

// GetResultResponse is how a goal ended.
type GetResultResponse[Result any] struct {
	Status int8
	Result Result
}

// FeedbackMessage is news of a goal under way.
type FeedbackMessage[Feedback any] struct {
	GoalID   UUID
	Feedback Feedback
}

func nameAction[Goal, Result, Feedback any](name string) {
	foreign[reflect.TypeFor[Goal]()] = name + "_Goal"
	foreign[reflect.TypeFor[Result]()] = name + "_Result"
	foreign[reflect.TypeFor[Feedback]()] = name + "_Feedback"
	foreign[reflect.TypeFor[FeedbackMessage[Feedback]]()] = name + "_FeedbackMessage"
	nameService[SendGoalRequest[Goal], SendGoalResponse[Goal]](name + "_SendGoal")
	nameService[GetResultRequest[Result], GetResultResponse[Result]](name + "_GetResult")
}
