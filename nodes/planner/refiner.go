package planner

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/lattice"
	"modnav/pkg/planning/routing"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
)

const (
	// refineWithin is how much of a route is fitted to the body again each time. The first for a goal is fitted whole.
	refineWithin = 6.0
	// A robot that has not moved this far in this time needs a route from where it really is.
	heldWithin, heldFor = 0.02, 1.5
	// A point that is this far from everything on the roadmap has drifted there.
	drifted = 0.3
)

// A refiner makes the roadmap's routes ones that the robot's body can drive.
type refiner struct {
	settings *nodes.Settings
	world    *world
	lattice  *lattice.Planner

	seen         msgs.Surroundings // its points, in the odometry frame
	blindBehind  bool
	wary         bool
	pose         geom.Pose
	near, unseen []geom.Vec // in the map frame
	clearance    []float64

	guide   []geom.Vec // the roadmap's way
	route   []robot.Waypoint
	whole   bool // it leads to the goal
	at      int  // the waypoint that the robot is by
	held    bool
	heldAt  geom.Pose
	movedAt float64
	detours routing.Detours
}

func newRefiner(s *nodes.Settings, w *world) *refiner {
	f := &refiner{settings: s, world: w}
	f.lattice = lattice.New(&s.Robot, f)
	return f
}

func (f *refiner) reset() {
	f.route, f.held = f.route[:0], false
	f.lattice.PutDown()
	f.unplug()
}

func (f *refiner) unplug() { f.detours.Reopen(f.world.diagram) }

// see keeps what the controller sees. The roadmap leaves out points that seem to repeat a mapped wall, but the body must
// clear them too.
func (f *refiner) see(s *msgs.Surroundings) {
	f.seen.Points = append(f.seen.Points[:0], s.Points...)
	f.seen.Unseen = append(f.seen.Unseen[:0], s.Unseen...)
	f.lattice.SetRangeOnly(s.RangeOnly())
	f.blindBehind, f.wary = s.BlindBehind(), s.People().Behind
}

func (f *refiner) locate(odomInMap, pose geom.Pose) {
	f.pose = pose
	turn := geom.Unit(odomInMap.Yaw)
	place := func(into, points []geom.Vec) []geom.Vec {
		for _, point := range points {
			into = append(into, point.Rotate(turn).Add(odomInMap.Position()))
		}
		return into
	}
	f.near, f.unseen = place(f.near[:0], f.seen.Points), f.unseen[:0]
	if f.blindBehind {
		f.unseen = place(f.unseen, f.seen.Unseen)
	}
}

// dropDrifted leaves out the controller's points that the odometry has carried off while they were out of sight, and
// reports whether there were any. The roadmap has them where they were sensed. Those beside the body stay, since the
// guard will heed them.
func (f *refiner) dropDrifted() bool {
	had, beside := len(f.near), f.settings.Robot.Footprint.Reach()+drifted
	f.near = slices.DeleteFunc(f.near, func(point geom.Vec) bool {
		return point.Dist(f.pose.Position()) > beside && f.world.diagram.Clearance(point) > drifted
	})
	return len(f.near) < had
}

// Within appends the obstacles' points within a radius of a place.
func (f *refiner) Within(points []geom.Vec, centre geom.Vec, radius float64) []geom.Vec {
	had := len(points)
	points = f.world.diagram.Within(points, centre, radius)
	// Right beside the body, what the sensors say now outranks the map and the memory.
	if body := &f.settings.Robot.Footprint; centre.Dist(f.pose.Position()) < radius+body.Reach() {
		heading := geom.Unit(f.pose.Yaw)
		beside := func(p geom.Vec) bool {
			return body.Distance(p.Sub(f.pose.Position()).Unrotate(heading)) < lattice.Margin
		}
		points = points[:had+len(slices.DeleteFunc(points[had:], beside))]
	}
	for _, point := range f.near {
		if point.Dist(centre) <= radius {
			points = append(points, point)
		}
	}
	return points
}

