package zones

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/zoning"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

func box(left, bottom, right, top, speed float64) zone.Area {
	return zone.Area{Outline: []geom.Vec{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}, Speed: speed}
}

func inHall(x, y float64) bool { return rig.Within(x, 0.1, 11.9) && rig.Within(y, 0.1, 7.9) }

func plan(free func(x, y float64) bool) *grid.Map { return rig.FloorPlan(12, 8, geom.Pose{}, free) }

// hall is 12 m by 8 m, and is to be crossed along its middle.
func hall(t *testing.T, name string) *sim.Scenario {
	return &sim.Scenario{
		Robot: rig.Robot(t, name), Map: plan(inHall), Start: geom.Pose{X: 1.5, Y: 4},
		Goal: sim.Goal{Pose: geom.Pose{X: 10.5, Y: 4}, Tolerance: 0.3}, TimeLimit: 120,
	}
}

func with(areas ...zone.Area) func(*rig.Rig) {
	return func(r *rig.Rig) { r.Config.SetZones(zoning.Sources{Areas: areas}) }
}

func filtered(filters ...zoning.Filter) func(*rig.Rig) {
	return func(r *rig.Rig) { r.Config.SetZones(zoning.Sources{Filters: filters}) }
}

// gap is from the true body to an area, and is below zero for an overlap.
func gap(r *rig.Rig, pose geom.Pose, area zone.Area) float64 {
	body, least := r.Scenario.Robot.Footprint, math.Inf(1)
	for _, corner := range body.Outline() {
		least = min(least, area.Distance(pose.Apply(corner)))
	}
	for _, corner := range area.Outline {
		least = min(least, body.Distance(pose.Local(corner)))
	}
	return least
}

func leastGap(r *rig.Rig, trace runner.Trace, area zone.Area) float64 {
	least := math.Inf(1)
	for _, s := range trace {
		least = min(least, gap(r, s.Pose, area))
	}
	return least
}

func fastest(trace runner.Trace) (speed float64) {
	for _, s := range trace {
		speed = max(speed, s.Velocity.Linear().Len())
	}
	return speed
}

func TestEveryBodyGoesRoundAKeepOutZoneAndSlowsForASpeedZone(t *testing.T) {
	barred, slow := box(4, 0, 4.02, 6, 0), box(8, 0, 8.5, 8, 0.15)
	for _, name := range []string{"jackal", "rough-turtlebot3", "pioneer3", "car", "mecanum"} {
		t.Run(name, func(t *testing.T) {
			r := rig.Start(t, hall(t, name), with(barred, slow))
			r.Reach()
			require.Positive(t, leastGap(r, r.Trace, barred))
			var inside runner.Trace
			for _, s := range r.Trace {
				if gap(r, s.Pose, slow) < 0 {
					inside = append(inside, s)
				}
			}
			require.InDelta(t, 0.14, fastest(inside), 0.0105)
			require.Greater(t, fastest(r.Trace), 0.2)
		})
	}
}

func TestZonesHoldWithNoMap(t *testing.T) {
	s, barred := hall(t, "jackal"), box(5, 2, 7, 6, 0)
	s.Map, s.Obstacles = nil, rig.Enclosure(0, 0, 12, 8)
	r := rig.Start(t, s, with(barred))
	r.Reach()
	require.Positive(t, leastGap(r, r.Trace, barred))
	r.Send(sim.Goal{Pose: geom.Pose{X: 6, Y: 4}})
	r.GiveUp(5, "the goal at (6.0, 4.0) is in a keep-out zone")
}

func TestWhatTheZonesRuleOutIsRefusedAtOnce(t *testing.T) {
	for want, barred := range map[string]zone.Area{
		"the goal at (10.5, 4.0) is in a keep-out zone": box(10, 3, 11, 5, 0),
		"or too near one": box(10.51, 3, 11, 5, 0),
		"keep-out zones shut every way to the goal: the robot can come no nearer than (5.": box(6, 0, 7, 8, 0),
	} {
		r := rig.Start(t, hall(t, "jackal"), with(barred))
		r.Send(r.Scenario.Goal)
		r.GiveUp(1, want)
		require.Zero(t, fastest(r.Trace))
	}
}

