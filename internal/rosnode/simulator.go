package rosnode

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"modnav/hardware/cmdvel"
	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// step is the period of /clock and of the trace.
const step = 0.01

// A simulator is the connection that the simulated base is given on ROS. Its stamps follow the system's clock, and so
// does its /clock, which suits a stack with or without use_sim_time. The world stands still until the robot is first
// told to move, since a goal may come at any time and from any stack, and again after a contact.
type simulator struct {
	bus.Node
	body    *sim.Body
	stamped bool
	epoch   float64 // the system's time when the steady clock was zero

	running, ended bool
	startedAt      float64
	steps          int
	trace          *os.File
}

func (b *binder) startSimulator() error {
	n := b.node
	seed := 1
	trace := ""
	commands := cmdvel.Twist
	b.chooseScenario()
	b.bind(bus.Parameter{Name: "seed", Doc: "Chooses the noise and the odometry's drift.", Value: &seed})
	b.output("trace", "A CSV file to write the true poses to.", &trace)
	b.choice("listens_for", "The message that the simulated base takes.", &commands, cmdvel.Twist, cmdvel.TwistStamped)
	if b.err != nil {
		return b.err
	}
	if b.scenario == nil {
		return errors.New("parameter scenario is not set; give the simulator a scenario file")
	}
	if err := cmp.Or(b.scenario.CheckSensors(), b.scenario.CheckAlone()); err != nil {
		return err
	}
	s := &simulator{
		Node: n, body: sim.NewBody(b.scenario, uint64(seed)), stamped: commands == cmdvel.TwistStamped,
		epoch: float64(time.Now().UnixNano())/1e9 - n.Steady(),
	}
	if trace != "" {
		if err := s.openTrace(trace); err != nil {
			return fmt.Errorf("parameter trace: %w", err)
		}
	}
	clock, now := bus.Advertise(n, topics.Clock), msgs.Clock{}
	n.EverySteady(step, func() {
		now.Clock = msgs.TimeAt(s.Now())
		clock.Publish(&now)
	})
	sim.Start(s, s.body)
	goal := b.scenario.Goal
	n.Log().Info(fmt.Sprintf("simulating %s in %s, whose goal is (%g, %g)", b.scenario.Robot.Name, b.scenario.Name, goal.X, goal.Y))
	n.Log().Info("it obeys cmd_vel of type " + commands + " only; listens_for changes that")
	return nil
}

func (s *simulator) Now() float64 { return s.epoch + s.Node.Steady() }

// Steady is the world's time. The body is taken through every step before it, so that the trace has them all.
func (s *simulator) Steady() float64 {
	now := s.Node.Steady() - s.startedAt
	for s.running && float64(s.steps+1)*step <= now {
		s.steps++
		s.body.AdvanceTo(float64(s.steps) * step)
		s.record()
		if s.body.Clearance(step) <= 0 {
			s.running, s.ended = false, true
			s.body.Halt()
			s.Log().Error(fmt.Sprintf("the robot touched something after %.2f s; the run is over", s.body.Time()))
		}
	}
	if !s.running {
		return s.body.Time()
	}
	return now
}

// Listen is how the base subscribes to Twist. It is given the chosen type instead.
func (s *simulator) Listen(c topics.Channel, handle func(any)) {
	if c != topics.CmdVel.Channel() {
		s.Node.Listen(c, handle)
		return
	}
	obey := func(command *msgs.Twist) {
		if !s.running && !s.ended && command.Planar() != (geom.Velocity{}) {
			s.running, s.startedAt = true, s.Node.Steady()
		}
		handle(command)
	}
	if s.stamped {
		bus.Subscribe(s.Node, topics.CmdVelStamped, func(m *msgs.TwistStamped) { obey(&m.Twist) })
	} else {
		bus.Subscribe(s.Node, topics.CmdVel, obey)
	}
}

// The trace is not buffered, so that it can be read at any moment.
func (s *simulator) openTrace(path string) (err error) {
	if s.trace, err = os.Create(path); err != nil {
		return err
	}
	_, err = fmt.Fprintln(s.trace, "t,x,y,yaw")
	s.record()
	return err
}

func (s *simulator) record() {
	if s.trace == nil {
		return
	}
	pose := s.body.Pose()
	if _, err := fmt.Fprintf(s.trace, "%.6f,%.6f,%.6f,%.6f\n", s.body.Time(), pose.X, pose.Y, pose.Yaw); err != nil {
		s.Log().Error("the trace ends here: " + err.Error())
		s.trace = nil
	}
}
