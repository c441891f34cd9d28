package planner

import (
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

const radius = 0.22

// A rig stands in for fusion, the localizer and the mission.
type rig struct {
	t    *testing.T
	bus  *inproc.Bus
	node bus.Node

	pose      geom.Pose  // in odom
	points    []geom.Vec // that the controller sees
	odomInMap *geom.Pose
	sequence  uint32
	goalID    uint32

	route    msgs.Route
	routes   int
	rechecks int

	settings *nodes.Settings
	log      strings.Builder
}

func newRig(t *testing.T, method nodes.Method, mapFrame string) *rig {
	settings := nodes.Defaults(robot.Robot{Footprint: geom.Disc(radius), MaxSpeed: 0.5, MaxTurnRate: 1.5, MaxAcceleration: 1})
	settings.Method, settings.MapFrame = method, mapFrame
	r := &rig{t: t, settings: &settings, odomInMap: &geom.Pose{}}
	r.bus = inproc.New(1, slog.NewTextHandler(&r.log, nil))
	r.node = r.bus.Node("rig")
	Start(r.bus.Node("planner"), &settings)
	bus.Subscribe(r.node, topics.Route, func(route *msgs.Route) {
		bus.Copy(&r.route, route)
		r.routes++
	})
	bus.Subscribe(r.node, topics.Recheck, func(*msgs.Recheck) { r.rechecks++ })
	surroundingsOut, transforms := bus.Advertise(r.node, topics.Surroundings), bus.Advertise(r.node, topics.TF)
	var surroundings msgs.Surroundings
	correction := msgs.TFMessage{Transforms: []msgs.TransformStamped{{ChildFrameID: "odom"}}}
	r.node.Every(0.05, func() {
		if r.odomInMap != nil {
			correction.Transforms[0].Header = msgs.HeaderAt(r.node.Now(), "map")
			correction.Transforms[0].Transform = msgs.TransformOf(*r.odomInMap)
			transforms.Publish(&correction)
		}
		surroundings.Pose = r.pose
		surroundings.Points = r.points
		surroundingsOut.Publish(&surroundings)
	})
	return r
}

func vec(x, y float64) geom.Vec { return geom.Vec{X: x, Y: y} }

// room returns a map 8 x 4 m with a wall across it at x = 4, in which there is a door of the given width.
func room(origin geom.Pose, door float64) *grid.Map {
	m := grid.New(160, 80, 0.05, origin)
	for row := range m.Height {
		if math.Abs(float64(row)+0.5-40)*m.Resolution > door/2 {
			m.Cells[row*m.Width+80], m.Cells[row*m.Width+81] = grid.Occupied, grid.Unknown
		}
	}
	return m
}

// wall returns cells 0.05 m apart from a to b, numbered from first.
func wall(first uint32, a, b geom.Vec) (cells []msgs.SensedCell, ids []uint32) {
	count := math.Ceil(a.Dist(b) / 0.05)
	for i := range uint32(count) + 1 {
		cells, ids = append(cells, msgs.SensedCell{ID: first + i, Point: a.Lerp(b, float64(i)/count)}), append(ids, first+i)
	}
	return cells, ids
}

func (r *rig) giveMap(m *grid.Map) {
	bus.Advertise(r.node, topics.Map).Publish(msgs.OccupancyGridOf(msgs.Header{FrameID: "map"}, m))
	r.bus.Run(0.5)
}

func (r *rig) sense(cells msgs.SensedCells) {
	r.sequence++
	cells.Sequence = r.sequence
	bus.Advertise(r.node, topics.SensedCells).Publish(&cells)
	r.bus.Run(0.5)
}

func (r *rig) giveGoal(goal geom.Vec) {
	r.goalID++
	bus.Advertise(r.node, topics.Goal).Publish(&msgs.Goal{ID: r.goalID, Active: true, Pose: geom.At(goal, 0), Tolerance: 0.25})
	r.bus.Run(0.11)
}

func (r *rig) wantRoute(when string) {
	r.t.Helper()
	if !r.route.Whole() || r.route.GoalID != r.goalID {
		r.t.Fatalf("%s: no route to goal %d: %+v", when, r.goalID, r.route)
	}
}

func (r *rig) wantNone(when, reason string) {
	r.t.Helper()
	if r.route.Found || len(r.route.Points) > 0 || !strings.Contains(r.route.Reason, reason) {
		r.t.Fatalf("%s: found is %v because %q, want no route because of %q", when, r.route.Found, r.route.Reason, reason)
	}
}

// wantShut expects the way to be shut at a place, and any route to stop short of it.
func (r *rig) wantShut(when string, place geom.Vec) {
	r.t.Helper()
	points := r.route.Points
	if r.route.Cause != msgs.CauseDoor || r.route.Place.Dist(place) > 0.3 || len(points) > 0 && points[len(points)-1].X > place.X {
		r.t.Fatalf("%s: want the way shut at %v, got %+v", when, place, r.route)
	}
}

func (r *rig) length() float64 { return geom.PathLength(r.route.Points) }

func TestFieldReport04ASealedRoomHasNoRoute(t *testing.T) {
	r := newRig(t, nodes.Full, "map")
	r.pose = geom.Pose{X: 1, Y: 1}
	r.giveMap(room(geom.Pose{}, 0))
	r.giveGoal(vec(7, 1))
	r.wantNone("behind a mapped wall", "no nearer than (3.")
	r.giveGoal(vec(-3, 1))
	r.wantNone("off the map", "off the map")

	r.giveMap(room(geom.Pose{}, 1))
	cells, _ := wall(0, vec(4, 1.5), vec(4, 2.5))
	r.sense(msgs.SensedCells{Occupied: cells})
	r.giveGoal(vec(7, 1))
	r.wantShut("behind a door that is sensed to be shut", vec(4, 2))
}

func TestAWallThatHasDriftedOntoTheGoalDoesNotShutIt(t *testing.T) {
	r := newRig(t, nodes.Full, "map")
	r.pose = geom.Pose{X: 3.5, Y: 1.8}
	r.giveMap(room(geom.Pose{}, 1))
	for y := 0.5; y < 1.5; y += 0.05 {
		r.points = append(r.points, vec(4.9, y))
	}
	r.bus.Run(0.1)
	r.giveGoal(vec(4.9, 1))
	r.wantRoute("with the points of an old visit behind the wall")
	if end := r.route.Points[len(r.route.Points)-1]; end.Dist(vec(4.9, 1)) > 0.05 {
		t.Errorf("the route ends at %v", end)
	}
}

// Fusion cannot clear what it has in a wall, and the roadmap has the same cells in the doorway.
func TestASecondLookOpensADoorWhoseLastCellsHaveDriftedIntoTheWall(t *testing.T) {
	r := newRig(t, nodes.Full, "map")
	r.pose = geom.Pose{X: 0.5, Y: 2}
	r.giveMap(room(geom.Pose{}, 1))
	cells, _ := wall(0, vec(4, 1.9), vec(4, 2.1))
	r.sense(msgs.SensedCells{Occupied: cells})
	r.pose, r.odomInMap = geom.Pose{X: 3, Y: 1.4}, &geom.Pose{Y: 0.6}
	r.giveGoal(vec(7, 2))
	r.bus.Run(0.5)
	r.wantNone("before the second look", "no passage is open")
	bus.Advertise(r.node, topics.Recheck).Publish(&msgs.Recheck{Doubt: true})
	r.bus.Run(0.5)
	r.wantRoute("after it")
}

func TestTheCauseIsWhatShutsTheWayAndNotWhatCouldBeDrivenRound(t *testing.T) {
	r := newRig(t, nodes.Full, "map")
	r.pose = geom.Pose{X: 0.5, Y: 2}
	r.giveMap(room(geom.Pose{}, 1))
	box, _ := wall(100, vec(2, 1.5), vec(2, 2.5))
	door, _ := wall(0, vec(4, 1.5), vec(4, 2.5))
	r.sense(msgs.SensedCells{Occupied: append(box, door...)})
	r.giveGoal(vec(7, 2))
	r.wantShut("behind a box", vec(4, 2))
	if !r.route.Found {
		t.Error("no route leads to where the door can be seen")
	}
	r.pose.X = 3
	r.bus.Run(0.5)
	r.wantNone("in view of the door", "(4.0, 2.0)")
}

func TestAWayThatAWrongPoseShutsBlamesTheLocalisation(t *testing.T) {
	r := newRig(t, nodes.Full, "map")
	r.pose = geom.Pose{X: 2, Y: 2}
	r.giveMap(room(geom.Pose{}, 1))
	across, _ := wall(0, vec(3, 0), vec(3, 4))
	along, _ := wall(100, vec(0, 1), vec(3, 1))
	r.sense(msgs.SensedCells{Occupied: append(across, along...)})
	r.giveGoal(vec(7, 2))
	r.wantNone("with no wall where the map has it", "check its localisation")
}

func TestUnderSLAMOnlyTheMapsLikelyWallsAreSolid(t *testing.T) {
	origin := geom.Pose{X: 5, Y: -3, Yaw: 1}
	m := room(origin, 0)
	for i, cell := range m.Cells {
		if cell != grid.Occupied {
			m.Cells[i] = []grid.Occupancy{grid.Unknown, 49}[i%2] // Cartographer gives probabilities
		}
	}
	for _, slam := range []bool{false, true} {
		r := newRig(t, nodes.Full, "map")
		r.settings.SLAM, r.pose = slam, origin.Compose(geom.Pose{X: 1, Y: 2})
		r.giveMap(m)
		if r.giveGoal(origin.Apply(vec(12, 2))); !slam {
			r.wantNone("on a saved map", "unknown space")
			continue
		}
		r.wantRoute("to beyond the edge")
		for _, point := range r.route.Points {
			if p := origin.Local(point); p.Dist(p.NearestOnSegment(vec(4, 0), vec(4, 4))) < radius {
				t.Fatalf("the route meets the mapped wall at %.2f", p)
			}
		}
		cells, _ := wall(0, origin.Apply(vec(12, 1.5)), origin.Apply(vec(12, 2.5)))
		r.sense(msgs.SensedCells{Occupied: cells})
		if end := r.route.Points; r.route.Found && end[len(end)-1].Dist(origin.Apply(vec(12, 2))) < radius {
			t.Error("what is sensed beyond the map's edge does not count")
		}
		r.giveGoal(origin.Apply(vec(30, 2)))
		r.wantNone("22 m beyond the edge", "too far beyond")
	}
}

func TestNoRouteFromInsideAMappedWallBlamesTheLocalisation(t *testing.T) {
	for x, blamed := range map[float64]bool{4 - radius - 0.02: false, 4 - radius + 0.05: true} {
		r := newRig(t, nodes.Full, "map")
		r.pose = geom.Pose{X: x, Y: 1}
		r.giveMap(room(geom.Pose{}, 0))
		r.giveGoal(vec(7, 1))
		if r.wantNone("behind the wall", "no passage"); strings.Contains(r.route.Reason, "check its localisation") != blamed {
			t.Errorf("from x = %v the reason is %q", x, r.route.Reason)
		}
	}
}

func TestAMapThatNeverComesIsMissedOnce(t *testing.T) {
	for frame, want := range map[string]int{"map": 1, "odom": 0} {
		r := newRig(t, nodes.Full, frame)
		r.giveGoal(vec(7, 1))
		r.bus.Run(20)
		if r.wantRoute("by the sensors"); strings.Count(r.log.String(), "no map has arrived") != want {
			t.Errorf("planning in %s, the log is %q", frame, r.log.String())
		}
	}
}

func TestFieldReport11RoutesFollowARotatedMap(t *testing.T) {
	origin := geom.Pose{X: 5, Y: -3, Yaw: 1}
	r, m := newRig(t, nodes.Full, "map"), room(origin, 0.8)
	r.pose = origin.Compose(geom.Pose{X: 1, Y: 1})
	r.giveMap(m)
	r.giveGoal(origin.Apply(vec(7, 1)))
	r.wantRoute("through the door")
	for i, point := range r.route.Points {
		if clearance := m.Clearance(point, 5); clearance < 0.37 || math.Abs(clearance-r.route.Clearance[i]) > 0.02 {
			t.Fatalf("point %d has a clearance of %.3f, and claims %.3f", i, clearance, r.route.Clearance[i])
		}
	}
}

func TestFieldReport12AStartAtOrInsideAWallGetsARoute(t *testing.T) {
	for _, x := range []float64{4 - radius - 0.02, 4 - radius + 0.03, 3.98, 4.03} {
		r := newRig(t, nodes.Full, "map")
		r.pose = geom.Pose{X: x, Y: 0.6}
		r.giveMap(room(geom.Pose{}, 0.8))
		r.giveGoal(vec(7, 0.6))
		r.wantRoute("at the wall")
		away := slices.IndexFunc(r.route.Points, func(p geom.Vec) bool { return p.Dist(r.pose.Position()) > 0.7 })
		if r.route.Points[0] != r.pose.Position() || slices.Min(r.route.Clearance[away:]) < radius || r.length() < 4.5 {
			t.Errorf("from x = %v, the route does not leave the wall and use the door: %.2f", x, r.route.Points)
		}
	}
}

func TestTheRouteFollowsWhatIsSensedAndCleared(t *testing.T) {
	r := newRig(t, nodes.Full, "odom")
	r.giveGoal(vec(6, 0))
	r.wantRoute("with nothing sensed")
	cells, ids := wall(0, vec(3, -2), vec(3, 2))
	for _, gone := range []msgs.SensedCells{{Cleared: ids}, {Whole: true, Occupied: cells[:3]}} {
		if r.sense(msgs.SensedCells{Occupied: cells}); r.length() < 7.5 {
			t.Errorf("%.1f m round the wall", r.length())
		}
		if r.sense(gone); r.length() > 6.01 {
			t.Errorf("%.1f m once the wall has gone", r.length())
		}
	}
	r.sense(msgs.SensedCells{Occupied: cells})
	r.bus.Jump(-1)
	if r.bus.Run(0.5); r.length() > 6.01 {
		t.Errorf("%.1f m after time has started again", r.length())
	}
	if r.rechecks != 0 {
		t.Errorf("%d rechecks with nothing lost", r.rechecks)
	}
	r.sequence++
	if r.sense(msgs.SensedCells{}); r.rechecks != 1 {
		t.Errorf("%d rechecks after a lost message", r.rechecks)
	}
}

func TestCellsStayWhereTheyWereSensedAsOdometryDrifts(t *testing.T) {
	r := newRig(t, nodes.Full, "map")
	*r.odomInMap, r.pose = geom.Pose{Y: 1}, geom.Pose{X: -4}
	r.giveMap(room(geom.Pose{}, 1))
	cells, ids := wall(0, vec(4, 0.5), vec(4, 1.5))
	r.sense(msgs.SensedCells{Occupied: cells})
	r.pose.X = 1
	r.bus.Run(0.5)
	r.odomInMap.Y = 2
	r.giveGoal(vec(7, 2))
	r.sense(msgs.SensedCells{Whole: true, Occupied: cells})
	r.wantShut("after drifting", vec(4, 2))
	r.sense(msgs.SensedCells{Cleared: ids})
	r.wantRoute("after clearing")
}

func TestRecentCellsMoveWithACorrectedPose(t *testing.T) {
	r := newRig(t, nodes.Full, "map")
	*r.odomInMap, r.pose = geom.Pose{Y: 1.2}, geom.Pose{X: 1, Y: 1}
	r.giveMap(room(geom.Pose{}, 1))
	cells, _ := wall(0, vec(4, 0), vec(4, 1.5))
	r.sense(msgs.SensedCells{Occupied: cells})
	r.giveGoal(vec(7, 2))
	r.wantShut("with the wall seen across the door", vec(4, 2))
	r.odomInMap.Y = 0
	r.bus.Run(0.5)
	r.wantRoute("with the pose corrected")
}

func TestAMappedWallSensedAgainDoesNotNarrowItsDoor(t *testing.T) {
	r := newRig(t, nodes.Full, "map")
	r.pose = geom.Pose{X: 1, Y: 1}
	cells, _ := wall(0, vec(3.95, 0), vec(3.95, 1.83))
	r.sense(msgs.SensedCells{Occupied: cells})
	r.giveMap(room(geom.Pose{}, 0.6))
	r.giveGoal(vec(7, 1))
	r.wantRoute("through the door")
}

func TestRoutesAreRepeatedOnlyWhileThereIsAGoal(t *testing.T) {
	r := newRig(t, nodes.Full, "odom")
	r.giveGoal(vec(6, 0))
	r.pose.Y = 0.5
	if r.bus.Run(0.2); r.route.Points[0] != r.pose.Position() {
		t.Errorf("the route starts at %v after the robot has left it", r.route.Points[0])
	}
	r.routes = 0
	if r.bus.Run(5); r.routes < 10 || r.routes > 15 {
		t.Errorf("%d routes in 5 s with nothing new", r.routes)
	}
	r.bus.Run(30)                                                     // until the history of tf is full
	if n := testing.AllocsPerRun(5, func() { r.bus.Run(1) }); n > 3 { // the bus makes one event for each plan
		t.Errorf("%v allocations a second", n)
	}
	bus.Advertise(r.node, topics.Goal).Publish(&msgs.Goal{ID: r.goalID})
	r.routes = 0
	if r.bus.Run(2); r.routes > 0 {
		t.Errorf("%d routes with no goal", r.routes)
	}
}

func TestAMissingTransformIsNamed(t *testing.T) {
	r := newRig(t, nodes.Full, "map")
	r.odomInMap = nil
	r.giveGoal(vec(6, 0))
	r.bus.Run(3)
	r.wantNone("with no localiser", `no transform from "odom" to "map"`)
	r.odomInMap = &geom.Pose{}
	r.bus.Run(0.5)
	r.wantRoute("once it has started")
}

func TestFDESPlansOnceOnTheMapAlone(t *testing.T) {
	r, m := newRig(t, nodes.FDES, "map"), room(geom.Pose{}, 1.2)
	r.pose = geom.Pose{X: 0.6, Y: 0.6}
	r.giveMap(m)
	r.giveGoal(vec(7.4, 0.6))
	first := slices.Clone(r.route.Subgoals)
	if len(first) < 3 || first[len(first)-1] != vec(7.4, 0.6) {
		t.Fatalf("subgoals %v", first)
	}
	for i, subgoal := range first[:len(first)-1] {
		if m.Clearance(subgoal, 1) < 0.5 || i > 0 && subgoal.Dist(first[i-1]) < 1 {
			t.Errorf("subgoal %d of %v is cramped or crowded", i, first)
		}
	}
	cells, _ := wall(0, vec(4, 1), vec(4, 3))
	r.pose.X, r.routes = 2, 0
	if r.sense(msgs.SensedCells{Occupied: cells}); r.routes == 0 || !slices.Equal(r.route.Subgoals, first) {
		t.Errorf("%d routes, and the subgoals became %v", r.routes, r.route.Subgoals)
	}
}

func TestMNNHasNoPlanner(t *testing.T) {
	r := newRig(t, nodes.MNN, "odom")
	if r.giveGoal(vec(6, 0)); r.routes > 0 {
		t.Error("a route was published")
	}
}