func TestARobotInAZoneLeavesByTheShortestWay(t *testing.T) {
	for name, c := range map[string]struct {
		robot string
		wall  bool
		start geom.Pose
		exit  geom.Vec // where its centre crosses the edge
	}{
		"away from its goal":       {"turtlebot3", false, geom.Pose{X: 3.8, Y: 4}, geom.Vec{X: 3, Y: 4}},
		"to the side":              {"jackal", false, geom.Pose{X: 5, Y: 5.3}, geom.Vec{X: 5, Y: 6}},
		"not through a wall":       {"jackal", true, geom.Pose{X: 3.8, Y: 4.3}, geom.Vec{X: 3.8, Y: 6}},
		"with only its nose in it": {"service", false, geom.Pose{X: 2.85, Y: 4}, geom.Vec{X: 2.85, Y: 4}},
		"by sonar":                 {"pioneer3", false, geom.Pose{X: 5, Y: 2.6}, geom.Vec{X: 5, Y: 2}},
		"as a car":                 {"car", false, geom.Pose{X: 3.8, Y: 4}, geom.Vec{X: 3, Y: 4}},
	} {
		t.Run(name, func(t *testing.T) {
			s, barred := hall(t, c.robot), box(3, 2, 8, 6, 0)
			if s.Start = c.start; c.wall {
				s.Map = plan(func(x, y float64) bool { return inHall(x, y) && !(rig.Within(x, 2.9, 3) && rig.Within(y, 1, 7)) })
			}
			r := rig.Start(t, s, with(barred))
			r.Send(s.Goal)
			r.Await(30, "the centre to leave", func() bool { return barred.Distance(r.Body.Pose().Position()) > 0 })
			require.Less(t, r.Body.Pose().Position().Dist(c.exit), 0.5)
			r.Await(30, "the body to leave", func() bool { return gap(r, r.Body.Pose(), barred) > 0.05 })
			left := len(r.Trace)
			r.Arrive(120, s.Goal)
			require.Positive(t, leastGap(r, r.Trace[left:], barred))
			require.Contains(t, r.Log.String(), "leaves it by the shortest way")
		})
	}
}

func TestTheControllerKeepsOutWhateverTheRoute(t *testing.T) {
	barred := box(6, 0, 7, 8, 0)
	r := rig.Start(t, hall(t, "jackal"), with(barred))
	rig.Tamper(r, topics.Route, func(m *msgs.Route) bool {
		var straight []robot.Waypoint
		for x := r.Body.Pose().X; x < 10.5; x += 0.1 {
			straight = append(straight, robot.Waypoint{Pose: geom.Pose{X: x, Y: 4}, Clearance: 3})
		}
		m.SetWaypoints(straight)
		m.Found, m.Cause = true, msgs.CauseNone
		return true
	})
	r.Send(r.Scenario.Goal)
	r.Run(15)
	require.InDelta(t, 0.1, leastGap(r, r.Trace, barred), 0.07)
}

func TestAWalkerDoesNotDriveTheRobotIntoAZone(t *testing.T) {
	s, barred := hall(t, "jackal"), box(2.5, 0, 9.5, 3.5, 0)
	walker := sim.Circle(geom.Vec{}, 0.25)
	walker.Speed, walker.Path = 1, []geom.Vec{{X: 11, Y: 4.3}, {X: 0.5, Y: 4.3}}
	s.Obstacles = []sim.Obstacle{walker}
	r := rig.Start(t, s, with(barred))
	r.Reach()
	require.Positive(t, leastGap(r, r.Trace, barred))
}

func TestAMaskPaintedOverTheMapLeavesItsDoorsOpen(t *testing.T) {
	s, barred := hall(t, "jackal"), box(8, 3, 9, 5, 0)
	free := func(x, y float64) bool { return inHall(x, y) && (!rig.Within(x, 5, 5.2) || rig.Within(y, 3.7, 4.3)) }
	s.Map = plan(free)
	mask := plan(func(x, y float64) bool { return free(x, y) && barred.Distance(geom.Vec{X: x, Y: y}) > 0 })
	r := rig.Start(t, s, filtered(zoning.Filter{Mask: zone.Mask{Map: mask}}))
	r.Reach()
	require.Positive(t, leastGap(r, r.Trace, barred))
}

