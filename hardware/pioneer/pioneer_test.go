package pioneer_test

import (
	"math"
	"math/rand/v2"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"modnav/hardware/pioneer"
	"modnav/hardware/pioneer/emulator"
	"modnav/hardware/pioneer/protocol"
	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

var cruise = geom.Velocity{Speed: 0.6}

func TestOdometryOfEveryModelRunsThroughWrapAround(t *testing.T) {
	for subtype := range protocol.Models {
		virtuallyOn(t, func(t *testing.T) *bench { return newBench(t, subtype) }, func(b *bench) {
			b.connect()
			b.drive(geom.Velocity{Speed: 0.2, TurnRate: -1}, 7) // over a whole turn, to head along +x and -y
			if v := b.odometry[len(b.odometry)-1].Twist.Twist.Planar(); math.Abs(v.Speed-0.2) > 0.005 || math.Abs(v.TurnRate+1) > 0.02 {
				b.Errorf("%s: the velocity is %v", subtype, v)
			}
			b.drive(cruise, 100)
			if b.checkOdometry(); b.truth().X < 33 || b.truth().Y > -33 {
				b.Errorf("%s: no counter has wrapped at %v", subtype, b.truth().Pose)
			}
		})
	}
}

func TestEachSonarIsPublishedOnceAsItArrives(t *testing.T) {
	virtually(t, func(b *bench) {
		b.connect()
		b.pass(1)
		b.ranges = nil
		since := b.bus.Now()
		b.pass(3.2)
		stamps, nearest := map[string][]float64{}, map[string]float32{}
		for _, r := range b.ranges {
			frame := r.Header.FrameID
			if stamps[frame] = append(stamps[frame], r.Header.Stamp.Seconds()); nearest[frame] == 0 || r.Range < nearest[frame] {
				nearest[frame] = r.Range
			}
		}
		for frame, times := range stamps {
			if len(slices.Compact(times)) != 10 || times[0] < since-0.02 || times[9]-times[0] < 2.7 {
				b.Errorf("%s is stamped %v", frame, times)
			}
		}
		if len(stamps) != 16 || math.Abs(float64(nearest["sonar_0"])-1.264) > 0.07 ||
			!math.IsInf(float64(nearest["sonar_3"]), 1) || !math.IsInf(float64(nearest["sonar_7"]), -1) {
			b.Errorf("with a post on the left and one against the right side, read %v", nearest)
		}
	}, sim.Circle(geom.Vec{X: 0.069, Y: 1.5}, 0.1), sim.Circle(geom.Vec{X: 0.069, Y: -0.27}, 0.05))
}

func TestBaudRateIsFound(t *testing.T) {
	for _, baud := range []int{19200, 38400, 57600, 115200} {
		virtually(t, func(b *bench) {
			b.cable.baud = baud
			b.startBase()
			b.awaitFault(2, "does not answer")
			b.awaitReady()
		})
	}
}

func TestRobotThatDoesNotSuitIsRefused(t *testing.T) {
	for words, change := range map[string]func(*protocol.Config){
		"set robot to pioneer3at":     func(c *protocol.Config) { c.Subtype = "p3at-sh" },
		`"seekurjr"`:                  func(c *protocol.Config) { c.Subtype = "seekurjr" },
		"lower max_acceleration":      func(c *protocol.Config) { c.TopAcceleration = 500 },
		"lower max_turn_acceleration": func(c *protocol.Config) { c.TopTurnAcceleration = 100 },
	} {
		virtually(t, func(b *bench) {
			b.robot.With(func(r *emulator.Robot) { change(&r.Config) })
			b.startBase()
			b.awaitFault(2, words)
			if b.drive(cruise, 5); b.truth().X != 0 {
				b.Errorf("%s, and yet it moved", words)
			}
		})
	}
}

func TestFirmwareBrakesAsTheRobotFileSays(t *testing.T) {
	virtually(t, func(b *bench) {
		b.connect()
		b.drive(cruise, 2)
		from := b.truth().X
		b.drive(geom.Velocity{}, 3)
		if got, want := b.truth().X-from, b.config.Robot.StoppingDistance(cruise.Speed); math.Abs(got-want) > 0.02 {
			b.Errorf("stopped in %.2f m, want %.2f", got, want)
		}
	})
}

func TestFieldReport03OneCommandIsNotObeyedForLong(t *testing.T) {
	virtually(t, func(b *bench) {
		b.connect()
		b.base.Drive(geom.Velocity{Speed: 0.3})
		b.await(0.05, "the command", func() bool { return b.truth().Wanted.Speed == 0.3 })
		time.Sleep(550 * time.Millisecond) // in which not even the node's own handlers run
		if wanted := b.truth().Wanted; wanted != (geom.Velocity{}) {
			b.Errorf("after 0.6 s the robot still has %v", wanted)
		}
	})
}

func TestFieldReport29NoiseIsCountedAndSurvived(t *testing.T) {
	virtually(t, func(b *bench) {
		random := rand.New(rand.NewPCG(1, 1))
		b.connect()
		b.cable.spoil(func(frames []byte, _ bool) []byte {
			switch at := random.IntN(len(frames)); random.IntN(15) {
			case 0:
				frames[at] ^= 1 << random.IntN(8)
			case 1:
				frames = slices.Delete(frames, at, at+1)
			case 2:
				frames = slices.Insert(frames, at, 0xFA, 0xFB, 0xF0)
			}
			return frames
		})
		b.drive(geom.Velocity{Speed: 0.6, TurnRate: 0.1}, 60)
		for i, now := range b.odometry[1:] {
			before := b.odometry[i]
			step := now.Pose.Pose.Planar().Position().Dist(before.Pose.Pose.Planar().Position())
			if seconds := now.Header.Stamp.Seconds() - before.Header.Stamp.Seconds(); step > 0.6*(seconds+0.02) {
				b.Fatalf("the odometry jumps %.2f m in %.2f s", step, seconds)
			}
		}
		damaged, _ := strconv.Atoi(b.diagnosed("damaged packets"))
		if len(b.odometry) < 420 || damaged < 50 || !strings.Contains(b.diagnosis.Message, "check the cable") || b.diagnosed("connections") != "1" {
			b.Errorf("with a fifth of 600 packets damaged, %d came through, and the diagnosis is %+v", len(b.odometry), b.diagnosis)
		}
		b.checkOdometry()
	})
}

func TestLeapWithARightChecksumIsRefused(t *testing.T) {
	for _, leaping := range []int{1, math.MaxInt} { // one packet, or counters that stay shifted
		virtually(t, func(b *bench) {
			b.connect()
			b.cable.spoil(func(frames []byte, fromRobot bool) []byte {
				if status, ok := protocol.ParseStatus(frames[3:]); ok && fromRobot && leaping > 0 {
					leaping, status.X = leaping-1, status.X+5000
					return protocol.Frames(status.Payload())
				}
				return frames
			})
			b.drive(cruise, 2)
			b.checkOdometry()
		})
	}
}

func TestFieldReport30MotorsAndStopButtonAreExplained(t *testing.T) {
	virtually(t, func(b *bench) {
		b.robot.With(func(r *emulator.Robot) { r.MotorsBroken = true })
		b.startBase()
		b.awaitFault(2, "motors have not come on")
		b.robot.With(func(r *emulator.Robot) { r.MotorsBroken = false })
		b.awaitReady()

		b.robot.With(func(r *emulator.Robot) { r.Motors = false })
		b.pass(3)
		b.awaitFault(0, "motors have been switched off; press its MOTORS button")

		b.robot.With(func(r *emulator.Robot) { r.StopButton, r.Battery = true, 110 })
		b.pass(1.5)
		if b.awaitFault(0, "stop button is pressed"); b.diagnosis.Level != msgs.DiagnosticError || b.diagnosed("stop button") != "true" {
			b.Errorf("the diagnosis is %+v", b.diagnosis)
		}
		b.robot.With(func(r *emulator.Robot) { r.StopButton = false })
		b.awaitReady()
		if b.pass(1); b.diagnosis.Level != msgs.DiagnosticWarn || !strings.Contains(b.diagnosis.Message, "low, at 11.0 V") {
			b.Errorf("the diagnosis is %+v", b.diagnosis)
		}
	})
}

func TestFieldReport31MissingRearSonarLeavesTheRearUnseen(t *testing.T) {
	virtually(t, func(b *bench) {
		b.robot.With(func(r *emulator.Robot) { r.Config.RearSonar = 0 })
		var picture msgs.Surroundings
		bus.Subscribe(b.node, topics.Surroundings, func(m *msgs.Surroundings) { bus.Copy(&picture, m) })
		b.navigate(geom.Pose{})
		b.pass(2)
		behind := slices.ContainsFunc(picture.Unseen, func(p geom.Vec) bool { return p.X < 0 && p.Len() < 0.7 && math.Abs(p.Y) < 0.2 })
		if len(picture.Sensors) != 8 || picture.Validity[0] == 0 || picture.Validity[msgs.SectorCount/2] != 0 || !behind {
			b.Errorf("the sensors are %v, the sectors' validity %v, and the unseen places %v", picture.Sensors, picture.Validity, picture.Unseen)
		}
	})
}

func TestBriefEmergencyEndsTheGoal(t *testing.T) {
	for words, cause := range map[string]func(r *emulator.Robot, on uint8){
		"stop button":  func(r *emulator.Robot, on uint8) { r.StopButton = on != 0 },
		"front bumper": func(r *emulator.Robot, on uint8) { r.RightAndFront = on << 3 },
		"rear bumper":  func(r *emulator.Robot, on uint8) { r.LeftAndRear = on << 1 },
		"stalled":      func(r *emulator.Robot, on uint8) { r.LeftAndRear = on },
	} {
		virtually(t, func(b *bench) {
			goal := geom.Pose{X: 4}
			b.navigate(goal)
			b.await(5, "some speed", func() bool { return b.truth().Speed > 0.3 })
			b.robot.With(func(r *emulator.Robot) { cause(r, 1) })
			b.pass(0.11)
			b.robot.With(func(r *emulator.Robot) { cause(r, 0) })
			b.await(0.1, "a zero", func() bool { return b.truth().Wanted == geom.Velocity{} })
			if b.pass(3); b.mission.State != msgs.MissionGaveUp || !strings.Contains(b.mission.Reason, words) || b.truth().Speed != 0 {
				b.Fatalf("%s: the mission says %+v at %v", words, b.mission, b.truth().Velocity)
			}
			b.send(goal)
			b.checkArrival(goal, 30)
		})
	}
}

func TestABumperThatIsNotFittedIsNotBelieved(t *testing.T) {
	virtually(t, func(b *bench) {
		b.robot.With(func(r *emulator.Robot) { r.Config.FrontBumpers, r.RightAndFront = 0, protocol.Bumpers })
		b.navigate(geom.Pose{X: 4})
		b.await(5, "some speed", func() bool { return b.truth().Speed > 0.3 })
		b.robot.With(func(r *emulator.Robot) { r.LeftAndRear = 1 << 1 })
		b.await(3, "the fitted bumper to end the goal", func() bool { return strings.Contains(b.mission.Reason, "rear bumper") })
	})
}

func TestReconnectionStopsTheRobotFirstAndEndsTheGoal(t *testing.T) {
	for name, cut := range map[string]func(*cable, bool){
		"the adapter is pulled": (*cable).pull,
		"the robot's end is pulled": func(c *cable, out bool) {
			c.spoil(func(frames []byte, _ bool) []byte { return map[bool][]byte{false: frames}[out] })
		},
	} {
		virtually(t, func(b *bench) {
			b.navigate(geom.Pose{X: 20})
			b.await(5, "some speed", func() bool { return b.truth().Speed > 0.3 })
			cut(b.cable, true)
			b.pass(4)
			stopped := b.truth()
			if stopped.Speed != 0 || stopped.Wanted.Speed == 0 || !stopped.Open || !strings.Contains(b.mission.Reason, "no link") {
				b.Fatalf("%s: want a link left open with a motion to resume, and the goal ended; got %+v, %+v", name, stopped, b.mission)
			}
			cut(b.cable, false)
			b.awaitReady()
			if b.checkOdometry(); b.truth().Pose != stopped.Pose || b.diagnosed("connections") != "2" {
				b.Errorf("%s: moved from %v to %v, with the diagnosis %+v", name, stopped.Pose, b.truth().Pose, b.diagnosis)
			}
		})
	}
}

func TestLinkLeftOpenByADeadDriver(t *testing.T) {
	virtually(t, func(b *bench) {
		b.connect()
		b.drive(geom.Velocity{Speed: 0.6, TurnRate: 0.3}, 5)
		b.cable.pull(true)
		b.cable = &cable{robot: b.robot, baud: 9600}
		b.port.Open = b.cable.open
		b.startBase()
		b.await(0.02, "a zero", func() bool { return b.truth().Wanted == geom.Velocity{} })
		if b.awaitFault(3, "earlier driver"); !b.base.Status().Fatal {
			b.Error("the goal would go on")
		}
		b.awaitReady()
		b.checkOdometry()
	})
}

func TestHandshakeLeftHalfDone(t *testing.T) {
	for steps := range 3 {
		virtually(t, func(b *bench) {
			earlier, _ := b.cable.open(b.Context(), 9600)
			_, _ = earlier.Write(protocol.Frames([][]byte{{0}, {1}, {2}}[:steps+1]...))
			b.pass(0.1)
			_ = earlier.Close()
			b.startBase()
			b.await(1, "a base that is ready", func() bool { return b.base.Status().Fault == "" })
		})
	}
}

func TestShutdownLeavesTheRobotAtRestAndClosed(t *testing.T) {
	virtually(t, func(b *bench) {
		b.connect()
		b.drive(cruise, 2)
		b.bus.Shutdown()
		if b.pass(0.01); b.truth().Speed != 0 || b.truth().Motors || b.truth().Open {
			b.Errorf("left it as %+v", b.truth())
		}
	})
}

func TestDrivesRoundAnObstacle(t *testing.T) {
	for _, subtype := range []string{"p3dx", "p3at-sh"} {
		box, goal := sim.Box(geom.Pose{X: 2.5}, 0.5, 0.8), geom.Pose{X: 5, Yaw: 1}
		virtuallyOn(t, func(t *testing.T) *bench { return newBench(t, subtype, box) }, func(b *bench) {
			b.navigate(goal)
			b.checkArrival(goal, 90)
		})
	}
}

func TestDrivesToAGoalOnRealPorts(t *testing.T) {
	for name, serve := range map[string]func(*bench) string{
		"pseudo-terminal": func(b *bench) string {
			path := filepath.Join(b.TempDir(), "ttyUSB0")
			unplug, err := b.robot.Plug(path)
			b.must(err)
			b.Cleanup(func() { b.must(unplug()) })
			return path
		},
		"tcp": func(b *bench) string {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			b.must(err)
			b.Cleanup(func() { b.must(listener.Close()) })
			go b.robot.Accept(listener)
			return listener.Addr().String()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, goal := newBench(t, "p3dx-sh", sim.Circle(geom.Vec{X: 3}, 0.3)), geom.Pose{X: 1.5, Y: 0.3}
			var err error
			b.port, err = pioneer.PortNamed(serve(b))
			b.must(err)
			b.navigate(goal)
			b.checkArrival(goal, 90)
		})
	}
}

func TestPseudoTerminalIsPluggedInLateAndAgain(t *testing.T) {
	t.Parallel()
	b, path := newBench(t, "p3dx-sh"), filepath.Join(t.TempDir(), "ttyUSB0")
	var err error
	b.port, err = pioneer.PortNamed(path)
	b.must(err)
	b.startBase()
	for range 2 {
		b.awaitFault(20, "no such device; plug in the cable")
		unplug, err := b.robot.Plug(path)
		b.must(err)
		b.awaitReady()
		b.must(unplug())
	}
}

func TestPortThatIsNeitherKindIsRefused(t *testing.T) {
	if _, err := pioneer.PortNamed("ttyUSB0"); err == nil || !strings.Contains(err.Error(), "/dev/ttyUSB0") {
		t.Errorf("got %v", err)
	}
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
