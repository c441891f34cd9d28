package gazebo

import (
	"math"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

const (
	moverPeriod = 0.05 // between a mover's poses, as in the world file
	// A mover makes up this share of its error in a second, which is stable with a delay of up to 0.3 s.
	moverGain = 5.0
	// A smaller change of a mover's velocity is not sent, so that one on a straight leg costs nothing.
	moverDeadBand = 0.01
)

// Start runs the node that completes the world that Write made for the same scenario. It publishes the sensors' mounts
// on tf_static, and keeps the movers on their paths. Their time starts with the first goal.
func Start(n bus.Node, s *sim.Scenario) {
	var mounts msgs.TFMessage
	for _, sensor := range sensorsOf(&s.Robot) {
		mounts.Transforms = append(mounts.Transforms,
			msgs.TransformStamped{Header: msgs.HeaderAt(n.Now(), sim.BaseFrame), ChildFrameID: sensor.Frame, Transform: sensor.mount()})
	}
	for _, c := range camerasOf(&s.Robot) {
		mounts.Transforms = append(mounts.Transforms,
			msgs.TransformStamped{Header: msgs.HeaderAt(n.Now(), sim.BaseFrame), ChildFrameID: c.Frame, Transform: sim.OpticalMount(&c.Camera)})
	}
	bus.Advertise(n, topics.TFStatic).Publish(&mounts)
	if movers := moversOf(s); len(movers) > 0 {
		steer(n, movers)
	}
}

func steer(n bus.Node, movers []mover) {
	began := math.Inf(1)
	n.OnTimeJump(func() { began = math.Inf(1) }) // the world was reset
	bus.Subscribe(n, topics.Goal, func(m *msgs.Goal) {
		if m.Active {
			began = min(began, n.Now())
		}
	})
	type steered struct {
		mover
		out  bus.Publisher[msgs.Twist]
		sent msgs.Twist
	}
	byName := map[string]*steered{}
	for _, m := range movers {
		byName[m.Name] = &steered{mover: m, out: bus.Advertise(n, m.commands())}
	}
	bus.Subscribe(n, moverPoses, func(seen *msgs.Odometry) {
		m := byName[seen.ChildFrameID]
		if m == nil {
			return
		}
		v := m.velocity(seen.Header.Stamp.Seconds()-began, seen.Pose.Pose.Position)
		old := m.sent.Linear
		if max(math.Abs(v.X-old.X), math.Abs(v.Y-old.Y), math.Abs(v.Z-old.Z)) > moverDeadBand {
			m.sent.Linear = v
			m.out.Publish(&m.sent)
		}
	})
}

// velocity takes the mover from where it is back to its path, and along that.
func (m mover) velocity(t float64, is msgs.Point) msgs.Vector3 {
	now, next := m.At(max(0, t)), m.At(max(0, t+moverPeriod))
	return msgs.Vector3{
		X: (next.X-now.X)/moverPeriod + moverGain*(now.X-is.X),
		Y: (next.Y-now.Y)/moverPeriod + moverGain*(now.Y-is.Y),
		Z: moverGain * (next.Z - is.Z),
	}
}

// Goal returns the scenario's goal as the stack is to be told it. Gazebo's odometry starts at zero, wherever the robot
// does, so without a map the goal is given as seen from the start.
func Goal(s *sim.Scenario) (goal sim.Goal, frame string) {
	goal = s.Goal
	if s.Map != nil {
		return goal, "map"
	}
	goal.Pose = s.ToldStart().Inverse().Compose(goal.Pose)
	return goal, sim.OdomFrame
}
