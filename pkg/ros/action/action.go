// Package action is a ROS 2 action server, made of three services and two topics of the bus.
//
// Every goal is answered at once, before any work on it, and every accepted goal ends exactly once. The results
// of the latest goals are kept for clients that ask late.
package action

import (
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

const (
	keptResults = 32
	// maxWaiting bounds the requests that wait for one goal's result. Only a client that polls sends more, and it is
	// told at once that the goal is still under way.
	maxWaiting = 1024
)

// Handler does the work of an action.
type Handler[G, R, F any] struct {
	// Accept reports whether goals can be taken now.
	Accept func() bool
	// Start is lent the request. Someone must end the goal, then or later.
	Start func(request *G, goal *Goal[R, F])
	// Cancel is called once for a goal that has not ended. Someone must still end it.
	Cancel func(goal *Goal[R, F])
}

// Goal is one accepted goal.
type Goal[R, F any] struct {
	server  *server[R, F]
	info    msgs.GoalInfo
	outcome msgs.GetResultResponse[R]
	waiting []func(*msgs.GetResultResponse[R])
}

type server[R, F any] struct {
	goals    []*Goal[R, F] // oldest first
	feedback bus.Publisher[msgs.FeedbackMessage[F]]
	status   bus.Publisher[msgs.GoalStatusArray]
}

// FeedbackTopic returns an action's feedback topic.
func FeedbackTopic[F any](name string) topics.Topic[msgs.FeedbackMessage[F]] {
	return topics.Topic[msgs.FeedbackMessage[F]]{Name: name + "/_action/feedback", QoS: topics.QoS{Depth: 10}}
}

// StatusTopic returns an action's status topic.
func StatusTopic(name string) topics.Topic[msgs.GoalStatusArray] {
	return topics.Topic[msgs.GoalStatusArray]{Name: name + "/_action/status", QoS: topics.QoS{Depth: 1, Latched: true}}
}

// Serve offers an action on n.
func Serve[G, R, F any](n bus.Node, name string, h Handler[G, R, F]) {
	s := &server[R, F]{feedback: bus.Advertise(n, FeedbackTopic[F](name)), status: bus.Advertise(n, StatusTopic(name))}
	bus.Serve(n, name+"/_action/send_goal", func(r *msgs.SendGoalRequest[G], reply func(*msgs.SendGoalResponse[G])) {
		now := msgs.TimeAt(n.Now())
		accepted := s.find(r.GoalID) == nil && h.Accept()
		reply(&msgs.SendGoalResponse[G]{Accepted: accepted, Stamp: now})
		if accepted {
			h.Start(&r.Goal, s.add(msgs.GoalInfo{GoalID: r.GoalID, Stamp: now}))
		}
	})
	bus.Serve(n, name+"/_action/cancel_goal", func(r *msgs.CancelGoalRequest, reply func(*msgs.CancelGoalResponse)) {
		goals, response := s.choose(r.GoalInfo)
		reply(&response)
		for _, g := range goals {
			if g.outcome.Status == msgs.StatusExecuting {
				g.set(msgs.StatusCanceling)
				h.Cancel(g)
			}
		}
	})
	bus.Serve(n, name+"/_action/get_result", s.onGetResult)
}

// Refuse offers an action that aborts every goal at once with a result. To reject a goal would give no reason.
func Refuse[G, R, F any](n bus.Node, name, reason string, result R) {
	Serve(n, name, Handler[G, R, F]{
		Accept: func() bool { return true },
		Start: func(_ *G, goal *Goal[R, F]) {
			n.Log().Warn("refused a goal of " + name + ": " + reason)
			goal.End(msgs.StatusAborted, result)
		},
	})
}

func (s *server[R, F]) find(id msgs.UUID) *Goal[R, F] {
	if i := slices.IndexFunc(s.goals, func(g *Goal[R, F]) bool { return g.info.GoalID == id }); i >= 0 {
		return s.goals[i]
	}
	return nil
}

func (s *server[R, F]) add(info msgs.GoalInfo) *Goal[R, F] {
	if oldest := slices.IndexFunc(s.goals, (*Goal[R, F]).ended); oldest >= 0 && len(s.goals) > keptResults {
		s.goals = slices.Delete(s.goals, oldest, oldest+1)
	}
	g := &Goal[R, F]{server: s, info: info}
	s.goals = append(s.goals, g)
	g.set(msgs.StatusExecuting)
	return g
}

// choose returns the goals that a cancel request means: the one with its ID, those accepted up to its stamp,
// or all if it has neither.
func (s *server[R, F]) choose(want msgs.GoalInfo) (goals []*Goal[R, F], response msgs.CancelGoalResponse) {
	byID, byStamp := want.GoalID != msgs.UUID{}, want.Stamp != msgs.Time{}
	for _, g := range s.goals {
		meant := !byID && !byStamp || byID && g.info.GoalID == want.GoalID || byStamp && g.info.Stamp.Seconds() <= want.Stamp.Seconds()
		if meant && !g.ended() {
			goals = append(goals, g)
			response.GoalsCanceling = append(response.GoalsCanceling, g.info)
		}
	}
	switch {
	case len(goals) > 0 || !byID:
	case s.find(want.GoalID) == nil:
		response.ReturnCode = msgs.CancelUnknownGoal
	default:
		response.ReturnCode = msgs.CancelGoalTerminated
	}
	return goals, response
}

func (s *server[R, F]) onGetResult(r *msgs.GetResultRequest[R], reply func(*msgs.GetResultResponse[R])) {
	switch g := s.find(r.GoalID); {
	case g == nil:
		reply(&msgs.GetResultResponse[R]{Status: msgs.StatusUnknown})
	case g.ended() || len(g.waiting) == maxWaiting:
		reply(&g.outcome)
	default:
		g.waiting = append(g.waiting, reply)
	}
}

// Cancelled reports whether the goal has been asked to end, and has yet to.
func (g *Goal[R, F]) Cancelled() bool { return g.outcome.Status == msgs.StatusCanceling }

func (g *Goal[R, F]) ended() bool { return g.outcome.Status >= msgs.StatusSucceeded }

func (g *Goal[R, F]) set(status int8) {
	g.outcome.Status = status
	var all msgs.GoalStatusArray
	for _, other := range g.server.goals {
		all.StatusList = append(all.StatusList, msgs.GoalStatus{GoalInfo: other.info, Status: other.outcome.Status})
	}
	g.server.status.Publish(&all)
}

// Report publishes feedback, which is built only if someone listens.
func (g *Goal[R, F]) Report(build func() F) {
	if out := g.server.feedback; out.Heard() {
		out.Publish(&msgs.FeedbackMessage[F]{GoalID: g.info.GoalID, Feedback: build()})
	}
}

// End closes the goal with StatusSucceeded, StatusCanceled or StatusAborted, and keeps the result.
func (g *Goal[R, F]) End(status int8, result R) {
	g.outcome.Result = result
	g.set(status)
	// Every client hears all the answers, and keeps only the last few. The earliest to ask is likeliest not to ask again.
	for _, reply := range slices.Backward(g.waiting) {
		reply(&g.outcome)
	}
	g.waiting = nil
}
