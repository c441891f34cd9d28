package pioneer_test

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"modnav/hardware/pioneer"
	"modnav/hardware/pioneer/emulator"
	"modnav/hardware/pioneer/protocol"
	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

// A bench is the base and the emulator, with a bus that keeps up with the time package's clock.
type bench struct {
	*testing.T
	robot  *emulator.Emulator
	cable  *cable
	port   pioneer.Port
	config stack.Config
	base   *pioneer.Base
	bus    *inproc.Bus
	node   bus.Node
	began  time.Time
	// settle lets the other goroutines finish what is due at this instant. In virtual time the emulator's steps fall
	// on the bench's own, and the scheduler would otherwise choose which step of the bus a packet belongs to.
	settle func()

	odometry  []msgs.Odometry
	ranges    []msgs.Range
	diagnosis msgs.DiagnosticStatus
	mission   msgs.MissionStatus
}

func newBench(t *testing.T, subtype string, obstacles ...sim.Obstacle) *bench {
	r, err := robotfile.BuiltIn(protocol.Models[subtype].Robot)
	if err != nil {
		t.Fatal(err)
	}
	r.OdometryDrift = 0
	return benchIn(t, &sim.Scenario{Robot: r, Obstacles: obstacles}, subtype)
}

func benchIn(t *testing.T, s *sim.Scenario, subtype string) *bench {
	b := &bench{T: t, bus: inproc.New(1, nil), began: time.Now(), settle: func() {}, config: stack.Config{Settings: nodes.Defaults(s.Robot.Robot)}}
	b.robot = emulator.New(sim.NewBody(s, 1), subtype)
	b.cable = &cable{robot: b.robot, baud: 9600}
	b.port = pioneer.Port{Name: "the cable", Open: b.cable.open}
	b.node = b.bus.Node("bench")
	bus.Subscribe(b.node, topics.Odom, func(m *msgs.Odometry) { b.odometry = append(b.odometry, *m) })
	bus.Subscribe(b.node, topics.Ranges, func(m *msgs.Range) { b.ranges = append(b.ranges, *m) })
	bus.Subscribe(b.node, topics.MissionStatus, func(m *msgs.MissionStatus) { b.mission = *m })
	bus.Subscribe(b.node, topics.Diagnostics, func(m *msgs.DiagnosticArray) {
		if m.Status[0].Name == "modnav: pioneer" {
			bus.Copy(&b.diagnosis, &m.Status[0])
		}
	})
	ctx, switchOff := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { b.robot.Run(ctx) })
	t.Cleanup(func() {
		b.bus.Shutdown()
		switchOff()
		running.Wait()
	})
	return b
}

// virtually runs a test on a 3-DX in time that passes as fast as it can.
func virtually(t *testing.T, test func(*bench), obstacles ...sim.Obstacle) {
	virtuallyOn(t, func(t *testing.T) *bench { return newBench(t, "p3dx-sh", obstacles...) }, test)
}

func virtuallyOn(t *testing.T, build func(*testing.T) *bench, test func(*bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := build(t)
		b.settle = synctest.Wait
		test(b)
	})
}

func (b *bench) startBase() {
	b.base = pioneer.Connect(b.bus.Node("base"), b.port, &b.config.Robot, b.config.Sources, robotfile.BuiltIn)
}

func (b *bench) connect() {
	b.Helper()
	b.startBase()
	b.awaitReady()
}

func (b *bench) awaitReady() {
	b.Helper()
	b.await(20, "a base that is ready", func() bool { return b.base.Status().Fault == "" })
}

// navigate starts every node over the base, and sends a goal.
func (b *bench) navigate(goal geom.Pose) {
	b.Helper()
	b.connect()
	b.config.Base = b.base
	if err := stack.StartAll(b.bus.Node, &b.config); err != nil {
		b.Fatal(err)
	}
	b.pass(0.5)
	b.send(goal)
}

