package heights

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/scenarios"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

var images = topics.DepthImage.Named("camera_0/depth/image")

var ankleCamera = robots.Camera{Z: 0.15, FOV: 1, VerticalFOV: 0.8, Width: 64, Height: 48, MinRange: 0.2, MaxRange: 4, Rate: 6, Noise: 0.005}

func load(t *testing.T, name string, robot *robots.Spec) *sim.Scenario {
	t.Helper()
	s, err := scenarios.Finder{Seed: 1, Robot: robot}.Scenario(name)
	require.NoError(t, err)
	return s
}

// corridor is 1.6 m wide, and leads from the origin to a goal 5 m along x.
func corridor(t *testing.T, things ...sim.Obstacle) *sim.Scenario {
	t.Helper()
	walls := sim.Walls(0.1, geom.Vec{X: 7, Y: 0.85}, geom.Vec{X: -2, Y: 0.85}, geom.Vec{X: -2, Y: -0.85}, geom.Vec{X: 7, Y: -0.85}, geom.Vec{X: 7, Y: 0.85})
	return &sim.Scenario{
		Robot: rig.Robot(t, "tall"), Goal: sim.Goal{Pose: geom.Pose{X: 5}, Tolerance: 0.25}, TimeLimit: 60, Obstacles: append(walls, things...),
	}
}

func across(x, length float64) sim.Obstacle { return sim.Box(geom.Pose{X: x + length/2}, length, 1.6) }

func slab(o sim.Obstacle, low, high float64) sim.Obstacle {
	o.Low, o.High = low, high
	return o
}

func drop(o sim.Obstacle) sim.Obstacle {
	o.Drop = true
	return o
}

func TestEachHazardIsGoneRoundWithACameraTwoDegreesOut(t *testing.T) {
	for _, name := range []string{"000-tables", "001-low", "002-stairs", "003-lintel"} {
		t.Run(name, func(t *testing.T) {
			s := load(t, "heights/"+name, nil)
			told := s.Robot.Cameras[0]
			told.Pitch += 0.035
			rig.Start(t, s, func(r *rig.Rig) {
				rig.Tamper(r, topics.TFStatic, func(m *msgs.TFMessage) bool {
					i := slices.IndexFunc(m.Transforms, func(f msgs.TransformStamped) bool { return f.ChildFrameID == sim.CameraFrame(0) })
					m.Transforms[i].Transform = sim.OpticalMount(&told)
					return true
				})
			}).Reach()
		})
	}
}

func TestOtherCamerasGoRoundStairsToo(t *testing.T) {
	noisy, low, cloud := rig.Robot(t, "tall"), rig.Robot(t, "turtlebot3"), rig.Robot(t, "tall")
	noisy.Cameras[0].Noise *= 3
	low.Cameras = []robots.Camera{ankleCamera}
	cloud.Cameras = nil
	cloud.Lidars = append(cloud.Lidars, robots.Lidar{Z: 0.6, FOV: 1.5, Beams: 120, VerticalFOV: 1.4, Rings: 100, MaxRange: 5, Rate: 10, Noise: 0.01})
	for name, robot := range map[string]robots.Spec{"a noisy one": noisy, "a coarse one at ankle height": low, "one that sends clouds": cloud} {
		t.Run(name, func(t *testing.T) { rig.Start(t, load(t, "heights/010-stairs", &robot)).Reach() })
	}
}

// drive replaces the coordinator's commands.
func drive(speed float64) func(*rig.Rig) {
	return func(r *rig.Rig) {
		rig.Tamper(r, topics.Command, func(m *msgs.Command) bool {
			m.Velocity = geom.Velocity{Speed: speed}
			return true
		})
	}
}

func TestWhatHasGoneUnderTheViewIsRememberedThroughASecondLook(t *testing.T) {
	for name, thing := range map[string]sim.Obstacle{
		"a low shelf": slab(across(2, 0.1), 0.3, 0.33), "a kerb": slab(across(2, 0.2), 0, 0.08), "a trench": drop(across(2, 0.3)),
	} {
		t.Run(name, func(t *testing.T) {
			r := rig.Start(t, corridor(t, thing), drive(0.6))
			r.Send(r.Scenario.Goal)
			r.Run(6)
			bus.Advertise(r.Bus.Node("test"), topics.Recheck).Publish(&msgs.Recheck{Doubt: true})
			r.Run(3)
			assert.InDelta(t, 1.6, r.Body.Pose().X, 0.1)
			assert.Contains(t, r.Log.String(), "no passage is open")
		})
	}
}

