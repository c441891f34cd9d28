package msgs

// LifecycleState is lifecycle_msgs/State.
type LifecycleState struct {
	ID    uint8
	Label string
}

// The states that our nodes report.
var (
	LifecycleInactive = LifecycleState{ID: 2, Label: "inactive"}
	LifecycleActive   = LifecycleState{ID: 3, Label: "active"}
)

// GetStateRequest is the request of lifecycle_msgs/GetState.
type GetStateRequest struct{}

// GetStateResponse is the response of lifecycle_msgs/GetState.
type GetStateResponse struct{ CurrentState LifecycleState }

// EmptyRequest is the request of std_srvs/Empty.
type EmptyRequest struct{}

// EmptyResponse is the response of std_srvs/Empty.
type EmptyResponse struct{}

// TriggerRequest is the request of std_srvs/Trigger.
type TriggerRequest struct{}

// TriggerResponse is the response of std_srvs/Trigger.
type TriggerResponse struct {
	Success bool
	Message string
}
