package mission_test

import (
	"math"
	"strings"
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/nodes/mission"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

// A rig is the mission with a stand-in for everything else: a point that slides to the goal at 1 m/s.
type rig struct {
	*testing.T
	bus      *inproc.Bus
	node     bus.Node
	pose     geom.Pose // in odom
	goal     msgs.Goal
	status   msgs.MissionStatus
	rechecks int
	settings *nodes.Settings

	move     func() geom.Vec      // replaces the slide, giving the next position
	walled   func(geom.Pose) bool // goals with no route; nil for a silent planner
	cause    uint8                // of that
	driver   *msgs.DriverStatus   // nil for a silent driver
	frames   []msgs.TransformStamped
	odometry bool
}

var odomInMap = geom.Pose{X: 10, Y: 5, Yaw: math.Pi / 2}

func newRig(t *testing.T, changes ...func(*nodes.Settings)) *rig {
	r := &rig{T: t, bus: inproc.New(1, nil), driver: &msgs.DriverStatus{}, odometry: true}
	r.frames = []msgs.TransformStamped{{Header: msgs.Header{FrameID: "map"}, ChildFrameID: "odom", Transform: msgs.TransformOf(odomInMap)}}
	settings := nodes.Defaults(robot.Robot{MaxSpeed: 1})
	settings.MapFrame, r.settings = "map", &settings
	for _, change := range changes {
		change(&settings)
	}
	if err := mission.Start(r.bus.Node("mission"), &settings, nil); err != nil {
		t.Fatal(err)
	}
	n := r.bus.Node("rig")
	r.node = n
	bus.Subscribe(n, topics.Goal, func(g *msgs.Goal) { r.goal = *g })
	bus.Subscribe(n, topics.MissionStatus, func(s *msgs.MissionStatus) { r.status = *s })
	bus.Subscribe(n, topics.Recheck, func(*msgs.Recheck) { r.rechecks++ })
	odom, tf := bus.Advertise(n, topics.Odom), bus.Advertise(n, topics.TF)
	directions, routes, driver := bus.Advertise(n, topics.Directions), bus.Advertise(n, topics.Route), bus.Advertise(n, topics.DriverStatus)
	n.Every(step, func() {
		before := r.pose.Position()
		arrived := r.goal.Active && r.slide()
		if r.odometry {
			m := msgs.Odometry{Header: msgs.HeaderAt(n.Now(), "odom")}
			m.Pose.Pose, m.Twist.Twist.Linear.X = msgs.PoseOf(r.pose), before.Dist(r.pose.Position())/step
			odom.Publish(&m)
		}
		tf.Publish(&msgs.TFMessage{Transforms: r.frames})
		directions.Publish(&msgs.Directions{GoalID: r.goal.ID, Arrived: arrived, Remaining: r.inMap().Position().Dist(r.goal.Pose.Position())})
		if r.walled != nil && r.goal.Active {
			route := msgs.Route{GoalID: r.goal.ID, Found: true}
			if r.walled(r.goal.Pose) {
				route.Found, route.Cause, route.Reason = false, r.cause, "the goal is walled in"
			}
			routes.Publish(&route)
		}
		if r.driver != nil {
			driver.Publish(r.driver)
		}
	})
	return r
}

const step = 0.05

func (r *rig) inMap() geom.Pose { return odomInMap.Compose(r.pose) }

func (r *rig) slide() (arrived bool) {
	target := odomInMap.Inverse().Compose(r.goal.Pose)
	switch gap := r.pose.Position().Dist(target.Position()); {
	case r.move != nil:
		r.pose = geom.At(r.move(), 0)
	case r.walled != nil && r.walled(r.goal.Pose):
	case gap > step:
		r.pose = geom.At(r.pose.Position().Lerp(target.Position(), step/gap), r.pose.Yaw)
	default:
		r.pose = target
		return true
	}
	return false
}

func poseIn(frame string, x, y float64) msgs.PoseStamped {
	return msgs.PoseStamped{Header: msgs.Header{FrameID: frame}, Pose: msgs.PoseOf(geom.Pose{X: x, Y: y})}
}

func (r *rig) send(p msgs.PoseStamped) { bus.Advertise(r.node, topics.GoalPose).Publish(&p) }

// expect lets time pass, then checks the mission's state and a part of its reason.
func (r *rig) expect(seconds float64, state uint8, reason string) {
	r.Helper()
	r.bus.Run(seconds)
	if r.status.State != state || !strings.Contains(r.status.Reason, reason) {
		r.Fatalf("at %.1f s the state is %d (%q), want %d (%q)", r.bus.Now(), r.status.State, r.status.Reason, state, reason)
	}
	if state != msgs.MissionActive && r.goal.Active {
		r.Fatal("the goal is still active")
	}
}

// call returns a place that holds the service's answer once there is one.
func call[Response, Request any](r *rig, name string, request Request) *Response {
	r.Helper()
	answer := new(Response)
	if err := inproc.Call(r.bus, name, &request, func(got *Response) { bus.Copy(answer, got) }); err != nil {
		r.Fatal(err)
	}
	return answer
}

func start[Result, Goal any](r *rig, name string, id uint8, goal Goal) *msgs.GetResultResponse[Result] {
	r.Helper()
	uuid := msgs.UUID{UUID: [16]uint8{id}}
	if !call[msgs.SendGoalResponse[Goal]](r, name+"/_action/send_goal", msgs.SendGoalRequest[Goal]{GoalID: uuid, Goal: goal}).Accepted {
		r.Fatal("the goal was not accepted at once")
	}
	return call[msgs.GetResultResponse[Result]](r, name+"/_action/get_result", msgs.GetResultRequest[Result]{GoalID: uuid})
}