func TestTheGuardStopsForATableThatFusionDoesNotTellOf(t *testing.T) {
	r := rig.Start(t, corridor(t, slab(across(2, 0.6), 0.7, 0.73)), func(r *rig.Rig) {
		rig.Tamper(r, topics.SensedCells, func(*msgs.SensedCells) bool { return false })
		rig.Tamper(r, topics.Surroundings, func(m *msgs.Surroundings) bool {
			m.Points, m.Unseen = nil, nil
			return true
		})
	})
	r.Send(r.Scenario.Goal)
	r.Run(8)
	assert.InDelta(t, 1.65, r.Body.Pose().X, 0.07)
}

func TestTheRobotDoesNotBackOverFloorThatOnlyItsLidarHasLookedAcross(t *testing.T) {
	r := rig.Start(t, corridor(t, drop(across(-1.5, 0.95))), drive(-0.2))
	r.Send(r.Scenario.Goal)
	r.Run(8)
	assert.Greater(t, r.Body.Pose().X, -0.25)
	assert.Positive(t, r.Driver.Guarded)
}

func TestARobotThatSeesOnlyAheadDoesNotCreepIntoWhatIsHiddenBehindACorner(t *testing.T) {
	robot := rig.Robot(t, "turtlebot3")
	robot.Cameras = []robots.Camera{ankleCamera}
	s, err := scenarios.Finder{Seed: 3, Robot: &robot}.Scenario("heights/005-low")
	require.NoError(t, err)
	rig.Start(t, s).Reach()
}

func TestADropThatBeginsInTheBlindStripIsNotTakenForFloor(t *testing.T) {
	r := rig.Start(t, corridor(t, drop(across(0.6, 3))))
	r.Send(r.Scenario.Goal)
	r.Run(8)
	assert.Contains(t, r.Driver.Warning, "camera_0 has not found the floor")
}

func TestAWayIsTakenOnceWhatShutItHasGone(t *testing.T) {
	door := across(2, 0.05)
	door.Until = 4
	rig.Start(t, corridor(t, door)).Reach()
}

func TestACameraThatFailsStopsTheRobotThoughItsLidarWorks(t *testing.T) {
	for words, damage := range map[string]func(*msgs.Image) bool{
		"has fallen silent": func(*msgs.Image) bool { return false },
		"has no return at all": func(m *msgs.Image) bool {
			m.Data = slices.Repeat([]byte{0xff}, len(m.Data))
			return true
		},
		"sends a malformed depth image": func(m *msgs.Image) bool {
			m.Data = m.Data[:100]
			return true
		},
		"sends a depth image of 4294967295 by 90 points": func(m *msgs.Image) bool {
			m.Width = math.MaxUint32
			return true
		},
	} {
		t.Run(words, func(t *testing.T) {
			broken := false
			r := rig.Start(t, corridor(t), func(r *rig.Rig) {
				rig.Tamper(r, images, func(m *msgs.Image) bool { return !broken || damage(m) })
			})
			r.Send(r.Scenario.Goal)
			r.Await(5, "full speed", func() bool { return r.Speed() > 0.55 })
			broken = true
			r.Run(1.3)
			assert.Zero(t, r.Speed())
			assert.Contains(t, r.Driver.Fault, "sensor camera_0 "+words)
			broken = false
			r.Arrive(20, r.Scenario.Goal)
		})
	}
}

func TestA3DLidarAloneLocatesTheRobotAndMakesAMap(t *testing.T) {
	robot := rig.Robot(t, "tall")
	robot.Cameras, robot.OdometryDrift = nil, 0.15
	lidar := &robot.Lidars[0]
	lidar.Z, lidar.Rings, lidar.VerticalFOV, lidar.Rate = 0.5, 16, math.Pi/6, 10
	for name, mapped := range map[string]bool{"on a saved map": true, "with none": false} {
		t.Run(name, func(t *testing.T) {
			s := load(t, "offices/000-turtlebot3", &robot)
			if !mapped {
				s.Map, s.World = nil, s.Map
			}
			r := rig.Start(t, s)
			r.Reach()
			odometry, _ := r.Body.Odometry()
			assert.Greater(t, odometry.Position().Dist(r.Body.Pose().Position()), 2*s.Goal.Tolerance, "the wheels alone would have done")
		})
	}
}
