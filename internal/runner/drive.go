package runner

import (
	"fmt"
	"math"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/pkg/bus"
	"modnav/pkg/geom"
	"modnav/pkg/topics"
)

const (
	stepsPerSecond = 50
	yawTolerance   = 0.25
	resting        = 0.05 // in m/s and in rad/s
	// Clearance is not measured beyond this, so that it is a number even in an empty world.
	farAway = 100.0
)

// A hearing is what the stack has said about the present goal.
type hearing struct {
	mission msgs.MissionStatus
	driver  msgs.DriverStatus
	wins    map[string]int
}

func (h *hearing) listen(n bus.Node) {
	h.wins = map[string]int{}
	bus.Subscribe(n, topics.MissionStatus, func(m *msgs.MissionStatus) { h.mission = *m })
	bus.Subscribe(n, topics.DriverStatus, func(m *msgs.DriverStatus) { h.driver = *m })
	bus.Subscribe(n, topics.Decision, func(m *msgs.Decision) {
		if m.Winner != "" {
			h.wins[m.Winner]++
		}
	})
}

// Drive sends a goal, and lets time pass until the robot reaches it, touches something, gives up or has used the time
// allowed. The result's times count from the goal.
func (s *Session) Drive(goal sim.Goal, timeLimit float64) *Result {
	s.send(goal)
	r := &Result{Name: s.Scenario.Name, LeastClearance: farAway, Wins: map[string]int{}}
	s.heard.wins, s.heard.mission = r.Wins, msgs.MissionStatus{}
	began, before := s.Body.Time(), s.heard.driver
	for step := 0; ; step++ {
		r.Time = float64(step) / stepsPerSecond
		s.Body.AdvanceTo(began + r.Time)
		r.add(Sample{Time: r.Time, Pose: s.Body.Pose(), Velocity: s.Body.Velocity()})
		r.LeastClearance = s.Body.Clearance(r.LeastClearance)
		if r.Outcome, r.Reason = s.judge(goal, r); r.Outcome != "" {
			break
		}
		if float64(step+1)/stepsPerSecond > timeLimit {
			r.Outcome = Timeout
			r.Reason = fmt.Sprintf("still %.2f m from the goal after %g s", s.Body.Pose().Position().Dist(goal.Position()), timeLimit)
			break
		}
		s.Bus.Run(1.0 / stepsPerSecond)
	}
	s.heard.wins = map[string]int{}
	r.Commands, r.Guarded = int(s.heard.driver.Commands)-int(before.Commands), int(s.heard.driver.Guarded)-int(before.Guarded)
	r.GuardShare = Share(r.Guarded, r.Commands)
	return r
}

func (s *Session) send(goal sim.Goal) {
	message := msgs.PoseStamped{Header: msgs.HeaderAt(s.Bus.Now(), s.Config.MapFrame), Pose: msgs.PoseOf(goal.Pose)}
	if !goal.HasYaw {
		message.Pose.Orientation = msgs.Quaternion{}
	}
	s.goals.Publish(&message)
}

// judge returns how the run ends at its latest sample, or nothing if it goes on.
func (s *Session) judge(goal sim.Goal, r *Result) (Outcome, string) {
	pose := s.Body.Pose()
	distance, turn := pose.Position().Dist(goal.Position()), math.Abs(geom.Wrap(pose.Yaw-goal.Yaw))
	switch {
	case r.LeastClearance <= 0:
		return Collided, fmt.Sprintf("touched an obstacle at (%.2f, %.2f), moving at %.2f m/s", pose.X, pose.Y, s.Body.Velocity().Speed)
	case !goal.HasYaw && distance <= goal.Tolerance:
		return Reached, ""
	case s.heard.mission.State == msgs.MissionGaveUp || s.heard.mission.State == msgs.MissionCancelled:
		return GaveUp, s.heard.mission.Reason
	case s.heard.mission.State != msgs.MissionReached || !atRest(r.Trace):
		return "", ""
	case distance > goal.Tolerance:
		return GaveUp, fmt.Sprintf("claimed arrival %.2f m from the goal, with a tolerance of %g m", distance, goal.Tolerance)
	case turn > yawTolerance:
		return GaveUp, fmt.Sprintf("claimed arrival %.2f rad off the goal's heading, with a tolerance of %g rad", turn, yawTolerance)
	default:
		return Reached, ""
	}
}

// atRest goes by the last two poses, so that a reader of the trace comes to the same view.
func atRest(trace Trace) bool {
	now, before := trace[len(trace)-1].Pose, trace[max(0, len(trace)-2)].Pose
	return max(now.Position().Dist(before.Position()), math.Abs(geom.Wrap(now.Yaw-before.Yaw))) < resting/stepsPerSecond
}
