package zones

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/costmap"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/test/rig"
)

func call[Response, Request any](t *testing.T, r *rig.Rig, service string, request *Request) *Response {
	t.Helper()
	var answer Response
	require.NoError(t, inproc.Call(r.Bus, service, request, func(response *Response) { bus.Copy(&answer, response) }))
	return &answer
}

// lethalNear reports whether a costmap has an obstacle within half a metre of a place.
func lethalNear(t *testing.T, r *rig.Rig, name string, place geom.Vec) bool {
	t.Helper()
	c := call[msgs.GetCostmapResponse](t, r, name+"/get_costmap", &msgs.GetCostmapRequest{}).Map
	cells := grid.Map{Width: int(c.Metadata.SizeX), Resolution: float64(c.Metadata.Resolution), Origin: c.Metadata.Origin.Planar()}
	for i, cost := range c.Data {
		if cost == costmap.Lethal && cells.Centre(i%cells.Width, i/cells.Width).Dist(place) < 0.5 {
			return true
		}
	}
	return false
}

func TestAPartialClearForgetsOnlyItsPart(t *testing.T) {
	near, far := geom.Vec{X: 2.5, Y: 4.8}, geom.Vec{X: 3.7, Y: 3}
	for service, c := range map[string]struct {
		clear     func(r *rig.Rig, service string) bool
		near, far bool // is kept
	}{
		"local_costmap/clear_costmap_around_robot": {func(r *rig.Rig, service string) bool {
			return call[msgs.ClearCostmapAroundRobotResponse](t, r, service, &msgs.ClearCostmapAroundRobotRequest{ResetDistance: 3}).Success
		}, false, true},
		"global_costmap/clear_except_global_costmap": {func(r *rig.Rig, service string) bool {
			return call[msgs.ClearCostmapExceptRegionResponse](t, r, service, &msgs.ClearCostmapExceptRegionRequest{ResetDistance: 3}).Success
		}, true, false},
		"global_costmap/clear_costmap_around_pose": {func(r *rig.Rig, service string) bool {
			centre := msgs.PoseStamped{Header: msgs.Header{FrameID: "map"}, Pose: msgs.PoseOf(geom.At(far, 0))}
			return call[msgs.ClearCostmapAroundPoseResponse](t, r, service, &msgs.ClearCostmapAroundPoseRequest{Pose: centre, ResetDistance: 1}).Success
		}, true, false},
	} {
		s := hall(t, "jackal")
		s.Obstacles = []sim.Obstacle{sim.Circle(near, 0.15), sim.Circle(far, 0.15)}
		r := rig.Start(t, s)
		r.Run(2)
		require.True(t, lethalNear(t, r, "local_costmap", near) && lethalNear(t, r, "global_costmap", far))
		rig.Tamper(r, topics.Scan, func(*msgs.LaserScan) bool { return false }) // or they would be seen again at once
		r.Run(0.1)
		require.True(t, c.clear(r, service))
		r.Run(0.2)
		for _, name := range []string{"local_costmap", "global_costmap"} {
			require.Equal(t, []bool{c.near, c.far}, []bool{lethalNear(t, r, name, near), lethalNear(t, r, name, far)}, service)
		}
	}
}

func TestWithNoMapTheGlobalCostmapHoldsWhatWasSensed(t *testing.T) {
	s := hall(t, "jackal")
	s.Map, s.Obstacles = nil, rig.Enclosure(0, 0, 12, 8)
	r := rig.Start(t, s)
	r.Run(2)
	require.True(t, lethalNear(t, r, "global_costmap", geom.Vec{Y: 7}))
	require.False(t, lethalNear(t, r, "global_costmap", s.Start.Position()))
}

func TestTheRobotFindsItselfOnANewMap(t *testing.T) {
	for name, origin := range map[string]geom.Pose{"the same": {}, "shifted": {X: -3, Y: -1}, "far off": {X: 100, Yaw: 1}} {
		t.Run(name, func(t *testing.T) {
			free := func(x, y float64) bool { return inHall(x, y) && (x < 8 || y < 6) && (x > 1 || y > 2) }
			s := hall(t, "jackal")
			s.Map = plan(free)
			r := rig.Start(t, s)
			r.Run(1)
			r.Config.ChangeMap(rig.FloorPlan(12, 8, origin, free))
			r.Run(2)
			r.Send(sim.Goal{Pose: origin.Compose(s.Goal.Pose)})
			r.Arrive(60, s.Goal)
		})
	}
}

func TestALostRobotDoesNotSearchAmongZones(t *testing.T) {
	s := hall(t, "jackal") // which looks the same from both ends
	s.StartUnknown = true
	r := rig.Start(t, s, with(box(5, 0, 6, 2, 0)))
	r.Run(2)
	r.Send(s.Goal)
	r.GiveUp(10, "may not search among zones; give its pose")
	require.Zero(t, fastest(r.Trace))
}
