package actions

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

// A station is a dock in the room, with stand-ins for a camera that sees its marker and for the robot's battery.
type station struct {
	*client
	kind   nodes.DockType
	pose   geom.Pose  // the true one, as in the database
	face   float64    // from there to the docked robot's leading end
	others *sim.World // all but the dock
	noise  *rand.Rand

	blind, dead bool // the camera, and the dock's contacts
	touched     bool
}

// A setting is how a station differs from the usual.
type setting struct {
	robot     string
	seed      uint64
	kind      nodes.DockType
	gap       float64        // between the docked robot and the dock
	obstacles []sim.Obstacle // besides
}

func detected(backwards bool) nodes.DockType {
	kind := nodes.PlainDock()
	if kind.Detected, kind.Backwards = true, backwards; backwards {
		kind.StagingYaw = math.Pi
	}
	return kind
}

var dockPose = geom.Pose{X: 7.1, Y: 3}

// newStation starts the robot anywhere beyond the partition. Where the dock can be detected, the database has it up to
// 10 cm and 5 degrees out.
func newStation(t *testing.T, o setting) *station {
	t.Helper()
	s := &station{kind: o.kind, pose: dockPose, noise: rand.New(rand.NewPCG(o.seed, 1))}
	spread := func(most float64) float64 { return most * (2*s.noise.Float64() - 1) }
	robot, lead := rig.Robot(t, o.robot), geom.Vec{X: 1}
	if o.kind.Backwards {
		lead.X = -1
	}
	s.face = robot.Footprint.Extent(lead)
	s.kind.Offset.X = -s.face - o.gap
	scenario := sim.Scenario{
		Name: fmt.Sprint(o.seed), Robot: robot, Map: room(), Obstacles: o.obstacles, Goal: sim.Goal{Tolerance: 0.25},
		Start: geom.Pose{X: 4.5 + spread(0.7), Y: 3.2 + spread(1.2), Yaw: spread(math.Pi)},
	}
	s.others = sim.NewWorld(&scenario)
	scenario.Obstacles = append(scenario.Obstacles, sim.Box(s.pose.Compose(geom.Pose{X: s.face + o.gap + 0.2}), 0.4, 0.5))
	listed := s.pose
	if o.kind.Detected {
		listed = s.pose.Compose(geom.Pose{X: spread(0.1), Y: spread(0.1), Yaw: spread(0.087)})
	}
	r := rig.StartSeeded(t, &scenario, o.seed, func(r *rig.Rig) {
		r.Config.Docking = nodes.Docking{
			Docks: map[string]nodes.Dock{"home": {Pose: listed}}, Types: map[string]nodes.DockType{"charger": s.kind},
		}
	})
	s.client = &client{Rig: r, t: t, node: r.Bus.Node("station")}
	s.watchMarker()
	battery := bus.Advertise(s.node, topics.BatteryState)
	s.node.Every(0.5, func() {
		state := msgs.BatteryState{Current: -1}
		if off, _ := s.miss(); off < 0.03 && !s.dead {
			state.Current = 2
		}
		battery.Publish(&state)
	})
	r.Run(1)
	return s
}