// plan returns a route, which is valid until the next call. Where the body does not fit it takes another way, if there
// is one.
func (f *refiner) plan(now float64, request voronoi.Request, goal *msgs.Goal) ([]robot.Waypoint, error) {
	within := refineWithin
	if len(f.route) == 0 || !f.settings.Robot.Spins() {
		within = math.Inf(1)
	}
	f.route = f.route[:0]
	f.at = 0
	f.heldAt = f.pose
	f.movedAt = now
	way := func() (*voronoi.Route, error) { return f.world.plan(request) }
	fit := func(guide *voronoi.Route) *lattice.Misfit {
		route, misfit := f.refine(goal, guide, within)
		if misfit != nil && f.dropDrifted() { // looking for them before every plan would cost more than the plan
			route, misfit = f.refine(goal, guide, within)
		}
		f.guide = guide.Points
		f.route = append(f.route[:0], route...)
		f.whole = misfit == nil
		if f.whole || f.worthALook() {
			return nil
		}
		return misfit
	}
	err := f.detours.Plan(f.world.diagram, way, fit)
	if err != nil {
		return nil, err
	}
	return f.route, nil
}

// approach returns as much as the body can drive of a way that ends short of the goal.
func (f *refiner) approach(guide *voronoi.Route) []robot.Waypoint {
	end := msgs.Goal{Pose: geom.At(guide.Points[len(guide.Points)-1], 0), Tolerance: f.settings.Robot.Footprint.Reach()}
	route, _ := f.refine(&end, guide, refineWithin)
	return route
}

// worthALook reports whether to drive up to a place where the body seems not to fit. Rangers draw things too wide from
// afar, and what a blind rear would back into is known only as the front last saw it.
func (f *refiner) worthALook() bool {
	nearer := f.route[len(f.route)-1].Position().Dist(f.route[0].Position())
	return (f.world.rangeOnly || f.blindBehind) && nearer > voronoi.Spacing/2
}

func (f *refiner) refine(goal *msgs.Goal, guide *voronoi.Route, within float64) ([]robot.Waypoint, *lattice.Misfit) {
	const nearPoints = 25 // of the guide, which reach past all that the controller sees
	f.clearance = append(f.clearance[:0], guide.Clearance...)
	if f.settings.Method != nodes.Full { // the papers' robots are discs
		within = -1
	}
	for i, place := range guide.Points[:min(nearPoints, len(guide.Points))] {
		_, distance := place.Nearest(f.near)
		f.clearance[i] = min(f.clearance[i], distance)
	}
	return f.lattice.Refine(lattice.Request{
		From: f.pose, Guide: guide.Points, Clearance: f.clearance, Unseen: f.unseen, Wary: f.wary, Held: f.held, Within: within,
		Goal: goal.Pose, HasYaw: goal.HasYaw && !goal.Passing, Tolerance: goal.Tolerance, YawTolerance: f.settings.YawTolerance,
	})
}

// keeps reports whether the robot is part of the way through a manoeuvre that still holds. A new one each time would
// have it dither.
func (f *refiner) keeps(now float64) bool {
	const window, soon = 40, 3 // waypoints
	body, pose := &f.settings.Robot.Footprint, f.pose
	apart := func(a, b geom.Pose) float64 {
		return a.Position().Dist(b.Position()) + body.Reach()*math.Abs(geom.Wrap(a.Yaw-b.Yaw))
	}
	if len(f.route) == 0 {
		return false
	}
	if apart(pose, f.heldAt) > heldWithin {
		f.heldAt, f.movedAt = pose, now
	}
	for i, end := f.at, min(f.at+window, len(f.route)); i < end; i++ {
		if apart(pose, f.route[i].Pose) < apart(pose, f.route[f.at].Pose) {
			f.at = i
		}
	}
	f.held = now-f.movedAt >= heldFor
	here := &f.route[f.at]
	exact := f.route[min(f.at+1, len(f.route)-1)].Gear != robot.Free || f.route[min(f.at+soon, len(f.route)-1)].Gear != robot.Free
	strayed := apart(pose, here.Pose) > 0.05+max(0, here.Clearance-body.HalfWidth())
	return exact && !strayed && !f.held && f.lattice.Holds(pose, f.route[f.at:], f.unseen)
}
