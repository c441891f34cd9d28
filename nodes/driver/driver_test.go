package driver_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/nodes/driver"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/test/rig"
)

// A bench has the driver alone, with a stand-in for the other nodes, on a robot that stands before a wall whatever it is told.
type bench struct {
	*inproc.Bus
	base    msgs.BaseStatus
	goal    bool
	command *geom.Velocity // nil while the coordinator is silent

	sent   []geom.Velocity
	status msgs.DriverStatus
	log    strings.Builder
}

func (b *bench) Drive(v geom.Velocity)   { b.sent = append(b.sent, v) }
func (b *bench) Status() msgs.BaseStatus { return b.base }
func (b *bench) last() geom.Velocity     { return b.sent[len(b.sent)-1] }

func newBench(t *testing.T, gap float64) *bench {
	t.Helper()
	b, robot := &bench{}, rig.Robot(t, "service")
	b.Bus = inproc.New(1, slog.NewTextHandler(&b.log, nil))
	require.NoError(t, driver.Start(b.Node("driver"), new(nodes.Defaults(robot.Robot)), b))
	wall := robot.Footprint.Reach() + gap + 0.05
	sim.Start(b.Node("base"), sim.NewBody(&sim.Scenario{Robot: robot, Obstacles: sim.Walls(0.1, geom.Vec{X: wall, Y: -3}, geom.Vec{X: wall, Y: 3})}, 1))
	n := b.Node("others")
	goals, pictures, commands := bus.Advertise(n, topics.Goal), bus.Advertise(n, topics.Surroundings), bus.Advertise(n, topics.Command)
	bus.Subscribe(n, topics.DriverStatus, func(m *msgs.DriverStatus) { b.status = *m })
	n.Every(0.04, func() {
		header := msgs.HeaderAt(n.Now(), "odom")
		goals.Publish(&msgs.Goal{Header: header, ID: 1, Active: b.goal})
		pictures.Publish(&msgs.Surroundings{Header: header})
		if b.command != nil {
			commands.Publish(&msgs.Command{Header: header, Velocity: *b.command})
		}
	})
	b.Run(2.5)
	return b
}

func (b *bench) drive(v geom.Velocity, seconds float64) {
	b.goal, b.command = true, &v
	b.Run(seconds)
}

func TestItBeginsAndEndsWithAStopAndIsSilentBetweenGoals(t *testing.T) {
	b := newBench(t, 3)
	assert.Zero(t, b.sent[0])
	idle := len(b.sent)
	b.Run(1)
	assert.Len(t, b.sent, idle)
	b.drive(geom.Velocity{Speed: 9}, 0.5)
	assert.Equal(t, geom.Velocity{Speed: 1}, b.last(), "it is held to the file's top speed")
	b.Shutdown()
	assert.Zero(t, b.last())
}

func TestTheGuardRefusesToCloseOnAWallAndSaysSo(t *testing.T) {
	b := newBench(t, 0.02)
	b.drive(geom.Velocity{Speed: 0.5}, 1.6)
	assert.Zero(t, b.last())
	assert.True(t, b.status.Blocked)
	assert.Equal(t, b.status.Commands, b.status.Guarded)
	b.drive(geom.Velocity{Speed: -0.1}, 0.2)
	assert.Equal(t, geom.Velocity{Speed: -0.1}, b.last())
	assert.False(t, b.status.Blocked)
}

func TestAFaultStopsTheBaseAndIsLoggedOnce(t *testing.T) {
	for words, fail := range map[string]func(*bench){
		"the coordinator is silent": func(b *bench) { b.command = nil },
		"the stop button is in":     func(b *bench) { b.base.Fault = "the stop button is in" },
	} {
		b := newBench(t, 3)
		b.drive(geom.Velocity{Speed: 0.3}, 0.5)
		fail(b)
		b.Run(0.3)
		assert.Zero(t, b.last())
		b.Run(8)
		assert.Contains(t, b.status.Fault, words)
		assert.Equal(t, 1, strings.Count(b.log.String(), words))
		b.base.Fault = ""
		b.drive(geom.Velocity{Speed: 0.3}, 0.2)
		assert.Equal(t, geom.Velocity{Speed: 0.3}, b.last())
	}
}

func TestABaseThatDoesNotMoveIsNotTakenForASlowOne(t *testing.T) {
	b := newBench(t, 3)
	b.drive(geom.Velocity{Speed: 0.5}, 10)
	assert.Empty(t, b.status.Mismatch)
	assert.Zero(t, b.status.Limits)
}