// watchMarker stands in for a camera at the turning centre, 80 degrees wide, that looks towards the dock. It gives ten
// poses a second, 0.1 s late, with deviations of 3 mm and 1% of the range, and of 1.5 degrees. A tenth are lost, and one
// in fifty is ten times as far out.
func (s *station) watchMarker() {
	out, marker := bus.Advertise(s.node, topics.DetectedDockPose), s.pose.Compose(geom.At(s.kind.Offset.Scale(-1), 0))
	var taken *msgs.PoseStamped
	s.node.Every(0.1, func() {
		if taken != nil {
			out.Publish(taken)
		}
		taken = nil
		s.Body.AdvanceTo(s.Time())
		seen := s.Body.Pose().Inverse().Compose(marker)
		bearing := math.Abs(seen.Position().Angle())
		if s.kind.Backwards && !s.kind.TurnsRound {
			bearing = math.Pi - bearing
		}
		if s.blind || bearing > 0.7 || s.noise.Float64() < 0.1 {
			return
		}
		wild := 1.0
		if s.noise.Float64() < 0.02 {
			wild = 10
		}
		deviation := wild * (0.003 + 0.01*seen.Position().Len())
		seen = seen.Compose(geom.Pose{X: deviation * s.noise.NormFloat64(), Y: deviation * s.noise.NormFloat64(), Yaw: wild * 0.026 * s.noise.NormFloat64()})
		taken = &msgs.PoseStamped{Header: msgs.HeaderAt(s.Bus.Now()+s.Body.Robot.ClockOffset, "base_link"), Pose: msgs.PoseOf(seen)}
	})
}

// miss is how far the robot truly is from being docked.
func (s *station) miss() (distance, turn float64) {
	off := s.pose.Inverse().Compose(s.Body.Pose())
	if s.kind.Backwards {
		off.Yaw = geom.Wrap(off.Yaw + math.Pi)
	}
	return off.Position().Len(), math.Abs(off.Yaw)
}

// await lets the robot touch the dock, which stops it, and nothing else.
func (s *station) await(done func() bool) {
	s.t.Helper()
	for end := s.Time() + 300; !done(); {
		require.Less(s.t, s.Time(), end)
		s.Bus.Run(0.02)
		s.Body.AdvanceTo(s.Time())
		if s.Body.Clearance(0.01) <= 0 {
			require.Positive(s.t, s.others.Clearance(s.Body.Robot.Footprint, s.Body.Pose(), 0, 0.01), "it touched something else")
			require.Less(s.t, math.Abs(s.Speed()), 0.16, "it rammed the dock")
			s.touched = true
			s.Body.PushClear()
		}
	}
}

var home = msgs.DockRobotGoal{UseDockID: true, DockID: "home", MaxStagingTime: 1000, NavigateToStagingPose: true}

func (s *station) dock(goal msgs.DockRobotGoal) msgs.DockRobotResult {
	s.t.Helper()
	answer := send[msgs.DockRobotResult](s.client, "dock_robot", goal)
	s.await(func() bool { return answer.Status != msgs.StatusUnknown && math.Abs(s.Speed()) < 1e-4 })
	return answer.Result
}

func (s *station) undock() msgs.UndockRobotResult {
	s.t.Helper()
	answer := send[msgs.UndockRobotResult](s.client, "undock_robot", msgs.UndockRobotGoal{MaxUndockingTime: 30})
	s.await(func() bool { return answer.Status != msgs.StatusUnknown })
	return answer.Result
}

const twoDegrees = math.Pi / 90

var roughRobots = []string{"rough-service", "rough-turtlebot3", "rough-jackal"}

func TestDocksAndUndocksEitherWayRound(t *testing.T) {
	for _, robot := range append([]string{"mecanum", "car"}, roughRobots...) {
		for _, backwards := range []bool{false, true} {
			t.Run(fmt.Sprint(robot, " backwards ", backwards), func(t *testing.T) {
				s := newStation(t, setting{robot: robot, seed: 1, kind: detected(backwards), gap: 0.02})
				result := s.dock(home)
				require.True(t, result.Success, result.ErrorMsg)
				distance, turn := s.miss()
				require.Less(t, distance, 0.02)
				require.Less(t, turn, twoDegrees)
				require.True(t, s.dock(home).Success, "a second time")
				require.True(t, s.undock().Success)
				distance, turn = s.miss()
				require.InDelta(t, 0.7, distance, 0.07)
				require.Less(t, turn, 0.1)
			})
		}
	}
}

func TestDockingMayTouchTheDock(t *testing.T) {
	for _, robot := range []string{"service", "turtlebot3", "jackal"} {
		s := newStation(t, setting{robot: robot, seed: 1, kind: detected(false), gap: -0.015})
		result := s.dock(home)
		require.True(t, result.Success, result.ErrorMsg)
		require.True(t, s.touched, robot)
		require.True(t, s.undock().Success)
	}
}