func TestMasksAreAwaitedOnTopicsAndMayChangeOnTheWay(t *testing.T) {
	r := rig.Start(t, hall(t, "service"), filtered(zoning.Filter{InfoTopic: "info"}))
	r.Send(r.Scenario.Goal)
	r.GiveUp(10, "nothing has arrived on info")

	server := r.Bus.Node("server")
	bus.Advertise(server, topics.FilterInfo.Named("info")).Publish(&msgs.CostmapFilterInfo{FilterMaskTopic: "mask"})
	masks := bus.Advertise(server, topics.Map.Named("mask"))
	masks.Publish(msgs.OccupancyGridOf(msgs.Header{FrameID: "odom"}, grid.New(1, 1, 1, geom.Pose{})))
	r.Send(r.Scenario.Goal)
	r.GiveUp(10, "the mask on mask cannot be used: it is in the frame odom")
	require.Zero(t, fastest(r.Trace))

	masks.Publish(msgs.OccupancyGridOf(msgs.Header{FrameID: "map"}, grid.New(1, 1, 1, geom.Pose{})))
	r.Send(r.Scenario.Goal)
	r.Await(20, "the robot to set off", func() bool { return r.Body.Pose().X > 3 })
	painted := grid.New(1, 1, 2, geom.Pose{X: 6, Y: 3})
	painted.Cells[0] = grid.Occupied
	masks.Publish(msgs.OccupancyGridOf(msgs.Header{FrameID: "map"}, painted))
	r.Arrive(60, r.Scenario.Goal)
	require.Positive(t, leastGap(r, r.Trace, box(6, 3, 8, 5, 0)))
}

func TestTheLowestSpeedLimitHoldsUntilItIsLifted(t *testing.T) {
	for _, method := range []nodes.Method{nodes.Full, nodes.FDES} {
		s := hall(t, "jackal")
		s.Robot.MaxSpeed = 0.4
		r := rig.Start(t, s, func(r *rig.Rig) { r.Config.Method = method })
		operator := r.Bus.Node("limiter")
		limits, tops := bus.Advertise(operator, topics.SpeedLimit), bus.Advertise(operator, topics.MaxSpeed)
		settles := func(want float64) {
			t.Helper()
			r.Run(1.5)
			from := len(r.Trace)
			r.Run(1)
			require.InDelta(t, want, fastest(r.Trace[from:]), 0.005, method)
		}
		r.Send(s.Goal)
		limits.Publish(&msgs.SpeedLimit{SpeedLimit: 0.12})
		settles(0.12)
		limits.Publish(&msgs.SpeedLimit{SpeedLimit: -1})
		limits.Publish(&msgs.SpeedLimit{SpeedLimit: math.NaN()})
		settles(0.12)
		limits.Publish(&msgs.SpeedLimit{SpeedLimit: 25, Percentage: true})
		tops.Publish(&msgs.MaxSpeed{Speed: 0.14})
		settles(0.1)
		limits.Publish(&msgs.SpeedLimit{})
		settles(0.14)
		tops.Publish(&msgs.MaxSpeed{})
		r.Run(2)
		require.Greater(t, r.Speed(), 0.16, method)
	}
}

func TestATickAmongZonesAllocatesNothing(t *testing.T) {
	s, o := hall(t, "turtlebot3"), runner.Options{Seed: 1}
	o.Zones.Areas = []zone.Area{box(0, 0, 12, 3.4, 0), box(0, 0, 12, 8, 0.15)}
	session, err := runner.Start(s, o)
	require.NoError(t, err)
	session.Drive(s.Goal, 20)
	require.Zero(t, testing.AllocsPerRun(60, func() { session.Bus.Run(motion.TickPeriod(&s.Robot.Robot)) }))
}