func (b *bench) send(goal geom.Pose) {
	bus.Advertise(b.node, topics.GoalPose).Publish(&msgs.PoseStamped{Pose: msgs.PoseOf(goal)})
	b.pass(0.1)
}

func (b *bench) pass(seconds float64) {
	for end := b.bus.Now() + seconds; b.bus.Now() < end-1e-6; {
		time.Sleep(5 * time.Millisecond)
		b.settle()
		b.bus.Run(time.Since(b.began).Seconds() - b.bus.Now())
	}
}

func (b *bench) await(seconds float64, what string, done func() bool) {
	b.Helper()
	for end := b.bus.Now() + seconds; !done(); b.pass(0.005) {
		if b.bus.Now() > end {
			b.Fatalf("waited %g s for %s; the base says %+v and the mission %+v", seconds, what, b.base.Status(), b.mission)
		}
	}
}

func (b *bench) awaitFault(seconds float64, words string) {
	b.Helper()
	b.await(seconds, "the fault "+words, func() bool { return strings.Contains(b.base.Status().Fault, words) })
}

func (b *bench) drive(v geom.Velocity, seconds float64) {
	for range int(seconds / 0.05) {
		b.base.Drive(v)
		b.pass(0.05)
	}
}

// A truth is the emulator's state at one moment.
type truth struct {
	emulator.Robot
	geom.Pose
	geom.Velocity
}

func (b *bench) truth() (t truth) {
	b.robot.With(func(r *emulator.Robot) { t = truth{*r, r.Body.Pose(), r.Body.Velocity()} })
	return t
}

func (b *bench) checkOdometry() {
	b.Helper()
	b.drive(geom.Velocity{}, 2)
	miss := b.truth().Inverse().Compose(b.odometry[len(b.odometry)-1].Pose.Pose.Planar())
	if miss.Position().Len() > 0.02 || max(miss.Yaw, -miss.Yaw) > 0.005 {
		b.Errorf("the odometry is off by %v at %v", miss, b.truth().Pose)
	}
}

func (b *bench) checkArrival(goal geom.Pose, seconds float64) {
	b.Helper()
	b.await(seconds, "the goal to end", func() bool { return b.mission.State != msgs.MissionActive })
	if at := b.truth(); b.mission.State != msgs.MissionReached || at.Touched || at.Position().Dist(goal.Position()) > b.config.GoalTolerance {
		b.Errorf("ended as %+v at %v, touched %t", b.mission, at.Pose, at.Touched)
	}
}

func (b *bench) diagnosed(key string) string {
	for _, pair := range b.diagnosis.Values {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}

// A cable is a serial line in memory, which can be pulled and can damage what it carries.
type cable struct {
	sync.Mutex
	robot  *emulator.Emulator
	baud   int
	pulled bool
	end    net.Conn
	damage func(frames []byte, fromRobot bool) []byte
}

func (c *cable) open(_ context.Context, baud int) (io.ReadWriteCloser, error) {
	c.Lock()
	defer c.Unlock()
	if c.pulled {
		return nil, errors.New("there is no such device")
	}
	near, far := net.Pipe()
	if c.end = near; baud == c.baud {
		go c.robot.Serve(plug{far, c, true})
	} else {
		go func() { _, _ = io.Copy(io.Discard, far) }()
	}
	return plug{near, c, false}, nil
}

func (c *cable) pull(out bool) {
	c.Lock()
	defer c.Unlock()
	if c.pulled = out; out && c.end != nil {
		_ = c.end.Close()
	}
}

func (c *cable) spoil(damage func(frames []byte, fromRobot bool) []byte) {
	c.Lock()
	defer c.Unlock()
	c.damage = damage
}

type plug struct {
	net.Conn
	cable   *cable
	atRobot bool
}

func (p plug) Write(frames []byte) (int, error) {
	p.cable.Lock()
	sent := frames
	if p.cable.damage != nil {
		sent = p.cable.damage(frames, p.atRobot)
	}
	p.cable.Unlock()
	_, err := p.Conn.Write(sent)
	return len(frames), err
}