func TestDockingTouchesNothingElse(t *testing.T) {
	for name, place := range map[string]geom.Vec{"just before the dock": {X: 7.3, Y: 3}, "at the side": {X: 7.05, Y: 3.25}} {
		t.Run(name, func(t *testing.T) {
			s := newStation(t, setting{robot: "rough-service", seed: 1, kind: detected(false), obstacles: []sim.Obstacle{sim.Circle(place, 0.03)}})
			result := s.dock(home)
			require.Equal(t, msgs.DockRobotResult{ErrorCode: 905, NumRetries: 3, ErrorMsg: result.ErrorMsg}, result)
			require.Contains(t, result.ErrorMsg, "no room")
		})
	}
}

func TestChargingConfirmsTheDocking(t *testing.T) {
	kind := detected(false)
	kind.Charges = true
	s := newStation(t, setting{robot: "rough-service", seed: 2, kind: kind, gap: 0.01})
	s.dead = true
	news := feedback[msgs.DockRobotFeedback](s.client, "dock_robot")
	answer := send[msgs.DockRobotResult](s.client, "dock_robot", home)
	for _, state := range []uint16{msgs.DockStaging, msgs.DockPerceiving, msgs.DockApproaching, msgs.DockAwaitingCharge, msgs.DockRetrying} {
		s.await(func() bool { return news.State == state })
	}
	s.dead = false
	s.await(func() bool { return answer.Status != msgs.StatusUnknown })
	require.Equal(t, msgs.DockRobotResult{Success: true, NumRetries: 1}, answer.Result)
	require.True(t, s.undock().Success)
	s.dead = true
	require.EqualValues(t, 906, s.dock(home).ErrorCode)
}

func TestDockingByTheMapAloneOrAfterTurningRound(t *testing.T) {
	turning := detected(true)
	turning.TurnsRound, turning.StagingYaw = true, 0
	for _, kind := range []nodes.DockType{nodes.PlainDock(), turning} {
		s := newStation(t, setting{robot: "rough-service", seed: 1, kind: kind, gap: 0.02})
		result := s.dock(home)
		require.True(t, result.Success, result.ErrorMsg)
		distance, _ := s.miss()
		require.Less(t, distance, 0.05)
	}
}

func TestDockingFailsWithNav2sCodes(t *testing.T) {
	s := newStation(t, setting{robot: "rough-service", seed: 1, kind: detected(false)})
	expect := func(goal msgs.DockRobotGoal, code uint16, words string) {
		t.Helper()
		result := s.dock(goal)
		require.Equal(t, code, result.ErrorCode, result.ErrorMsg)
		require.Contains(t, result.ErrorMsg, words)
	}
	expect(msgs.DockRobotGoal{UseDockID: true, DockID: "hmoe"}, 901, "the database has home")
	expect(msgs.DockRobotGoal{DockType: "tray"}, 902, "not one of charger")
	expect(msgs.DockRobotGoal{DockPose: onMap(geom.Pose{X: 20}), NavigateToStagingPose: true}, 903, "off the map")
	expect(msgs.DockRobotGoal{DockPose: onMap(dockPose), NavigateToStagingPose: true, MaxStagingTime: 0.5}, 903, "in 0.5 s")
	expect(msgs.DockRobotGoal{DockPose: onMap(geom.Pose{X: 5.5, Y: 3}), NavigateToStagingPose: true}, 904, "from where the dock should be")
	s.Config.Docking.Types["own"] = nodes.DockType{Unusable: "it is a plugin"}
	expect(msgs.DockRobotGoal{DockType: "own"}, 902, "it is a plugin")
	delete(s.Config.Docking.Types, "own")
	s.blind = true
	expect(home, 904, "nothing arrives on detected_dock_pose")
}
