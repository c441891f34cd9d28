package mission

import (
	"fmt"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

// keptGoals is how many goals and early cancels of move_base are remembered.
const keptGoals = 32

// moveBase serves ROS 1's move_base action, as actionlib's simple server does.
type moveBase struct {
	*mission
	known       []*moveBaseGoal // oldest first
	early       []string        // the IDs of cancels that have overtaken their goals
	cancelledTo float64         // the latest stamp up to which all goals were cancelled
	count       int

	statusOut   bus.Publisher[msgs.ROS1GoalStatusArray]
	feedbackOut bus.Publisher[msgs.MoveBaseActionFeedback]
	resultOut   bus.Publisher[msgs.MoveBaseActionResult]
}

// A moveBaseGoal is the client of one task.
type moveBaseGoal struct {
	server *moveBase
	msgs.ROS1GoalStatus
}

func (m *mission) serveMoveBase() {
	b := &moveBase{
		mission: m, statusOut: bus.Advertise(m.node, topics.MoveBaseStatus),
		feedbackOut: bus.Advertise(m.node, topics.MoveBaseFeedback), resultOut: bus.Advertise(m.node, topics.MoveBaseResult),
	}
	bus.Subscribe(m.node, topics.MoveBaseGoal, b.onGoal)
	bus.Subscribe(m.node, topics.MoveBaseCancel, b.onCancel)
	m.node.Every(reportTicks*period, b.publishStatuses)
}

func (b *moveBase) header() msgs.Header { return msgs.HeaderAt(b.node.Now(), "") }

func (b *moveBase) publishStatuses() {
	all := msgs.ROS1GoalStatusArray{Header: b.header()}
	for _, g := range b.known {
		all.StatusList = append(all.StatusList, g.ROS1GoalStatus)
	}
	b.statusOut.Publish(&all)
}

func (b *moveBase) onGoal(request *msgs.MoveBaseActionGoal) {
	id, stamp := request.GoalID, request.GoalID.Stamp.Seconds()
	if slices.ContainsFunc(b.known, func(g *moveBaseGoal) bool { return g.GoalID.ID == id.ID }) {
		return
	}
	b.count++
	if id.ID == "" { // as from rostopic
		id.ID = fmt.Sprintf("%s-%d-%.3f", b.node.Name(), b.count, b.node.Now())
	}
	if stamp == 0 {
		id.Stamp = b.header().Stamp
	}
	if ended := slices.IndexFunc(b.known, func(g *moveBaseGoal) bool { return g.Status != msgs.ROS1Active }); len(b.known) >= keptGoals {
		b.known = slices.Delete(b.known, ended, ended+1) // at most one is active
	}
	g := &moveBaseGoal{b, msgs.ROS1GoalStatus{GoalID: id, Status: msgs.ROS1Active}}
	b.known = append(b.known, g)
	if slices.Contains(b.early, id.ID) || stamp != 0 && stamp <= b.cancelledTo {
		g.conclude(msgs.ROS1Recalled, "the goal was cancelled before it came")
		return
	}
	b.publishStatuses()
	b.begin(&task{poses: []msgs.PoseStamped{request.Goal.TargetPose}, client: g})
}

// onCancel ends the goal with an ID, those up to a stamp, or with neither any goal, however it came.
func (b *moveBase) onCancel(want *msgs.ROS1GoalID) {
	stamp := want.Stamp.Seconds()
	b.cancelledTo = max(b.cancelledTo, stamp)
	if want.ID != "" {
		b.early = append(b.early[max(0, len(b.early)+1-keptGoals):], want.ID)
	}
	meant := func(g *moveBaseGoal) bool {
		return g.Status == msgs.ROS1Active && (g.GoalID.ID == want.ID || g.GoalID.Stamp.Seconds() <= stamp)
	}
	if *want == (msgs.ROS1GoalID{}) || slices.ContainsFunc(b.known, meant) {
		b.cancel()
	}
}

func (g *moveBaseGoal) report(*task) {
	b := g.server
	b.feedbackOut.Publish(&msgs.MoveBaseActionFeedback{
		Header: b.header(), Status: g.ROS1GoalStatus, Feedback: msgs.MoveBaseFeedback{BasePosition: b.stampedPose()},
	})
}

func (g *moveBaseGoal) finish(_ *task, o outcome) {
	switch o.cause {
	case reached:
		g.conclude(msgs.ROS1Succeeded, o.reason)
	case cancelled, interrupted:
		g.conclude(msgs.ROS1Preempted, o.reason)
	default:
		g.conclude(msgs.ROS1Aborted, o.reason)
	}
}

func (g *moveBaseGoal) conclude(status uint8, text string) {
	g.Status, g.Text = status, text
	g.server.resultOut.Publish(&msgs.MoveBaseActionResult{Header: g.server.header(), Status: g.ROS1GoalStatus})
	g.server.publishStatuses()
}
