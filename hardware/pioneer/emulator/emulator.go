// Package emulator is a stand-in for a Pioneer's firmware, over a simulated body.
//
// It is written from the same description of the protocol as the driver, so it shows that the two agree, and not
// that a physical robot does. Where firmwares may differ it takes the harder course: it starts with gentle braking,
// reports no echo from sonar that is not fitted, and resumes its last motion when traffic returns after a silence.
package emulator

import (
	"context"
	"io"
	"math"
	"sync"
	"time"

	"modnav/hardware/pioneer/protocol"
	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

const (
	step        = 10 * time.Millisecond
	sonarSteps  = 4 // between two firings of an array
	statusSteps = 10
)

// Robot is the state that a test may read and change, as a person beside the robot could.
type Robot struct {
	Body   *sim.Body // whose first ranger group is the sonar ring
	Config protocol.Config

	Motors, MotorsBroken, StopButton bool
	Battery                          uint8 // in 0.1 V
	LeftAndRear, RightAndFront       uint8 // as in protocol.State

	// Wanted is the last velocity that a client asked for.
	Wanted geom.Velocity
	// Touched says that the body has met something. It then stalls for good.
	Touched bool
	// Open says that the handshake is over, and statuses flow.
	Open bool
}

// Emulator is one robot, which may be plugged in and out while it runs. It is safe for concurrent use.
type Emulator struct {
	mutex sync.Mutex
	robot Robot
	line  chan []byte // to the client; nil while unplugged

	steps, heardAt int
	synced         int // how much of the handshake is done
	sonarOn        bool
	limits         limits
	origin         geom.Pose // of the counters, in the body's odometry
	echoes         []protocol.Echo
}

// New returns a robot of a subtype, with both sonar arrays and both bumpers, that has just been switched on.
func New(body *sim.Body, subtype string) *Emulator {
	return &Emulator{limits: defaultLimits, robot: Robot{Body: body, Battery: 128, Config: protocol.Config{
		Identity: protocol.Identity{Name: "emulator", Type: "Pioneer", Subtype: subtype},
		Ceilings: protocol.Ceilings{TopTurnRate: 360, TopSpeed: 1500, TopTurnAcceleration: 300, TopAcceleration: 2000},
		Fittings: protocol.Fittings{
			StatusPeriod: uint8((statusSteps * step).Milliseconds()), FrontSonar: 1, RearSonar: 1, LowBattery: 115, Watchdog: 2000,
		},
		BumperRings: protocol.BumperRings{FrontBumpers: 5, RearBumpers: 5},
	}}}
}

// With holds the robot still while use looks at it or changes it.
func (e *Emulator) With(use func(*Robot)) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	use(&e.robot)
}

// Run lets time pass for the robot until the context ends.
func (e *Emulator) Run(ctx context.Context) {
	ticker := time.NewTicker(step)
	defer ticker.Stop()
	for began := time.Now(); ctx.Err() == nil; <-ticker.C {
		e.With(func(*Robot) {
			for e.steps < int(time.Since(began)/step) {
				e.advance()
			}
		})
	}
}

// Serve talks to a client until reading from it fails. As on a serial line, the firmware does not notice that.
func (e *Emulator) Serve(client io.ReadWriter) {
	line := make(chan []byte, 8)
	go func() {
		for frame := range line {
			_, _ = client.Write(frame) // what nobody receives is lost
		}
	}()
	e.With(func(*Robot) { e.line = line })
	for reader := protocol.NewReader(client); ; {
		packet, err := reader.Next()
		if err != nil {
			break
		}
		e.With(func(*Robot) { e.receive(protocol.ParseCommand(packet.Payload)) })
	}
	e.With(func(*Robot) {
		if e.line == line {
			e.line = nil
		}
	})
	close(line)
}

func (e *Emulator) send(payload []byte) {
	select {
	case e.line <- protocol.Frames(payload):
	default:
	}
}

func (e *Emulator) advance() {
	r := &e.robot
	e.steps++
	r.Motors = r.Motors && !r.StopButton
	watchdog := time.Duration(r.Config.Watchdog) * time.Millisecond
	target := r.Wanted
	if !r.Motors || r.Touched || watchdog > 0 && time.Duration(e.steps-e.heardAt)*step > watchdog {
		target = geom.Velocity{}
	}
	e.limits.impose(r.Body, target)
	r.Body.Command(target)
	r.Body.AdvanceTo(float64(e.steps) * step.Seconds())
	r.Touched = r.Touched || r.Body.Clearance(0.01) <= 0

	if r.Open && e.sonarOn && e.steps%sonarSteps == 0 {
		turn := e.steps / sonarSteps % protocol.SonarsPerArray
		e.fire(turn, r.Config.FrontSonar != 0)
		e.fire(turn+protocol.SonarsPerArray, r.Config.RearSonar != 0)
	}
	if r.Open && e.steps%statusSteps == 0 {
		e.send(e.status().Payload())
		e.echoes = e.echoes[:0]
	}
}

func (e *Emulator) fire(sonar int, fitted bool) {
	echo := protocol.Echo{Sonar: uint8(sonar), Range: protocol.NoEcho}
	if fitted {
		ring := &e.robot.Body.Robot.Rangers[0]
		echo.Range = uint16(geom.Clamp(e.robot.Body.Range(0, sonar)/protocol.Millimetre, ring.MinRange/protocol.Millimetre, protocol.NoEcho))
	}
	e.echoes = append(e.echoes, echo)
}

func (e *Emulator) status() *protocol.Status {
	r := &e.robot
	model := protocol.Models[r.Config.Subtype]
	pose, velocity := r.Body.Odometry()
	pose = e.origin.Inverse().Compose(pose)
	count := func(metres float64) uint16 {
		return uint16(int64(math.Round(metres/model.PositionUnit))) % protocol.PositionUnits
	}
	s := &protocol.Status{Echoes: e.echoes, State: protocol.State{
		X: count(pose.X), Y: count(pose.Y), Heading: int16(math.Round(pose.Yaw / (2 * math.Pi) * protocol.HeadingUnits)),
		Battery: r.Battery, LeftAndRear: r.LeftAndRear, RightAndFront: r.RightAndFront,
	}}
	s.Left, s.Right = model.Wheels(velocity)
	for flag, set := range map[uint16]bool{protocol.MotorsOn: r.Motors, protocol.SonarOn: e.sonarOn, protocol.StopButton: r.StopButton} {
		if set {
			s.Flags |= flag
		}
	}
	if r.Touched {
		s.LeftAndRear = s.LeftAndRear | protocol.Stalled
		s.RightAndFront = s.RightAndFront | protocol.Stalled
	}
	return s
}
