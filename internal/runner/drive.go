package runner

import (
	"fmt"
	"math"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// StepsPerSecond is how often a run is judged.
const StepsPerSecond = 50

const (
	resting = 0.05 // in m/s and in rad/s
	// Clearance is not measured beyond this, so that it is a number even in an empty world.
	farAway = 100.0
)

// Drive sends a goal, and lets time pass until the robot reaches it, touches something, gives up or has used the time
// allowed. The result's times count from the goal.
func (s *Session) Drive(goal sim.Goal, timeLimit float64) *Result {
	s.judge.Send(goal, s.Config.MapFrame)
	return s.Await(goal, timeLimit)
}

// Await is Drive for a goal that the robot has set itself.
func (s *Session) Await(goal sim.Goal, timeLimit float64) *Result {
	r, began := s.begin(goal, timeLimit), s.Body.Time()
	for {
		s.Body.AdvanceTo(began + r.NextTime())
		if s.judgeStep() {
			return r
		}
		s.Bus.Run(1.0 / StepsPerSecond)
	}
}

func (s *Session) begin(goal sim.Goal, timeLimit float64) *Result {
	s.judge.lenient = s.Config.Unguarded
	return s.judge.Begin(s.Scenario.Name, goal, timeLimit)
}

// judgeStep reports whether the run ends where the body now is.
func (s *Session) judgeStep() (over bool) {
	clearance, result := s.Body.Clearance(farAway), s.judge.result
	over = s.judge.Step(s.Body.Pose(), s.Body.Velocity(), clearance, func() string {
		return s.Body.World.Nearest(s.Body.Robot.Footprint, s.Body.Pose(), s.Body.Time())
	})
	if clearance <= 0 && !s.Config.Unguarded {
		result.contact = new(contact(s.Body))
	}
	if !over && clearance <= 0 {
		s.Body.PushClear()
	}
	return over
}

// A Judge gives the stack a goal, and decides from any simulator's truth how the run ends.
type Judge struct {
	scenario *sim.Scenario
	node     bus.Node
	goals    bus.Publisher[msgs.PoseStamped]

	mission        msgs.MissionStatus
	driver, before msgs.DriverStatus

	odometry  geom.Pose
	sent      geom.Pose // the goal, as the stack was told it
	mapped    bool      // the robot was given a map
	whyAstray string    // what makes the odometry wrong

	goal      sim.Goal
	timeLimit float64
	lenient   bool    // a contact does not end the run
	abandoned string  // why the run ends now, if it is no longer the scenario's
	result    *Result // nil between runs
	gauge     gauge
}

// NewJudge listens to what the stack says. Drift tells the user what makes this simulator's odometry drift.
func NewJudge(n bus.Node, s *sim.Scenario, drift string) *Judge {
	j := &Judge{scenario: s, node: n, mapped: s.Map != nil, whyAstray: "drift (" + drift + ")"}
	if s.StartError != (geom.Pose{}) {
		j.whyAstray = "start_error and " + j.whyAstray
	}
	bus.Subscribe(n, topics.Odom, func(m *msgs.Odometry) { j.odometry = m.Pose.Pose.Planar() })
	bus.Subscribe(n, topics.MissionStatus, func(m *msgs.MissionStatus) { j.mission = *m })
	bus.Subscribe(n, topics.DriverStatus, func(m *msgs.DriverStatus) { j.driver = *m })
	bus.Subscribe(n, topics.Decision, func(m *msgs.Decision) {
		j.gauge.decision(m)
		if m.Winner != "" && j.result != nil {
			j.result.Wins[m.Winner]++
		}
	})
	j.goals = bus.Advertise(n, topics.GoalPose)
	return j
}

// Send gives the stack a goal in one of its own frames.
func (j *Judge) Send(goal sim.Goal, frame string) {
	message := msgs.PoseStamped{Header: msgs.HeaderAt(j.node.Now(), frame), Pose: msgs.PoseOf(goal.Pose)}
	if !goal.HasYaw {
		message.Pose.Orientation = msgs.Quaternion{}
	}
	j.sent = goal.Pose
	j.goals.Publish(&message)
}

// Begin starts a run to a goal in the true world. It returns the result that Step fills in.
func (j *Judge) Begin(name string, goal sim.Goal, timeLimit float64) *Result {
	j.goal = goal
	j.timeLimit = timeLimit
	j.mission = msgs.MissionStatus{}
	j.before = j.driver
	j.result = &Result{Name: name, LeastClearance: farAway, Wins: map[string]int{}}
	j.gauge = gauge{}
	return j.result
}

// Step takes the truth at the result's NextTime, and reports whether it ends the run. A clearance of zero is contact,
// and touched is then asked with what.
func (j *Judge) Step(pose geom.Pose, velocity geom.Velocity, clearance float64, touched func() string) (over bool) {
	r := j.result
	r.Time, r.LeastClearance = r.NextTime(), min(r.LeastClearance, clearance)
	r.add(Sample{Time: r.Time, Pose: pose, Velocity: velocity})
	j.gauge.sample(pose, clearance)
	j.noteWalkers(clearance)
	r.Outcome, r.Reason = j.verdict(pose, velocity, touched)
	if r.Outcome == "" {
		if r.NextTime() <= j.timeLimit {
			return false
		}
		r.Outcome = Timeout
		r.Reason = fmt.Sprintf("still %.2f m from the goal after %.6g s", pose.Position().Dist(j.goal.Position()), j.timeLimit)
	}
	r.Measures, r.Arrived = j.gauge.measures(r.Length), r.Outcome == Reached
	r.FalseArrival = r.Outcome == GaveUp && j.mission.State == msgs.MissionReached
	if r.Contacts > 0 && j.lenient {
		r.Outcome, r.Reason = Collided, fmt.Sprintf("drove on through contacts (%d), and %s", r.Contacts, r.Verdict())
	}
	r.abandoned = r.Outcome == GaveUp && j.abandoned != ""
	j.noteDoubt()
	r.Mismatch = j.driver.Mismatch
	r.Commands = int(j.driver.Commands) - int(j.before.Commands)
	r.Guarded = int(j.driver.Guarded) - int(j.before.Guarded)
	r.GuardShare, j.result = Share(r.Guarded, r.Commands), nil
	return true
}

func (j *Judge) noteDoubt() {
	doubt := j.mission.PoseError
	if j.mission.State == msgs.MissionIdle || doubt < 0 {
		return
	}
	j.result.PoseError = &doubt
	if doubt > j.goal.Tolerance && (j.result.Arrived || j.mission.State == msgs.MissionReached) {
		j.result.Caveat = fmt.Sprintf("the robot cannot vouch for an arrival: its pose may be %.2f m out, which is over the tolerance of %g m",
			doubt, j.goal.Tolerance)
	}
}

// NextTime is when the sample after the last is due.
func (r *Result) NextTime() float64 { return float64(len(r.Trace)) / StepsPerSecond }

// verdict returns how the run ends at its latest sample, or nothing if it goes on.
func (j *Judge) verdict(pose geom.Pose, velocity geom.Velocity, touched func() string) (Outcome, string) {
	goal, r := j.goal, j.result
	distance := pose.Position().Dist(goal.Position())
	turn := math.Abs(geom.Wrap(pose.Yaw - goal.Yaw))
	switch {
	case r.LeastClearance <= 0 && !j.lenient:
		contact := fmt.Sprintf("touched %s while the robot was at (%.2f, %.2f), moving at %.2f m/s and turning at %.2f rad/s",
			touched(), pose.X, pose.Y, math.Copysign(velocity.Linear().Len(), velocity.Speed), velocity.TurnRate)
		if !r.AtFault {
			contact += "; it was not driving towards them"
		}
		return Collided, contact
	case j.abandoned != "":
		return GaveUp, j.abandoned
	case !goal.HasYaw && distance <= goal.Tolerance:
		return Reached, ""
	case j.mission.State == msgs.MissionGaveUp || j.mission.State == msgs.MissionCancelled:
		return GaveUp, j.mission.Reason
	case j.mission.State != msgs.MissionReached || !atRest(r.Trace):
		return "", ""
	case distance > goal.Tolerance:
		return GaveUp, fmt.Sprintf("claimed arrival %.2f m from the goal, with a tolerance of %g m", distance, goal.Tolerance) + j.blameOdometry(pose)
	case turn > goal.TurnTolerance():
		return GaveUp, fmt.Sprintf("claimed arrival %.2f rad off the goal's heading, with a tolerance of %g rad", turn, goal.TurnTolerance()) + j.blameOdometry(pose)
	default:
		return Reached, ""
	}
}

// blameOdometry explains a false claim of arrival that was true by the odometry, if the robot had nothing else to go by.
func (j *Judge) blameOdometry(truth geom.Pose) string {
	// Each pose is taken from its own goal, since the odometry's frame need not be the world's.
	believed := j.sent.Inverse().Compose(j.odometry)
	actual := j.goal.Inverse().Compose(truth)
	if j.mapped || math.Hypot(believed.X, believed.Y) > j.goal.Tolerance ||
		j.goal.HasYaw && math.Abs(geom.Wrap(believed.Yaw)) > j.goal.TurnTolerance() {
		return ""
	}
	return fmt.Sprintf(": with no map the robot goes by its odometry, which is %.2f m and %.2f rad out through %s",
		believed.Position().Dist(actual.Position()), math.Abs(geom.Wrap(believed.Yaw-actual.Yaw)), j.whyAstray)
}

// atRest goes by the last two poses, so that a reader of the trace comes to the same view.
func atRest(trace Trace) bool {
	now, before := trace[len(trace)-1].Pose, trace[max(0, len(trace)-2)].Pose
	return max(now.Position().Dist(before.Position()), math.Abs(geom.Wrap(now.Yaw-before.Yaw))) < resting/StepsPerSecond
}
